/* Event track, and the order in which a sequencer's events reach their handlers. */
#include "sequence/cast.h"
#include "sequence/track/animation.h"
#include "world/events.h"

#include <math.h>

/* ---- Compiling ---- */

static rtk_status add_event(rtk_compiler *compiler, rtk_sequence_event *event) {
    rtk_sequence *sequence = compiler->sequence;
    if (!event->name)
        return rtk_fail(compiler->error, RTK_INVALID, "an event needs a name");
    if (!(event->time >= 0) || isinf(event->time))
        return rtk_fail(compiler->error, RTK_INVALID, "its time must be at least 0, not %g",
                        event->time);
    rtk_compiler_digest(compiler, event->time);
    rtk_compiler_digest(compiler, event->hold + 2 * event->skippable);
    RTK_TRY(rtk_compiler_text(compiler, &event->name));
    RTK_TRY(rtk_compiler_value(compiler, &event->payload));
    rtk_cue cue = {rtk_compiler_flicks(compiler, event->time), event,
                   (uint32_t)sequence->cues.count};
    if (cue.time <= sequence->duration &&
        !rtk_array_push(&sequence->asset.arena.allocator, &sequence->cues, cue))
        return rtk_out_of_memory(compiler->error);
    return RTK_OK;
}

static rtk_status add_track(rtk_compiler *compiler, const rtk_section_def *sections) {
    (void)sections;
    const rtk_track_def *track = compiler->track;
    rtk_sequence_event *events = rtk_arena_copy(&compiler->sequence->asset.arena, track->events,
                                                track->event_count, sizeof *events);
    if (!events)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0; i < track->event_count; i++)
        RTK_TRY_AT(add_event(compiler, &events[i]), compiler->error, "event %zu: ", i + 1);
    return RTK_OK;
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
};

static const rtk_track_option event_options[] = {
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_sequence_event, time, "When it fires.", RTK_AT_LEAST(0))},
    {RTK_OPTION_PLAIN,
     RTK_TEXT(rtk_sequence_event, name, "What handlers know it by.", .flags = RTK_REQUIRED)},
    {RTK_OPTION_PAYLOAD, RTK_UNTYPED(rtk_sequence_event, payload, "What handlers are given.")},
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_sequence_event, skippable, "A skip leaves it out.")},
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_sequence_event, hold, "The sequencer pauses exactly here.")},
};

const rtk_track_kind rtk_event_track = {
    {"event", "Fires `{time, name, payload}` events.", RTK_OPTIONS(track_options),
     .event = RTK_OPTIONS(event_options)},
    .add_track = add_track,
};

/* ---- Delivering ---- */

/* The last argument is twice the epoch in which it was queued, plus one if it is skippable. */
static rtk_status deliver(void *context, rtk_world *world, const rtk_event *queued) {
    (void)context;
    rtk_sequencer_cache *cache = rtk_derived(rtk_lookup_any(world, queued->source));
    rtk_event event = *queued;
    int64_t stamp = event.arguments[--event.argument_count].integer;
    if (stamp / 2 == cache->epoch && !(stamp % 2 && cache->is_skipping)) {
        cache->is_announcing = true;
        rtk_announce(world, &event);
        cache->is_announcing = false;
    }
    return RTK_OK;
}

static const rtk_host_value courier = {{.kind = &rtk_host_value_kind, .name = ""}, {deliver}};

static void post(const rtk_pass *pass, rtk_event event, bool skippable) {
    rtk_sequencer_cache *cache = rtk_derived(pass->sequencer);
    cache->is_skipping &= !skippable;
    event.source = pass->sequencer->object.id;
    event.arguments[event.argument_count++] = rtk_integer_value(2 * cache->epoch + skippable);
    rtk_post(pass->world, &courier, &event);
}

void rtk_sequencer_emit(const rtk_pass *pass, const char *name, uint32_t count, rtk_value first,
                        rtk_value second) {
    post(pass, (rtk_event){name, 0, count, {first, second}}, false);
}

/* ---- Firing ---- */

static int64_t cues_before(const rtk_sequence *sequence, rtk_flicks time) {
    size_t low = 0, high = sequence->cues.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sequence->cues.items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low;
}

static void post_clip_cue(const rtk_pass *pass, const rtk_clip_cue *cue) {
    rtk_event event = {"clip_event", 0, 3, {rtk_text_value(cue->event->name), cue->event->payload}};
    uint32_t target = rtk_channel_at(pass, cue->placement)->target;
    rtk_roles roles = rtk_roles_of(pass, target);
    /* A spawnable appears only once the tick's travel is over. */
    if (!roles.count && pass->sequence->targets.items[target].spawnable)
        post(pass, event, true);
    for (size_t i = 0; i < roles.count; i++) {
        event.arguments[2] = rtk_object_value(roles.items[i].object);
        if (rtk_alive(pass->world, roles.items[i].object))
            post(pass, event, true);
    }
}

/* Fires the clips' events that it has come to by a time. `fired` counts them. */
static void fire_clip_cues(const rtk_pass *pass, rtk_flicks until, size_t *fired) {
    int32_t direction = rtk_sequencer_direction(pass->sequencer);
    for (size_t count = pass->context->clip_cues.count; *fired < count; ++*fired) {
        const rtk_clip_cue *cue =
            &pass->context->clip_cues.items[direction > 0 ? *fired : count - 1 - *fired];
        if ((cue->time - until) * direction > 0)
            return;
        post_clip_cue(pass, cue);
    }
}

void rtk_fire_waiting_clip_events(const rtk_pass *pass) {
    rtk_defer(pass->world, rtk_find_waiting_clip_cues(pass));
    fire_clip_cues(pass, pass->sequencer->now, &(size_t){0});
}

rtk_flicks rtk_fire_events(const rtk_pass *pass, rtk_flicks from, rtk_flicks to, bool *held) {
    const rtk_sequence *sequence = pass->sequence;
    int32_t direction = rtk_sequencer_direction(pass->sequencer);
    rtk_flicks first = pass->sequencer->fresh ? from : from + direction;
    int64_t next =
        direction > 0 ? cues_before(sequence, first) : cues_before(sequence, first + 1) - 1;
    size_t clip_cues = 0;
    if (held)
        rtk_defer(pass->world, direction > 0 ? rtk_find_clip_cues(pass, first, to)
                                             : rtk_find_clip_cues(pass, to, first));
    for (; next >= 0 && next < (int64_t)sequence->cues.count; next += direction) {
        const rtk_cue *cue = &sequence->cues.items[next];
        if ((cue->time - to) * direction > 0)
            break;
        if (!held && cue->event->skippable)
            continue;
        if (held)
            fire_clip_cues(pass, cue->time, &clip_cues);
        post(pass,
             (rtk_event){"event", 0, 2, {rtk_text_value(cue->event->name), cue->event->payload}},
             cue->event->skippable);
        if (held && cue->event->hold) {
            *held = true;
            to = cue->time;
        }
    }
    if (held)
        fire_clip_cues(pass, to, &clip_cues);
    return to;
}
