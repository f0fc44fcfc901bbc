/* Takes places in the world into the space of an entity's model, under any ancestors. */
#ifndef RTK_ANIMATION_POSING_MODEL_SPACE_H
#define RTK_ANIMATION_POSING_MODEL_SPACE_H

#include "world/entity.h"

typedef struct rtk_model_space {
    rtk_transform entity; /* In the world, without any shear. */
    rtk_vec3 axes[3];     /* The world's X, Y and Z in the model, which do have the shear. */
} rtk_model_space;

static inline rtk_model_space rtk_model_space_of(const rtk_world *world,
                                                 const rtk_entity_state *entity) {
    return (rtk_model_space){rtk_entity_placed(world, entity),
                             {rtk_entity_vector_from_world(world, entity, RTK_X),
                              rtk_entity_vector_from_world(world, entity, RTK_Y),
                              rtk_entity_vector_from_world(world, entity, RTK_Z)}};
}

static inline rtk_vec3 rtk_vector_in_model(const rtk_model_space *space, rtk_vec3 vector) {
    rtk_vec3 sum = rtk_vec3_scale(space->axes[0], vector.x);
    sum = rtk_vec3_add_scaled(sum, space->axes[1], vector.y);
    return rtk_vec3_add_scaled(sum, space->axes[2], vector.z);
}

static inline rtk_vec3 rtk_point_in_model(const rtk_model_space *space, rtk_vec3 point) {
    return rtk_vector_in_model(space, rtk_vec3_sub(point, space->entity.position));
}

#endif
