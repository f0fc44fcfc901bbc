/* Shared objects, which have no owner and belong to whoever refers to them.
 *
 * A script's table can be held by many objects at once. Its mirror is therefore selected, hashed
 * and recorded whenever a selected object reaches it, directly or through other shared objects. */
#ifndef RTK_WORLD_SHARED_H
#define RTK_WORLD_SHARED_H

#include "world/store.h"

static inline bool rtk_is_shared(const rtk_object *object) {
    return rtk_kind_of(object)->flags & RTK_KIND_SHARED && !object->owner;
}

/* Whether walks start from it. */
static inline bool rtk_is_holder(const rtk_object *object) {
    return rtk_kind_of(object)->flags & RTK_KIND_SHARES && !rtk_is_shared(object);
}

/* It starts as the object and zeros. */
typedef struct rtk_reference_cursor {
    const void *object;
    unsigned part;
    size_t word; /* The next one of that part. */
} rtk_reference_cursor;

/* The next place in the object that names an object, dead or alive, whose kind can be shared. NULL
 * after the last. */
const rtk_id *rtk_next_shared_reference(rtk_reference_cursor *cursor);

typedef struct rtk_shared_walk {
    rtk_world *world;
    RTK_ARRAY(const rtk_object *) reached; /* The caller frees it. */
} rtk_shared_walk;

/* A new walk wipes the marks of the one before. */
rtk_shared_walk rtk_shared_walk_begin(rtk_world *world);
/* Adds what the holder reaches and no earlier holder did. Each such object's `canonical` is made
 * from the holder's and from the way to it. False when out of memory. */
bool rtk_shared_walk_from(rtk_shared_walk *walk, const rtk_object *holder);

static inline bool rtk_was_reached(const rtk_world *world, const void *object) {
    return rtk_record_of(object)->walk == world->store.walk;
}

/* As rtk_gather, but observers may skip the objects that are of no interest. */
rtk_status rtk_gather_only(rtk_world *world, const rtk_interest *interest);

#endif
