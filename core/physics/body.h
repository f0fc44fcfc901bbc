/* Bodies: entities that fall, bounce and slide by themselves. */
#ifndef RTK_PHYSICS_BODY_H
#define RTK_PHYSICS_BODY_H

#include "world/store.h"

extern const rtk_kind rtk_physics_kind;

void rtk_run_bodies(rtk_world *world, const rtk_step *step);

#endif
