/* Making a clip fit for a database, however it was made. A raw capture is on another rig, starts
 * anywhere, sways at each step, is marked as a loop, and may have a floor of its own. */
#ifndef RTK_ANIMATION_MATCHING_PREPARE_H
#define RTK_ANIMATION_MATCHING_PREPARE_H

#include "animation/matching/features.h"

enum { RTK_FRAMES_A_SECOND = 30, RTK_LANDMARKS = 5 };

/* These are the hips, the feet and the hands, in that order. */
typedef struct rtk_landmarks {
    rtk_vec3 points[RTK_LANDMARKS];
} rtk_landmarks;

typedef struct rtk_prepared_clip {
    const rtk_allocator *allocator;
    const rtk_matched_figure *figure;
    rtk_clip *clip; /* It has root motion, and loops only if its ends meet. */
    rtk_binding *binding;
    float lift;     /* The clip stands this much higher than its binding has it. */
    uint32_t steps; /* There is one frame more than this, at even times from 0 to the end. */
    float *pose;
} rtk_prepared_clip;

/* Close it whether or not this fails. */
rtk_status rtk_prepare_clip(rtk_prepared_clip *self, const rtk_allocator *allocator,
                            const rtk_matched_figure *figure, const rtk_database_clip *source,
                            bool mirrored, rtk_error *error);
void rtk_prepared_clip_close(rtk_prepared_clip *self);

static inline double rtk_time_of_frame(const rtk_prepared_clip *self, uint32_t frame) {
    return self->steps ? self->clip->duration * frame / self->steps : 0;
}

/* They are where the clip has them, with its travel. */
rtk_landmarks rtk_landmarks_at(const rtk_prepared_clip *self, uint32_t frame);
/* Whether the middle one of three frames in a row is a jolt that no body could make. */
bool rtk_is_glitch(const rtk_matched_figure *figure, const rtk_landmarks frames[3]);

#endif
