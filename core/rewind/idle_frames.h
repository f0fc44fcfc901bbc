/* Frames in which the clock stands still. A pause has no end of them, and brings no tick that would
 * move them into history, so only some are kept for replays. */
#ifndef RTK_REWIND_IDLE_FRAMES_H
#define RTK_REWIND_IDLE_FRAMES_H

#include "rewind/bytes.h"
#include "world/world.h"

/* It starts as all zeros, and does so again whenever its log is emptied. */
typedef struct rtk_idle_frames {
    size_t bytes; /* They take this much of the log. */
    bool has_gap;
    /* The rest describe the frame that is running. */
    bool is_idle;
    size_t logged_at;
    uint64_t revision;
} rtk_idle_frames;

/* Call it before the frame is logged. */
void rtk_idle_frames_begin(rtk_idle_frames *self, const rtk_world *world, const rtk_frame *frame,
                           const rtk_buffer *log);
/* Takes the frame back out of the log, if it was idle and is not worth its part of `room`. */
void rtk_idle_frames_end(rtk_idle_frames *self, const rtk_world *world, rtk_buffer *log,
                         size_t room);

#endif
