#include "sequence/values.h"

#include "camera/vcam.h"
#include "sequence/cast.h"
#include "sequence/claim.h"
#include "sequence/jumps.h"
#include "sequence/origin.h"
#include "sequence/spawnable.h"
#include "world/entity.h"

#include <string.h>

/* One property of one object, as one channel sees it. */
typedef struct subject {
    const rtk_pass *pass;
    const rtk_track_channel *channel;
    const rtk_object *object;
    rtk_outlet outlet;
} subject;

static rtk_claim claim_of(const subject *self) {
    return rtk_claim_of(self->pass, self->channel);
}

static const rtk_placement *placement_at(const subject *self, uint32_t index) {
    return &self->pass->sequence->placements.items[index];
}

static rtk_status find_outlet(subject *self) {
    return rtk_outlet_find(self->pass->world, self->object->id, self->channel->path, &self->outlet);
}

/* Where all of a target's tracks are optional, so are the properties that they name. */
static bool does_without(subject *self) {
    if (!self->channel->some_require)
        return find_outlet(self) != RTK_OK;
    return !self->pass->sequence->targets.items[self->channel->target].needed_by &&
           find_outlet(self) == RTK_NOT_FOUND;
}

/* ---- Shares ---- */

static rtk_status sample(const subject *self, const rtk_placement *placement, rtk_flicks time,
                         rtk_value *out) {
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

static rtk_status share_of(const subject *self, const rtk_placement *placement, rtk_flicks time,
                           rtk_share *out) {
    const rtk_sequence *sequence = self->pass->sequence;
    *out = (rtk_share){.weight = rtk_placement_weight(sequence, placement, time),
                       .mode = placement->section->mode,
                       .depth = sequence->scopes.items[placement->scope].depth,
                       .follows_origin = placement->section->follows_origin};
    if (placement->section->is_optional)
        out->depth = (uint32_t)rtk_min(out->depth + RTK_MAX_SEQUENCE_DEPTH + 1, RTK_DEEPEST_SHARE);
    return sample(self, placement, time, &out->value);
}

static bool keeps(const subject *self, const rtk_placement *placement) {
    return (placement->finish ? placement->finish : self->pass->sequencer->def.finish) ==
           RTK_FINISH_KEEP;
}

static rtk_status add_shares(const subject *self, rtk_placements placements, rtk_flicks time,
                             bool only_kept) {
    const rtk_pass *pass = self->pass;
    for (size_t i = 0; i < placements.count; i++) {
        const rtk_placement *placement = placement_at(self, placements.items[i]);
        if (only_kept && !keeps(self, placement))
            continue;
        rtk_share share;
        RTK_TRY(share_of(self, placement, time, &share));
        if (share.value.type != RTK_TYPE_NIL &&
            !rtk_array_push(&pass->world->allocator, &pass->context->shares, share))
            return rtk_out_of_memory(&pass->world->error);
    }
    return RTK_OK;
}

static rtk_status add_present_shares(const subject *self, bool only_kept) {
    rtk_placements active;
    RTK_TRY(rtk_channel_placements(self->pass, self->channel, self->pass->sequencer->now, &active));
    return add_shares(self, active, self->pass->sequencer->now, only_kept);
}

static uint32_t count_stopped(const subject *self, rtk_flicks time) {
    const rtk_track_channel *channel = self->channel;
    const uint32_t *by_stop = self->pass->sequence->by_stop + channel->first;
    uint32_t low = 0, high = channel->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (placement_at(self, by_stop[middle])->stop <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* When the last section that keeps its value stopped, or RTK_NOWHERE if none has by that time. */
static rtk_flicks last_kept_stop(const subject *self, rtk_flicks time) {
    const rtk_track_channel *channel = self->channel;
    const rtk_sequencer_state *sequencer = self->pass->sequencer;
    if (!channel->some_keep && !(channel->some_inherit && sequencer->def.finish == RTK_FINISH_KEEP))
        return RTK_NOWHERE;
    const uint32_t *by_stop = self->pass->sequence->by_stop + channel->first;
    uint32_t low = count_stopped(self, time);
    while (low && !keeps(self, placement_at(self, by_stop[low - 1])))
        low--;
    return low ? placement_at(self, by_stop[low - 1])->stop : RTK_NOWHERE;
}

static rtk_status add_shares_kept_by(const subject *self, rtk_flicks time) {
    rtk_flicks stop = last_kept_stop(self, time);
    if (stop == RTK_NOWHERE)
        return RTK_OK;
    rtk_placements last;
    RTK_TRY(rtk_channel_placements(self->pass, self->channel, stop - 1, &last));
    return add_shares(self, last, stop, true);
}

static rtk_status add_kept_shares(const subject *self) {
    return add_shares_kept_by(self, self->pass->sequencer->now);
}

/* Of every claim: the active sections, or what the newest one to have kept anything has kept. */
static rtk_status add_claimed_shares(const subject *self, const rtk_original *original, bool kept) {
    uint32_t count = rtk_claim_count(original);
    for (uint32_t i = 0; i < count && !(kept && self->pass->context->shares.count); i++) {
        rtk_pass pass;
        subject theirs = {&pass, NULL, self->object, self->outlet};
        theirs.channel = rtk_claiming_channel(
            self->pass->world, rtk_claim_at(original, kept ? count - 1 - i : i), &pass);
        if (theirs.channel)
            RTK_TRY(kept ? add_kept_shares(&theirs) : add_present_shares(&theirs, false));
    }
    return RTK_OK;
}

static bool has_shares(const subject *self) {
    return self->pass->context->shares.count > 0;
}

/* Mixes the shares that were added, and clears them. */
static rtk_value mixed(const subject *self, const rtk_original *original) {
    rtk_sequence_context *context = self->pass->context;
    rtk_value value = rtk_mix_shares(rtk_value_load(self->pass->world, &original->value),
                                     context->shares.items, context->shares.count);
    context->shares.count = 0;
    return value;
}

const rtk_track_channel *rtk_sibling_channel(const rtk_sampling *sampling, const char *path) {
    const rtk_sequence *sequence = sampling->pass->sequence;
    uint32_t target = sequence->channels.items[sampling->placement->channel].target;
    for (uint32_t next = sequence->targets.items[target].last_channel; next;) {
        const rtk_track_channel *channel = &sequence->channels.items[next - 1];
        if (channel->player == &rtk_value_player && strcmp(channel->path, path) == 0)
            return channel;
        next = channel->former_channel;
    }
    return NULL;
}

/* Another property of the sampled object, at the sampled time, or nil if it has none. The scratch
 * lists are in use, so it has its own. Root motion, which alone asks, never has more sections. */
static rtk_value sibling_value(const rtk_sampling *sampling, const char *path, bool with_additive) {
    const rtk_pass *pass = sampling->pass;
    subject self = {pass, rtk_sibling_channel(sampling, path), sampling->object};
    if (!self.channel || find_outlet(&self) != RTK_OK)
        return rtk_nil_value();
    const rtk_original *original = rtk_original_of(pass->world, self.object->id, rtk_name_of(path));
    rtk_value base = original ? rtk_value_load(pass->world, &original->value)
                              : rtk_outlet_read(pass->world, &self.outlet);
    rtk_flicks time = sampling->outer_time;
    int64_t span = rtk_span_at(pass->sequence, time - (time == sampling->placement->stop), 0);
    uint32_t first = self.channel->first, active[RTK_MOST_ROOT_TRACKS];
    bool is_kept = !rtk_span_list(pass->sequence, span, first, self.channel->count, NULL);
    if (is_kept) {
        time = last_kept_stop(&self, time);
        span = time == RTK_NOWHERE ? -1 : rtk_span_at(pass->sequence, time - 1, 0);
    }
    if (rtk_span_list(pass->sequence, span, first, self.channel->count, NULL) > RTK_COUNT(active))
        return base;
    size_t count = rtk_span_list(pass->sequence, span, first, self.channel->count, active),
           used = 0;
    rtk_share shares[RTK_MOST_ROOT_TRACKS];
    for (size_t i = 0; i < count; i++) {
        const rtk_placement *placement = placement_at(&self, active[i]);
        if ((with_additive || placement->section->mode != RTK_SECTION_ADDITIVE) &&
            (!is_kept || keeps(&self, placement)) &&
            share_of(&self, placement, time, &shares[used]) == RTK_OK)
            used += shares[used].value.type != RTK_TYPE_NIL;
    }
    return rtk_mix_shares(base, shares, used);
}

rtk_quat rtk_steady_rotation(const rtk_sampling *sampling) {
    rtk_value value = sibling_value(sampling, "rotation", false);
    return value.type == RTK_TYPE_QUAT ? value.quat : RTK_IDENTITY;
}

rtk_vec3 rtk_sampled_scale(const rtk_sampling *sampling) {
    rtk_value value = sibling_value(sampling, "scale", true);
    return value.type == RTK_TYPE_VEC3 ? value.vec3
                                       : ((const rtk_entity_state *)sampling->object)->def.scale;
}

/* ---- Jumps ---- */

typedef struct history {
    const subject *subject;
    const rtk_original *original;
} history;

static rtk_value value_at(const void *context, rtk_flicks time) {
    const history *of = context;
    const subject *self = of->subject;
    rtk_placements active;
    rtk_status status = rtk_channel_placements(self->pass, self->channel, time, &active);
    if (status == RTK_OK)
        status =
            active.count ? add_shares(self, active, time, false) : add_shares_kept_by(self, time);
    rtk_value value = mixed(self, of->original);
    return status == RTK_OK ? value : rtk_nil_value();
}

/* Mixes the shares into a write. What a sequencer puts back as it ends is on no curve. */
static rtk_pending_write write_of(const subject *self, const rtk_original *original,
                                  const rtk_track_info *track, bool is_ending) {
    rtk_world *world = self->pass->world;
    rtk_pending_write write = {self->outlet, mixed(self, original), track};
    unsigned parts = rtk_interpolated_parts(world, &self->outlet);
    rtk_value_curve curve = {value_at, &(history){self, original}};
    if (parts && rtk_is_jump(self->pass, is_ending ? NULL : &curve,
                             rtk_outlet_read(world, &self->outlet), write.value))
        write.cuts = parts;
    return write;
}

static rtk_status apply(rtk_world *world, const rtk_pending_write *write) {
    RTK_TRY(rtk_outlet_write(world, &write->outlet, write->value));
    const rtk_entity_state *entity =
        write->cuts ? rtk_lookup(world, write->outlet.property.object, &rtk_entity_kind) : NULL;
    if (entity)
        rtk_entity_cut(world, entity, write->cuts);
    return RTK_OK;
}

/* ---- One object ---- */

static const rtk_original *claimed_original(const subject *self) {
    return rtk_original_claimed(self->pass->world, self->object->id,
                                rtk_name_of(self->channel->path), claim_of(self));
}

static const rtk_original *claim(const subject *self) {
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    return original ? original
                    : rtk_original_claim(world, self->object->id, self->channel->path,
                                         rtk_outlet_read(world, &self->outlet), claim_of(self));
}

/* A claim's progress is 0 while its channel is active. After that it is the number of sections that
 * had stopped when its value was kept. */
static void note_progress(const subject *self, const rtk_original *original, int64_t progress) {
    rtk_claim noted = claim_of(self);
    noted.progress = progress;
    rtk_original_note(original, noted);
}

static rtk_status play_on(subject *self, rtk_placements active) {
    const rtk_pass *pass = self->pass;
    if (does_without(self))
        return RTK_OK;
    RTK_TRY(find_outlet(self));
    const rtk_original *original = claim(self);
    if (!original)
        return pass->world->error.status;
    note_progress(self, original, 0);
    if (self->channel->grasp && pass->is_tick)
        rtk_grasp_body(pass->world, self->object->id, self->channel->grasp);
    RTK_TRY(rtk_claim_count(original) == 1 ? add_shares(self, active, pass->sequencer->now, false)
                                           : add_claimed_shares(self, original, false));
    rtk_pending_write write =
        write_of(self, original, placement_at(self, active.items[0])->section->track, false);
    return rtk_array_push(&pass->world->allocator, &pass->context->writes, write)
               ? RTK_OK
               : rtk_out_of_memory(&pass->world->error);
}

/* Another sequencer's active sections come first, then what this one keeps as it ends, then what
 * any has kept before. */
static rtk_status add_remaining_shares(const subject *self, const rtk_original *original,
                                       bool is_ending) {
    RTK_TRY(add_claimed_shares(self, original, false));
    if (is_ending && !has_shares(self))
        RTK_TRY(add_present_shares(self, true));
    if (is_ending && !has_shares(self))
        RTK_TRY(add_kept_shares(self));
    return has_shares(self) ? RTK_OK : add_claimed_shares(self, original, true);
}

static float share_of_origin(const rtk_sequence_context *context) {
    float placed = 0;
    for (size_t i = 0; i < context->shares.count; i++) {
        const rtk_share *share = &context->shares.items[i];
        if (share->follows_origin && share->mode == RTK_SECTION_ABSOLUTE)
            placed += share->weight;
    }
    return rtk_minf(placed, 1);
}

/* Writes what is left once a channel falls silent. There is no second chance, so a failure still
 * puts the original back. */
static rtk_status settle(const subject *self, const rtk_original *original, bool is_ending) {
    rtk_status status = add_remaining_shares(self, original, is_ending);
    if (status != RTK_OK)
        self->pass->context->shares.count = 0;
    bool is_alone = rtk_claim_count(original) == 1 && claimed_original(self);
    float placed = is_alone && self->pass->is_tick ? share_of_origin(self->pass->context) : 0;
    rtk_pending_write write = write_of(self, original, NULL, is_ending);
    RTK_TRY(apply(self->pass->world, &write));
    if (is_alone || !rtk_claim_count(original))
        rtk_original_pass_on(self->pass->world, original, write.value);
    if (placed > 0)
        RTK_TRY(rtk_note_kept_place(self->pass, self->channel, self->object, write.value, placed));
    return status;
}

/* A kept value is written once and then left alone, but its claim stays, so that going back to
 * before the section finds the original. */
static rtk_status leave_on(subject *self, rtk_placements none) {
    (void)none;
    bool has_kept = last_kept_stop(self, self->pass->sequencer->now) != RTK_NOWHERE;
    const rtk_original *original = claimed_original(self);
    if (!original && (!has_kept || does_without(self)))
        return RTK_OK;
    if (!has_kept)
        rtk_original_release(original, claim_of(self));
    RTK_TRY(find_outlet(self));
    if (has_kept)
        original = claim(self);
    if (!original)
        return self->pass->world->error.status;
    if (has_kept)
        note_progress(self, original, count_stopped(self, self->pass->sequencer->now));
    return settle(self, original, false);
}

static rtk_status end_on(subject *self, rtk_placements active) {
    (void)active;
    const rtk_original *original = claimed_original(self);
    return original && find_outlet(self) == RTK_OK ? settle(self, original, true) : RTK_OK;
}

/* A partial rewind may just have taken the object back into a section that the sequencer has left.
 * Once the claim is released, no later tick could tell. */
static rtk_status end_stale_on(subject *self, rtk_placements none) {
    const rtk_original *original = claimed_original(self);
    for (uint32_t i = 0; original && i < rtk_claim_count(original); i++) {
        rtk_claim claim = rtk_claim_at(original, i), own = claim_of(self);
        if (claim.holder == own.holder && claim.channel == own.channel &&
            !rtk_claim_is_current(self->pass, self->channel, claim))
            return end_on(self, none);
    }
    return RTK_OK;
}

static bool has_sequencers(const rtk_world *world, const rtk_original *original) {
    for (uint32_t i = 0; i < rtk_claim_count(original); i++) {
        if (rtk_lookup(world, rtk_claim_at(original, i).holder, &rtk_sequencer_kind))
            return true;
    }
    return false;
}

/* An animator that goes on would undo what the sequence kept, so that becomes the original. */
static rtk_status release_on(subject *self, rtk_placements none) {
    (void)none;
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    if (!original)
        return RTK_OK;
    rtk_original_release(original, claim_of(self));
    if (!rtk_is_alive(original) || has_sequencers(world, original) || find_outlet(self) != RTK_OK)
        return RTK_OK;
    RTK_TRY(add_remaining_shares(self, original, true));
    if (!has_shares(self))
        return RTK_OK;
    rtk_value kept = rtk_outlet_fit(&self->outlet, mixed(self, original));
    return rtk_value_store(world, kept, &((rtk_original *)rtk_edit(original))->value);
}

/* ---- After a partial rewind ---- */

bool rtk_channel_holds(const rtk_pass *pass, const rtk_track_channel *channel) {
    bool can_keep = channel->player == &rtk_value_player || channel->player == &rtk_parent_player;
    return rtk_channel_is_active(pass->world, pass->sequencer->object.id,
                                 (uint32_t)rtk_claim_of(pass, channel).channel) ||
           (can_keep &&
            last_kept_stop(&(subject){pass, channel}, pass->sequencer->now) != RTK_NOWHERE);
}

bool rtk_claim_is_current(const rtk_pass *pass, const rtk_track_channel *channel, rtk_claim claim) {
    return rtk_channel_is_active(pass->world, claim.holder, (uint32_t)claim.channel) ||
           (claim.progress &&
            claim.progress == count_stopped(&(subject){pass, channel}, pass->sequencer->now));
}

rtk_status rtk_write_kept_anew(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_original *original) {
    subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    pass->context->shares.count = 0;
    return self.object ? leave_on(&self, (rtk_placements){0}) : RTK_OK;
}

rtk_status rtk_write_as_finished(const rtk_pass *pass, const rtk_track_channel *channel,
                                 const rtk_original *original) {
    subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    pass->context->shares.count = 0;
    return self.object && find_outlet(&self) == RTK_OK ? settle(&self, original, true) : RTK_OK;
}

/* ---- Beneath an animator ---- */

static bool still_holds(const void *holder, const rtk_original *original) {
    (void)original;
    return ((const rtk_sequencer_state *)holder)->status != RTK_SEQUENCER_STOPPED;
}

/* A track's write can run an animator, and the scratch lists are in use then. */
static rtk_value claimed_value(rtk_world *world, const rtk_original *original) {
    rtk_pass pass;
    subject self = {&pass, NULL, rtk_lookup_any(world, original->object.owner)};
    for (uint32_t i = 0; !self.channel && i < rtk_claim_count(original); i++)
        self.channel = rtk_claiming_channel(world, rtk_claim_at(original, i), &pass);
    if (!self.object || !self.channel || pass.context->is_evaluating ||
        find_outlet(&self) != RTK_OK)
        return rtk_nil_value();
    pass.context->shares.count = 0;
    if (add_remaining_shares(&self, original, false) != RTK_OK || !has_shares(&self))
        return rtk_nil_value();
    return rtk_outlet_fit(&self.outlet, mixed(&self, original));
}

static bool could_claim(const rtk_world *world, const void *holder, const rtk_original *original,
                        rtk_claim claim) {
    const rtk_sequence *sequence =
        rtk_held(world, ((const rtk_sequencer_state *)holder)->def.sequence_key);
    if (original->path == rtk_name_of(RTK_SPAWNED_PATH))
        return claim.channel < sequence->targets.count;
    if (claim.channel >= sequence->channels.count)
        return false;
    const rtk_track_channel *channel = &sequence->channels.items[claim.channel];
    if (original->path == rtk_name_of(RTK_OVERLAY_PATH))
        return channel->player->stage == RTK_PLAY_ANIMATION;
    return (channel->player == &rtk_value_player || channel->player == &rtk_parent_player) &&
           original->path == rtk_name_of(channel->path);
}

const rtk_claimant rtk_sequencer_claimant = {still_holds, claimed_value,
                                             rtk_note_destroyed_spawnable, could_claim};

/* ---- The player ---- */

static void for_each_object(const rtk_pass *pass, const rtk_track_channel *channel,
                            rtk_placements active,
                            rtk_status (*act)(subject *self, rtk_placements active)) {
    rtk_roles roles = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < roles.count; i++) {
        subject self = {pass, channel,
                        act == play_on ? rtk_role_object(pass, &roles.items[i])
                                       : rtk_lookup_any(pass->world, roles.items[i].object)};
        pass->context->shares.count = 0;
        rtk_status status = self.object ? act(&self, active) : RTK_OK;
        if (status != RTK_OK)
            rtk_defer(pass->world,
                      rtk_blame(pass, placement_at(&self, channel->first)->section->track, status));
    }
}

static void play(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    for (size_t i = 0; i < active.count; i++) {
        uint32_t operand = pass->sequence->placements.items[active.items[i]].operand;
        if (operand != RTK_NO_TARGET)
            rtk_needed_object(pass, operand);
    }
    for_each_object(pass, channel, active, play_on);
}

static void leave(const rtk_pass *pass, const rtk_track_channel *channel) {
    for_each_object(pass, channel, (rtk_placements){0}, leave_on);
}

static void end(const rtk_pass *pass, const rtk_track_channel *channel) {
    int64_t span = rtk_span_at(pass->sequence, pass->sequencer->now, 0);
    bool is_active = rtk_span_list(pass->sequence, span, channel->first, channel->count, NULL) > 0;
    for_each_object(pass, channel, (rtk_placements){0}, is_active ? end_on : end_stale_on);
}

static void release(const rtk_pass *pass, const rtk_track_channel *channel) {
    for_each_object(pass, channel, (rtk_placements){0}, release_on);
}

static rtk_status check_section(const subject *self, const rtk_placement *placement) {
    const rtk_section *section = placement->section;
    uint32_t count = section->keyed.steps ? section->keyed.keys.count : 1;
    for (uint32_t i = 0; i < count; i++) {
        rtk_value value =
            section->keyed.steps ? section->keyed.steps[i] : rtk_keyed_at(&section->keyed, 0);
        if (value.type != RTK_TYPE_NIL)
            RTK_TRY_AT(rtk_outlet_adapt(self->pass->world, &self->outlet, section, &value),
                       &self->pass->world->error, "%s: %s: ", rtk_label_of(self->object).text,
                       self->channel->path);
    }
    return RTK_OK;
}

static rtk_status check(const rtk_pass *pass, const rtk_track_channel *channel,
                        const void *object) {
    subject self = {pass, channel, object};
    if (does_without(&self))
        return RTK_OK;
    RTK_TRY(
        rtk_blame(pass, placement_at(&self, channel->first)->section->track, find_outlet(&self)));
    for (uint32_t i = 0; i < channel->count; i++) {
        const rtk_placement *placement = placement_at(&self, channel->first + i);
        RTK_TRY(rtk_blame(pass, placement->section->track, check_section(&self, placement)));
    }
    return RTK_OK;
}

static void explain(const rtk_pass *pass, const rtk_placement *placement, const void *object,
                    rtk_explanation *out) {
    subject self = {pass, &pass->sequence->channels.items[placement->channel], object};
    if (find_outlet(&self) == RTK_OK &&
        sample(&self, placement, pass->sequencer->now, &out->value) == RTK_OK)
        out->written = rtk_outlet_read(pass->world, &self.outlet);
}

/* Only over the track's own last value: one that a script has written since is the script's. */
static rtk_status show_on(subject *self, rtk_placements active, rtk_flicks last, rtk_flicks time) {
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    if (!original || rtk_claim_count(original) > 1 || find_outlet(self) != RTK_OK ||
        !rtk_outlet_is_continuous(&self->outlet))
        return RTK_OK;
    self->pass->context->shares.count = 0;
    rtk_pass as_shown = *self->pass;
    as_shown.origin = &as_shown.sequencer->shown_origin;
    RTK_TRY(add_shares(&(subject){&as_shown, self->channel, self->object, self->outlet}, active,
                       last, false));
    if (!rtk_outlet_holds(world, &self->outlet, mixed(self, original)))
        return RTK_OK;
    RTK_TRY(add_shares(self, active, time, false));
    return rtk_outlet_write(world, &self->outlet, mixed(self, original));
}

rtk_value rtk_earlier_value(const rtk_pass *pass, const rtk_track_channel *channel,
                            const rtk_original *original, rtk_flicks time) {
    subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    const history past = {&self, original};
    if (!self.object || find_outlet(&self) != RTK_OK)
        return rtk_nil_value();
    pass->context->shares.count = 0;
    rtk_value present = value_at(&past, pass->sequencer->now);
    if (present.type == RTK_TYPE_NIL || !rtk_outlet_holds(pass->world, &self.outlet, present))
        return rtk_nil_value();
    rtk_value earlier = value_at(&past, time);
    return earlier.type == RTK_TYPE_NIL ? earlier : rtk_outlet_fit(&self.outlet, earlier);
}

static bool show(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active,
                 rtk_flicks last, rtk_flicks time) {
    rtk_roles roles = rtk_roles_of(pass, channel->target);
    bool drives_a_vcam = false;
    for (size_t i = 0; i < roles.count; i++) {
        subject self = {pass, channel, rtk_lookup_any(pass->world, roles.items[i].object)};
        if (rtk_is_vcam(self.object)) {
            rtk_defer(pass->world, show_on(&self, active, last, time));
            drives_a_vcam = true;
        }
    }
    return drives_a_vcam;
}

const rtk_player rtk_value_player = {RTK_PLAY_VALUES, check,   play, leave, end,
                                     explain,         release, show};
const rtk_player rtk_parent_player = {RTK_PLAY_PARENTS, check, play, leave, end, explain, release};

void rtk_apply_values(const rtk_pass *pass) {
    rtk_sequence_context *context = pass->context;
    for (size_t i = 0; i < context->writes.count; i++) {
        const rtk_pending_write *write = &context->writes.items[i];
        rtk_status status = apply(pass->world, write);
        if (status != RTK_OK)
            rtk_defer(pass->world, rtk_blame(pass, write->track, status));
    }
    context->writes.count = 0;
}
