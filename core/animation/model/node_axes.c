#include "animation/model/node_axes.h"

rtk_quat rtk_mirror_retold(rtk_quat rotation, rtk_vec3 scale) {
    bool y = scale.y < 0, z = scale.z < 0;
    return y || z ? rtk_quat_mul(rotation, (rtk_quat){y && z, z && !y, y && !z, 0}) : rotation;
}

/* A root is read as it is stored. */
static bool is_read_from_matrix(const rtk_skeleton *skeleton, int32_t joint) {
    return joint >= (int32_t)skeleton->root_count;
}

rtk_quat rtk_joint_retold(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                          rtk_quat rotation) {
    if (!is_read_from_matrix(skeleton, joint))
        return rotation;
    rtk_vec3 scale = RTK_ONE;
    for (; joint != RTK_NO_INDEX; joint = rtk_joint_parent(skeleton, joint)) {
        const float *own = pose + skeleton->layout.scales + 4 * (size_t)joint;
        scale = rtk_vec3_mul(scale, (rtk_vec3){own[0], own[1], own[2]});
    }
    return rtk_mirror_retold(rotation, scale);
}

rtk_transform rtk_place_as_seen(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    rtk_transform place = rtk_place_joint(skeleton, pose, joint, RTK_NO_INDEX);
    if (!is_read_from_matrix(skeleton, joint))
        return place;
    rtk_vec3 scale = place.scale;
    float x = (scale.y < 0) != (scale.z < 0) ? -scale.x : scale.x;
    return (rtk_transform){place.position,
                           rtk_mirror_retold(place.rotation, scale),
                           {x, fabsf(scale.y), fabsf(scale.z)}};
}
