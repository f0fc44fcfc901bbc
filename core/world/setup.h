/* What a world remembers of its set-up, which is all that came before its first frame or load.
 *
 * A program keeps the ids of the objects that it made then. A load gives those ids to the saved
 * objects that had the same place in their own world's set-up. */
#ifndef RTK_WORLD_SETUP_H
#define RTK_WORLD_SETUP_H

#include "world/store.h"

/* An object as it was when the set-up ended. */
typedef struct rtk_setup_object {
    rtk_id id, owner;
    rtk_name name;
} rtk_setup_object;

typedef struct rtk_named_asset {
    char *name;
    const rtk_asset *asset;
} rtk_named_asset;

typedef struct rtk_world_setup {
    bool is_over;
    uint64_t serial; /* It is that of the newest object then. */
    RTK_ARRAY(rtk_setup_object) objects;
    rtk_map marks;   /* These are of those objects, once a save or a load has needed them. */
    rtk_map digests; /* These are of the assets that it had then, or that the host has named. */

    RTK_ARRAY(rtk_named_asset) named;
    const struct rtk_script_saver *script; /* It is NULL unless a script made the world. */
    uint8_t *last_save;
} rtk_world_setup;

/* NULL, with the world's error set, when out of memory. */
rtk_world_setup *rtk_setup_of(rtk_world *world);

/* Notes the objects that there are now, unless the set-up is over. */
rtk_status rtk_note_setup(rtk_world *world);
/* The same, after which it is over. */
rtk_status rtk_end_setup(rtk_world *world);

/* Adds to a set the digests of the asset and of all that it uses. False when out of memory. */
bool rtk_add_digests(const rtk_allocator *allocator, const rtk_asset *asset, rtk_map *digests);

/* Whether a new process will have the asset, or one with the same content. */
bool rtk_setup_has_asset(const rtk_world_setup *self, const rtk_asset *asset);

/* Gives `marks` the mark of each object of the set-up, by its id. A mark is made of the object's
 * kind, its name, its owner's mark and its rank among those that share all three. So it survives
 * an edit that adds or removes other objects. */
rtk_status rtk_mark_setup(rtk_world *world);

static inline uint64_t rtk_serial_of(rtk_id id) {
    return (id & RTK_KEY_PAYLOAD_MASK) >> RTK_POOL_BITS;
}

#endif
