/* Reading a recording out, frame by frame or tick by tick, and running a frame again. */
#include "base/maths.h"
#include "base/scalar.h"
#include "rewind/frame_log.h"
#include "rewind/inclusion.h"
#include "rewind/recorder.h"
#include "rewind/restore.h"
#include "world/events.h"

/* ---- Frames ---- */

typedef struct frame_walk {
    rtk_log_reader reader;
    rtk_frame_visitor *visit;
    void *context;
    bool is_waiting; /* The reader's frame is held back until it is known how it ended. */
} frame_walk;

static rtk_status hand_over(frame_walk *walk) {
    bool is_waiting = walk->is_waiting;
    walk->is_waiting = false;
    return is_waiting ? walk->visit(walk->context, &walk->reader.frame) : RTK_OK;
}

/* A tick's note has the frames that began since the tick before. The last of them ran the tick. */
static rtk_status visit_note(void *context, int64_t tick, const rtk_buffer *note) {
    frame_walk *walk = context;
    rtk_logged_frame *frame = &walk->reader.frame;
    for (const uint8_t *in = note->items; in < note->items + note->count;) {
        if (rtk_read_unfinished(&in)) {
            frame->cut_after = (uint32_t)(tick - frame->tick);
            return RTK_OK;
        }
        if (rtk_read_gap(&in)) {
            rtk_warn(walk->reader.world,
                     "a pause before tick %lld was too long to keep all its frames, so what they "
                     "changed will be missing from a replay",
                     (long long)tick);
            continue;
        }
        RTK_TRY(hand_over(walk));
        RTK_TRY(rtk_read_frame(&walk->reader, &in));
        frame->tick = tick - 1;
        frame->has_tick = true;
        walk->is_waiting = true;
    }
    frame->cut_after = 0;
    return hand_over(walk);
}

rtk_status rtk_recorder_each_frame(rtk_world *world, rtk_recorder recorder,
                                   rtk_frame_visitor *visit, void *context) {
    rtk_recording *self = rtk_require_recording(world, recorder);
    if (!self)
        return world->error.status;
    frame_walk walk = {{world}, visit, context};
    rtk_status status = rtk_history_each_note(&self->history, visit_note, &walk);
    if (status == RTK_OK)
        status = hand_over(&walk);
    rtk_log_reader_free(&walk.reader);
    return status;
}

/* ---- Ticks ---- */

static rtk_status show_each_tick(rtk_recording *self, const rtk_restore *how,
                                 rtk_tick_visitor *visit, void *context) {
    rtk_world *world = self->timeline->world;
    rtk_history *history = &self->history;
    for (int64_t tick = history->first; rtk_history_has(history, tick); tick++) {
        RTK_TRY(rtk_history_seek(history, &self->reader, tick, false));
        RTK_TRY(rtk_restore_world(&self->reader.tracker, how));
        world->callback_depth++;
        rtk_status status = visit(context, world);
        world->callback_depth--;
        RTK_TRY(status);
    }
    return RTK_OK;
}

rtk_status rtk_recorder_each_tick(rtk_world *world, rtk_recorder recorder, rtk_tick_visitor *visit,
                                  void *context) {
    rtk_recording *self = rtk_require_recording(world, recorder);
    if (!self)
        return world->error.status;
    if (rtk_is_busy(world) || world->driver)
        return rtk_refuse(world, RTK_BUSY,
                          "history cannot be read inside a callback, or during a rewind or a play");
    /* The world's own id is that of no recorder, so hosts' state is left alone. */
    rtk_restore whole = {&(rtk_coverage){.overrides_immunity = true}, rtk_world_id(world)};
    rtk_restore how = {self->coverage.is_partial ? &self->scope : whole.coverage, whole.recorder};
    rtk_tracker present;
    rtk_blocks blocks = {&world->allocator};
    rtk_tracker_open(&present, world, &self->timeline->trackers, &blocks, NULL);
    rtk_gather_everything(world);
    if (rtk_tracker_capture(&present, NULL)) {
        rtk_defer(world, show_each_tick(self, &how, visit, context));
        rtk_defer(world, rtk_restore_world(&present, &whole));
    } else {
        rtk_defer(world, rtk_out_of_memory(&world->error));
    }
    rtk_tracker_close(&present);
    rtk_blocks_trim(&blocks, 0);
    return rtk_settle(world);
}

/* ---- Running a frame again ---- */

static bool changes_are_finite(const rtk_logged_changes *changes) {
    return isfinite(changes->delta[0] + changes->delta[1] + changes->delta[2]);
}

static rtk_unseen_input unseen(const rtk_logged_changes *changes) {
    const double *delta = changes->delta;
    return (rtk_unseen_input){{delta[0], delta[1], delta[2]}, changes->toggles, changes->was_set};
}

static rtk_status admit_actions(rtk_world *world, const rtk_logged_frame *frame) {
    for (size_t i = 0; i < frame->action_count; i++) {
        const rtk_logged_action *action = &frame->actions[i];
        rtk_live_action *live;
        RTK_TRY(rtk_input_action(world, action->name, &live));
        if (!rtk_vec3_finite(action->axis) || !isfinite(action->value) ||
            !changes_are_finite(&action->for_ticks) || !changes_are_finite(&action->for_frames))
            return rtk_refuse(world, RTK_INVALID, "replay: input '%s': must be finite", live->text);
    }
    return RTK_OK;
}

rtk_status rtk_world_replay(rtk_world *world, const rtk_logged_frame *frame) {
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY,
                          "a world cannot be stepped from inside its own callback");
    if (!(frame->dt >= 0))
        return rtk_refuse(world, RTK_INVALID, "replay: dt: must be at least 0, not %g", frame->dt);
    if ((frame->has_tick || frame->tick) && frame->tick != world->root->tick)
        return rtk_refuse(world, RTK_INVALID,
                          "replay: the frame began at tick %lld, but the world is at tick %lld",
                          (long long)frame->tick, (long long)world->root->tick);
    RTK_TRY(admit_actions(world, frame));
    for (size_t i = 0; i < world->input.count; i++) {
        rtk_live_action *live = &world->input.items[i];
        memset(&live->axis, 0, sizeof *live - offsetof(rtk_live_action, axis));
    }
    for (size_t i = 0; i < frame->action_count; i++) {
        const rtk_logged_action *action = &frame->actions[i];
        rtk_live_action *live;
        RTK_TRY(rtk_input_action(world, action->name, &live));
        live->axis = action->axis;
        live->value = action->value;
        live->delta_is_vector = action->delta_is_vector;
        live->unseen_by_tick = unseen(&action->for_ticks);
        live->unseen_by_frame = unseen(&action->for_frames);
    }
    world->paused = frame->paused;
    const rtk_world_settings *def = &world->root->def;
    double dt = frame->is_step ? frame->dt : rtk_min(frame->dt, def->max_frame_time);
    if (frame->is_step && (dt == 0 || dt > 2.0 / def->tick_rate))
        dt = 1.0 / def->tick_rate;
    return rtk_run_frame(world, &(rtk_frame){dt, frame->is_step, frame->cut_after, true});
}
