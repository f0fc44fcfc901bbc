/* What cameras follow and look at: entities, groups and other vcams. */
#ifndef RTK_CAMERA_TARGET_H
#define RTK_CAMERA_TARGET_H

#include "camera/vcam.h"

/* Its own, or else the nearest manager's. They may be dead. */
rtk_id rtk_follow_of(const rtk_world *world, const rtk_vcam_object *vcam);
rtk_id rtk_look_at_of(const rtk_world *world, const rtk_vcam_object *vcam);

typedef struct rtk_sampled_target {
    rtk_target target;
    uint32_t warps; /* Changes whenever it is warped. */
} rtk_sampled_target;

/* `object` may be NULL. Within a tick it is where it is simulated, and otherwise where it is
 * drawn. */
rtk_sampled_target rtk_sample_target(const rtk_world *world, const rtk_object *object);
/* Whether anything that places it was edited after the store had that revision. */
bool rtk_target_edited_since(const rtk_world *world, rtk_id target, uint64_t revision);

/* Refuses, with the path, a vcam that depends on itself or on too long a line of others. */
rtk_status rtk_check_no_camera_cycle(rtk_world *world, const rtk_object *changed);

#endif
