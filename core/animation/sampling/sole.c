#include "animation/sampling/sole.h"

rtk_vec3 rtk_ball_of_foot(const rtk_avatar *avatar, const float *pose, rtk_side side,
                          const rtk_transform *ankle) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    rtk_bone foot = rtk_sided(RTK_FOOT, side), toes = rtk_sided(RTK_TOES, side);
    if (rtk_avatar_has(avatar, toes))
        return rtk_transform_point(
            ankle,
            rtk_place_joint(skeleton, pose, avatar->joints[toes], avatar->joints[foot]).position);
    rtk_vec3 usual = {0, -0.06F * avatar->leg_length, 0.15F * avatar->leg_length};
    return rtk_vec3_add(
        ankle->position,
        rtk_quat_rotate(rtk_quat_mul(ankle->rotation, avatar->frames[foot]), usual));
}

float rtk_ball_height(const rtk_avatar *avatar) {
    rtk_transform ankle = rtk_place_joint(&avatar->rig->skeleton, avatar->t_pose,
                                          avatar->joints[RTK_FOOT], RTK_NO_INDEX);
    return rtk_ball_of_foot(avatar, avatar->t_pose, RTK_LEFT, &ankle).y - ankle.position.y +
           avatar->ankle_height;
}
