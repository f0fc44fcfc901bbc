/* Bodies: entities that fall, bounce and slide by themselves. */
#ifndef RTK_PHYSICS_BODY_H
#define RTK_PHYSICS_BODY_H

#include "world/store.h"

extern const rtk_kind rtk_physics_kind;

/* How much of an entity's position something else, such as a sequencer, is setting. */
typedef enum rtk_grasp { RTK_GRASP_NONE, RTK_GRASP_HEIGHT, RTK_GRASP_POSITION } rtk_grasp;

/* Until the bodies have next run, the entity's own, if it has one, leaves that much alone, and
 * neither gains nor loses speed that way. */
void rtk_grasp_body(rtk_world *world, rtk_id entity, rtk_grasp grasp);

void rtk_run_bodies(rtk_world *world, const rtk_step *step);

#endif
