/* How far one pose strays from another, in model space. */
#ifndef RTK_ANIMATION_EDITING_DEVIATION_H
#define RTK_ANIMATION_EDITING_DEVIATION_H

#include "animation/sampling/pose.h"

/* Raises each joint's `worst` to the farthest that any point of its ball can be apart in the two
 * poses. The radii are in each joint's own space. */
void rtk_measure_deviation(const rtk_pose *a, const rtk_pose *b, const float *radii, float *worst);

#endif
