#include "sequence/values.h"

#include "camera/vcam.h"
#include "sequence/cast.h"
#include "sequence/jumps.h"
#include "sequence/origin.h"
#include "sequence/spawnable.h"
#include "sequence/subject.h"
#include "world/entity.h"

#include <string.h>

/* Where all of a target's tracks are optional, so are the properties that they name. */
static bool does_without(rtk_subject *self) {
    if (!self->channel->some_require)
        return rtk_subject_find_outlet(self) != RTK_OK;
    return !self->pass->sequence->targets.items[self->channel->target].needed_by &&
           rtk_subject_find_outlet(self) == RTK_NOT_FOUND;
}

/* ---- Jumps ---- */

typedef struct history {
    const rtk_subject *subject;
    const rtk_original *original;
} history;

static rtk_value value_at(const void *context, rtk_flicks time) {
    const history *of = context;
    const rtk_subject *self = of->subject;
    rtk_placements active;
    rtk_status status = rtk_channel_placements(self->pass, self->channel, time, &active);
    if (status == RTK_OK)
        status = active.count ? rtk_add_shares(self, active, time, false)
                              : rtk_add_shares_kept_by(self, time);
    rtk_value value = rtk_mixed_shares(self, of->original);
    return status == RTK_OK ? value : rtk_nil_value();
}

/* Mixes the shares into a write. What a sequencer puts back as it ends is on no curve. */
static rtk_pending_write write_of(const rtk_subject *self, const rtk_original *original,
                                  const rtk_track_info *track, bool is_ending) {
    rtk_world *world = self->pass->world;
    rtk_pending_write write = {self->outlet, rtk_mixed_shares(self, original), track};
    unsigned parts = rtk_interpolated_parts(world, &self->outlet.property);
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

static const rtk_original *claimed_original(const rtk_subject *self) {
    return rtk_original_claimed(self->pass->world, self->object->id,
                                rtk_name_of(self->channel->path), rtk_subject_claim(self));
}

static const rtk_original *claim(const rtk_subject *self) {
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    return original
               ? original
               : rtk_original_claim(world, self->object->id, self->channel->path,
                                    rtk_outlet_read(world, &self->outlet), rtk_subject_claim(self));
}

/* A claim's progress is 0 while its channel is active. After that it is the number of sections that
 * had stopped when its value was kept. */
static void note_progress(const rtk_subject *self, const rtk_original *original, int64_t progress) {
    rtk_claim noted = rtk_subject_claim(self);
    noted.progress = progress;
    rtk_original_note(original, noted);
}

static rtk_status play_on(rtk_subject *self, rtk_placements active) {
    const rtk_pass *pass = self->pass;
    if (does_without(self))
        return RTK_OK;
    RTK_TRY(rtk_subject_find_outlet(self));
    const rtk_original *original = claim(self);
    if (!original)
        return pass->world->error.status;
    note_progress(self, original, 0);
    if (self->channel->grasp && pass->is_tick)
        rtk_grasp_body(pass->world, self->object->id, self->channel->grasp);
    RTK_TRY(rtk_claim_count(original) == 1
                ? rtk_add_shares(self, active, pass->sequencer->now, false)
                : rtk_add_claimed_shares(self, original, false));
    rtk_pending_write write = write_of(
        self, original, rtk_subject_placement(self, active.items[0])->section->track, false);
    return rtk_array_push(&pass->world->allocator, &pass->context->writes, write)
               ? RTK_OK
               : rtk_out_of_memory(&pass->world->error);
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
static rtk_status settle(const rtk_subject *self, const rtk_original *original, bool is_ending) {
    rtk_status status = rtk_add_remaining_shares(self, original, is_ending);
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
static rtk_status leave_on(rtk_subject *self, rtk_placements none) {
    (void)none;
    bool has_kept = rtk_last_kept_stop(self, self->pass->sequencer->now) != RTK_NOWHERE;
    const rtk_original *original = claimed_original(self);
    if (!original && (!has_kept || does_without(self)))
        return RTK_OK;
    if (!has_kept)
        rtk_original_release(original, rtk_subject_claim(self));
    RTK_TRY(rtk_subject_find_outlet(self));
    if (has_kept)
        original = claim(self);
    if (!original)
        return self->pass->world->error.status;
    if (has_kept)
        note_progress(self, original, rtk_count_stopped(self, self->pass->sequencer->now));
    return settle(self, original, false);
}

static rtk_status end_on(rtk_subject *self, rtk_placements active) {
    (void)active;
    const rtk_original *original = claimed_original(self);
    return original && rtk_subject_find_outlet(self) == RTK_OK ? settle(self, original, true)
                                                               : RTK_OK;
}

/* A partial rewind may just have taken the object back into a section that the sequencer has left.
 * Once the claim is released, no later tick could tell. */
static rtk_status end_stale_on(rtk_subject *self, rtk_placements none) {
    const rtk_original *original = claimed_original(self);
    for (uint32_t i = 0; original && i < rtk_claim_count(original); i++) {
        rtk_claim claim = rtk_claim_at(original, i), own = rtk_subject_claim(self);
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
static rtk_status release_on(rtk_subject *self, rtk_placements none) {
    (void)none;
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    if (!original)
        return RTK_OK;
    rtk_original_release(original, rtk_subject_claim(self));
    if (!rtk_is_alive(original) || has_sequencers(world, original) ||
        rtk_subject_find_outlet(self) != RTK_OK)
        return RTK_OK;
    RTK_TRY(rtk_add_remaining_shares(self, original, true));
    if (!rtk_has_shares(self))
        return RTK_OK;
    rtk_value kept = rtk_outlet_fit(&self->outlet, rtk_mixed_shares(self, original));
    return rtk_value_store(world, kept, &((rtk_original *)rtk_edit(original))->value);
}

/* ---- After a partial rewind ---- */

bool rtk_channel_holds(const rtk_pass *pass, const rtk_track_channel *channel) {
    bool can_keep = channel->player == &rtk_value_player || channel->player == &rtk_parent_player;
    return rtk_channel_is_active(pass->world, pass->sequencer->object.id,
                                 (uint32_t)rtk_claim_of(pass, channel).channel) ||
           (can_keep &&
            rtk_last_kept_stop(&(rtk_subject){pass, channel}, pass->sequencer->now) != RTK_NOWHERE);
}

bool rtk_claim_is_current(const rtk_pass *pass, const rtk_track_channel *channel, rtk_claim claim) {
    return rtk_channel_is_active(pass->world, claim.holder, (uint32_t)claim.channel) ||
           (claim.progress && claim.progress == rtk_count_stopped(&(rtk_subject){pass, channel},
                                                                  pass->sequencer->now));
}

rtk_status rtk_write_kept_anew(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_original *original) {
    rtk_subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    pass->context->shares.count = 0;
    return self.object ? leave_on(&self, (rtk_placements){0}) : RTK_OK;
}

rtk_status rtk_write_as_finished(const rtk_pass *pass, const rtk_track_channel *channel,
                                 const rtk_original *original) {
    rtk_subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    pass->context->shares.count = 0;
    return self.object && rtk_subject_find_outlet(&self) == RTK_OK ? settle(&self, original, true)
                                                                   : RTK_OK;
}

/* ---- Beneath an animator ---- */

static bool still_holds(const void *holder, const rtk_original *original) {
    (void)original;
    return ((const rtk_sequencer_state *)holder)->status != RTK_SEQUENCER_STOPPED;
}

/* A track's write can run an animator, and the scratch lists are in use then. */
static rtk_value claimed_value(rtk_world *world, const rtk_original *original) {
    rtk_pass pass;
    rtk_subject self = {&pass, NULL, rtk_lookup_any(world, original->object.owner)};
    for (uint32_t i = 0; !self.channel && i < rtk_claim_count(original); i++)
        self.channel = rtk_claiming_channel(world, rtk_claim_at(original, i), &pass);
    if (!self.object || !self.channel || pass.context->is_evaluating ||
        rtk_subject_find_outlet(&self) != RTK_OK)
        return rtk_nil_value();
    pass.context->shares.count = 0;
    if (rtk_add_remaining_shares(&self, original, false) != RTK_OK || !rtk_has_shares(&self))
        return rtk_nil_value();
    return rtk_outlet_fit(&self.outlet, rtk_mixed_shares(&self, original));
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
                            rtk_status (*act)(rtk_subject *self, rtk_placements active)) {
    rtk_roles roles = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < roles.count; i++) {
        rtk_subject self = {pass, channel,
                            act == play_on ? rtk_role_object(pass, &roles.items[i])
                                           : rtk_lookup_any(pass->world, roles.items[i].object)};
        pass->context->shares.count = 0;
        rtk_status status = self.object ? act(&self, active) : RTK_OK;
        if (status != RTK_OK)
            rtk_defer(pass->world,
                      rtk_blame(pass, rtk_subject_placement(&self, channel->first)->section->track,
                                status));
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

static rtk_status check_section(const rtk_subject *self, const rtk_placement *placement) {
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
    rtk_subject self = {pass, channel, object};
    if (does_without(&self))
        return RTK_OK;
    RTK_TRY(rtk_blame(pass, rtk_subject_placement(&self, channel->first)->section->track,
                      rtk_subject_find_outlet(&self)));
    for (uint32_t i = 0; i < channel->count; i++) {
        const rtk_placement *placement = rtk_subject_placement(&self, channel->first + i);
        RTK_TRY(rtk_blame(pass, placement->section->track, check_section(&self, placement)));
    }
    return RTK_OK;
}

static void explain(const rtk_pass *pass, const rtk_placement *placement, const void *object,
                    rtk_explanation *out) {
    rtk_subject self = {pass, &pass->sequence->channels.items[placement->channel], object};
    if (rtk_subject_find_outlet(&self) == RTK_OK &&
        rtk_subject_sample(&self, placement, pass->sequencer->now, &out->value) == RTK_OK)
        out->written = rtk_outlet_read(pass->world, &self.outlet);
}

/* Only over the track's own last value: one that a script has written since is the script's. */
static rtk_status show_on(rtk_subject *self, rtk_placements active, rtk_flicks last,
                          rtk_flicks time) {
    rtk_world *world = self->pass->world;
    const rtk_original *original = claimed_original(self);
    if (!original || rtk_claim_count(original) > 1 || rtk_subject_find_outlet(self) != RTK_OK ||
        !rtk_outlet_is_continuous(&self->outlet))
        return RTK_OK;
    self->pass->context->shares.count = 0;
    rtk_pass as_shown = *self->pass;
    as_shown.origin = &as_shown.sequencer->shown_origin;
    RTK_TRY(rtk_add_shares(&(rtk_subject){&as_shown, self->channel, self->object, self->outlet},
                           active, last, false));
    if (!rtk_outlet_holds(world, &self->outlet, rtk_mixed_shares(self, original)))
        return RTK_OK;
    RTK_TRY(rtk_add_shares(self, active, time, false));
    return rtk_outlet_write(world, &self->outlet, rtk_mixed_shares(self, original));
}

rtk_value rtk_earlier_value(const rtk_pass *pass, const rtk_track_channel *channel,
                            const rtk_original *original, rtk_flicks time) {
    rtk_subject self = {pass, channel, rtk_lookup_any(pass->world, original->object.owner)};
    const history past = {&self, original};
    if (!self.object || rtk_subject_find_outlet(&self) != RTK_OK)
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
        rtk_subject self = {pass, channel, rtk_lookup_any(pass->world, roles.items[i].object)};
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
