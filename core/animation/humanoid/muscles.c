#include "animation/humanoid/muscles.h"

#include "animation/humanoid/detached.h"
#include "base/error.h"

/* ---- One bone ---- */

/* Those of a right bone mirror the left's, so equal muscles make a symmetric pose. */
static void axes_of(rtk_bone bone, rtk_vec3 *axes) {
    float hand = rtk_bone_side(bone) == RTK_RIGHT ? -1 : 1;
    axes[RTK_BEND] = rtk_bone_hinge(bone);
    axes[RTK_TWIST] = rtk_vec3_scale(rtk_bone_direction(bone), hand);
    axes[RTK_TILT] = rtk_vec3_cross(axes[RTK_BEND], axes[RTK_TWIST]);
}

static void read_bone(rtk_bone bone, rtk_quat turn, float *values) {
    rtk_vec3 axes[RTK_MUSCLES_PER_BONE];
    axes_of(bone, axes);
    double along = rtk_vec3_dot((rtk_vec3){turn.x, turn.y, turn.z}, axes[RTK_TWIST]);
    double angles[RTK_MUSCLES_PER_BONE];
    angles[RTK_TWIST] = rtk_wrap_degrees(rtk_degrees(2 * rtk_atan2(along, turn.w)));
    rtk_quat swing = rtk_quat_mul(turn, rtk_quat_axis_angle(axes[RTK_TWIST], -angles[RTK_TWIST]));
    rtk_vec3 axis = rtk_vec3_scale((rtk_vec3){swing.x, swing.y, swing.z}, swing.w < 0 ? -1 : 1);
    double angle = rtk_degrees(2 * rtk_atan2(rtk_vec3_exact_length(axis), fabsf(swing.w)));
    axis = rtk_vec3_unit_or(axis, RTK_ZERO);
    angles[RTK_BEND] = angle * rtk_vec3_dot(axis, axes[RTK_BEND]);
    angles[RTK_TILT] = angle * rtk_vec3_dot(axis, axes[RTK_TILT]);
    for (int i = 0; i < RTK_MUSCLES_PER_BONE; i++)
        values[rtk_muscle_of(bone, i)] = rtk_muscle_value(rtk_muscle_of(bone, i), angles[i]);
}

static double angle_of(const rtk_avatar *avatar, const rtk_muscles *muscles, rtk_bone bone,
                       int which) {
    float value = muscles->values[rtk_muscle_of(bone, which)];
    return rtk_muscle_degrees(rtk_muscle_of(bone, which),
                              avatar->clamp ? rtk_clampf(value, -1, 1) : value);
}

rtk_quat rtk_muscles_twist(const rtk_avatar *avatar, const rtk_muscles *muscles, rtk_bone bone,
                           double share) {
    rtk_vec3 axes[RTK_MUSCLES_PER_BONE];
    axes_of(bone, axes);
    double angle = rtk_wrap_degrees(angle_of(avatar, muscles, bone, RTK_TWIST));
    return rtk_quat_axis_angle(axes[RTK_TWIST], share * angle);
}

static rtk_quat turn_of(const rtk_avatar *avatar, const rtk_muscles *muscles, rtk_bone bone) {
    rtk_vec3 axes[RTK_MUSCLES_PER_BONE];
    axes_of(bone, axes);
    rtk_vec3 swing = rtk_vec3_add_scaled(
        rtk_vec3_scale(axes[RTK_BEND], (float)angle_of(avatar, muscles, bone, RTK_BEND)),
        axes[RTK_TILT], (float)angle_of(avatar, muscles, bone, RTK_TILT));
    return rtk_quat_mul(rtk_quat_axis_angle(swing, rtk_vec3_exact_length(swing)),
                        rtk_muscles_twist(avatar, muscles, bone, 1));
}

/* Nodes between a limb's two ends may bend it. This turns the bone's own axes to the real line. */
static rtk_quat frame_of(const rtk_avatar *avatar, const float *pose, rtk_bone bone,
                         rtk_vec3 scale) {
    rtk_quat frame = avatar->frames[bone];
    if (!rtk_bone_is_limb(bone) || rtk_detached_tip(avatar, bone + 1))
        return frame;
    rtk_transform end = rtk_place_joint(&avatar->rig->skeleton, pose, avatar->joints[bone + 1],
                                        avatar->joints[bone]);
    return rtk_quat_mul(rtk_quat_between(rtk_quat_rotate(frame, rtk_bone_direction(bone)),
                                         rtk_vec3_mul(end.position, scale)),
                        frame);
}

/* ---- The body ---- */

rtk_vec3 rtk_point_to_body(const rtk_avatar *avatar, rtk_vec3 point) {
    point = rtk_quat_rotate(rtk_quat_inverse(avatar->facing), point);
    point.y -= avatar->ankle_height;
    return rtk_vec3_scale(point, 1 / avatar->leg_length);
}

rtk_vec3 rtk_point_from_body(const rtk_avatar *avatar, rtk_vec3 point) {
    point = rtk_vec3_scale(point, avatar->leg_length);
    point.y += avatar->ankle_height;
    return rtk_quat_rotate(avatar->facing, point);
}

/* From between the thighs. It is the standard body's whatever the rig's build, so a large head
 * never pushes the feet into the ground. */
static rtk_vec3 centre_of_mass(const rtk_quat *turns) {
    /* Each bone's length in legs, times the share of the body's mass that it carries. */
    static const float moments[RTK_THUMB] = {
        [RTK_HIPS] = 0.14F * 0.62F,       [RTK_SPINE] = 0.16F * 0.48F,
        [RTK_CHEST] = 0.15F * 0.34F,      [RTK_UPPER_CHEST] = 0.15F * 0.23F,
        [RTK_NECK] = 0.12F * 0.08F,       [RTK_HEAD] = 0.1F * 0.07F,
        [RTK_UPPER_LEG] = 0.5F * 0.11F,   [RTK_LOWER_LEG] = 0.5F * 0.035F,
        [RTK_UPPER_ARM] = 0.33F * 0.036F, [RTK_LOWER_ARM] = 0.3F * 0.013F};
    rtk_vec3 sum = RTK_ZERO;
    for (rtk_bone bone = RTK_HIPS; bone < RTK_BONE_COUNT; bone++) {
        rtk_bone left = rtk_bone_on_left(bone);
        if (left < RTK_THUMB && moments[left] > 0)
            sum = rtk_vec3_add_scaled(sum, rtk_quat_rotate(turns[bone], rtk_bone_direction(bone)),
                                      moments[left]);
    }
    return sum;
}

static rtk_vec3 pelvis_of(const rtk_transform *bones) {
    return rtk_vec3_lerp(bones[RTK_UPPER_LEG].position,
                         bones[rtk_bone_opposite(RTK_UPPER_LEG)].position, 0.5F);
}

void rtk_muscles_read(const rtk_avatar *avatar, const float *pose, rtk_muscles *out,
                      rtk_stance *stance) {
    rtk_quat *turns = stance->turns;
    *out = (rtk_muscles){0};
    rtk_avatar_place(avatar, pose, stance->bones);
    for (rtk_bone bone = RTK_HIPS; bone < RTK_BONE_COUNT; bone++) {
        rtk_quat parent = bone == RTK_HIPS ? RTK_IDENTITY : turns[rtk_bone_parent(bone)];
        turns[bone] = parent;
        if (!rtk_avatar_has(avatar, bone))
            continue;
        const rtk_transform *placed = &stance->bones[bone];
        turns[bone] = rtk_quat_normalize(
            rtk_quat_mul(rtk_quat_mul(rtk_quat_inverse(avatar->facing), placed->rotation),
                         frame_of(avatar, pose, bone, placed->scale)));
        if (bone != RTK_HIPS)
            read_bone(bone, rtk_quat_mul(rtk_quat_inverse(parent), turns[bone]), out->values);
    }
    out->rotation = turns[RTK_HIPS];
    out->position =
        rtk_vec3_add(rtk_point_to_body(avatar, pelvis_of(stance->bones)), centre_of_mass(turns));
}

/* The turn that the rig's own bone takes, where that differs from the standard body's. */
static rtk_quat shared_turn(const rtk_avatar *avatar, const rtk_muscles *muscles,
                            const rtk_quat *turns, rtk_bone bone) {
    rtk_bone left = rtk_bone_on_left(bone);
    if (avatar->twist > 0 && (left == RTK_LOWER_ARM || left == RTK_LOWER_LEG))
        return rtk_quat_mul(turns[bone],
                            rtk_muscles_twist(avatar, muscles, bone + 1, avatar->twist));
    /* The top bone of a short spine stands for those above it too. */
    if ((bone == RTK_SPINE || bone == RTK_CHEST) && !rtk_avatar_has(avatar, bone + 1) &&
        !rtk_avatar_has(avatar, RTK_UPPER_CHEST))
        return rtk_quat_slerp(turns[bone], turns[RTK_UPPER_CHEST], 0.5F);
    return turns[bone];
}

static rtk_transform place_parent(const rtk_avatar *avatar, const float *pose,
                                  const rtk_transform *bones, rtk_bone bone) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    int32_t parent = rtk_joint_parent(skeleton, avatar->joints[bone]);
    if (bone == RTK_HIPS || rtk_detached_tip(avatar, bone))
        return rtk_place_joint(skeleton, pose, parent, RTK_NO_INDEX);
    rtk_bone above = avatar->above[bone];
    rtk_transform between = rtk_place_joint(skeleton, pose, parent, avatar->joints[above]);
    return rtk_transform_mul(&bones[above], &between);
}

static void place_hips(const rtk_avatar *avatar, const rtk_muscles *muscles, float *pose,
                       rtk_stance *stance) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    rtk_vec3 pelvis =
        rtk_point_from_body(avatar, rtk_vec3_sub(muscles->position, centre_of_mass(stance->turns)));
    rtk_vec3 shift = rtk_vec3_sub(pelvis, pelvis_of(stance->bones));
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        rtk_transform *bone = &stance->bones[avatar->order[i]];
        bone->position = rtk_vec3_add(bone->position, shift);
    }
    uint32_t joint = (uint32_t)avatar->joints[RTK_HIPS];
    rtk_transform parent = place_parent(avatar, pose, stance->bones, RTK_HIPS);
    rtk_transform local = rtk_joint_get(skeleton, pose, joint);
    local.position = rtk_transform_inverse_point(&parent, stance->bones[RTK_HIPS].position);
    rtk_joint_set(skeleton, pose, joint, &local);
}

void rtk_muscles_write(const rtk_avatar *avatar, const rtk_muscles *muscles, float *pose,
                       rtk_stance *stance) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    rtk_quat *turns = stance->turns;
    turns[RTK_HIPS] = rtk_quat_normalize(muscles->rotation);
    for (rtk_bone bone = RTK_SPINE; bone < RTK_BONE_COUNT; bone++)
        turns[bone] = rtk_quat_mul(turns[rtk_bone_parent(bone)], turn_of(avatar, muscles, bone));
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        rtk_bone bone = avatar->order[i];
        uint32_t joint = (uint32_t)avatar->joints[bone];
        rtk_transform parent = place_parent(avatar, pose, stance->bones, bone);
        rtk_transform local = rtk_joint_get(skeleton, pose, joint);
        rtk_quat frame = frame_of(avatar, pose, bone, rtk_vec3_mul(parent.scale, local.scale));
        rtk_quat turn = rtk_quat_mul(avatar->facing, shared_turn(avatar, muscles, turns, bone));
        local.rotation = rtk_local_rotation(&parent, rtk_quat_mul(turn, rtk_quat_inverse(frame)));
        rtk_joint_set(skeleton, pose, joint, &local);
        stance->bones[bone] = rtk_transform_mul(&parent, &local);
        const rtk_vec3 *tip = rtk_detached_tip(avatar, bone);
        if (tip)
            stance->bones[bone].position = rtk_transform_point(&stance->bones[bone - 1], *tip);
    }
    place_hips(avatar, muscles, pose, stance);
    rtk_attach_ends(avatar, pose);
}
