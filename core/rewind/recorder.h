/* Recorders. The object gives a handle, properties and events; its recording does the work. */
#ifndef RTK_REWIND_RECORDER_H
#define RTK_REWIND_RECORDER_H

#include "rewind/idle_frames.h"
#include "rewind/nearest_frames.h"
#include "rewind/roster.h"
#include "rewind/timeline.h"

#include <retake/rewind.h>

extern const rtk_kind rtk_recorder_kind;

typedef enum rtk_recorder_status { RTK_RECORDING, RTK_REWINDING, RTK_PLAYING } rtk_recorder_status;

/* The timeline owns it, so that it can end a play after the recorder has been destroyed. */
typedef struct rtk_recording {
    rtk_timeline *timeline;
    struct rtk_recording *next;
    rtk_id id;
    rtk_coverage coverage;
    rtk_coverage scope;  /* What an `only` recorder copies: the same, immune or not. */
    rtk_history history; /* Numbered by tick. */
    rtk_cursor reader;   /* For when the head must stay where it is. */
    rtk_buffer frames;   /* The log of those that began since the last tick. */
    rtk_idle_frames idle;
    rtk_roster roster;
    rtk_map marked_ticks; /* The tick of each of its recorder's markers, by name. */

    rtk_recorder_status status;
    double speed;
    /* While it rewinds or plays: */
    double position; /* In ticks. The world is at the next whole one. */
    double shown;    /* The same, but no later than the last frame that was recorded. */
    rtk_nearest_frames nearest;
    int64_t end;
    bool holds, has_arrived;
    rtk_tracker present; /* Where a play returns to. */
    rtk_blocks present_blocks;
    int64_t present_tick;
} rtk_recording;

/* NULL, with the world's error set, unless the recorder is alive. */
rtk_recording *rtk_require_recording(rtk_world *world, rtk_recorder recorder);
void rtk_recording_free(rtk_recording *self);

rtk_status rtk_recording_begin_frame(rtk_recording *self, const rtk_frame *frame);
void rtk_recording_end_frame(rtk_recording *self);
void rtk_recording_clear_frames(rtk_recording *self);

/* Makes history start at the world's tick. The world has been gathered. */
rtk_status rtk_recording_restart(rtk_recording *self);

/* As a tick begins: makes history end at the world's tick. */
rtk_status rtk_recording_discard_future(rtk_recording *self);
/* The world has been gathered. */
rtk_status rtk_recording_add_tick(rtk_recording *self, bool ends_frame);

/* RTK_NO_TICK for the default point. The tick may be outside history. */
rtk_status rtk_recording_find(const rtk_recording *self, rtk_point point, int64_t *out);

#endif
