/* The recorded frames on either side of a moment.
 *
 * History is kept by tick, but cameras move on frames. A tick's record holds the picture of the
 * frame that ran it, which with `interpolate` was taken short of that tick; a tick that was not its
 * frame's last has no picture of its own. So a picture is looked for by the moment that it
 * shows. */
#ifndef RTK_REWIND_NEAREST_FRAMES_H
#define RTK_REWIND_NEAREST_FRAMES_H

#include "rewind/history.h"

typedef struct rtk_recorded_frame {
    rtk_table table;
    int64_t tick;
    double moment; /* In ticks. */
} rtk_recorded_frame;

/* Starts as zeros. History must not change until it has been cleared. */
typedef struct rtk_nearest_frames {
    rtk_blocks blocks; /* Its own, since what it reads is no part of history's size. */
    rtk_cursor cursor;
    rtk_recorded_frame before, after; /* Near an end of history, both may lie on one side. */
} rtk_nearest_frames;

/* History's head is at the moment's next whole tick, and has the one before if that is another. */
rtk_status rtk_nearest_frames_find(rtk_nearest_frames *self, rtk_history *history, double moment);
void rtk_nearest_frames_clear(rtk_nearest_frames *self);

/* False where ticks were frames, and their records serve as they are. */
static inline bool rtk_nearest_frames_found(const rtk_nearest_frames *self) {
    return self->after.table.pages != NULL;
}

#endif
