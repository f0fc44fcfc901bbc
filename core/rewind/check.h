/* The standing test that everything rewinds: keep each frame's state, hash and input, then go back
 * to many of them, replay, and compare. */
#ifndef RTK_REWIND_CHECK_H
#define RTK_REWIND_CHECK_H

#include "world/hash.h"

typedef struct rtk_check rtk_check;

typedef struct rtk_check_report {
    int64_t frames, seeks; /* Frames that could be replayed, and how often it went back. */
    bool differs;
    int64_t from_tick, tick; /* Where the replay started, and where it first differed. */
    /* The world is the first run, and the image the replay. */
    rtk_difference difference;
    rtk_error failure; /* Of the frame that differed, if it failed. */
} rtk_check_report;

/* Logs every frame from now on. */
rtk_status rtk_check_start(rtk_world *world);
/* Replays the stretches between the host's own writes, seeks, rewinds and plays, with recorders
 * suspended, and leaves the world as it was. That ends the check. */
rtk_status rtk_check_finish(rtk_world *world, rtk_check_report *out);

/* For the timeline. */
void rtk_check_frame_begins(rtk_check *self, const rtk_frame *frame);
void rtk_check_frame_done(rtk_check *self);
void rtk_check_free(rtk_check *self);

#endif
