/* One evaluation: which channels are active or have just been left, and their order. */
#include "sequence/cast.h"
#include "sequence/values.h"

#include <string.h>

/* ---- What is active ---- */

static rtk_status list_into(const rtk_pass *pass, int64_t span, uint32_t first, uint32_t count,
                            rtk_indices *list) {
    if (!rtk_array_reserve(&pass->world->allocator, list, count < 64 ? count : 0) ||
        (list->capacity < count &&
         !rtk_array_reserve(&pass->world->allocator, list,
                            rtk_span_list(pass->sequence, span, first, count, NULL))))
        return rtk_out_of_memory(&pass->world->error);
    list->count = rtk_span_list(pass->sequence, span, first, count, list->items);
    return RTK_OK;
}

rtk_status rtk_active_placements(const rtk_pass *pass, rtk_placements *out) {
    rtk_sequencer_cache *cache = rtk_derived(pass->sequencer);
    int64_t span = rtk_span_at(pass->sequence, pass->sequencer->now, cache->span);
    if (!cache->is_filled || span != cache->span) {
        RTK_TRY(
            list_into(pass, span, 0, (uint32_t)pass->sequence->placements.count, &cache->active));
        cache->span = span;
        cache->is_filled = true;
    }
    *out = (rtk_placements){cache->active.items, cache->active.count};
    return RTK_OK;
}

rtk_placements rtk_next_channel_placements(const rtk_pass *pass, rtk_placements *rest) {
    const rtk_track_channel *channel = rtk_channel_at(pass, rest->items[0]);
    rtk_placements own = {rest->items, 1};
    while (own.count < rest->count && own.items[own.count] < channel->first + channel->count)
        own.count++;
    *rest = (rtk_placements){rest->items + own.count, rest->count - own.count};
    return own;
}

rtk_status rtk_channel_placements(const rtk_pass *pass, const rtk_track_channel *channel,
                                  rtk_flicks time, rtk_placements *out) {
    rtk_indices *list = &pass->context->gathered;
    RTK_TRY(list_into(pass, rtk_span_at(pass->sequence, time, 0), channel->first, channel->count,
                      list));
    *out = (rtk_placements){list->items, list->count};
    return RTK_OK;
}

bool rtk_channel_is_active(const rtk_world *world, rtk_id sequencer, uint32_t channel) {
    const rtk_sequencer_state *self = rtk_lookup(world, sequencer, &rtk_sequencer_kind);
    if (!self || self->status == RTK_SEQUENCER_STOPPED)
        return false;
    const rtk_sequence *sequence = rtk_held(world, self->def.sequence_key);
    const rtk_sequencer_cache *cache = rtk_derived(self);
    return rtk_span_list(sequence, rtk_span_at(sequence, self->now, cache->span),
                         sequence->channels.items[channel].first,
                         sequence->channels.items[channel].count, NULL) > 0;
}

/* ---- What has been left ---- */

/* A channel is marked when its entry equals the context's mark, so a new mark clears them all. */
static rtk_status clear_marks(const rtk_pass *pass) {
    rtk_sequence_context *context = pass->context;
    size_t channels = pass->sequence->channels.count;
    if (context->marks.count < channels || ++context->mark == 0) {
        if (!rtk_array_reserve(&pass->world->allocator, &context->marks, channels) ||
            !rtk_array_reserve(&pass->world->allocator, &context->left, channels))
            return rtk_out_of_memory(&pass->world->error);
        context->marks.count = channels;
        context->mark = 1;
        if (channels)
            memset(context->marks.items, 0, channels * sizeof *context->marks.items);
    }
    return RTK_OK;
}

static void note_left(rtk_sequence_context *context, uint32_t channel) {
    if (context->marks.items[channel] != context->mark) {
        context->marks.items[channel] = context->mark;
        context->left.items[context->left.count++] = channel;
    }
}

/* A spawnable that has just appeared has missed what its tracks kept, so they count as crossed. */
static void note_spawned(const rtk_pass *pass, const rtk_placement *placement) {
    const rtk_sequence *sequence = pass->sequence;
    const rtk_track_channel *channel = &sequence->channels.items[placement->channel];
    if (channel->player->stage != RTK_PLAY_SPAWNS ||
        !rtk_placement_covers(placement, pass->sequencer->now))
        return;
    for (uint32_t next = sequence->targets.items[channel->target].last_channel; next;
         next = sequence->channels.items[next - 1].former_channel)
        note_left(pass->context, next - 1);
}

static rtk_status leave_channels(const rtk_pass *pass, rtk_placements active) {
    const rtk_sequence *sequence = pass->sequence;
    rtk_sequence_context *context = pass->context;
    int64_t span = ((const rtk_sequencer_cache *)rtk_derived(pass->sequencer))->span;
    rtk_placements crossed =
        rtk_span_edges(sequence, rtk_span_at(sequence, pass->previous, span), span);
    bool has_wrapped = pass->sequencer->wraps != pass->previous_wraps;
    if (!crossed.count && !has_wrapped)
        return RTK_OK;
    RTK_TRY(clear_marks(pass));
    context->left.count = 0;
    for (size_t i = 0; i < active.count; i++)
        context->marks.items[sequence->placements.items[active.items[i]].channel] = context->mark;
    for (size_t i = 0; i < crossed.count; i++) {
        note_left(context, sequence->placements.items[crossed.items[i]].channel);
        note_spawned(pass, &sequence->placements.items[crossed.items[i]]);
    }
    /* What these have kept is another value in another lap. */
    for (uint32_t i = 0; has_wrapped && i < sequence->channels.count; i++) {
        if (sequence->channels.items[i].some_accumulate)
            note_left(context, i);
    }
    for (int stage = RTK_PLAYER_STAGES; context->left.count && stage-- > 0;) {
        for (size_t i = 0; i < context->left.count; i++) {
            const rtk_track_channel *channel = &sequence->channels.items[context->left.items[i]];
            if ((int)channel->player->stage == stage && channel->player->leave && channel->count)
                channel->player->leave(pass, channel);
        }
    }
    return RTK_OK;
}

/* ---- Playing ---- */

/* Plays the channels at the front of the list, up to a stage, and takes them off it. */
static void play_through(const rtk_pass *pass, rtk_placements *rest, rtk_player_stage last) {
    while (rest->count && rtk_is_alive(pass->sequencer)) {
        const rtk_track_channel *channel = rtk_channel_at(pass, rest->items[0]);
        if (channel->player->stage > last)
            return;
        rtk_placements own = rtk_next_channel_placements(pass, rest);
        if (channel->player->play)
            channel->player->play(pass, channel, own);
    }
}

static rtk_status evaluate(const rtk_pass *pass) {
    rtk_placements active;
    RTK_TRY(rtk_active_placements(pass, &active));
    rtk_placements rest = active;
    play_through(pass, &rest, RTK_PLAY_LINKS);
    if (!rtk_is_alive(pass->sequencer))
        return RTK_OK;
    RTK_TRY(leave_channels(pass, active));
    play_through(pass, &rest, RTK_PLAY_PARENTS);
    rtk_apply_values(pass);
    play_through(pass, &rest, RTK_PLAY_VALUES);
    rtk_apply_values(pass);
    play_through(pass, &rest, RTK_PLAY_CUSTOM);
    return RTK_OK;
}

static void note_stride(const rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_flicks stride = pass->is_tick ? self->now - pass->range_from : 0;
    if (stride == self->stride && pass->waited == self->wait_stride && !self->lag)
        return;
    rtk_sequencer_state *changed = rtk_edit(self);
    changed->stride = stride;
    changed->wait_stride = pass->waited;
    changed->lag = 0;
}

void rtk_evaluate(rtk_pass *pass) {
    note_stride(pass);
    if (pass->sequencer->def.origin.id)
        rtk_note_origin(pass);
    pass->context->is_evaluating = true;
    rtk_defer(pass->world, evaluate(pass));
    pass->context->is_evaluating = false;
    /* One of its own tracks may have moved the origin. */
    if (rtk_is_alive(pass->sequencer))
        rtk_follow_origin(pass->world, pass->sequencer);
}

void rtk_let_go(const rtk_pass *pass) {
    const rtk_sequence *sequence = pass->sequence;
    bool was_evaluating = pass->context->is_evaluating;
    pass->context->is_evaluating = true;
    rtk_cross_custom_sections(pass, pass->sequencer->now, RTK_NOWHERE, false);
    for (size_t next = sequence->placements.count; next > 0;) {
        const rtk_track_channel *channel = rtk_channel_at(pass, (uint32_t)next - 1);
        if (channel->player->end)
            channel->player->end(pass, channel);
        next = channel->first;
    }
    for (size_t i = 0; i < sequence->channels.count; i++) {
        if (sequence->channels.items[i].player->release)
            sequence->channels.items[i].player->release(pass, &sequence->channels.items[i]);
    }
    pass->context->is_evaluating = was_evaluating;
}
