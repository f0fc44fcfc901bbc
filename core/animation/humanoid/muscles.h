/* A pose in terms that every body shares, and the way to and from a rig's own.
 *
 * Each bone but the hips has three muscles, which turn it from the T pose, in its parent's axes:
 * a swing made of `bend` and `tilt`, after a `twist` along its length. Nothing is lost on the way,
 * as a muscle may pass its limits. */
#ifndef RTK_HUMANOID_MUSCLES_H
#define RTK_HUMANOID_MUSCLES_H

#include "animation/humanoid/avatar.h"
#include "animation/skeleton/muscle_limits.h"

/* What the muscles of a pose are worked out from. */
typedef struct rtk_stance {
    rtk_transform bones[RTK_BONE_COUNT]; /* In model space; only those that the rig has. */
    rtk_quat turns[RTK_BONE_COUNT];      /* Of every bone from the T pose, in the body's axes. */
} rtk_stance;

/* `pose` is a local pose of the avatar's model. */
void rtk_muscles_read(const rtk_avatar *avatar, const float *pose, rtk_muscles *out,
                      rtk_stance *stance);
/* Turns every bone and places the hips, allowing for whatever the nodes between them do. */
void rtk_muscles_write(const rtk_avatar *avatar, const rtk_muscles *muscles, float *pose,
                       rtk_stance *stance);

/* A share of a bone's twist, in the body's axes. */
rtk_quat rtk_muscles_twist(const rtk_avatar *avatar, const rtk_muscles *muscles, rtk_bone bone,
                           double share);

/* Between model space and that of rtk_muscles.position: the body's axes, in leg lengths, with the
 * ankles of a standing body at a height of 0. */
rtk_vec3 rtk_point_to_body(const rtk_avatar *avatar, rtk_vec3 point);
rtk_vec3 rtk_point_from_body(const rtk_avatar *avatar, rtk_vec3 point);

#endif
