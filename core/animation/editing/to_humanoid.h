/* From the poses of one rig to muscles. */
#ifndef RTK_ANIMATION_EDITING_TO_HUMANOID_H
#define RTK_ANIMATION_EDITING_TO_HUMANOID_H

#include "animation/sampling/pose.h"

#include <retake/humanoid.h>

/* Writes a part's value in a pose. False for an offset, or if the model has no avatar. */
bool rtk_motion_part_of_pose(const rtk_pose *pose, const char *name, float *out);

#endif
