/* Moving a sequencer's time: ticks, laps, and the calls that control it. */
#include "base/wide.h"
#include "sequence/cast.h"
#include "sequence/player.h"
#include "sequence/shot.h"
#include "sequence/waits.h"
#include "world/events.h"

#include <math.h>

static rtk_flicks within(rtk_play_range bounds, rtk_flicks time) {
    return time < bounds.low ? bounds.low : time > bounds.high ? bounds.high : time;
}

rtk_play_range rtk_sequencer_range(const rtk_sequencer_state *self, const rtk_sequence *sequence) {
    rtk_play_range whole = {0, sequence->duration};
    if (self->def.range_start == 0 && isinf(self->def.range_stop))
        return whole;
    return (rtk_play_range){
        within(whole, rtk_flicks_of(self->def.range_start, sequence->info.rate)),
        within(whole, rtk_flicks_of(self->def.range_stop, sequence->info.rate))};
}

static rtk_flicks end_ahead(rtk_play_range bounds, int32_t direction) {
    return direction > 0 ? bounds.high : bounds.low;
}

rtk_flicks rtk_sequencer_home(const rtk_sequencer_state *self, const rtk_sequence *sequence) {
    return end_ahead(rtk_sequencer_range(self, sequence), self->def.rate < 0 ? 1 : -1);
}

/* ---- Moving ---- */

static rtk_sequencer_state *edit(const rtk_pass *pass) {
    return rtk_edit(pass->sequencer);
}

static void stand_at(const rtk_pass *pass, rtk_flicks time) {
    edit(pass)->now = time;
    edit(pass)->playhead = time;
}

static void jump(rtk_pass *pass, rtk_flicks from, rtk_flicks to) {
    stand_at(pass, to);
    rtk_forget_waits(pass);
    edit(pass)->fresh = true;
    rtk_cross_custom_sections(pass, from, to, false);
}

/* Plays on to a time. False if a hold stopped it. */
static bool travel(rtk_pass *pass, rtk_flicks to) {
    rtk_flicks from = pass->sequencer->now;
    bool held = false;
    rtk_flicks reached = rtk_fire_events(pass, from, to, &held);
    rtk_sequencer_state *self = edit(pass);
    self->now = reached;
    self->fresh = false;
    if (held) {
        self->playhead = reached;
        self->residue = 0;
        self->status = RTK_SEQUENCER_PAUSED;
    }
    pass->range_from = from;
    rtk_cross_custom_sections(pass, from, reached, true);
    return !held;
}

/* With a lock, the last frame that the playhead has passed. */
static rtk_flicks time_to_show(const rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    if (!self->def.frame_locked)
        return self->playhead;
    rtk_frame_rate rate = pass->sequence->info.rate;
    if (rtk_sequencer_direction(self) > 0) {
        rtk_flicks frame = rtk_frame_start(rtk_frame_at(self->playhead, rate), rate);
        return frame > self->now ? frame : self->now;
    }
    rtk_flicks frame = rtk_frame_start(rtk_frame_at(self->playhead - 1, rate) + 1, rate);
    return frame < self->now ? frame : self->now;
}

/* The flicks in this tick. What is rounded away is carried, so any number of ticks add up. */
static rtk_wide distance_in(const rtk_pass *pass, int64_t subticks) {
    const int64_t rate_steps = RTK_SUBTICKS * 1000, common = 50400;
    _Static_assert(RTK_SUBTICKS % 50400 == 0 && RTK_FLICKS_A_SECOND % 50400 == 0, "they share it");
    rtk_sequencer_state *self = edit(pass);
    int64_t rate = (int64_t)floor(fabs(self->def.rate) * (double)rate_steps + 0.5);
    int64_t divisor = RTK_SUBTICKS / common * rate_steps * pass->world->root->def.tick_rate;
    int64_t sign = self->def.rate < 0 ? -1 : 1;
    rtk_wide exact = rtk_wide_scale(rtk_wide_product(subticks, rate), RTK_FLICKS_A_SECOND / common);
    exact = rtk_wide_add(exact, rtk_wide_of(sign * self->residue));
    rtk_wide whole = rtk_wide_divide(rtk_wide_add(exact, rtk_wide_of(divisor / 2)), divisor);
    if (rtk_wide_is_negative(whole))
        whole = rtk_wide_of(0);
    self->residue = sign * rtk_wide_remainder(exact, divisor, whole);
    return whole;
}

static void count_laps(const rtk_pass *pass, rtk_wide laps) {
    rtk_wide total = rtk_wide_add(rtk_wide_of(pass->sequencer->lap), laps);
    rtk_sequencer_state *self = edit(pass);
    int64_t counted = (rtk_wide_fits(total) ? rtk_wide_narrow(total) : INT64_MAX) - self->lap;
    self->lap += counted;
    if (!self->def.ping_pong)
        self->wraps += counted * rtk_sequencer_direction(self);
}

/* From an end, passes over whole laps in silence, and gives the distance that is left. */
static rtk_wide skip_laps(rtk_pass *pass, rtk_play_range bounds, rtk_wide distance) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_wide laps = rtk_wide_divide(distance, bounds.high - bounds.low);
    double before_the_last = self->def.repeats - (double)self->lap - 1;
    if (before_the_last < 0x1p127 && rtk_wide_less(rtk_wide_of_double(before_the_last), laps))
        laps = rtk_wide_of_double(before_the_last);
    count_laps(pass, laps);
    if (self->def.ping_pong && laps.low % 2) {
        edit(pass)->returning = !self->returning;
        jump(pass, self->now, end_ahead(bounds, rtk_sequencer_direction(self)));
        edit(pass)->fresh = false;
    }
    return rtk_wide_sub(distance, rtk_wide_scale(laps, bounds.high - bounds.low));
}

static void begin_lap(rtk_pass *pass, rtk_play_range bounds) {
    const rtk_sequencer_state *self = pass->sequencer;
    count_laps(pass, rtk_wide_of(1));
    rtk_sequencer_emit(pass, "looped", 1, rtk_integer_value(self->lap), rtk_nil_value());
    if (self->def.ping_pong) {
        edit(pass)->returning = !self->returning;
        return;
    }
    rtk_cross_custom_sections(pass, self->now, RTK_NOWHERE, false);
    jump(pass, RTK_NOWHERE, end_ahead(bounds, -rtk_sequencer_direction(self)));
}

/* Plays up to a point at which it must wait, if the distance reaches one. False if it does not. */
static bool reach_wait(rtk_pass *pass, rtk_flicks end, rtk_wide distance) {
    const rtk_sequencer_state *self = pass->sequencer;
    if (rtk_sequencer_direction(self) < 0) {
        rtk_rearm_waits(pass);
        return false;
    }
    const rtk_wait_point *point = rtk_next_wait_point(pass, end);
    if (!point || rtk_wide_less(distance, rtk_wide_of(point->time - self->playhead)))
        return false;
    distance = rtk_wide_sub(distance, rtk_wide_of(point->time - self->playhead));
    edit(pass)->playhead = point->time;
    if (travel(pass, point->time))
        rtk_wait_at(pass, point, distance);
    return true;
}

/* One range for each lap that it touches. True if it has come to its end. */
static bool advance(rtk_pass *pass, rtk_wide distance) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_play_range bounds = rtk_sequencer_range(self, pass->sequence);
    if (within(bounds, self->playhead) != self->playhead)
        jump(pass, self->now, within(bounds, self->playhead));
    for (int laps = 1;; laps++) {
        int32_t direction = rtk_sequencer_direction(self);
        rtk_flicks end = end_ahead(bounds, direction), room = (end - self->playhead) * direction;
        if (pass->sequence->wait_points.count && reach_wait(pass, end, distance))
            return false;
        if (rtk_wide_less(distance, rtk_wide_of(room))) {
            edit(pass)->playhead += direction * rtk_wide_narrow(distance);
            travel(pass, time_to_show(pass));
            return false;
        }
        distance = rtk_wide_sub(distance, rtk_wide_of(room));
        edit(pass)->playhead = end;
        if (!travel(pass, end))
            return false;
        if ((double)self->lap >= self->def.repeats)
            return true;
        if (bounds.low == bounds.high)
            return !isinf(self->def.repeats);
        if (laps == RTK_MAX_SEQUENCE_LAPS - 1)
            distance = skip_laps(pass, bounds, distance);
        begin_lap(pass, bounds);
    }
}

/* ---- Starting and ending ---- */

static rtk_status start(rtk_pass *pass, rtk_sequencer_status status, rtk_flicks time) {
    rtk_release_stale_claims(pass->world, pass->context);
    RTK_TRY(rtk_cast_bind(pass));
    rtk_sequencer_state *self = edit(pass);
    self->status = (int32_t)status;
    self->lap = self->wraps = self->residue = 0;
    self->returning = self->finished = false;
    pass->range_from = time;
    jump(pass, RTK_NOWHERE, time);
    return RTK_OK;
}

static void end(rtk_pass *pass) {
    edit(pass)->status = RTK_SEQUENCER_STOPPED;
    rtk_let_go(pass);
    rtk_cast_clear(pass);
    rtk_forget_waits(pass);
    edit(pass)->residue = 0;
    edit(pass)->fresh = false;
}

static void finish(rtk_pass *pass) {
    if (!rtk_is_alive(pass->sequencer))
        return;
    end(pass);
    edit(pass)->finished = true;
    rtk_sequencer_emit(pass, "finished", 0, rtk_nil_value(), rtk_nil_value());
}

static void tick(rtk_world *world, const rtk_sequencer_state *self, const rtk_step *step) {
    rtk_pass pass = rtk_pass_of(world, self);
    int64_t subticks = self->def.unscaled ? RTK_SUBTICKS : step->subticks;
    pass.is_tick = true;
    pass.is_idle = self->status == RTK_SEQUENCER_PAUSED;
    bool moves = !pass.is_idle && subticks && self->def.rate != 0;
    bool ended = moves && advance(&pass, distance_in(&pass, subticks));
    rtk_evaluate(&pass);
    if (ended)
        finish(&pass);
}

void rtk_run_sequencers(rtk_world *world, const rtk_step *step) {
    rtk_sequence_context *context = rtk_system_context(world, &rtk_sequence_system);
    context->kept_places.count = 0;
    rtk_release_stale_claims(world, context);
    rtk_run_shots(world, step);
    RTK_EACH_RUNNING (rtk_sequencer_state, self, world, &rtk_sequencer_kind) {
        if (self->status != RTK_SEQUENCER_STOPPED)
            tick(world, self, step);
    }
}

/* ---- Controls ---- */

rtk_status rtk_sequencer_check_free(const rtk_pass *pass) {
    if (!pass->context->is_evaluating)
        return RTK_OK;
    return rtk_blame(pass, NULL,
                     rtk_refuse(pass->world, RTK_BUSY,
                                "it cannot be controlled from a spawner or by a property track"));
}

/* What a large step queued beyond the present event would never have come with small ones. */
static void drop_later_events(const rtk_pass *pass) {
    rtk_sequencer_cache *cache = rtk_derived(pass->sequencer);
    cache->epoch += cache->is_announcing;
}

static rtk_status play(rtk_pass *pass) {
    if (pass->sequencer->status != RTK_SEQUENCER_STOPPED) {
        edit(pass)->status = RTK_SEQUENCER_PLAYING;
        return RTK_OK;
    }
    RTK_TRY(
        start(pass, RTK_SEQUENCER_PLAYING, rtk_sequencer_home(pass->sequencer, pass->sequence)));
    rtk_evaluate(pass);
    return RTK_OK;
}

static rtk_status reverse(rtk_pass *pass) {
    double rate = pass->sequencer->def.rate;
    edit(pass)->def.rate = 0 - rate;
    rtk_status status = play(pass);
    if (status != RTK_OK)
        edit(pass)->def.rate = rate;
    return status;
}

static rtk_status pause_playing(rtk_pass *pass) {
    if (pass->sequencer->status == RTK_SEQUENCER_PLAYING) {
        edit(pass)->status = RTK_SEQUENCER_PAUSED;
        rtk_evaluate(pass);
    }
    return RTK_OK;
}

static rtk_status stop(rtk_pass *pass) {
    drop_later_events(pass);
    pass->is_cut_short = true;
    if (pass->sequencer->status != RTK_SEQUENCER_STOPPED)
        end(pass);
    stand_at(pass, 0);
    rtk_sequencer_state *self = edit(pass);
    self->lap = self->wraps = 0;
    self->returning = self->finished = false;
    return RTK_OK;
}

static rtk_status skip(rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_sequencer_cache *cache = rtk_derived(self);
    cache->is_skipping |= cache->is_announcing;
    if (self->finished)
        return RTK_OK;
    pass->jumped = pass->is_cut_short = true;
    if (self->status == RTK_SEQUENCER_STOPPED)
        RTK_TRY(start(pass, RTK_SEQUENCER_PLAYING, rtk_sequencer_home(self, pass->sequence)));
    rtk_play_range bounds = rtk_sequencer_range(self, pass->sequence);
    rtk_flicks from = self->now, to = end_ahead(bounds, rtk_sequencer_direction(self));
    rtk_hand_back_shots(pass);
    rtk_fire_events(pass, within(bounds, from), to, NULL);
    jump(pass, from, to);
    rtk_evaluate(pass);
    finish(pass);
    return RTK_OK;
}

rtk_status rtk_sequencer_jump(rtk_world *world, const rtk_sequencer_state *self, double seconds) {
    rtk_pass pass = rtk_pass_of(world, self);
    RTK_TRY(rtk_sequencer_check_free(&pass));
    if (isnan(seconds))
        return rtk_blame(&pass, NULL,
                         rtk_refuse(world, RTK_INVALID, "seek: must be a number, not NaN"));
    rtk_frame_rate rate = pass.sequence->info.rate;
    rtk_play_range bounds = rtk_sequencer_range(self, pass.sequence);
    rtk_flicks time = within(bounds, rtk_flicks_of(seconds, rate)), shown = time;
    if (self->def.frame_locked && time != bounds.high)
        shown = within(bounds, rtk_frame_start(rtk_frame_at(time, rate), rate));
    pass.jumped = true;
    if (self->status == RTK_SEQUENCER_STOPPED)
        RTK_TRY(start(&pass, RTK_SEQUENCER_PAUSED, shown));
    else
        jump(&pass, self->now, shown);
    edit(&pass)->residue = 0;
    edit(&pass)->wraps = 0;
    drop_later_events(&pass);
    rtk_evaluate(&pass);
    return RTK_OK;
}

rtk_status rtk_sequencer_seek(rtk_world *world, rtk_sequencer sequencer, double seconds) {
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    RTK_TRY(rtk_sequencer_jump(world, self, seconds));
    return rtk_settle(world);
}

static rtk_status control(rtk_world *world, rtk_sequencer sequencer,
                          rtk_status (*action)(rtk_pass *pass)) {
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    rtk_pass pass = rtk_pass_of(world, self);
    RTK_TRY(rtk_sequencer_check_free(&pass));
    RTK_TRY(action(&pass));
    return rtk_settle(world);
}

rtk_status rtk_sequencer_play(rtk_world *world, rtk_sequencer sequencer) {
    return control(world, sequencer, play);
}

rtk_status rtk_sequencer_reverse(rtk_world *world, rtk_sequencer sequencer) {
    return control(world, sequencer, reverse);
}

rtk_status rtk_sequencer_pause(rtk_world *world, rtk_sequencer sequencer) {
    return control(world, sequencer, pause_playing);
}

rtk_status rtk_sequencer_stop(rtk_world *world, rtk_sequencer sequencer) {
    return control(world, sequencer, stop);
}

rtk_status rtk_sequencer_release(rtk_world *world, rtk_sequencer sequencer, bool *released) {
    bool unwanted;
    released = released ? released : &unwanted;
    *released = false;
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    rtk_pass pass = rtk_pass_of(world, self);
    RTK_TRY(rtk_sequencer_check_free(&pass));
    return self->status == RTK_SEQUENCER_STOPPED ? RTK_OK : rtk_release_wait(&pass, released);
}

rtk_status rtk_sequencer_skip(rtk_world *world, rtk_sequencer sequencer) {
    return control(world, sequencer, skip);
}
