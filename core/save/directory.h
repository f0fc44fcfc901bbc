/* All that a save says before its objects' state: its text, kinds, objects and assets. Reading it
 * needs no world. */
#ifndef RTK_SAVE_DIRECTORY_H
#define RTK_SAVE_DIRECTORY_H

#include "base/stream.h"
#include "save/layout.h"
#include "save/outline.h"
#include "world/save_index.h"

/* These numbers are a part of the format. */
typedef enum rtk_presence {
    RTK_SAVED_GONE,    /* It had been destroyed, and something still named it. */
    RTK_SAVED_WHOLE,   /* Its state is in the save. */
    RTK_SAVED_OUTSIDE, /* It is a recorder or the like, which no save holds. */
} rtk_presence;

/* A serial number may be this high, which leaves room for any number of loads and ticks. */
#define RTK_HIGHEST_SAVED_SERIAL (UINT64_C(1) << 43)

typedef struct rtk_saved_text {
    rtk_name key;
    rtk_bytes bytes; /* Its data is NULL for text that state only compares. */
} rtk_saved_text;

typedef struct rtk_saved_row {
    const char *name;
    rtk_saved_type type;
    uint32_t count;
} rtk_saved_row;

typedef struct rtk_saved_part {
    const char *name;
    rtk_saved_row *rows;
    uint32_t row_count;
} rtk_saved_part;

typedef struct rtk_saved_kind {
    const char *name;
    rtk_saved_part *parts;
    uint32_t part_count;
    size_t object_count; /* This many are whole. */
} rtk_saved_kind;

typedef struct rtk_saved_object {
    uint64_t serial;
    uint64_t mark; /* It is 0 unless the object was made at set-up. */
    uint32_t kind; /* It counts from 0. */
    uint32_t name; /* It is the number of a text. */
    rtk_presence presence;
} rtk_saved_object;

typedef struct rtk_saved_outline {
    rtk_outline outline;
    const int32_t *places; /* It is not saved. A load pairs each outline only once. */
} rtk_saved_outline;

typedef struct rtk_directory {
    rtk_arena arena;
    uint32_t version;
    const char *release;
    int64_t tick;
    uint32_t tick_rate;
    uint64_t setup_serial;

    rtk_saved_text *texts;
    rtk_saved_kind *kinds;
    rtk_saved_object *objects;
    rtk_saved_asset *assets;
    rtk_saved_outline *outlines; /* There is one for each asset. */
    uint32_t text_count, kind_count, object_count, asset_count;

    rtk_bytes state, script;
} rtk_directory;

/* It starts as zeros and an allocator. Free its arena, whatever this returns. */
rtk_status rtk_read_directory(rtk_directory *self, rtk_bytes save, rtk_error *error);

#endif
