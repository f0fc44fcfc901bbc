/* What the extensions share that turn a camera by the line between two targets. */
#ifndef RTK_CAMERA_EXTENSION_STEERING_H
#define RTK_CAMERA_EXTENSION_STEERING_H

#include "camera/component.h"

/* This gives the yaw of the line, and returns false if the two are in one place or one is gone. */
bool rtk_yaw_between(const rtk_camera_step *step, rtk_id from, rtk_id to, float *yaw);

/* This turns the vcam's orbit body, or else its pan-tilt aim, towards a yaw in the world. Any yaw
 * that differs by a multiple of `period` will do as well. A `turn_rate` of 0 is no limit. A vcam
 * that has neither gets one warning, since a game may swap its body for a while. */
void rtk_steer(const rtk_camera_step *step, float yaw, float period, float turn_rate,
               bool *has_warned);

#endif
