/* Animation track: clips laid over whatever else animates an entity. */
#include "sequence/track/animation.h"

#include "animation/clip/clip.h"
#include "animation/machine/rig.h"
#include "animation/machine/windings.h"
#include "animation/posing/overlay.h"
#include "sequence/cast.h"
#include "sequence/claim.h"
#include "sequence/player.h"
#include "sequence/waits.h"

/* ---- A clip's time ---- */

rtk_clip_play rtk_clip_play_of(const rtk_section_def *def) {
    double length = rtk_min(def->clip_stop, def->clip->duration) - def->clip_start;
    double offset = def->rate < 0 ? length - def->offset : def->offset;
    return (rtk_clip_play){def->clip, def->clip_start, length,
                           offset,    def->rate,       def->loop || def->until_released};
}

rtk_clip_place rtk_clip_place_after(const rtk_clip_play *play, double seconds, bool is_last) {
    double elapsed = play->offset + seconds * play->rate, laps = 0;
    /* The lap that it is about to play, or at the section's end has just played. */
    bool looks_ahead = (play->rate >= 0) != (is_last && seconds > 0);
    if (play->loop && play->length > RTK_TIME_TOLERANCE)
        laps = floor((elapsed + (looks_ahead ? 1 : -1) * RTK_TIME_TOLERANCE) / play->length);
    return (rtk_clip_place){laps,
                            play->from + rtk_clamp(elapsed - laps * play->length, 0, play->length)};
}

double rtk_clip_time_in(const rtk_clip_play *play, const rtk_section *section, double time,
                        double lead) {
    return rtk_clip_place_after(play, time - section->start + lead, time >= section->stop).time;
}

double rtk_clip_lead(const rtk_pass *pass, const rtk_placement *placement,
                     const rtk_clip_play *play) {
    return play->loop ? rtk_own_time_waited(pass, placement) : 0;
}

static double own_time(const rtk_pass *pass, const rtk_placement *placement, rtk_flicks time) {
    return rtk_scope_time(&pass->sequence->scopes.items[placement->scope], time);
}

static double clip_time(const rtk_pass *pass, const rtk_placement *placement, rtk_flicks time) {
    const rtk_clip_play *play = placement->section->detail;
    return rtk_clip_time_in(play, placement->section, own_time(pass, placement, time),
                            rtk_clip_lead(pass, placement, play));
}

/* How far the clip has come in this tick, while its section was playing. */
static double clip_stride(const rtk_pass *pass, const rtk_placement *placement) {
    const rtk_section *section = placement->section;
    const rtk_clip_play *play = section->detail;
    rtk_flicks now = pass->sequencer->now;
    double to = own_time(pass, placement, now) - section->start;
    double from = own_time(pass, placement, now - pass->sequencer->stride) - section->start;
    from = rtk_clamp(from, 0, rtk_max(section->stop - section->start, to));
    double waited = rtk_flicks_to_seconds(pass->sequencer->wait_stride) *
                    pass->sequence->scopes.items[placement->scope].scale;
    if (play->loop)
        return (to - from + waited) * play->rate;
    return rtk_clip_place_after(play, to, false).time -
           rtk_clip_place_after(play, from, false).time;
}

/* ---- Playing ---- */

static rtk_status add_clips_of(const rtk_pass *pass, const rtk_track_channel *channel,
                               rtk_flicks time) {
    rtk_sequence_context *context = pass->context;
    rtk_placements active;
    RTK_TRY(rtk_channel_placements(pass, channel, time, &active));
    for (size_t i = 0; i < active.count; i++) {
        const rtk_placement *placement = &pass->sequence->placements.items[active.items[i]];
        const rtk_clip_play *how = placement->section->detail;
        rtk_overlay_clip added = {.time = clip_time(pass, placement, time),
                                  .weight = rtk_placement_weight(pass->sequence, placement, time),
                                  .from = (float)how->from,
                                  .length = (float)how->length,
                                  .loops = how->loop,
                                  .stride = clip_stride(pass, placement)};
        RTK_TRY(rtk_hold(pass->world, how->clip, &added.clip));
        uint32_t depth = pass->sequence->scopes.items[placement->scope].depth;
        if (added.weight > 0 &&
            !(rtk_array_push(&pass->world->allocator, &context->clip_depths, depth) &&
              rtk_array_push(&pass->world->allocator, &context->clips, added)))
            return rtk_out_of_memory(&pass->world->error);
    }
    return RTK_OK;
}

/* Each depth takes its share of what its parents left. Returns how much they all took. */
static double share_out(rtk_sequence_context *context) {
    double left = 1;
    size_t done = 0;
    for (uint32_t depth = 0; done < context->clips.count; depth++) {
        double total = 0;
        for (size_t i = 0; i < context->clips.count; i++)
            total += context->clip_depths.items[i] == depth ? context->clips.items[i].weight : 0;
        for (size_t i = 0; i < context->clips.count; i++) {
            if (context->clip_depths.items[i] == depth) {
                context->clips.items[i].weight *= (float)(left / rtk_max(total, 1));
                done++;
            }
        }
        left *= total > 1 - 1e-6 ? 0 : 1 - total;
    }
    return 1 - left;
}

/* The time is for the pass's own sequencer. Any other gives its present clips. */
static rtk_status lay_clips(const rtk_pass *pass, const rtk_entity_state *entity,
                            const rtk_original *claims, rtk_flicks time) {
    rtk_sequence_context *context = pass->context;
    context->clips.count = context->clip_depths.count = 0;
    for (uint32_t i = 0; i < rtk_claim_count(claims); i++) {
        rtk_pass theirs;
        const rtk_track_channel *channel =
            rtk_claiming_channel(pass->world, rtk_claim_at(claims, i), &theirs);
        if (channel)
            RTK_TRY(
                add_clips_of(&theirs, channel,
                             theirs.sequencer == pass->sequencer ? time : theirs.sequencer->now));
    }
    double weight = share_out(context);
    return rtk_overlay_set(pass->world, entity, context->clips.items,
                           (uint32_t)context->clips.count, weight);
}

/* When the eases that are under way began. Sections that overlap have eases too. */
static rtk_flicks start_of_fade(const rtk_pass *pass, rtk_placements active) {
    rtk_flicks now = pass->sequencer->now, start = now;
    for (size_t i = 0; i < active.count; i++) {
        const rtk_placement *placement = &pass->sequence->placements.items[active.items[i]];
        const rtk_section *section = placement->section;
        double time = own_time(pass, placement, now), out = section->stop - section->ease_out;
        rtk_flicks began = time < section->start + section->ease_in ? placement->start
                           : time > out ? rtk_outermost_time(pass->sequence, placement, out)
                                        : now;
        start = began >= placement->start && began < start ? began : start;
    }
    return start;
}

/* The way round that a joint takes depends on the fade so far. So a seek, or a step backwards, goes
 * through the fade again, and finds what playing would have. */
static rtk_status retrace_fade(const rtk_pass *pass, const rtk_entity_state *entity,
                               const rtk_original *claims, rtk_placements active) {
    enum { STEPS = 32 };
    rtk_flicks start = start_of_fade(pass, active), now = pass->sequencer->now;
    rtk_unwind_overlay(pass->world, entity->object.id);
    for (int i = start < now ? 1 : STEPS; i <= STEPS; i++)
        RTK_TRY(lay_clips(pass, entity, claims, now - (now - start) / STEPS * (STEPS - i)));
    return RTK_OK;
}

static const rtk_track_info *track_of(const rtk_pass *pass, const rtk_track_channel *channel) {
    return pass->sequence->placements.items[channel->first].section->track;
}

static rtk_status require_model(const rtk_pass *pass, const void *object) {
    if (rtk_kind_of(object) == &rtk_entity_kind &&
        ((const rtk_entity_state *)object)->def.model_key)
        return RTK_OK;
    return rtk_refuse(pass->world, RTK_INVALID, "%s has no model", rtk_label_of(object).text);
}

static const rtk_original *claims_on(const rtk_pass *pass, const rtk_track_channel *channel,
                                     rtk_id object) {
    return rtk_original_claimed(pass->world, object, rtk_name_of(RTK_OVERLAY_PATH),
                                rtk_claim_of(pass, channel));
}

static rtk_status play_on(const rtk_pass *pass, const rtk_track_channel *channel,
                          rtk_placements active, const rtk_object *object) {
    RTK_TRY(require_model(pass, object));
    const rtk_original *claims = claims_on(pass, channel, object->id);
    if (!claims)
        claims = rtk_original_claim(pass->world, object->id, RTK_OVERLAY_PATH, rtk_nil_value(),
                                    rtk_claim_of(pass, channel));
    if (!claims)
        return pass->world->error.status;
    const rtk_entity_state *entity = (const rtk_entity_state *)object;
    rtk_flicks now = pass->sequencer->now;
    RTK_TRY(lay_clips(pass, entity, claims, now));
    bool has_played_on = !pass->jumped && pass->previous != RTK_NOWHERE && pass->previous <= now;
    return has_played_on || !rtk_windings_of(pass->world, object->id)
               ? RTK_OK
               : retrace_fade(pass, entity, claims, active);
}

static void play(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    rtk_roles roles = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < roles.count; i++) {
        const rtk_object *object = rtk_role_object(pass, &roles.items[i]);
        if (object)
            rtk_defer(pass->world, rtk_blame(pass, track_of(pass, channel),
                                             play_on(pass, channel, active, object)));
    }
}

static void leave(const rtk_pass *pass, const rtk_track_channel *channel) {
    rtk_roles roles = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < roles.count; i++) {
        rtk_id id = roles.items[i].object;
        const rtk_original *claims = claims_on(pass, channel, id);
        if (!claims)
            continue;
        rtk_original_release(claims, rtk_claim_of(pass, channel));
        const rtk_entity_state *entity = rtk_lookup(pass->world, id, &rtk_entity_kind);
        if (entity)
            rtk_defer(pass->world, lay_clips(pass, entity, claims, pass->sequencer->now));
    }
}

static rtk_status check(const rtk_pass *pass, const rtk_track_channel *channel,
                        const void *object) {
    RTK_TRY(rtk_blame(pass, track_of(pass, channel), require_model(pass, object)));
    for (uint32_t i = 0; i < channel->count; i++) {
        const rtk_section *section = pass->sequence->placements.items[channel->first + i].section;
        const rtk_clip *clip = ((const rtk_clip_play *)section->detail)->clip;
        RTK_TRY(rtk_blame(pass, section->track, rtk_check_clip(pass->world, object, clip)));
        rtk_warn_of_clip_values(pass->world, object, clip);
    }
    return RTK_OK;
}

static void explain(const rtk_pass *pass, const rtk_placement *placement, const void *object,
                    rtk_explanation *out) {
    (void)object;
    out->value = rtk_number_value(clip_time(pass, placement, pass->sequencer->now));
    out->written = rtk_asset_value(((const rtk_clip_play *)placement->section->detail)->clip);
}

static const rtk_player animation_player = {RTK_PLAY_ANIMATION, check, play, leave, leave, explain};

/* ---- Compiling ---- */

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    rtk_clip_play how = rtk_clip_play_of(def);
    if (how.length < 0)
        return rtk_fail(compiler->error, RTK_INVALID,
                        "range: %g to %g is no part of a clip of %g s", def->clip_start,
                        def->clip_stop, def->clip->duration);
    const double numbers[] = {how.from, how.length, how.offset, how.rate, how.loop};
    for (size_t i = 0; i < RTK_COUNT(numbers); i++)
        rtk_compiler_digest(compiler, numbers[i]);
    rtk_track_channel channel = {&animation_player};
    rtk_section *section;
    RTK_TRY(rtk_compiler_use(compiler, def->clip));
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &channel.target));
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->detail = rtk_arena_copy(&compiler->sequence->asset.arena, &how, 1, sizeof how);
    if (!section->detail)
        return rtk_out_of_memory(compiler->error);
    compiler->sequence->has_clip_events |= def->clip->event_count > 0;
    RTK_TRY(rtk_add_clip_values(compiler, def, section->detail));
    return rtk_compiler_place(compiler, section, channel, RTK_NO_TARGET);
}

static double natural_length(const rtk_section_def *def) {
    if (!rtk_asset_is(def->clip, &rtk_clip_kind) || def->rate == 0)
        return 0;
    return (rtk_clip_play_of(def).length - def->offset) / fabs(def->rate);
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_TARGET,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
    {RTK_OPTION_PLAIN,
     RTK_BOOL(rtk_track_def, accumulate, "Root motion goes on from one repeat to the next.")},
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_PLAIN,
     RTK_ASSET(rtk_section_def, clip, "clip", "The clip to play.", .flags = RTK_REQUIRED)},
    {RTK_OPTION_RANGE_START, RTK_DOUBLE(rtk_section_def, clip_start,
                                        "Where the part of the clip begins.", RTK_AT_LEAST(0))},
    {RTK_OPTION_RANGE_STOP, RTK_DOUBLE(rtk_section_def, clip_stop, "Where it ends.",
                                       .initial = {INFINITY}, .flags = RTK_ENDLESS)},
    RTK_SECTION_PLAYBACK,
    {RTK_OPTION_PLAIN,
     RTK_BOOL(rtk_section_def, loop, "Whether the clip repeats.", .initial = {true})},
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_section_def, root_motion,
                                "Whether a clip that gives up its root's travel moves the entity.",
                                .initial = {true})},
    RTK_SECTION_UNTIL_RELEASED,
};

const rtk_track_kind rtk_animation_track = {
    {"animation", "Plays clips on an entity, over its controller.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .overlap = RTK_OVERLAP_CROSSFADES,
    .add_section = add_section,
    .natural_length = natural_length,
    .add_track = rtk_add_root_motion,
};
