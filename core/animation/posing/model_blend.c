#include "animation/posing/model_blend.h"

#include "animation/model/placing.h"

/* A pose starts with its rotations. */
static rtk_quat rotation_at(const float *pose, size_t joint) {
    const float *q = pose + 4 * joint;
    return (rtk_quat){q[0], q[1], q[2], q[3]};
}

static void set_rotation_at(float *pose, size_t joint, rtk_quat rotation) {
    memcpy(pose + 4 * joint, &rotation, sizeof rotation);
}

static rtk_quat rotation_above(const rtk_skeleton *skeleton, const float *in_model, size_t joint) {
    int32_t parent = rtk_joint_parent(skeleton, (int32_t)joint);
    return parent == RTK_NO_INDEX ? RTK_IDENTITY : rotation_at(in_model, (size_t)parent);
}

void rtk_rest_unmasked(const rtk_skeleton *skeleton, const float *mask, float share, float *pose) {
    for (size_t joint = 0; mask && joint < skeleton->joint_count; joint++) {
        if (mask[4 * joint] == 0)
            set_rotation_at(pose, joint,
                            rtk_quat_slerp(rotation_at(pose, joint),
                                           rotation_at(skeleton->rest, joint), share));
    }
}

void rtk_rotations_in_model(const rtk_skeleton *skeleton, const float *pose, float *out) {
    for (size_t joint = 0; joint < skeleton->joint_count; joint++)
        set_rotation_at(
            out, joint,
            rtk_quat_mul(rotation_above(skeleton, out, joint), rotation_at(pose, joint)));
}

static float weight_at(const rtk_model_blend *blend, size_t joint) {
    return blend->mask ? blend->weight * blend->mask[4 * joint] : blend->weight;
}

void rtk_blend_in_model(const rtk_skeleton *skeleton, const rtk_model_blend *blend, float *whole,
                        float *mixed) {
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        float weight = weight_at(blend, joint);
        rtk_quat beneath = rotation_at(blend->beneath, joint);
        rtk_quat full = rotation_at(blend->layer, joint);
        if (blend->reference && weight > 0) {
            rtk_quat undone = rtk_quat_inverse(rotation_at(blend->reference, joint));
            full = rtk_quat_mul(rtk_quat_mul(full, undone), beneath);
        }
        set_rotation_at(whole, joint, full);
        set_rotation_at(mixed, joint, weight > 0 ? rtk_quat_slerp(beneath, full, weight) : beneath);
    }
}

/* Parents come first, so `mixed` holds the results of all the joints above. */
void rtk_take_from_model(const rtk_skeleton *skeleton, const rtk_model_blend *blend, float *mixed,
                         float *pose) {
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        rtk_quat above = rotation_above(skeleton, mixed, joint);
        if (weight_at(blend, joint) > 0) {
            rtk_quat local = rtk_quat_mul(rtk_quat_inverse(above), rotation_at(mixed, joint));
            set_rotation_at(pose, joint, rtk_quat_normalize(local));
        }
        set_rotation_at(mixed, joint, rtk_quat_mul(above, rotation_at(pose, joint)));
    }
}
