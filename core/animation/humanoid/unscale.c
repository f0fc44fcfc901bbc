#include "animation/humanoid/unscale.h"

/* In model space, shear and all. */
static rtk_mat4 matrix_of(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    rtk_mat4 matrix = rtk_mat4_from_transform(&local);
    while ((joint = rtk_joint_parent(skeleton, joint)) != RTK_NO_INDEX) {
        local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
        rtk_mat4 parent = rtk_mat4_from_transform(&local);
        matrix = rtk_mat4_mul(&parent, &matrix);
    }
    return matrix;
}

/* Which way a bone faces and points. */
typedef struct bearing {
    rtk_quat rotation;
    rtk_vec3 to_child;
} bearing;

static bearing bearing_of(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                          int32_t child) {
    rtk_mat4 own = matrix_of(skeleton, pose, joint), below = matrix_of(skeleton, pose, child);
    rtk_transform placed = rtk_mat4_to_transform(&own);
    return (bearing){placed.rotation,
                     rtk_vec3_sub(rtk_mat4_point(&below, RTK_ZERO), placed.position)};
}

/* The joint of the one bone below it, or its own where there are none or several. */
static int32_t only_child(const rtk_avatar *avatar, rtk_bone bone) {
    int32_t child = RTK_NO_INDEX, count = 0;
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        rtk_bone other = avatar->order[i];
        if (other != RTK_HIPS && avatar->above[other] == bone) {
            child = avatar->joints[other];
            count++;
        }
    }
    return count == 1 ? child : avatar->joints[bone];
}

static void turn_as_before(const rtk_avatar *avatar, const float *scaled, float *pose,
                           rtk_bone bone) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    int32_t joint = avatar->joints[bone], child = only_child(avatar, bone);
    bearing now = bearing_of(skeleton, pose, joint, child);
    bearing wanted = bearing_of(skeleton, scaled, joint, child);
    rtk_quat turn = rtk_quat_mul(wanted.rotation, rtk_quat_inverse(now.rotation));
    if (child != joint)
        turn = rtk_quat_mul(rtk_quat_between(rtk_quat_rotate(turn, now.to_child), wanted.to_child),
                            turn);
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    rtk_transform parent =
        rtk_place_joint(skeleton, pose, rtk_joint_parent(skeleton, joint), RTK_NO_INDEX);
    local.rotation = rtk_local_rotation(
        &parent, rtk_quat_mul(turn, rtk_transform_mul(&parent, &local).rotation));
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

bool rtk_avatar_unscale(const rtk_avatar *avatar, const float *scaled, float *pose) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    const float noise = 1e-3F;
    bool shears = false, has_directions = true;
    memcpy(pose, scaled, skeleton->layout.size * sizeof *pose);
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        uint32_t joint = (uint32_t)avatar->joints[avatar->order[i]];
        rtk_transform local = rtk_joint_get(skeleton, pose, joint);
        rtk_vec3 rest = rtk_joint_get(skeleton, skeleton->rest, joint).scale;
        rtk_vec3 by = {local.scale.x / rest.x, local.scale.y / rest.y, local.scale.z / rest.z};
        shears |= fabsf(by.x - by.y) > noise || fabsf(by.y - by.z) > noise;
        /* A bone that is scaled to nothing, to hide it, points nowhere. */
        has_directions &= rtk_vec3_finite(by) && by.x > noise && by.y > noise && by.z > noise;
        local.scale = rest;
        rtk_joint_set(skeleton, pose, joint, &local);
    }
    for (uint32_t i = 0; shears && has_directions && i < avatar->bone_count; i++)
        turn_as_before(avatar, scaled, pose, avatar->order[i]);
    return shears && has_directions;
}
