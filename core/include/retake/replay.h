/* Running a recording again: the frames that led to each tick, and the ticks themselves. */
#ifndef RETAKE_REPLAY_H
#define RETAKE_REPLAY_H

#include <retake/rewind.h>

RTK_BEGIN_DECLS

/* What had happened to an action that ticks, or frames, had yet to see. */
typedef struct rtk_logged_changes {
    double delta[3];
    uint32_t toggles; /* Between up and down. */
    bool was_set;
} rtk_logged_changes;

typedef struct rtk_logged_action {
    const char *name;
    rtk_vec3 axis;
    double value;
    bool delta_is_vector;
    rtk_logged_changes for_ticks, for_frames;
} rtk_logged_action;

/* All that went into one frame. It needs no earlier frame to be understood. */
typedef struct rtk_logged_frame {
    int64_t tick; /* The world's, as the frame began. */
    double dt;
    bool is_step; /* From rtk_world_step, not rtk_world_update. */
    bool paused;
    /* 0 for a whole frame. A seek to the middle of a frame leaves only this many of its ticks, and
     * no frame stage. */
    uint32_t cut_after;
    const rtk_logged_action *actions; /* Any action that is left out is at rest. */
    size_t action_count;
    /* It is true in a frame from a recorder or a take, where a `tick` of 0 is meant as well. */
    bool has_tick;
} rtk_logged_frame;

/* What it is given is good only during the call. Any status but RTK_OK ends the walk. */
typedef rtk_status rtk_frame_visitor(void *context, const rtk_logged_frame *frame);
typedef rtk_status rtk_tick_visitor(void *context, rtk_world *world);

/* The frames that led from "first_tick" to "last_tick", in order. The log follows seeks: frames of
 * a discarded future, and those that drove a rewind or a play of the clock, are not in it. */
RTK_API rtk_status rtk_recorder_each_frame(rtk_world *world, rtk_recorder recorder,
                                           rtk_frame_visitor *visit, void *context);

/* Shows each tick from "first_tick" to "last_tick" in the world, with nothing excepted or immune,
 * and then puts the present back. The visitor may only read. Not from inside a callback. */
RTK_API rtk_status rtk_recorder_each_tick(rtk_world *world, rtk_recorder recorder,
                                          rtk_tick_visitor *visit, void *context);

/* Replaces the live input and "paused" with the frame's, and runs it. Any world will do, but it
 * must be at the frame's `tick`. A frame that a host makes may leave out `tick` and `has_tick`. */
RTK_API rtk_status rtk_world_replay(rtk_world *world, const rtk_logged_frame *frame);

RTK_END_DECLS

#endif
