/* What the clips that an animator plays say of its feet, and warping that to its real motion. */
#ifndef RTK_ANIMATION_FOOT_LOCK_STRIDE_H
#define RTK_ANIMATION_FOOT_LOCK_STRIDE_H

#include "animation/foot_lock/state.h"
#include "animation/machine/state.h"

enum { RTK_NOTED_CLIPS = 12 };

/* These are the clips' times as a tick began. They last for that tick only. */
typedef struct rtk_clip_times {
    const rtk_clip *clips[RTK_NOTED_CLIPS];
    double times[RTK_NOTED_CLIPS];
    uint32_t count;
} rtk_clip_times;

typedef struct rtk_stride {
    rtk_vec3 velocity; /* The animation covers ground at this rate, in the model's space. */
    float contact[2];  /* For each foot, it is the share of the clips that have it down. */
} rtk_stride;

/* Each clip's pace is taken from how far its time moves, whatever it is that moves it. */
void rtk_note_clip_times(rtk_animator_view *view, rtk_clip_times *out);
/* The entity's model has an avatar, and `dt` is above 0. */
rtk_status rtk_read_stride(rtk_animator_view *view, const rtk_clip_times *before, double dt,
                           rtk_stride *out);

typedef struct rtk_warp_step {
    rtk_vec3 animated, real; /* These velocities are in leg lengths a second. */
    bool warps_stride, warps_orientation;
    double dt;
} rtk_warp_step;

void rtk_step_warp(rtk_gait_warp *warp, const rtk_warp_step *step);
bool rtk_warp_is_none(const rtk_gait_warp *warp);

#endif
