/* A node's axes as users see them.
 *
 * A mirror can be told as a negative scale along any axis, with a rotation to suit. Placing a joint
 * multiplies the scales, but users read a node from its matrix, which shows a mirror along X alone
 * (rtk_pose_node). The two differ by a half turn or not at all, so a rotation that comes from a
 * user or goes to one passes through here. */
#ifndef RTK_ANIMATION_MODEL_NODE_AXES_H
#define RTK_ANIMATION_MODEL_NODE_AXES_H

#include "animation/model/placing.h"

/* Takes a rotation that is told in either way to the other. `scale` is the product. */
rtk_quat rtk_mirror_retold(rtk_quat rotation, rtk_vec3 scale);
/* The same for a rotation of that joint. */
rtk_quat rtk_joint_retold(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                          rtk_quat rotation);

/* As rtk_place_joint in model space, with the axes that users see. */
rtk_transform rtk_place_as_seen(const rtk_skeleton *skeleton, const float *pose, int32_t joint);

#endif
