/* Foot IK: puts a retargeted clip's feet where its source had them, scaled to this body. Joint
 * angles alone would make them slide, as no two bodies have the same proportions. */
#ifndef RTK_ANIMATION_SAMPLING_FOOT_IK_H
#define RTK_ANIMATION_SAMPLING_FOOT_IK_H

#include "animation/sampling/binding.h"

/* Gives a new binding the source's feet, if the clip has them. False when out of memory. */
bool rtk_bind_feet(const rtk_allocator *allocator, const rtk_clip *clip, rtk_binding *binding);
/* In a pose that the binding has just given. Does nothing without the source's feet. */
void rtk_plant_feet(const rtk_binding *binding, double time, float *pose);

#endif
