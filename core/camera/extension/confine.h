#ifndef RTK_CAMERA_EXTENSION_CONFINE_H
#define RTK_CAMERA_EXTENSION_CONFINE_H

#include "camera/component.h"

/* How far the step's vcam had to be moved to stay in bounds, in its last update. */
rtk_vec3 rtk_confinement(const rtk_camera_step *step);

#endif
