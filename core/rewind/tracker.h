/* A table that knows where it may differ from the living world. Bringing either into line with the
 * other then costs only as much as has changed. */
#ifndef RTK_REWIND_TRACKER_H
#define RTK_REWIND_TRACKER_H

#include "rewind/coverage.h"
#include "rewind/delta.h"
#include "rewind/reach.h"

/* These two counts never rewind, so they say what a state that was taken then can name. */
typedef struct rtk_age {
    uint64_t epoch;  /* It counts collections of resources. */
    uint64_t serial; /* It counts the objects that were ever created. */
} rtk_age;

static inline rtk_age rtk_age_of(const rtk_world *world) {
    return (rtk_age){world->resources.epoch, world->store.serial};
}

typedef struct rtk_tracker {
    rtk_world *world;
    const rtk_coverage *scope; /* The part of the world that it copies; NULL for all. */
    rtk_coder coder;
    rtk_map slots;      /* By id. */
    size_t first_empty; /* No slot below this one is empty. */

    /* Table and world agree, but for these objects and those edited after `revision`. */
    RTK_ARRAY(rtk_id) suspects;
    uint64_t revision;
    bool suspects_all;
    uint64_t shared_revision; /* With a scope, this stands in for `revision` for shared objects. */
    rtk_reach reach;          /* Only a tracker with a scope uses it. */

    /* This, or whoever owns it, keeps states from between these. The owner sets `oldest`. */
    rtk_age oldest, newest;
    struct rtk_tracker *next, **link;
} rtk_tracker;

/* Whoever keeps `list` passes on the world's `removed` and `keeps_epochs`. */
void rtk_tracker_open(rtk_tracker *self, rtk_world *world, rtk_tracker **list, rtk_blocks *blocks,
                      const rtk_coverage *scope);
/* Takes one that is all zeros. */
void rtk_tracker_close(rtk_tracker *self);
/* Empties the table. */
void rtk_tracker_reset(rtk_tracker *self);
void rtk_tracker_note_removal(rtk_tracker *self, rtk_id id);

static inline const rtk_copy *rtk_tracker_find(const rtk_tracker *self, rtk_id id) {
    const rtk_map_entry *entry = rtk_map_find(&self->slots, id);
    return entry ? rtk_table_get(&self->coder.table, entry->number) : NULL;
}

/* These two are false when out of memory, which leaves the tracker reset. */

/* Copies the world, which has been gathered, and appends the change to `delta` unless NULL. */
bool rtk_tracker_capture(rtk_tracker *self, rtk_buffer *delta);
/* After something else has changed the table from what `before` is. */
bool rtk_tracker_reindex(rtk_tracker *self, const rtk_table *before);

/* Lists in `suspects` every object that may differ, once each and oldest first. False when out of
 * memory, with the table as it was. */
bool rtk_tracker_list_suspects(rtk_tracker *self);

#endif
