#include "animation/ik/solvers.h"

#include "animation/humanoid/detached.h"
#include "animation/model/node_axes.h"

static rtk_transform placed(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    return joint == RTK_NO_INDEX ? RTK_NO_TRANSFORM
                                 : rtk_place_joint(skeleton, pose, joint, RTK_NO_INDEX);
}

/* How a joint's parent is turned and mirrored, in model space unless said. */
typedef struct parent_axes {
    rtk_quat rotation;
    rtk_vec3 scale;
} parent_axes;

static inline parent_axes axes_within(parent_axes outer, parent_axes inner) {
    return (parent_axes){
        rtk_quat_mul(outer.rotation, rtk_quat_reflect(inner.rotation, outer.scale)),
        rtk_vec3_mul(outer.scale, inner.scale)};
}

static inline rtk_quat local_rotation_of(const float *pose, int32_t joint) {
    const float *r = pose + 4 * (size_t)joint;
    return (rtk_quat){r[0], r[1], r[2], r[3]};
}

static parent_axes axes_above(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    parent_axes axes = {RTK_IDENTITY, RTK_ONE};
    while ((joint = rtk_joint_parent(skeleton, joint)) != RTK_NO_INDEX) {
        const float *s = pose + skeleton->layout.scales + 4 * (size_t)joint;
        axes = axes_within((parent_axes){local_rotation_of(pose, joint), {s[0], s[1], s[2]}}, axes);
    }
    return axes;
}

static inline rtk_quat rotation_of(const float *pose, int32_t joint, parent_axes parent) {
    return axes_within(parent, (parent_axes){local_rotation_of(pose, joint)}).rotation;
}

static rtk_quat rotation_under(parent_axes parent, rtk_quat rotation) {
    return rtk_local_rotation(&(rtk_transform){RTK_ZERO, parent.rotation, parent.scale}, rotation);
}

static inline void set_local_rotation(float *pose, int32_t joint, rtk_quat local) {
    memcpy(pose + 4 * (size_t)joint, &local, sizeof local);
}

/* The turn is in the space of the joint's parent. */
static inline void turn_locally(float *pose, int32_t joint, rtk_quat turn) {
    set_local_rotation(pose, joint,
                       rtk_quat_normalize(rtk_quat_mul(turn, local_rotation_of(pose, joint))));
}

static inline void turn_under(float *pose, int32_t joint, parent_axes parent, rtk_quat turn) {
    rtk_vec3 axis =
        rtk_quat_rotate(rtk_quat_inverse(parent.rotation), (rtk_vec3){turn.x, turn.y, turn.z});
    turn_locally(pose, joint,
                 rtk_quat_reflect((rtk_quat){axis.x, axis.y, axis.z, turn.w}, parent.scale));
}

void rtk_move_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_vec3 move) {
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    move = rtk_vector_in_joint(skeleton, pose, rtk_joint_parent(skeleton, joint), move);
    local.position = rtk_vec3_add(local.position, move);
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

void rtk_turn_joint(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_quat turn) {
    turn_under(pose, joint, axes_above(skeleton, pose, joint), turn);
}

void rtk_turn_node_to(const rtk_skeleton *skeleton, float *pose, int32_t joint, rtk_quat rotation,
                      float share) {
    rtk_quat from = rtk_place_as_seen(skeleton, pose, joint).rotation;
    rtk_quat to = rtk_quat_slerp(from, rotation, share);
    rtk_turn_joint(skeleton, pose, joint, rtk_quat_mul(to, rtk_quat_inverse(from)));
}

/* ---- Two bones ---- */

/* A knee's angle changes infinitely fast as the leg comes straight, so the leg only nears that. */
static double softened(double distance, double longest, double softness) {
    double past = distance - (longest - softness);
    if (past <= 0 || softness <= 0)
        return rtk_min(distance, longest);
    return longest - softness * rtk_exp(-past / softness);
}

enum { UPPER, LOWER, END, LIMB_JOINTS };

/* A limb is solved in the space of its upper joint's parent. Its goal is taken there, which is less
 * work than taking the limb to model space, and is exact under ancestors that are stretched. */
typedef struct placed_limb {
    rtk_joint_space space;
    rtk_vec3 positions[LIMB_JOINTS];
    parent_axes above_lower, above_end;
} placed_limb;

/* Adds the joint's point, and lifts all to the space of `above`. Gives its parent's axes there. */
static inline parent_axes lift_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                                     int32_t above, size_t index, rtk_lifted *lifted) {
    const float *position = pose + skeleton->layout.positions + 4 * (size_t)joint;
    lifted->x[index] = position[0];
    lifted->y[index] = position[1];
    lifted->z[index] = position[2];
    lifted->rotation = RTK_IDENTITY;
    lifted->scale = RTK_ONE;
    rtk_lift(skeleton, pose, rtk_joint_parent(skeleton, joint), above, lifted);
    return (parent_axes){lifted->rotation, lifted->scale};
}

static void place_limb(const rtk_skeleton *skeleton, const float *pose, const rtk_limb_reach *reach,
                       placed_limb *limb) {
    const int32_t base = rtk_joint_parent(skeleton, reach->upper);
    limb->space = rtk_space_of_joint(skeleton, pose, base);
    rtk_lifted lifted = {0};
    if (!reach->end_is_detached)
        limb->above_end = lift_joint(skeleton, pose, reach->end,
                                     rtk_joint_parent(skeleton, reach->lower), END, &lifted);
    limb->above_lower = lift_joint(skeleton, pose, reach->lower, base, LOWER, &lifted);
    const float *root = pose + skeleton->layout.positions + 4 * (size_t)reach->upper;
    limb->positions[UPPER] = (rtk_vec3){root[0], root[1], root[2]};
    limb->positions[LOWER] = rtk_lifted_point(&lifted, LOWER);
    limb->positions[END] =
        reach->end_is_detached
            ? rtk_point_in_joint(&limb->space, placed(skeleton, pose, reach->end).position)
            : rtk_lifted_point(&lifted, END);
}

rtk_vec3 rtk_mirrored_hinge(rtk_vec3 hinge, rtk_vec3 scale) {
    rtk_quat mirrored = rtk_quat_reflect((rtk_quat){hinge.x, hinge.y, hinge.z}, scale);
    return (rtk_vec3){mirrored.x, mirrored.y, mirrored.z};
}

/* The limb's own plane; or where it is too straight to have one, more and more its hinge's. */
static rtk_vec3 bend_axis(const float *pose, const rtk_limb_reach *reach, const placed_limb *limb,
                          rtk_vec3 upper, rtk_vec3 lower) {
    const float nearly_straight = 0.25F;
    rtk_vec3 own = rtk_vec3_cross(upper, lower);
    float sine = rtk_vec3_length(own), doubt = nearly_straight - sine;
    if (doubt <= 0)
        return rtk_vec3_scale(own, 1 / sine);
    rtk_vec3 hinge = rtk_quat_rotate(
        local_rotation_of(pose, reach->upper),
        rtk_mirrored_hinge(reach->hinge, reach->hinge_is_local ? RTK_ONE : limb->space.scale));
    hinge = rtk_vec3_unit_or(rtk_vec3_flatten(hinge, upper), rtk_vec3_perpendicular(upper));
    return rtk_vec3_unit_or(rtk_vec3_add_scaled(own, hinge, doubt * reach->position_weight), hinge);
}

/* About the line to the target, from where the bend points to where the hint is. */
static rtk_quat twist_to_hint(const rtk_limb_reach *reach, const placed_limb *limb, rtk_vec3 along,
                              rtk_vec3 axis) {
    const float too_near_the_line = 0.05F;
    rtk_vec3 pole = rtk_vec3_cross(along, axis);
    rtk_vec3 hint =
        rtk_vec3_sub(rtk_point_in_joint(&limb->space, reach->hint), limb->positions[UPPER]);
    rtk_vec3 wanted = rtk_vec3_flatten(rtk_vec3_unit_or(hint, RTK_ZERO), along);
    double angle =
        rtk_atan2(rtk_vec3_dot(rtk_vec3_cross(pole, wanted), along), rtk_vec3_dot(pole, wanted));
    float trust = rtk_minf(rtk_vec3_length(wanted) / too_near_the_line, 1);
    return rtk_quat_axis_angle(along, rtk_degrees(angle) * reach->hint_weight * trust);
}

/* Returns how far it has turned the lower joint. */
static rtk_quat bend_and_swing(float *pose, const rtk_limb_reach *reach, const placed_limb *limb) {
    if (!(reach->position_weight > 0 || reach->hint_weight > 0))
        return RTK_IDENTITY;
    rtk_vec3 root = limb->positions[UPPER], middle = limb->positions[LOWER];
    rtk_vec3 end = limb->positions[END], goal = rtk_point_in_joint(&limb->space, reach->position);
    rtk_vec3 upper = rtk_vec3_sub(middle, root), lower = rtk_vec3_sub(end, middle);
    double a = rtk_vec3_exact_length(upper), b = rtk_vec3_exact_length(lower);
    rtk_vec3 to_target = rtk_vec3_sub(rtk_vec3_lerp(end, goal, reach->position_weight), root);
    if (!isnormal(a * b) || !rtk_vec3_finite(to_target))
        return RTK_IDENTITY;

    double softness = reach->softness * reach->position_weight / fabs((double)limb->space.scale.y);
    double distance = softened(rtk_vec3_exact_length(to_target), a + b, softness);
    double cosine = rtk_clamp((distance * distance - a * a - b * b) / (2 * a * b), -1, 1);
    rtk_vec3 direction = rtk_vec3_unit_or(upper, RTK_Y);
    rtk_vec3 axis = bend_axis(pose, reach, limb, direction, rtk_vec3_unit_or(lower, RTK_Y));
    rtk_vec3 bent = rtk_vec3_add_scaled(rtk_vec3_scale(direction, (float)(b * cosine)),
                                        rtk_vec3_cross(axis, direction),
                                        (float)(b * sqrt(1 - cosine * cosine)));
    rtk_quat bend = rtk_quat_between(lower, bent);
    rtk_quat swing = rtk_quat_between(rtk_vec3_add(upper, bent), to_target);
    if (reach->hint_weight > 0)
        swing = rtk_quat_mul(twist_to_hint(reach, limb, rtk_vec3_unit_or(to_target, direction),
                                           rtk_quat_rotate(swing, axis)),
                             swing);
    turn_under(pose, reach->lower, limb->above_lower, bend);
    turn_locally(pose, reach->upper, swing);
    return rtk_quat_mul(swing, bend);
}

/* `level` is the end's rotation before the limb bent. `parent` and `goal` are in its space. */
static void turn_end(float *pose, const rtk_limb_reach *reach, rtk_quat level, parent_axes parent,
                     rtk_quat goal) {
    rtk_quat from = reach->end_stays_level ? level : rotation_of(pose, reach->end, parent);
    set_local_rotation(pose, reach->end,
                       rotation_under(parent, rtk_quat_slerp(from, goal, reach->rotation_weight)));
}

void rtk_solve_reach(const rtk_skeleton *skeleton, float *pose, const rtk_limb_reach *reach) {
    placed_limb limb;
    place_limb(skeleton, pose, reach, &limb);
    bool turns_end = reach->end_stays_level || reach->rotation_weight != 0;
    if (reach->end_is_detached) {
        parent_axes parent = axes_above(skeleton, pose, reach->end);
        rtk_quat level = rotation_of(pose, reach->end, parent);
        rtk_joint_hold hold = rtk_hold_joint(skeleton, pose, reach->end, reach->lower);
        bend_and_swing(pose, reach, &limb);
        rtk_carry_joint(skeleton, pose, &hold);
        if (turns_end)
            turn_end(pose, reach, level, axes_above(skeleton, pose, reach->end), reach->rotation);
        return;
    }
    rtk_quat turn = bend_and_swing(pose, reach, &limb);
    if (!turns_end)
        return;
    parent_axes parent = axes_within(limb.above_lower, limb.above_end);
    rtk_quat level = rotation_of(pose, reach->end, parent);
    parent.rotation = rtk_quat_mul(turn, parent.rotation);
    turn_end(pose, reach, level, parent,
             reach->rotation_weight != 0
                 ? rotation_under(axes_above(skeleton, pose, reach->upper), reach->rotation)
                 : level);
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
    /* It is solved in the parent's space, since a stretched parent bends directions. */
    rtk_vec3 way = rtk_vec3_sub(target, placed(skeleton, pose, joint).position);
    way = rtk_vector_in_joint(skeleton, pose, rtk_joint_parent(skeleton, joint), way);
    rtk_vec3 scale = axes_above(skeleton, pose, joint).scale;
    axis = (rtk_vec3){scale.x < 0 ? -axis.x : axis.x, scale.y < 0 ? -axis.y : axis.y,
                      scale.z < 0 ? -axis.z : axis.z};
    rtk_transform from = {RTK_ZERO, local_rotation_of(pose, joint), RTK_ONE};
    turn_locally(pose, joint,
                 rtk_quat_between(rtk_quat_rotate(from.rotation, axis),
                                  rtk_limited_aim(&from, axis, way, weight, limit)));
}
