/* The clock, and the order of a tick and of a frame. */
#include "base/scalar.h"
#include "world/entity.h"
#include "world/events.h"
#include "world/setup.h"
#include "world/timer.h"

#include <retake/rollback.h>

int64_t rtk_subticks_of(const rtk_world *world, double seconds) {
    const double longest = 0x1p61;
    double subticks = seconds * world->root->def.tick_rate * (double)RTK_SUBTICKS;
    return (int64_t)floor(rtk_clamp(subticks, -longest, longest) + 0.5);
}

double rtk_seconds_of(const rtk_world *world, int64_t subticks) {
    return (double)subticks / (double)(RTK_SUBTICKS * world->root->def.tick_rate);
}

int64_t rtk_world_tick(const rtk_world *world) {
    return world->root->tick;
}

double rtk_world_time(const rtk_world *world) {
    return rtk_seconds_of(world, world->root->subticks);
}

bool rtk_world_is_resimulating(const rtk_world *world) {
    return world->is_resimulating;
}

void rtk_world_end_resimulation(rtk_world *world) {
    world->furthest_tick = world->root->tick;
    world->is_resimulating = false;
}

static rtk_step step_of(const rtk_world *world, double unscaled_dt, double time_scale) {
    int64_t subticks = rtk_subticks_of(world, unscaled_dt * time_scale);
    return (rtk_step){rtk_seconds_of(world, subticks), unscaled_dt, subticks};
}

static double tick_length(const rtk_world *world) {
    return 1.0 / world->root->def.tick_rate;
}

static void run_stage(rtk_world *world, rtk_stage stage, const rtk_step *step) {
    world->in_stage = true;
    if (world->stages[stage])
        world->stages[stage](world, step);
    world->in_stage = false;
}

static void start_systems(rtk_world *world, const rtk_step *step) {
    for (size_t i = 0; i < world->systems.count; i++) {
        const rtk_system *system = world->systems.items[i].system;
        if (system->stages[RTK_STAGE_TICK_START])
            system->stages[RTK_STAGE_TICK_START](world, step);
    }
}

static void advance_clock(rtk_world *world, const rtk_step *step) {
    rtk_root *root = rtk_edit(world->root);
    root->tick++;
    world->is_resimulating = root->tick <= world->furthest_tick;
    if (!world->is_resimulating)
        world->furthest_tick = root->tick;
    if (root->subticks <= INT64_MAX - step->subticks)
        root->subticks += step->subticks;
}

static void run_tick(rtk_world *world, const rtk_step *step) {
    RTK_NOTIFY(world, tick_begins, observer)
    world->in_tick = true;
    world->events_this_tick = 0;
    rtk_settle_entities(world);
    if (!world->driver || !world->driver->tick(world->driver))
        advance_clock(world, step);

    rtk_input_latch_tick(world);
    start_systems(world, step);
    rtk_run_timers(world, step);
    run_stage(world, RTK_STAGE_TASKS, step);
    rtk_run_connections(world, &rtk_tick_connection_kind, "tick", step->dt);
    for (rtk_stage stage = RTK_STAGE_SEQUENCERS; stage <= RTK_STAGE_TRIGGERS; stage++)
        run_stage(world, stage, step);
    rtk_run_events(world);
    rtk_run_connections(world, &rtk_late_tick_connection_kind, "late_tick", step->dt);
    /* Those callbacks may have moved an origin again. */
    run_stage(world, RTK_STAGE_ORIGINS, step);
    run_stage(world, RTK_STAGE_TICK_CAMERAS, step);
    rtk_run_events(world);
    rtk_finish_reparenting(world);
    world->in_tick = false;
}

static void record_unshown_tick(rtk_world *world) {
    ((rtk_frame_clock *)rtk_edit(world->frame_clock))->unshown_ticks++;
    RTK_NOTIFY(world, tick_done, observer, false)
}

static void run_frame_stage(rtk_world *world, const rtk_step *step) {
    if (world->frame_clock->unshown_ticks)
        ((rtk_frame_clock *)rtk_edit(world->frame_clock))->unshown_ticks = 0;
    rtk_input_latch_frame(world);
    run_stage(world, RTK_STAGE_FRAME_SEQUENCERS, step);
    rtk_run_connections(world, &rtk_frame_connection_kind, "frame", step->dt);
    run_stage(world, RTK_STAGE_FRAME_CAMERAS, step);
    rtk_run_events(world);
}

static void carry_over(rtk_world *world, double ticks) {
    rtk_frame_clock *clock = rtk_edit(world->frame_clock);
    clock->owed = rtk_clamp(clock->owed + ticks, 0, 1);
}

/* Moves the frame clock on, and returns how many ticks have come due. */
static int64_t ticks_due(rtk_world *world, const rtk_frame *frame) {
    if (world->paused)
        return 0;
    if (frame->is_step) {
        if (world->frame_clock->shown != 1)
            ((rtk_frame_clock *)rtk_edit(world->frame_clock))->shown = 1;
        if (frame->dt != tick_length(world))
            carry_over(world, frame->dt * world->root->def.tick_rate - 1);
        return 1;
    }
    if (frame->dt == 0)
        return 0;
    rtk_frame_clock *clock = rtk_edit(world->frame_clock);
    double rate = world->root->def.tick_rate;
    double owed = clock->owed + frame->dt * rate;
    double ticks = floor(owed + RTK_TIME_TOLERANCE * rate);
    clock->owed = owed - ticks;
    clock->shown = rtk_max(clock->owed, 0);
    return (int64_t)ticks;
}

/* With `interpolate`, a frame shows the rest of one tick, perhaps some whole ones, and the start of
 * the last. Each has its own time scale, and the frame's is their mean. */
typedef struct shown_time {
    double ticks, scaled_ticks;
    bool is_mixed;
} shown_time;

static void show_ticks(shown_time *self, const rtk_world *world, double ticks) {
    self->ticks += ticks;
    self->scaled_ticks += ticks * world->frame_clock->time_scale;
}

static void show_next_tick(shown_time *self, rtk_world *world, double time_scale) {
    const rtk_frame_clock *clock = world->frame_clock;
    if (world->root->tick == 0)
        self->scaled_ticks = self->ticks * time_scale;
    else
        self->is_mixed |= clock->time_scale != time_scale;
    rtk_write(clock, &clock->time_scale, &time_scale, sizeof time_scale);
    show_ticks(self, world, 1);
}

static double shown_time_scale(shown_time *self, const rtk_world *world) {
    show_ticks(self, world, world->frame_clock->shown - 1);
    return self->is_mixed && self->ticks > 0 ? rtk_max(self->scaled_ticks / self->ticks, 0)
                                             : world->frame_clock->time_scale;
}

static rtk_status check_idle(rtk_world *world) {
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY,
                          "a world cannot be stepped from inside its own callback");
    return RTK_OK;
}

rtk_status rtk_run_frame(rtk_world *world, const rtk_frame *frame) {
    RTK_TRY(check_idle(world));
    if (world->root->tick == 0)
        RTK_TRY(rtk_end_setup(world));
    for (size_t i = 0; i < world->systems.count && !frame->is_replay; i++) {
        if (world->systems.items[i].system->frame_input)
            world->systems.items[i].system->frame_input(world);
    }
    RTK_NOTIFY(world, frame_begins, observer, frame)
    world->in_frame = true;
    world->has_restored = false;

    /* The frame stage keeps pace with the last tick, even if that tick changed the scale. */
    double time_scale = world->root->def.time_scale;
    shown_time shown = {0};
    show_ticks(&shown, world, 1 - world->frame_clock->shown);
    int64_t due = ticks_due(world, frame);
    if (frame->cut_after && due > frame->cut_after)
        due = frame->cut_after;
    bool ticked = false;
    for (; due > 0 && !world->paused; due--) {
        if (ticked)
            record_unshown_tick(world);
        rtk_sweep(world);
        time_scale = world->root->def.time_scale;
        show_next_tick(&shown, world, time_scale);
        rtk_step step = step_of(world, tick_length(world), time_scale);
        run_tick(world, &step);
        ticked = true;
    }
    if (world->root->def.interpolate && world->root->tick > 0 && !frame->is_step && !world->paused)
        time_scale = shown_time_scale(&shown, world);
    rtk_step step = step_of(world, frame->is_step ? tick_length(world) : frame->dt, time_scale);
    if (!frame->cut_after)
        run_frame_stage(world, &step);
    if (ticked && frame->cut_after)
        record_unshown_tick(world);
    else if (ticked)
        RTK_NOTIFY(world, tick_done, observer, true)

    /* What observers do from here on is between frames, and must not take this frame's error. */
    rtk_error failure;
    bool failed = rtk_take_deferred(world) != RTK_OK;
    if (failed)
        failure = world->error;
    world->in_frame = false;
    rtk_sweep(world);
    RTK_NOTIFY(world, frame_done, observer)
    if (failed)
        world->deferred = failure;
    rtk_status status = rtk_settle(world);
    rtk_collect_resources_if_due(world);
    return status;
}

/* Rollback restores a snapshot and steps back to the present. The part of a tick that real time had
 * brought is still owed then. It travels in the step's `dt`, so that a recording replays it. */
static double ticks_lost(const rtk_world *world) {
    return world->has_restored ? world->owed_before_restore - world->frame_clock->owed : 0;
}

static double length_of_step(const rtk_world *world) {
    return rtk_clamp(1 + ticks_lost(world), RTK_TIME_TOLERANCE, 2) / world->root->def.tick_rate;
}

rtk_status rtk_world_step(rtk_world *world, int64_t frames) {
    RTK_TRY(check_idle(world));
    if (frames < 0)
        return rtk_refuse(world, RTK_INVALID, "world: step: must be at least 0, not %lld",
                          (long long)frames);
    world->has_stepped_none = frames == 0;
    for (; frames > 0; frames--)
        RTK_TRY(rtk_run_frame(world, &(rtk_frame){length_of_step(world), true}));
    return RTK_OK;
}

static rtk_status check_seconds(rtk_world *world, const char *name, double seconds) {
    if (isnan(seconds))
        return rtk_refuse(world, RTK_INVALID, "world: %s: must be a number, not NaN", name);
    if (seconds < 0)
        return rtk_refuse(world, RTK_INVALID, "world: %s: must be at least 0, not %g", name,
                          seconds);
    return RTK_OK;
}

rtk_status rtk_world_run(rtk_world *world, double seconds) {
    RTK_TRY(check_seconds(world, "run: seconds", seconds));
    double frames = floor((seconds + RTK_TIME_TOLERANCE) * world->root->def.tick_rate + 0.5);
    if (frames >= 0x1p53)
        return rtk_refuse(world, RTK_INVALID, "world: run: %g seconds would never end", seconds);
    return rtk_world_step(world, (int64_t)frames);
}

rtk_status rtk_world_update(rtk_world *world, double dt) {
    RTK_TRY(check_seconds(world, "update: dt", dt));
    dt = rtk_min(dt, world->root->def.max_frame_time);
    /* A rollback to the present tick has had no step to carry what is owed. */
    if (world->has_stepped_none)
        dt = rtk_max(dt + ticks_lost(world) / world->root->def.tick_rate, 0);
    return rtk_run_frame(world, &(rtk_frame){dt, false});
}
