#include "animation/ik/solvers.h"

#include "animation/humanoid/detached.h"

static rtk_transform placed(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    return joint == RTK_NO_INDEX ? RTK_NO_TRANSFORM
                                 : rtk_place_joint(skeleton, pose, joint, RTK_NO_INDEX);
}

static void set_rotation(const rtk_skeleton *skeleton, float *pose, int32_t joint,
                         rtk_quat rotation) {
    rtk_transform parent = placed(skeleton, pose, rtk_joint_parent(skeleton, joint));
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    local.rotation = rtk_quat_normalize(rtk_local_rotation(&parent, rotation));
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

void rtk_move_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_vec3 move) {
    rtk_transform parent = placed(skeleton, pose, rtk_joint_parent(skeleton, joint));
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    parent.position = RTK_ZERO;
    local.position = rtk_vec3_add(local.position, rtk_transform_inverse_point(&parent, move));
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

void rtk_turn_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_quat turn) {
    set_rotation(skeleton, pose, joint, rtk_quat_mul(turn, placed(skeleton, pose, joint).rotation));
}

/* ---- Two bones ---- */

/* A knee's angle changes infinitely fast as the leg comes straight, so the leg only nears that. */
static double softened(double distance, double longest, double softness) {
    double past = distance - (longest - softness);
    if (past <= 0 || softness <= 0)
        return rtk_min(distance, longest);
    return longest - softness * rtk_exp(-past / softness);
}

/* The limb's own plane; or where it is too straight to have one, more and more its hinge's. */
static rtk_vec3 bend_axis(rtk_vec3 upper, rtk_vec3 lower, rtk_vec3 hinge, float weight) {
    const float nearly_straight = 0.25F;
    rtk_vec3 own = rtk_vec3_cross(upper, lower);
    hinge = rtk_vec3_unit_or(rtk_vec3_flatten(hinge, upper), rtk_vec3_perpendicular(upper));
    float doubt = rtk_maxf(nearly_straight - rtk_vec3_length(own), 0);
    return rtk_vec3_unit_or(rtk_vec3_add_scaled(own, hinge, doubt * weight), hinge);
}

/* About the line to the target, from where the bend points to where the hint is. */
static rtk_quat twist_to_hint(const rtk_limb_reach *reach, rtk_vec3 root, rtk_vec3 along,
                              rtk_vec3 axis) {
    const float too_near_the_line = 0.05F;
    rtk_vec3 pole = rtk_vec3_cross(along, axis);
    rtk_vec3 wanted =
        rtk_vec3_flatten(rtk_vec3_unit_or(rtk_vec3_sub(reach->hint, root), RTK_ZERO), along);
    double angle =
        rtk_atan2(rtk_vec3_dot(rtk_vec3_cross(pole, wanted), along), rtk_vec3_dot(pole, wanted));
    float trust = rtk_minf(rtk_vec3_length(wanted) / too_near_the_line, 1);
    return rtk_quat_axis_angle(along, rtk_degrees(angle) * reach->hint_weight * trust);
}

static void bend_and_swing(const rtk_skeleton *skeleton, float *pose, const rtk_limb_reach *reach) {
    rtk_transform root = placed(skeleton, pose, reach->upper);
    rtk_vec3 middle = placed(skeleton, pose, reach->lower).position;
    rtk_vec3 end = placed(skeleton, pose, reach->end).position;
    rtk_vec3 upper = rtk_vec3_sub(middle, root.position), lower = rtk_vec3_sub(end, middle);
    double a = rtk_vec3_exact_length(upper), b = rtk_vec3_exact_length(lower);
    rtk_vec3 to_target =
        rtk_vec3_sub(rtk_vec3_lerp(end, reach->position, reach->position_weight), root.position);
    if (!(a * b > 0) || !rtk_vec3_finite(to_target))
        return;

    double distance =
        softened(rtk_vec3_exact_length(to_target), a + b, reach->softness * reach->position_weight);
    double bend = rtk_degrees(rtk_acos((distance * distance - a * a - b * b) / (2 * a * b)));
    rtk_vec3 direction = rtk_vec3_unit_or(upper, RTK_Y);
    rtk_vec3 axis = bend_axis(direction, rtk_vec3_unit_or(lower, RTK_Y),
                              rtk_quat_rotate(root.rotation, reach->hinge), reach->position_weight);
    rtk_vec3 bent =
        rtk_vec3_scale(rtk_quat_rotate(rtk_quat_axis_angle(axis, bend), direction), (float)b);
    rtk_turn_joint(skeleton, pose, reach->lower, rtk_quat_between(lower, bent));

    rtk_quat swing = rtk_quat_between(rtk_vec3_add(upper, bent), to_target);
    if (reach->hint_weight > 0)
        swing =
            rtk_quat_mul(twist_to_hint(reach, root.position, rtk_vec3_unit_or(to_target, direction),
                                       rtk_quat_rotate(swing, axis)),
                         swing);
    rtk_turn_joint(skeleton, pose, reach->upper, swing);
}

void rtk_solve_reach(const rtk_skeleton *skeleton, float *pose, const rtk_limb_reach *reach) {
    rtk_quat before = placed(skeleton, pose, reach->end).rotation;
    rtk_joint_hold hold;
    if (reach->end_is_detached)
        hold = rtk_hold_joint(skeleton, pose, reach->end, reach->lower);
    if (reach->position_weight > 0 || reach->hint_weight > 0)
        bend_and_swing(skeleton, pose, reach);
    if (reach->end_is_detached)
        rtk_carry_joint(skeleton, pose, &hold);
    if (!reach->end_stays_level && reach->rotation_weight == 0)
        return;
    rtk_quat from = reach->end_stays_level ? before : placed(skeleton, pose, reach->end).rotation;
    set_rotation(skeleton, pose, reach->end,
                 rtk_quat_slerp(from, reach->rotation, reach->rotation_weight));
}

/* ---- Aiming ---- */

rtk_vec3 rtk_limited_aim(const rtk_transform *joint, rtk_vec3 axis, rtk_vec3 target, float weight,
                         float limit) {
    rtk_vec3 from = rtk_quat_rotate(joint->rotation, axis);
    rtk_vec3 to = rtk_vec3_sub(target, joint->position);
    double angle = rtk_angle_between(from, to), allowed = rtk_min(angle, limit);
    double letting_go_from = (limit + 180.0) / 2;
    if (angle > letting_go_from) {
        double left = (180 - angle) / (180 - letting_go_from);
        allowed *= left * left * (3 - 2 * left);
    }
    if (angle == 0 || allowed * weight == angle)
        return target;
    rtk_quat turn =
        rtk_quat_slerp(RTK_IDENTITY, rtk_quat_between(from, to), (float)(allowed * weight / angle));
    return rtk_vec3_add_scaled(
        joint->position, rtk_vec3_unit_or(rtk_quat_rotate(turn, from), RTK_Z), rtk_vec3_length(to));
}

void rtk_solve_aim(const rtk_skeleton *skeleton, float *pose, int32_t joint, int32_t pointer,
                   rtk_vec3 axis, rtk_vec3 target, float share) {
    rtk_transform aiming = placed(skeleton, pose, pointer);
    rtk_quat turn = rtk_quat_between(rtk_quat_rotate(aiming.rotation, axis),
                                     rtk_vec3_sub(target, aiming.position));
    if (share > 0)
        rtk_turn_joint(skeleton, pose, joint, rtk_quat_slerp(RTK_IDENTITY, turn, share));
}

rtk_limb_reach rtk_reach_of_bone(const rtk_avatar *avatar, int bone) {
    return (rtk_limb_reach){avatar->joints[bone - 2],
                            avatar->joints[bone - 1],
                            avatar->joints[bone],
                            rtk_quat_rotate(avatar->frames[bone - 2], rtk_bone_hinge(bone - 1)),
                            .rotation = RTK_IDENTITY,
                            .end_stays_level = rtk_bone_on_left(bone) == RTK_FOOT,
                            .end_is_detached = rtk_detached_tip(avatar, bone) != NULL};
}

void rtk_solve_limited_aim(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_vec3 axis,
                           rtk_vec3 target, float weight, float limit) {
    rtk_transform from = placed(skeleton, pose, joint);
    rtk_solve_aim(skeleton, pose, joint, joint, axis,
                  rtk_limited_aim(&from, axis, target, weight, limit), 1);
}
