/* Finding a place from which a camera sees its target.
 *
 * The camera is at the end of an arm that starts at the target. The arm swings round what is in the
 * way, and is pulled in front of what is left. Both look ahead to where the target is going. */
#ifndef RTK_CAMERA_SIGHT_H
#define RTK_CAMERA_SIGHT_H

#include "camera/damping.h"
#include "camera/probe.h"
#include "world/store.h"

RTK_STATE_BEGIN
typedef struct rtk_sightline {
    /* This solid was last in the way. It counts as moving for `moving_left` more seconds. */
    rtk_id passer;
    rtk_vec3 passer_position;
    float moving_left;
    float hidden_for; /* Something that was let by has hidden the target for this many seconds. */
    rtk_vec3 pivot, velocity;
    float yaw, turn_rate;   /* These are the arm's own, before it swings. */
    rtk_damped_spring pull; /* In metres towards the target. */
    float hold_left;
    rtk_damped_spring swing, lift; /* In degrees. */
    uint32_t choice;               /* The arm heads for this entry of the list of swings. */
    uint32_t unused;
} rtk_sightline;
RTK_STATE_END

extern const rtk_struct rtk_sightline_table;

/* It returns exactly `wanted` when nothing is in the way, or has lately been. */
rtk_vec3 rtk_find_sight(rtk_sightline *self, const rtk_deocclude_def *def, rtk_probe probe,
                        rtk_vec3 pivot, rtk_vec3 wanted, const rtk_camera_step *step);

#endif
