/* The world knows no model, but a model may bring state of its own to an entity, as springs do. */
#ifndef RTK_WORLD_MODEL_HOOK_H
#define RTK_WORLD_MODEL_HOOK_H

#include "world/entity.h"

/* It is called once an entity has another model, or none. Animation defines it. */
rtk_status rtk_entity_took_model(rtk_world *world, const rtk_entity_state *entity);

#endif
