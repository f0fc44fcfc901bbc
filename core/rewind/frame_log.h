/* Frames and their input, as bytes: a recorder's note on each tick. */
#ifndef RTK_REWIND_FRAME_LOG_H
#define RTK_REWIND_FRAME_LOG_H

#include "rewind/bytes.h"
#include "world/world.h"

#include <retake/replay.h>

/* Appends the frame that is about to run. */
rtk_status rtk_log_frame(rtk_world *world, const rtk_frame *frame, rtk_buffer *log);
/* Appends a sign that the last frame logged has another tick to run after this one. */
rtk_status rtk_log_unfinished(rtk_world *world, rtk_buffer *log);

/* Appends a sign that frames are missing here. It goes in the room of one that was taken back. */
void rtk_log_gap(rtk_buffer *log);

/* Starts as zeros and a world. */
typedef struct rtk_log_reader {
    rtk_world *world;
    rtk_logged_frame frame;
    RTK_ARRAY(rtk_logged_action) actions;
} rtk_log_reader;

/* Whether what comes next is the sign of an unfinished frame, which it then steps over. */
bool rtk_read_unfinished(const uint8_t **in);
/* The same for the sign of missing frames. */
bool rtk_read_gap(const uint8_t **in);
/* Fills `frame`, but for its `tick`. */
rtk_status rtk_read_frame(rtk_log_reader *reader, const uint8_t **in);
void rtk_log_reader_free(rtk_log_reader *reader);

#endif
