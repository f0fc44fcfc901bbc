#include "rewind/playhead.h"

#include "base/scalar.h"
#include "rewind/inclusion.h"
#include "rewind/old_origin.h"
#include "rewind/restore.h"
#include "world/events.h"

#include <retake/rollback.h>

static rtk_world *world_of(const rtk_recording *self) {
    return self->timeline->world;
}

/* A rewind of the clock moves the head, since recording will go on from there. */
static const rtk_cursor *cursor_of(const rtk_recording *self) {
    return self->coverage.is_partial ? &self->reader : &self->history.head;
}

static int64_t within_history(const rtk_recording *self, int64_t tick) {
    const rtk_history *history = &self->history;
    return tick < history->first ? history->first : tick > history->last ? history->last : tick;
}

static void set_status(rtk_recording *self, rtk_recorder_status status) {
    if (status != RTK_PLAYING) {
        rtk_tracker_close(&self->present);
        rtk_blocks_trim(&self->present_blocks, 0);
    }
    if (status == RTK_RECORDING)
        rtk_nearest_frames_clear(&self->nearest);
    self->status = status;
    rtk_timeline_update_driver(self->timeline);
}

/* ---- Showing a place in history ---- */

static rtk_status seek_shown(rtk_recording *self, double shown) {
    double tick = ceil(self->position);
    self->shown = shown;
    return rtk_history_seek(&self->history, (rtk_cursor *)cursor_of(self), (int64_t)tick,
                            tick != shown || rtk_nearest_frames_found(&self->nearest));
}

/* Reads from history all that showing the position takes. */
static rtk_status locate(rtk_recording *self) {
    RTK_TRY(seek_shown(self, self->position));
    if (self->status == RTK_RECORDING || self->coverage.is_partial)
        return RTK_OK;
    RTK_TRY(rtk_nearest_frames_find(&self->nearest, &self->history, self->position));
    if (!rtk_nearest_frames_found(&self->nearest) || self->nearest.after.moment >= self->position)
        return RTK_OK;
    return seek_shown(self, rtk_max(self->nearest.after.moment, ceil(self->position) - 1));
}

rtk_status rtk_playhead_follow_origin(rtk_recording *self) {
    rtk_cursor *cursor = (rtk_cursor *)cursor_of(self);
    const rtk_tracker *tracker = &cursor->tracker;
    rtk_nearest_frames *nearest = &self->nearest;
    bool moved = rtk_move_to_present_origin(tracker, &self->history.blocks, &cursor->earlier) &&
                 rtk_move_to_present_origin(tracker, &nearest->blocks, &nearest->before.table) &&
                 rtk_move_to_present_origin(tracker, &nearest->blocks, &nearest->after.table);
    /* Every move in time ends here, and the copies that it has replaced are spare by now. */
    rtk_history_trim_spares(&self->history);
    return moved ? RTK_OK : rtk_out_of_memory(&world_of(self)->error);
}

static rtk_status show(rtk_recording *self, bool keeps_frame_clock) {
    RTK_TRY(locate(self));
    RTK_TRY(rtk_restore_world((rtk_tracker *)&cursor_of(self)->tracker,
                              &(rtk_restore){&self->coverage, self->id, keeps_frame_clock}));
    return rtk_playhead_follow_origin(self);
}

bool rtk_playhead_holds(const rtk_recording *self, const void *object) {
    if (self->coverage.is_partial && rtk_belongs_to_clock(rtk_kind_of(object)))
        return false;
    return rtk_covers(world_of(self), &self->coverage, object);
}

void rtk_playhead_between(const rtk_recording *self, const void *object, rtk_between *out) {
    const rtk_cursor *cursor = cursor_of(self);
    const rtk_copy *earlier =
        rtk_cursor_find_in(cursor, &cursor->earlier, ((const rtk_object *)object)->id);
    if (earlier) {
        rtk_copy_parts(earlier, out->earlier);
        out->share = (float)(1 - (ceil(self->position) - self->shown));
    }
}

bool rtk_playhead_between_frames(const rtk_recording *self, const void *object,
                                 rtk_between_frames *out) {
    const rtk_recorded_frame *before = &self->nearest.before, *after = &self->nearest.after;
    rtk_id id = ((const rtk_object *)object)->id;
    const rtk_copy *earlier = rtk_cursor_find_in(cursor_of(self), &before->table, id);
    const rtk_copy *later = rtk_cursor_find_in(cursor_of(self), &after->table, id);
    if (!earlier || !later)
        return false;
    double gap = after->moment - before->moment;
    double share = gap > 0 ? rtk_clamp((self->shown - before->moment) / gap, 0, 1) : 1;
    *out = (rtk_between_frames){rtk_copy_object(earlier), rtk_copy_object(later), (float)share};
    return true;
}

/* ---- Frames ---- */

rtk_status rtk_playhead_advance(rtk_recording *self, const rtk_frame *frame) {
    const rtk_world *world = world_of(self);
    if (!self->history.segments.count) {
        set_status(self, RTK_RECORDING);
        return RTK_OK;
    }
    double rate = world->root->def.tick_rate;
    double ticks = world->paused ? 0 : self->speed * (frame->is_step ? 1 : frame->dt * rate);
    self->end = within_history(self, self->end);
    double position = self->status == RTK_PLAYING
                          ? rtk_min(self->position + ticks, (double)self->end)
                          : rtk_max(self->position - ticks, (double)self->end);
    double nearest = floor(position + 0.5);
    if (fabs(position - nearest) <= rtk_min(RTK_TIME_TOLERANCE * rate, ticks / 2))
        position = nearest;
    self->position = rtk_max(position, (double)self->history.first);
    return show(self, true);
}

rtk_status rtk_playhead_end_frame(rtk_recording *self) {
    if (self->has_arrived || self->position != (double)self->end)
        return RTK_OK;
    self->has_arrived = true;
    rtk_emit(world_of(self), &(rtk_event){.name = "finished", .source = self->id});
    return self->holds ? RTK_OK : rtk_playhead_resume(self);
}

/* ---- Requests ---- */

static void forget_frames(const rtk_timeline *timeline) {
    for (rtk_recording *each = timeline->recordings; each; each = each->next)
        rtk_recording_clear_frames(each);
}

void rtk_playhead_interrupt_others(rtk_timeline *timeline) {
    for (rtk_recording *each = timeline->recordings; each; each = each->next) {
        if (each->coverage.is_partial)
            set_status(each, RTK_RECORDING);
    }
    forget_frames(timeline);
}

rtk_status rtk_playhead_resume(rtk_recording *self) {
    rtk_status status = RTK_OK;
    if (self->status == RTK_PLAYING) {
        status = rtk_restore_world(&self->present, &(rtk_restore){&self->coverage, self->id});
    } else if (self->status == RTK_REWINDING && !self->coverage.is_partial) {
        rtk_restore_frame_clock(&self->history.head.tracker);
        /* The player has watched time go back, so what follows is new. */
        rtk_world_end_resimulation(world_of(self));
    }
    set_status(self, RTK_RECORDING);
    return status;
}

static rtk_status seek(rtk_recording *self, int64_t tick) {
    if (!self->coverage.is_partial)
        rtk_playhead_interrupt_others(self->timeline);
    if (self->status == RTK_PLAYING)
        set_status(self, RTK_RECORDING);
    self->position = (double)within_history(self, tick);
    if (self->position < (double)self->end)
        self->end = self->history.first;
    self->has_arrived = self->has_arrived && self->position == (double)self->end;
    return show(self, false);
}

static rtk_status start_rewind(rtk_recording *self, rtk_request request) {
    bool goes_on = self->status != RTK_RECORDING && request.from == RTK_NO_TICK;
    int64_t end = within_history(self, request.to);
    self->has_arrived = self->has_arrived && goes_on && request.hold && end == self->end &&
                        self->status == RTK_REWINDING;
    if (!goes_on)
        self->position = (double)within_history(
            self, request.from == RTK_NO_TICK ? world_of(self)->root->tick : request.from);
    self->end = (double)end < self->position ? end : (int64_t)floor(self->position);
    self->holds = request.hold;
    if (!self->coverage.is_partial)
        rtk_playhead_interrupt_others(self->timeline);
    set_status(self, RTK_REWINDING);
    if (request.from != RTK_NO_TICK)
        return show(self, true);
    RTK_TRY(locate(self));
    return rtk_playhead_follow_origin(self);
}

static rtk_status keep_present(rtk_recording *self) {
    rtk_world *world = world_of(self);
    rtk_gather_everything(world);
    rtk_tracker_open(&self->present, world, &self->timeline->trackers, &self->present_blocks,
                     self->history.head.tracker.scope);
    self->present.oldest = rtk_age_of(world);
    self->present_tick = world->root->tick;
    if (rtk_tracker_capture(&self->present, NULL))
        return RTK_OK;
    rtk_tracker_close(&self->present);
    return rtk_out_of_memory(&world->error);
}

static rtk_status start_play(rtk_recording *self, rtk_request request) {
    if (self->status != RTK_PLAYING)
        RTK_TRY(keep_present(self));
    int64_t from = within_history(self, request.from);
    int64_t end = within_history(self, request.to == RTK_NO_TICK ? self->present_tick : request.to);
    self->position = (double)from;
    self->end = end > from ? end : from;
    self->holds = request.hold;
    self->has_arrived = false;
    set_status(self, RTK_PLAYING);
    return show(self, true);
}

rtk_status rtk_playhead_check_turn(const rtk_recording *self, rtk_move move) {
    const rtk_recording *other = self->timeline->has_clock;
    if (!other || other == self || move == RTK_MOVE_RESUME)
        return RTK_OK;
    const void *object = rtk_lookup_any(world_of(self), other->id);
    return rtk_refuse(
        world_of(self), RTK_BUSY,
        "another %s is %s, and one recorder moves the clock at a time: resume it first",
        object ? rtk_label_of(object).text : "recorder",
        other->status == RTK_PLAYING ? "playing" : "rewinding");
}

rtk_status rtk_playhead_obey(rtk_world *world, rtk_request request) {
    if (!rtk_alive(world, request.recorder))
        return RTK_OK;
    rtk_recording *self = rtk_require_recording(world, (rtk_recorder){request.recorder});
    RTK_TRY(rtk_playhead_check_turn(self, request.move));
    if (request.move == RTK_MOVE_RESUME)
        return rtk_playhead_resume(self);
    if (!self->history.segments.count) {
        rtk_gather_everything(world);
        RTK_TRY(rtk_history_begin(&self->history, world->root->tick));
    }
    if (request.move == RTK_MOVE_SEEK)
        return seek(self, request.to);
    return request.move == RTK_MOVE_PLAY ? start_play(self, request) : start_rewind(self, request);
}
