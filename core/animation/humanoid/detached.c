#include "animation/humanoid/detached.h"

static rtk_transform place(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    return rtk_place_joint(skeleton, pose, joint, RTK_NO_INDEX);
}

void rtk_attach_ends(const rtk_avatar *avatar, float *pose) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    for (uint32_t i = 0; i < avatar->detached_count; i++) {
        const rtk_detached_end *end = &avatar->detached[i];
        int32_t joint = avatar->joints[end->bone];
        rtk_transform lower = place(skeleton, pose, avatar->joints[end->bone - 1]);
        rtk_transform parent = place(skeleton, pose, rtk_joint_parent(skeleton, joint));
        rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
        local.position =
            rtk_transform_inverse_point(&parent, rtk_transform_point(&lower, end->tip));
        rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
    }
}

rtk_joint_hold rtk_hold_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                              int32_t carrier) {
    rtk_transform own = place(skeleton, pose, joint), above = place(skeleton, pose, carrier);
    rtk_transform relative = {rtk_transform_inverse_point(&above, own.position),
                              rtk_local_rotation(&above, own.rotation), RTK_ONE};
    return (rtk_joint_hold){joint, carrier, rtk_joint_get(skeleton, pose, (uint32_t)joint),
                            relative};
}

void rtk_carry_joint(const rtk_skeleton *skeleton, float *pose, const rtk_joint_hold *hold) {
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)hold->joint);
    if (!rtk_vec3_equal(local.position, hold->local.position) ||
        !rtk_quat_equal(local.rotation, hold->local.rotation))
        return;
    rtk_transform carrier = place(skeleton, pose, hold->carrier);
    rtk_transform parent = place(skeleton, pose, rtk_joint_parent(skeleton, hold->joint));
    rtk_transform carried = rtk_transform_mul(&carrier, &hold->relative);
    local.position = rtk_transform_inverse_point(&parent, carried.position);
    local.rotation = rtk_quat_normalize(rtk_local_rotation(&parent, carried.rotation));
    rtk_joint_set(skeleton, pose, (uint32_t)hold->joint, &local);
}

void rtk_hold_ends(const rtk_avatar *avatar, const float *pose, rtk_joint_hold *holds) {
    for (uint32_t i = 0; i < avatar->detached_count; i++) {
        const int32_t *end = &avatar->joints[avatar->detached[i].bone];
        holds[i] = rtk_hold_joint(&avatar->rig->skeleton, pose, end[0], end[-1]);
    }
}

void rtk_carry_ends(const rtk_avatar *avatar, float *pose, const rtk_joint_hold *holds) {
    for (uint32_t i = 0; i < avatar->detached_count; i++)
        rtk_carry_joint(&avatar->rig->skeleton, pose, &holds[i]);
}
