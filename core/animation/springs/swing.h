/* One tick of one spring bone. All of it is in the model's space. */
#ifndef RTK_ANIMATION_SPRINGS_SWING_H
#define RTK_ANIMATION_SPRINGS_SWING_H

#include "animation/posing/springs.h"

typedef struct rtk_swing_step {
    const rtk_model *model;
    const rtk_spring *spring;
    const rtk_transform *joints; /* They place the colliders. */
    rtk_vec3 head, rest;         /* They are as in rtk_swing, at the end of the tick. */
    rtk_vec3 pull;               /* It is the sum of gravity and wind. */
    double seconds;
} rtk_swing_step;

void rtk_swing_advance(rtk_swing *swing, const rtk_swing_step *step);

#endif
