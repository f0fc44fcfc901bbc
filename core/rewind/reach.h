/* Which shared objects a tracker's scope reaches, found without a walk through all of them.
 *
 * The tracker's table already has all that its objects refer to, so most walks stop at what it has
 * and start again only from what has changed. Such a walk cannot tell that an object is no longer
 * reached. That object only takes up room, until a whole walk is worth its cost. */
#ifndef RTK_REWIND_REACH_H
#define RTK_REWIND_REACH_H

#include "world/shared.h"

/* It starts as its world and zeros. */
typedef struct rtk_reach {
    rtk_world *world;
    bool is_current; /* The table was made from the last walk, so the next may rely on it. */
    const rtk_map
        *known; /* The ids in the table, at which this walk stops. NULL in a whole walk. */
    RTK_ARRAY(const rtk_object *) found; /* The shared objects that this walk has marked. */
    /* These ids can enter or leave the scope with no edit to a shared object that it has. They are
     * its other objects, and whatever is referred to while it is dead or has an owner. */
    rtk_map watched;
    size_t added; /* This many were found or watched for the first time since the whole walk. */
    size_t debt;  /* This is the sum of `added` over those walks. */
} rtk_reach;

void rtk_reach_free(rtk_reach *self);
void rtk_reach_begin(rtk_reach *self, const rtk_map *ids_in_table);

/* These three are false when out of memory. */
bool rtk_reach_watch(rtk_reach *self, rtk_id id);
bool rtk_reach_from(rtk_reach *self, const rtk_object *holder);
/* Completes `found`. The table has the shared objects as they were at that revision. */
bool rtk_reach_finish(rtk_reach *self, uint64_t revision);

#endif
