#include "sequence/subject.h"

rtk_status rtk_subject_sample(const rtk_subject *self, const rtk_placement *placement,
                              rtk_flicks time, rtk_value *out) {
    const rtk_pass *pass = self->pass;
    const rtk_scope *scope = &pass->sequence->scopes.items[placement->scope];
    *out = placement->section->sample(&(rtk_sampling){pass, placement, placement->section,
                                                      self->object, rtk_scope_time(scope, time),
                                                      time, &self->outlet});
    if (out->type != RTK_TYPE_NIL)
        RTK_TRY_AT(rtk_outlet_adapt(pass->world, &self->outlet, placement->section, out),
                   &pass->world->error, "%s: %s: ", rtk_label_of(self->object).text,
                   self->channel->path);
    return RTK_OK;
}

rtk_status rtk_subject_share(const rtk_subject *self, const rtk_placement *placement,
                             rtk_flicks time, rtk_share *out) {
    const rtk_sequence *sequence = self->pass->sequence;
    *out = (rtk_share){.weight = rtk_placement_weight(sequence, placement, time),
                       .mode = placement->section->mode,
                       .depth = sequence->scopes.items[placement->scope].depth,
                       .follows_origin = placement->section->follows_origin};
    if (placement->section->is_optional)
        out->depth = (uint32_t)rtk_min(out->depth + RTK_MAX_SEQUENCE_DEPTH + 1, RTK_DEEPEST_SHARE);
    return rtk_subject_sample(self, placement, time, &out->value);
}

bool rtk_subject_keeps(const rtk_subject *self, const rtk_placement *placement) {
    return (placement->finish ? placement->finish : self->pass->sequencer->def.finish) ==
           RTK_FINISH_KEEP;
}

rtk_status rtk_add_shares(const rtk_subject *self, rtk_placements placements, rtk_flicks time,
                          bool only_kept) {
    const rtk_pass *pass = self->pass;
    for (size_t i = 0; i < placements.count; i++) {
        const rtk_placement *placement = rtk_subject_placement(self, placements.items[i]);
        if (only_kept && !rtk_subject_keeps(self, placement))
            continue;
        rtk_share share;
        RTK_TRY(rtk_subject_share(self, placement, time, &share));
        if (share.value.type != RTK_TYPE_NIL &&
            !rtk_array_push(&pass->world->allocator, &pass->context->shares, share))
            return rtk_out_of_memory(&pass->world->error);
    }
    return RTK_OK;
}

static rtk_status add_present_shares(const rtk_subject *self, bool only_kept) {
    rtk_placements active;
    RTK_TRY(rtk_channel_placements(self->pass, self->channel, self->pass->sequencer->now, &active));
    return rtk_add_shares(self, active, self->pass->sequencer->now, only_kept);
}

uint32_t rtk_count_stopped(const rtk_subject *self, rtk_flicks time) {
    const rtk_track_channel *channel = self->channel;
    const uint32_t *by_stop = self->pass->sequence->by_stop + channel->first;
    uint32_t low = 0, high = channel->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (rtk_subject_placement(self, by_stop[middle])->stop <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rtk_flicks rtk_last_kept_stop(const rtk_subject *self, rtk_flicks time) {
    const rtk_track_channel *channel = self->channel;
    const rtk_sequencer_state *sequencer = self->pass->sequencer;
    if (!channel->some_keep && !(channel->some_inherit && sequencer->def.finish == RTK_FINISH_KEEP))
        return RTK_NOWHERE;
    const uint32_t *by_stop = self->pass->sequence->by_stop + channel->first;
    uint32_t low = rtk_count_stopped(self, time);
    while (low && !rtk_subject_keeps(self, rtk_subject_placement(self, by_stop[low - 1])))
        low--;
    return low ? rtk_subject_placement(self, by_stop[low - 1])->stop : RTK_NOWHERE;
}

rtk_status rtk_add_shares_kept_by(const rtk_subject *self, rtk_flicks time) {
    rtk_flicks stop = rtk_last_kept_stop(self, time);
    if (stop == RTK_NOWHERE)
        return RTK_OK;
    rtk_placements last;
    RTK_TRY(rtk_channel_placements(self->pass, self->channel, stop - 1, &last));
    return rtk_add_shares(self, last, stop, true);
}

static rtk_status add_kept_shares(const rtk_subject *self) {
    return rtk_add_shares_kept_by(self, self->pass->sequencer->now);
}

rtk_status rtk_add_claimed_shares(const rtk_subject *self, const rtk_original *original,
                                  bool kept) {
    uint32_t count = rtk_claim_count(original);
    for (uint32_t i = 0; i < count && !(kept && self->pass->context->shares.count); i++) {
        rtk_pass pass;
        rtk_subject theirs = {&pass, NULL, self->object, self->outlet};
        theirs.channel = rtk_claiming_channel(
            self->pass->world, rtk_claim_at(original, kept ? count - 1 - i : i), &pass);
        if (theirs.channel)
            RTK_TRY(kept ? add_kept_shares(&theirs) : add_present_shares(&theirs, false));
    }
    return RTK_OK;
}

rtk_value rtk_mixed_shares(const rtk_subject *self, const rtk_original *original) {
    rtk_sequence_context *context = self->pass->context;
    rtk_value value = rtk_mix_shares(rtk_value_load(self->pass->world, &original->value),
                                     context->shares.items, context->shares.count);
    context->shares.count = 0;
    return value;
}

rtk_status rtk_add_remaining_shares(const rtk_subject *self, const rtk_original *original,
                                    bool is_ending) {
    RTK_TRY(rtk_add_claimed_shares(self, original, false));
    if (is_ending && !rtk_has_shares(self))
        RTK_TRY(add_present_shares(self, true));
    if (is_ending && !rtk_has_shares(self))
        RTK_TRY(add_kept_shares(self));
    return rtk_has_shares(self) ? RTK_OK : rtk_add_claimed_shares(self, original, true);
}
