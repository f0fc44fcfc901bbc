/* Following an entity's motion over its ground, which may be moving too. */
#ifndef RTK_ANIMATION_FOOT_LOCK_FOOTING_H
#define RTK_ANIMATION_FOOT_LOCK_FOOTING_H

#include "animation/foot_lock/state.h"

/* This is what has happened since the last tick ended. */
typedef struct rtk_ground_motion {
    rtk_vec3 pivot, shift; /* The ground has turned about the pivot and then moved, in the world. */
    rtk_quat spin;
    rtk_vec3 travel; /* The entity has come this far over it, in the model's space. */
    bool is_known;   /* It is not after a warp, and the rest is then no motion. */
} rtk_ground_motion;

/* A travel of more than `farthest` counts as a warp. */
rtk_ground_motion rtk_ground_motion_of(const rtk_world *world, const rtk_entity_state *entity,
                                       const rtk_footing *footing, float farthest);
/* It takes an anchor along with the ground. */
rtk_foot_anchor rtk_carry_anchor(const rtk_ground_motion *motion, rtk_foot_anchor anchor);

typedef struct rtk_footing_step {
    rtk_world *world;
    const rtk_entity_state *entity;
    const rtk_ground_motion *motion;
    double dt;
    float hip_height; /* It is in the model's units. */
    bool strides;     /* The animation covers ground. */
} rtk_footing_step;

/* Finds what the entity stands on now. A host's caster may run, and destroy anything. */
rtk_status rtk_find_footing(rtk_footing *self, const rtk_footing_step *step);

static inline bool rtk_is_airborne(const rtk_footing *self) {
    return self->falling_ticks >= 3;
}

#endif
