/* The two solvers. Each turns joints of a local pose towards a goal in model space, so no bone
 * changes its length, and is safe on any thread. */
#ifndef RTK_ANIMATION_IK_SOLVERS_H
#define RTK_ANIMATION_IK_SOLVERS_H

#include "animation/humanoid/avatar.h"

typedef struct rtk_limb_reach {
    int32_t upper, lower, end; /* Joints, each below the last unless the end is detached. */
    /* A straight limb bends about this. Unless it is local, the upper joint's rotation in model
     * space takes it there. */
    rtk_vec3 hinge;
    rtk_vec3 position, hint;
    rtk_quat rotation;
    float position_weight, hint_weight, rotation_weight;
    float softness;      /* The distance short of full stretch from which the limb eases into it. */
    bool hinge_is_local; /* The upper joint's local rotation takes `hinge` to its parent's space. */
    bool end_stays_level; /* As a foot does: the end keeps its rotation in model space. */
    bool end_is_detached;
} rtk_limb_reach;

/* An axis of turning, as it looks through the signs of a scale. */
rtk_vec3 rtk_mirrored_hinge(rtk_vec3 hinge, rtk_vec3 scale);
/* The joints, hinge and manner of the limb that ends at a hand or a foot. */
rtk_limb_reach rtk_reach_of_bone(const rtk_avatar *avatar, int bone);
void rtk_solve_reach(const rtk_skeleton *skeleton, float *pose, const rtk_limb_reach *reach);

/* Each by an amount in model space. */
void rtk_move_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_vec3 move);
void rtk_turn_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_quat turn);
/* Goes a share of the way to a rotation in model space, which is of the axes that users see. */
void rtk_turn_node_to(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_quat rotation,
                      float share);
/* Where an axis of the joint should point for a target: within `limit` degrees of where it does,
 * and by a weight. Far past the limit it lets go, so that a target passing behind causes no
 * flip. */
rtk_vec3 rtk_limited_aim(const rtk_transform *joint, rtk_vec3 axis, rtk_vec3 target, float weight,
                         float limit);
/* Turns `joint` by a share of what it takes to point an axis of `pointer`, itself or a joint below
 * it, at the target. */
void rtk_solve_aim(const rtk_skeleton *skeleton, float *pose, int32_t joint, int32_t pointer,
                   rtk_vec3 axis, rtk_vec3 target, float share);
/* Both of those, for a joint that points its own axis. */
void rtk_solve_limited_aim(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_vec3 axis,
                           rtk_vec3 target, float weight, float limit);

#endif
