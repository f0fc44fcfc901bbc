/* The calls that move time. Each is checked, queued, and obeyed as soon as the world is still. */
#include "rewind/playhead.h"
#include "world/events.h"

#include <inttypes.h>
#include <math.h>

static const char *const move_names[] = {"seek", "rewind", "play", "resume"};

rtk_playback_def rtk_playback_default(void) {
    return (rtk_playback_def){.speed = 1};
}

static rtk_status check_seek(const rtk_recording *self, int64_t tick) {
    rtk_world *world = self->timeline->world;
    const rtk_history *history = &self->history;
    if (tick == RTK_NO_TICK)
        return rtk_refuse(world, RTK_INVALID, "a point is a marker, a tick or a time ago");
    /* The tick that is running will have been recorded by the time of the seek. */
    if (rtk_history_has(history, tick) || (world->in_frame && tick == world->root->tick))
        return RTK_OK;
    if (!history->segments.count)
        return rtk_refuse(world, RTK_INVALID, "history is empty");
    return rtk_refuse(world, RTK_INVALID,
                      "tick %" PRId64 " is outside history, which runs from tick %" PRId64
                      " to %" PRId64,
                      tick, history->first, history->last);
}

static rtk_status check_direction(const rtk_recording *self, const rtk_request *request) {
    rtk_world *world = self->timeline->world;
    bool rewinds = request->move == RTK_MOVE_REWIND;
    int64_t from = request->from == RTK_NO_TICK && rewinds ? world->root->tick : request->from;
    if (from == RTK_NO_TICK || request->to == RTK_NO_TICK ||
        (rewinds ? request->to <= from : request->to >= from))
        return RTK_OK;
    return rtk_refuse(world, RTK_INVALID, "to: tick %" PRId64 " is %s the start, tick %" PRId64,
                      request->to, rewinds ? "after" : "before", from);
}

static rtk_status enqueue(rtk_recording *self, rtk_move move, const rtk_playback_def *def) {
    rtk_timeline *timeline = self->timeline;
    rtk_world *world = timeline->world;
    rtk_request request = {self->id, move, .hold = def->hold};
    if (!(def->speed >= 0) || isinf(def->speed))
        return rtk_refuse(world, RTK_INVALID, "speed: must be finite and at least 0, not %g",
                          def->speed);
    RTK_TRY(rtk_recording_find(self, def->from, &request.from));
    RTK_TRY(rtk_recording_find(self, def->to, &request.to));
    RTK_TRY(move == RTK_MOVE_SEEK ? check_seek(self, request.to) : check_direction(self, &request));
    /* With others ahead of it, whose turn it will be is not yet known. */
    if (!timeline->requests.count)
        RTK_TRY(rtk_playhead_check_turn(self, move));
    if (!rtk_array_push(&world->allocator, &timeline->requests, request))
        return rtk_out_of_memory(&world->error);
    if (move == RTK_MOVE_REWIND || move == RTK_MOVE_PLAY)
        self->speed = def->speed;
    return RTK_OK;
}

static rtk_status request(rtk_world *world, rtk_recorder recorder, rtk_move move,
                          const rtk_playback_def *def) {
    rtk_recording *self = rtk_require_recording(world, recorder);
    if (!self || self->timeline->is_suspended)
        return self ? RTK_OK : world->error.status;
    rtk_playback_def chosen = def ? *def : rtk_playback_default();
    RTK_TRY_AT(enqueue(self, move, &chosen), &world->error,
               "%s: %s: ", rtk_label_of(rtk_lookup_any(world, self->id)).text, move_names[move]);
    return rtk_settle(world);
}

rtk_status rtk_recorder_seek(rtk_world *world, rtk_recorder recorder, rtk_point point) {
    return request(world, recorder, RTK_MOVE_SEEK, &(rtk_playback_def){.to = point});
}

rtk_status rtk_recorder_rewind(rtk_world *world, rtk_recorder recorder,
                               const rtk_playback_def *def) {
    return request(world, recorder, RTK_MOVE_REWIND, def);
}

rtk_status rtk_recorder_play(rtk_world *world, rtk_recorder recorder, const rtk_playback_def *def) {
    return request(world, recorder, RTK_MOVE_PLAY, def);
}

rtk_status rtk_recorder_resume(rtk_world *world, rtk_recorder recorder) {
    return request(world, recorder, RTK_MOVE_RESUME, NULL);
}
