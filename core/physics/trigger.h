/* Triggers: who is inside each, and the events when that changes. */
#ifndef RTK_PHYSICS_TRIGGER_H
#define RTK_PHYSICS_TRIGGER_H

#include "physics/watch.h"

/* Ending is left to the next tick, which sees everyone out first. */
rtk_status rtk_set_watching(rtk_world *world, rtk_id entity, bool watching);

/* Notes where a shape sets out from, unless triggers have seen it before. */
void rtk_sight_shape(rtk_world *world, const rtk_shape *shape);
rtk_status rtk_sight_newcomers(rtk_world *world);

rtk_status rtk_run_triggers(rtk_world *world);

#endif
