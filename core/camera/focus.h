/* The last stage of a vcam's update, which leaves its lens ready for a renderer. */
#ifndef RTK_CAMERA_FOCUS_H
#define RTK_CAMERA_FOCUS_H

#include "camera/vcam.h"

/* Resolves what components did to the lens, and focuses it on the vcam's `focus_target`. */
void rtk_finish_lens(const rtk_vcam_object *vcam, const rtk_camera_step *step, rtk_camera *camera);

#endif
