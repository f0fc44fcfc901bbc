/* The modifier behind an animator's `foot_lock`, and what it shares with the others. */
#ifndef RTK_ANIMATION_MODIFIER_FOOT_LOCK_H
#define RTK_ANIMATION_MODIFIER_FOOT_LOCK_H

#include "animation/modifier/stock.h"
#include "animation/skeleton/bones.h"

/* Before the lock's step in a tick, this says about where in the world it will put an ankle. It
 * leaves `position` as it is for an animator that has no lock. */
rtk_status rtk_foresee_ankle(const rtk_modifier_step *step, rtk_side side, rtk_vec3 *position);

/* It gives the world's height of the ground that foot placement has found, if the animator has
 * it. */
bool rtk_placed_ground(const rtk_animator_data *animator, rtk_side side, double *height);

#endif
