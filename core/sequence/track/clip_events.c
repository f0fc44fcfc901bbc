/* The events of animation sections' clips. A section may loop for days, so they are not compiled
 * into cues, but found in each stretch that is played. */
#include "animation/clip/clip.h"
#include "animation/machine/notices.h"
#include "sequence/track/animation.h"
#include "sequence/waits.h"
#include "world/events.h"

#include <stdlib.h>

typedef struct search {
    const rtk_pass *pass;
    rtk_flicks low, high; /* Both included. */
    /* The stretch stands for the time that was just waited, so it may begin before a section. */
    bool is_wait;
} search;

/* An event on a section's edge is its own if the lap that it belongs to is. */
static bool is_within(const search *self, const rtk_placement *placement, rtk_flicks time,
                      bool ends_lap) {
    rtk_flicks duration = self->pass->sequence->duration;
    rtk_flicks stop = placement->stop < duration ? placement->stop : duration;
    return time >= self->low && time <= self->high &&
           (self->is_wait || (time - ends_lap >= placement->start && time - ends_lap < stop));
}

/* A clip that has looped through a wait comes to its events that much sooner. False for one that
 * never comes, because its sub-sequence has ended by then. */
static bool find_time(const rtk_pass *pass, const rtk_placement *placement, double own_time,
                      rtk_flicks *out) {
    const rtk_scope *scope = &pass->sequence->scopes.items[placement->scope];
    const rtk_clip_play *play = placement->section->detail;
    rtk_flicks lead = play->loop ? rtk_time_waited(pass, placement) : 0;
    double seconds = (own_time - scope->shift) / scope->scale;
    *out = rtk_flicks_of(seconds, pass->sequence->info.rate) - lead;
    return seconds - rtk_flicks_to_seconds(lead) <= scope->frozen + RTK_TIME_TOLERANCE;
}

static rtk_status search_lap(const search *self, uint32_t index, double lap) {
    const rtk_pass *pass = self->pass;
    const rtk_placement *placement = &pass->sequence->placements.items[index];
    const rtk_clip_play *play = placement->section->detail;
    bool is_reversed = play->rate < 0;
    for (uint32_t i = 0; i < play->clip->event_count; i++) {
        uint32_t nth = is_reversed ? play->clip->event_count - 1 - i : i;
        const rtk_clip_event *event = &play->clip->events[nth];
        double into = event->time - play->from;
        if (into < -RTK_TIME_TOLERANCE || into > play->length + RTK_TIME_TOLERANCE)
            continue;
        double own_time =
            placement->section->start + (lap * play->length + into - play->offset) / play->rate;
        rtk_flicks time;
        if (!find_time(pass, placement, own_time, &time))
            continue;
        bool ends_lap = fabs(into - (is_reversed ? 0 : play->length)) <= RTK_TIME_TOLERANCE &&
                        play->length > RTK_TIME_TOLERANCE;
        rtk_clip_cue cue = {time, event, index, (uint32_t)pass->context->clip_cues.count};
        if (is_within(self, placement, time, ends_lap) &&
            !rtk_array_push(&pass->world->allocator, &pass->context->clip_cues, cue))
            return rtk_out_of_memory(&pass->world->error);
    }
    return RTK_OK;
}

static double lap_at(const search *self, const rtk_placement *placement, rtk_flicks time) {
    const rtk_clip_play *play = placement->section->detail;
    if (!self->is_wait)
        time = time < placement->start  ? placement->start
               : time > placement->stop ? placement->stop
                                        : time;
    double own = rtk_scope_time(&self->pass->sequence->scopes.items[placement->scope], time) +
                 rtk_clip_lead(self->pass, placement, play);
    return rtk_clip_place_after(play, own - placement->section->start, false).laps;
}

static rtk_status search_placement(const search *self, uint32_t index) {
    const rtk_placement *placement = &self->pass->sequence->placements.items[index];
    const rtk_clip_play *play = placement->section->detail;
    if (rtk_channel_at(self->pass, index)->player->stage != RTK_PLAY_ANIMATION ||
        !play->clip->event_count || play->rate == 0 || placement->section->weight == 0)
        return RTK_OK;
    if (!play->loop || play->length <= RTK_TIME_TOLERANCE)
        return self->is_wait ? RTK_OK : search_lap(self, index, 0);
    /* A lap more on either side, for the events on a seam. */
    double first = lap_at(self, placement, self->low), step = play->rate < 0 ? -1 : 1;
    double laps = rtk_min(fabs(lap_at(self, placement, self->high) - first), RTK_MAX_EVENT_LAPS);
    for (int i = -1; i <= (int)laps + 1; i++)
        RTK_TRY(search_lap(self, index, first + step * i));
    return RTK_OK;
}

/* Those that are active as the stretch begins, and then those that start within it. */
static rtk_status search_placements(const search *self) {
    const rtk_sequence *sequence = self->pass->sequence;
    /* One that has just stopped may have an event where the stretch begins. */
    rtk_flicks before = self->is_wait ? self->high : self->low - 1;
    rtk_placements active;
    const rtk_track_channel all = {.count = (uint32_t)sequence->placements.count};
    RTK_TRY(rtk_channel_placements(self->pass, &all, before, &active));
    for (size_t i = 0; i < active.count; i++)
        RTK_TRY(search_placement(self, active.items[i]));
    int64_t span = rtk_span_at(sequence, before, 0);
    for (int64_t last = rtk_span_at(sequence, self->high, span); span < last; span++) {
        rtk_placements edges = rtk_span_edges(sequence, span, span + 1);
        for (size_t i = 0; i < edges.count; i++) {
            if (sequence->placements.items[edges.items[i]].start ==
                sequence->spans.starts[span + 1])
                RTK_TRY(search_placement(self, edges.items[i]));
        }
    }
    return RTK_OK;
}

static int compare_cues(const void *first, const void *second) {
    const rtk_clip_cue *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->placement != b->placement)
        return a->placement < b->placement ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static rtk_status find_cues(const search *self) {
    const rtk_pass *pass = self->pass;
    rtk_sequence_context *context = pass->context;
    context->clip_cues.count = 0;
    if (!pass->sequence->has_clip_events || self->low > self->high ||
        !rtk_has_handler(pass->world, pass->sequencer->object.id, "clip_event"))
        return RTK_OK;
    rtk_status status = search_placements(self);
    if (context->clip_cues.count > 1)
        qsort(context->clip_cues.items, context->clip_cues.count, sizeof(rtk_clip_cue),
              compare_cues);
    return status;
}

rtk_status rtk_find_clip_cues(const rtk_pass *pass, rtk_flicks low, rtk_flicks high) {
    return find_cues(&(search){pass, low, high});
}

rtk_status rtk_find_waiting_clip_cues(const rtk_pass *pass) {
    rtk_flicks now = pass->sequencer->now;
    return find_cues(&(search){pass, now - pass->waited + 1, now, .is_wait = true});
}
