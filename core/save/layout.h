/* A kind's field tables as flat lists of named rows, which is how a save describes its objects. */
#ifndef RTK_SAVE_LAYOUT_H
#define RTK_SAVE_LAYOUT_H

#include "world/store.h"

/* These numbers are a part of the format. A width is not, so a member may grow in a later
 * release. */
typedef enum rtk_saved_type {
    RTK_SAVED_BOOL,
    RTK_SAVED_INTEGER,
    RTK_SAVED_FLOAT,
    RTK_SAVED_DOUBLE,
    RTK_SAVED_OBJECT,
    RTK_SAVED_ASSET,
    RTK_SAVED_TEXT,
    RTK_SAVED_VALUE,
    RTK_SAVED_BYTES,
    RTK_SAVED_TYPE_COUNT
} rtk_saved_type;

typedef struct rtk_row {
    const char *name; /* It is a path, such as "lens.fov" or "goals[1].weight". */
    const rtk_field *field;
    rtk_saved_type type;
    uint32_t offset, count, stride; /* A vector counts as its floats. */
    bool is_in_hidden;              /* It lies in a hidden struct, which may be all zeros. */
    bool is_bare;                   /* It is the whole of a list's item. */
} rtk_row;

/* A table whose `check` applies to the struct at this offset. */
typedef struct rtk_checked_struct {
    const rtk_struct *table;
    uint32_t offset;
} rtk_checked_struct;

/* It describes a kind's state, or an item of one of its lists. */
typedef struct rtk_layout {
    const char *name; /* It is "" for the state. */
    size_t size;
    RTK_ARRAY(rtk_row) rows;
    RTK_ARRAY(rtk_checked_struct) checks;
} rtk_layout;

typedef struct rtk_kind_layout {
    const rtk_kind *kind;
    unsigned part_count;
    rtk_layout parts[1 + RTK_MAX_LISTS];
} rtk_kind_layout;

/* All its memory is the arena's. NULL when out of memory. */
const rtk_kind_layout *rtk_lay_out(rtk_arena *arena, const rtk_kind *kind);

/* A list of bare bytes is one run, so that the keys inside a host's own structs can be found. */
static inline bool rtk_is_byte_list(const rtk_layout *layout) {
    return layout->size == 1 && layout->rows.count && layout->rows.items->type == RTK_SAVED_BYTES;
}

int64_t rtk_row_integer(const rtk_row *row, const void *at);
/* False if the row's type cannot hold the value. */
bool rtk_row_set_integer(const rtk_row *row, void *place, int64_t value);

/* A stored value of either size. */
rtk_stored rtk_row_value(const rtk_row *row, const void *at);

#endif
