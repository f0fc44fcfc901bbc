/* Deciding when each foot is held and when it is let go. */
#ifndef RTK_ANIMATION_FOOT_LOCK_STEPS_H
#define RTK_ANIMATION_FOOT_LOCK_STEPS_H

#include "animation/foot_lock/legs.h"
#include "animation/foot_lock/stride.h"

typedef struct rtk_feet_step {
    rtk_posed_leg legs[2];
    rtk_vec2 last_offsets[2]; /* Planted feet had these on the last tick. */
    rtk_stride stride;
    float speed;    /* The entity goes this fast over its ground, in the model's units. */
    bool is_off[2]; /* The foot is left to the animation. */
    float dt;
} rtk_feet_step;

/* A foot that is turned further than this pivots on its ball. */
#define RTK_WIDEST_TWIST 35.0F

/* It updates the feet and the drop. Planted feet already have the offsets and twists that hold
 * them. */
void rtk_step_feet(rtk_foot_lock *lock, const rtk_feet_step *step);

#endif
