/* The fine, whole-numbered time in which sequences are compiled and played. */
#ifndef RTK_BASE_FRAME_TIME_H
#define RTK_BASE_FRAME_TIME_H

#include <retake/base.h>

/* A frame at any usual rate, NTSC's too, and a sample at any usual audio rate, is a whole number of
 * flicks. */
typedef int64_t rtk_flicks;
#define RTK_FLICKS_A_SECOND INT64_C(705600000)

static inline double rtk_flicks_to_seconds(rtk_flicks time) {
    return (double)time / (double)RTK_FLICKS_A_SECOND;
}

rtk_status rtk_frame_rate_check(rtk_frame_rate rate, rtk_error *error);

/* A time within a microsecond of a frame, or of a tick at a usual rate, is that time. Infinity
 * gives a time beyond any sequence. */
rtk_flicks rtk_flicks_of(double seconds, rtk_frame_rate rate);
rtk_flicks rtk_frame_start(int64_t frame, rtk_frame_rate rate);
/* The last frame that starts at or before the time. */
int64_t rtk_frame_at(rtk_flicks time, rtk_frame_rate rate);

#endif
