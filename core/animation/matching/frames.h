/* Measuring the frames of a clip for a database. */
#ifndef RTK_ANIMATION_MATCHING_FRAMES_H
#define RTK_ANIMATION_MATCHING_FRAMES_H

#include "animation/matching/prepare.h"

typedef struct rtk_motion_frame {
    rtk_features features; /* They are not scaled. */
    /* It can play on for this many seconds, until its clip ends or has a glitch. In a loop this is
     * infinite. */
    float runway;
    uint32_t clip; /* It is an index among the database's clips. */
} rtk_motion_frame;

/* Fills in all but `clip` for each of the clip's frames. It returns false when out of memory. */
bool rtk_measure_frames(const rtk_prepared_clip *clip, float cost, rtk_motion_frame *frames);

/* Whether the frame goes straight on at an even speed for the next second, and how fast. The
 * velocity is as the character faces on the way. */
bool rtk_frame_is_steady(const rtk_matched_figure *figure, const rtk_motion_frame *frame,
                         rtk_vec2 *velocity);

#endif
