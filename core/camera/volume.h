/* Vcams that may be chosen only while a target is inside a volume. */
#ifndef RTK_CAMERA_VOLUME_H
#define RTK_CAMERA_VOLUME_H

#include "camera/vcam.h"

/* Refuses an entity whose shape has no inside. It accepts 0. */
rtk_status rtk_check_volume(rtk_world *world, rtk_id volume);
/* Notes whether the vcam's target is outside its volume. Entering raises it among its equals. */
void rtk_watch_volume(rtk_world *world, const rtk_vcam_object *vcam);
/* Does that for every vcam, as a pass begins. */
void rtk_watch_volumes(rtk_world *world);

#endif
