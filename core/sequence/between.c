/* An interpolating world draws its entities short of the last tick. Cameras have nothing of the
 * kind, since they move on frames: so what a sequence does to them is sampled again for each. */
#include "sequence/claim.h"
#include "sequence/shot.h"
#include "sequence/values.h"

static rtk_flicks lag_of(const rtk_sequencer_state *self, double shown) {
    return self->def.frame_locked ? 0 : (rtk_flicks)((double)self->stride * (1 - shown));
}

/* Back from the sequencer's time, but not past an end of one of the channel's sections. */
static rtk_flicks time_behind(const rtk_pass *pass, const rtk_track_channel *channel,
                              rtk_flicks lag) {
    const rtk_sequence *sequence = pass->sequence;
    rtk_flicks now = pass->sequencer->now, time = now - lag;
    int64_t span = ((const rtk_sequencer_cache *)rtk_derived(pass->sequencer))->span;
    rtk_placements crossed = rtk_span_edges(sequence, rtk_span_at(sequence, time, span), span);
    for (size_t i = 0; i < crossed.count; i++) {
        const rtk_placement *placement = &sequence->placements.items[crossed.items[i]];
        const rtk_flicks ends[] = {placement->start, placement->stop};
        for (size_t end = 0; end < 2 && rtk_channel_at(pass, crossed.items[i]) == channel; end++) {
            if (time < ends[end] && ends[end] <= now)
                time = ends[end];
            else if (now < ends[end] && ends[end] <= time)
                time = ends[end] - 1;
        }
    }
    return time;
}

static rtk_status show(const rtk_pass *pass, rtk_flicks lag) {
    rtk_placements rest;
    RTK_TRY(rtk_active_placements(pass, &rest));
    bool has_shown = false;
    while (rest.count) {
        const rtk_track_channel *channel = rtk_channel_at(pass, rest.items[0]);
        rtk_placements own = rtk_next_channel_placements(pass, &rest);
        if (channel->player->show)
            has_shown |= channel->player->show(pass, channel, own,
                                               time_behind(pass, channel, pass->sequencer->lag),
                                               time_behind(pass, channel, lag));
    }
    /* Where there is no camera, the frame rate stays out of the state. */
    if (has_shown) {
        rtk_sequencer_state *self = rtk_edit(pass->sequencer);
        self->lag = lag;
        self->shown_origin = *pass->origin;
    }
    return RTK_OK;
}

rtk_value rtk_value_as_drawn(rtk_world *world, const void *object, const char *path) {
    const rtk_original *original =
        rtk_original_of(world, ((const rtk_object *)object)->id, rtk_name_of(path));
    double shown = world->in_tick ? 1 : rtk_shown_share(world, object);
    if (shown == 1 || !original || rtk_claim_count(original) != 1)
        return rtk_nil_value();
    rtk_pass pass;
    const rtk_track_channel *channel =
        rtk_claiming_channel(world, rtk_claim_at(original, 0), &pass);
    rtk_placements active; /* Listing them finds the span that `time_behind` starts from. */
    if (!channel || pass.context->is_evaluating || rtk_active_placements(&pass, &active) != RTK_OK)
        return rtk_nil_value();
    rtk_flicks lag = lag_of(pass.sequencer, shown);
    return lag ? rtk_earlier_value(&pass, channel, original, time_behind(&pass, channel, lag))
               : rtk_nil_value();
}

void rtk_show_sequencers(rtk_world *world, const rtk_step *step) {
    (void)step;
    if (!world->root->def.interpolate)
        return;
    rtk_show_hand_backs(world);
    RTK_EACH_RUNNING (rtk_sequencer_state, self, world, &rtk_sequencer_kind) {
        if (self->status == RTK_SEQUENCER_STOPPED)
            continue;
        rtk_flicks lag = lag_of(self, world->frame_clock->shown);
        rtk_origin_place origin =
            self->def.origin.id ? rtk_find_origin(world, self, true) : self->shown_origin;
        if (lag == self->lag && rtk_origin_equal(&origin, &self->shown_origin))
            continue;
        rtk_pass pass = rtk_pass_of(world, self);
        pass.origin = &origin;
        rtk_defer(world, show(&pass, lag));
    }
}
