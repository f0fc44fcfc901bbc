/* Impulses: shakes that spread from a point. */
#ifndef RTK_CAMERA_IMPULSE_H
#define RTK_CAMERA_IMPULSE_H

#include "world/store.h"

extern const rtk_kind rtk_impulse_kind;

/* Once a frame, before the cameras. */
void rtk_age_impulses(rtk_world *world, const rtk_step *step);
/* Their sum at a place, in metres. A `channel` of 0 is all. */
rtk_vec3 rtk_impulses_at(const rtk_world *world, rtk_vec3 place, rtk_name channel);

#endif
