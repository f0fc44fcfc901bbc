/* A watch is what a trigger holds. It belongs to the entity, so it outlasts a change of shape.
 *
 * An empty watch sleeps, and costs a tick nothing, until it or its shape changes. */
#ifndef RTK_PHYSICS_WATCH_H
#define RTK_PHYSICS_WATCH_H

#include "physics/broad_phase.h"

enum { RTK_INSIDE }; /* This lists entities, in the order in which they entered. */

extern const rtk_kind rtk_watch_kind;

bool rtk_watch_holds(const rtk_world *world, const rtk_object *watch, rtk_id entity);

/* It takes NULL too, and returns false when out of memory. */
bool rtk_wake_watch(rtk_broad_phase *broad_phase, const rtk_object *watch);

/* Visits the running watches that are awake, oldest first. The visitor may remove the watch. */
void rtk_visit_watches(rtk_broad_phase *broad_phase,
                       void (*visit)(rtk_world *world, const rtk_object *watch));

#endif
