#include "animation/sampling/foot_ik.h"

#include "animation/humanoid/detached.h"
#include "animation/humanoid/motion.h"
#include "animation/ik/solvers.h"
#include "animation/sampling/root_path.h"

/* Of a leg's length. */
static const float softness = 0.002F, deepest_crouch = 0.25F;

bool rtk_bind_feet(const rtk_allocator *allocator, const rtk_clip *clip, rtk_binding *binding) {
    if (!clip->keys->muscle_track_count)
        return true;
    rtk_body_motion *motion = rtk_allocate(allocator, 1, sizeof *motion);
    if (motion)
        rtk_body_motion_open(motion, clip);
    binding->body_motion = motion;
    return motion != NULL;
}

static rtk_vec3 goal_of(const rtk_binding *binding, double time, rtk_side side) {
    const rtk_avatar *avatar = binding->model->avatar;
    rtk_vec3 goal = rtk_point_from_body(
        avatar, rtk_body_motion_vector(binding->body_motion, RTK_FOOT_GOAL + side, time));
    if (binding->root_path) {
        rtk_transform entity = rtk_travel_transform(rtk_root_place(binding->root_path, time));
        goal = rtk_transform_inverse_point(&entity, goal);
    }
    return goal;
}

/* How far the thigh must come down for the leg to reach. */
static float drop_for(const rtk_skeleton *skeleton, const float *pose, const rtk_limb_reach *leg) {
    rtk_vec3 thigh = rtk_place_joint(skeleton, pose, leg->upper, RTK_NO_INDEX).position;
    rtk_vec3 knee = rtk_place_joint(skeleton, pose, leg->lower, RTK_NO_INDEX).position;
    rtk_vec3 ankle = rtk_place_joint(skeleton, pose, leg->end, RTK_NO_INDEX).position;
    float length = rtk_vec3_distance(thigh, knee) + rtk_vec3_distance(knee, ankle);
    rtk_vec3 gap = rtk_vec3_sub(thigh, leg->position);
    float highest = sqrtf(rtk_maxf(length * length - gap.x * gap.x - gap.z * gap.z, 0));
    return rtk_clampf(gap.y - highest, 0, deepest_crouch * length);
}

void rtk_plant_feet(const rtk_binding *binding, double time, float *pose) {
    const rtk_body_motion *motion = binding->body_motion;
    if (!motion || !rtk_body_motion_has(motion, RTK_FOOT_GOAL) ||
        !rtk_body_motion_has(motion, RTK_FOOT_GOAL + 1))
        return;
    const rtk_avatar *avatar = binding->model->avatar;
    const rtk_skeleton *skeleton = &binding->model->skeleton;
    rtk_vec3 left = rtk_quat_rotate(avatar->facing, RTK_X);
    rtk_limb_reach legs[2];
    float drop = 0;
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        legs[side] = rtk_reach_of_bone(avatar, rtk_sided(RTK_FOOT, side));
        legs[side].position = rtk_vec3_add_scaled(goal_of(binding, time, side), left,
                                                  avatar->feet_spacing * (side ? -0.5F : 0.5F));
        legs[side].position_weight = 1;
        legs[side].softness = softness * avatar->leg_length;
        drop = rtk_maxf(drop, drop_for(skeleton, pose, &legs[side]));
    }
    if (drop > 0) {
        rtk_joint_hold holds[RTK_LIMB_COUNT];
        rtk_hold_ends(avatar, pose, holds);
        rtk_move_joint(skeleton, pose, avatar->joints[RTK_HIPS], (rtk_vec3){0, -drop, 0});
        rtk_carry_ends(avatar, pose, holds);
    }
    rtk_solve_reach(skeleton, pose, &legs[RTK_LEFT]);
    rtk_solve_reach(skeleton, pose, &legs[RTK_RIGHT]);
}
