/* Saved worlds: a whole world as bytes that any process, and any later release, can load.
 *
 * A save is loaded into a world that the same program has built. It names assets and functions,
 * and copies none. io.h has the calls for files. None of these calls may be made from inside a
 * callback. */
#ifndef RETAKE_SAVE_H
#define RETAKE_SAVE_H

#include <retake/divergence.h>
#include <retake/world.h>

RTK_BEGIN_DECLS

/* This is the format that this release writes. It reads all earlier ones too. */
#define RTK_SAVE_VERSION 2

/* A save may take this many bytes once it is unpacked, and so may the state that it holds. */
#define RTK_MAX_SAVE_BYTES (1 << 30)

/* Gives an asset, or a function of the host's, the name by which saves know it, and keeps it for as
 * long as the world. A name also covers every host value with the same `call` and `context`, such
 * as those that rtk_on and rtk_after make. Name each asset that the world first uses after its
 * set-up, and each function that an object made after its set-up calls. */
RTK_API rtk_status rtk_world_name_asset(rtk_world *world, const char *name, const void *asset);

/* The same for a function. */
RTK_API rtk_status rtk_world_name_function(rtk_world *world, const char *name, rtk_handler *call,
                                           void *context);

/* The world owns the bytes. They are good until it is next serialized, or is destroyed. A world
 * that uses an asset or a function which needs a name, and has none, is refused with
 * RTK_INVALID. */
RTK_API rtk_status rtk_world_serialize(rtk_world *world, rtk_bytes *out);

/* Makes the world what the saved one was. Objects that were made before the first frame keep their
 * ids, and each recorder starts its history anew. A bad save is refused with RTK_MALFORMED, and one
 * that names what this world lacks with RTK_NOT_FOUND. The world is then as it was. If the
 * `restore` of included state fails, the world loads a save that it has just made of itself. */
RTK_API rtk_status rtk_world_deserialize(rtk_world *world, rtk_bytes save);

/* Finds the first object and field in which the saved world differs, and changes nothing. The
 * save's side is `in_image`. */
RTK_API rtk_status rtk_world_difference(rtk_world *world, rtk_bytes save, rtk_difference *out);

/* ---- Looking into a save without a world ---- */

typedef struct rtk_saved_kind_info {
    const char *name; /* It is what rtk_kind_name gives. */
    size_t count;     /* The save holds this many objects of the kind. */
} rtk_saved_kind_info;

typedef struct rtk_saved_asset_info {
    const char *kind; /* It is what rtk_asset_kind_name gives. */
    const char *name; /* It is the host's name for the asset, or else its own, which may be "". */
} rtk_saved_asset_info;

typedef struct rtk_save_info {
    uint32_t version;                   /* This is the version of the format. */
    const char *release;                /* This release of Retake wrote the save. */
    int64_t tick;                       /* The world had run this many ticks. */
    int32_t tick_rate;                  /* It ran this many a second. */
    const rtk_saved_kind_info *kinds;   /* These are in the order of their first use. */
    size_t kind_count;                  /* This many kinds are listed. */
    const rtk_saved_asset_info *assets; /* These are the assets and functions that it names. */
    size_t asset_count;                 /* This many of them are listed. */
    rtk_bytes script;                   /* These are a script's own values, and may be empty. */
} rtk_save_info;

/* Whether the bytes start as a save does. */
RTK_API bool rtk_is_save(rtk_bytes bytes);
RTK_API rtk_status rtk_save_info_create(const rtk_allocator *allocator, rtk_bytes save,
                                        rtk_save_info **out, rtk_error *error);
/* Takes NULL. */
RTK_API void rtk_save_info_destroy(rtk_save_info *info);

RTK_END_DECLS

#endif
