/* Where a humanoid's foot meets the ground. */
#ifndef RTK_ANIMATION_SAMPLING_SOLE_H
#define RTK_ANIMATION_SAMPLING_SOLE_H

#include "animation/humanoid/avatar.h"

/* The ball of a foot is its toes' joint. A rig with no toes gets a point where they would be. */
rtk_vec3 rtk_ball_of_foot(const rtk_avatar *avatar, const float *pose, rtk_side side,
                          const rtk_transform *ankle);
/* The ball is this high when the foot stands flat on the floor. */
float rtk_ball_height(const rtk_avatar *avatar);

/* A foot that is this far above the floor is clear of it. A large foot needs more room. */
static inline float rtk_foot_clearance(const rtk_avatar *avatar) {
    float ankle = rtk_clampf(avatar->ankle_height, 0, avatar->leg_length / 2);
    return 0.025F * avatar->leg_length + 0.2F * ankle;
}

#endif
