#include "animation/motion/sync.h"

#include "base/scalar.h"

#include <string.h>

/* A marker that is this near, in cycles, has been passed. */
static const double nearby = 1e-6;

/* ---- Markers ---- */

/* It keeps them in order. Of several at one moment the first counts, as a step must have length. */
static void add_marker(rtk_markers *self, double cycles, const char *name) {
    double place = rtk_max(cycles - floor(cycles + nearby), 0);
    uint32_t at = 0;
    while (at < self->count && self->places[at] < place - 100 * nearby)
        at++;
    if (at < self->count && self->places[at] < place + 100 * nearby)
        return;
    for (uint32_t i = self->count++; i > at; i--) {
        self->places[i] = self->places[i - 1];
        self->names[i] = self->names[i - 1];
    }
    self->places[at] = place;
    self->names[at] = name;
}

void rtk_find_markers(const rtk_clip *clip, const rtk_gait *gait, rtk_markers *out) {
    out->count = 0;
    if (!clip->loop || clip->duration == 0)
        return;
    for (uint32_t i = 0; i < clip->marker_count; i++)
        add_marker(out, clip->markers[i].time / clip->duration, clip->markers[i].name);
    rtk_gait_info info = gait && !out->count ? rtk_gait_describe(gait) : (rtk_gait_info){0};
    for (uint32_t i = 0; i < info.footfall_count && info.footfall_count <= RTK_MAX_MARKERS; i++)
        add_marker(out, info.footfalls[i].down / clip->duration,
                   info.footfalls[i].foot == RTK_LEFT_FOOT ? "left" : "right");
    if (out->count || clip->event_count > RTK_MAX_MARKERS)
        return;
    for (uint32_t i = 0; i < clip->event_count; i++)
        add_marker(out, clip->events[i].time / clip->duration, clip->events[i].name);
}

/* Whether the markers from `first` on repeat the first `steps` names of the pattern. */
static bool repeats(const rtk_markers *markers, uint32_t first, const rtk_markers *pattern,
                    uint32_t steps) {
    if (markers->count % steps != 0)
        return false;
    for (uint32_t i = 0; i < markers->count; i++) {
        if (strcmp(markers->names[(first + i) % markers->count], pattern->names[i % steps]) != 0)
            return false;
    }
    return true;
}

uint32_t rtk_markers_period(const rtk_markers *markers) {
    uint32_t steps = 1;
    while (steps < markers->count && !repeats(markers, 0, markers, steps))
        steps++;
    return steps;
}

/* ---- Tracks ---- */

rtk_status rtk_sync_track_create(rtk_arena *arena, const rtk_markers *markers,
                                 const rtk_markers *pattern, uint32_t steps,
                                 const rtk_sync_track **out) {
    uint32_t first = 0, count = markers->count;
    while (first < count && !repeats(markers, first, pattern, steps))
        first++;
    if (first == count)
        return RTK_NOT_FOUND;
    rtk_sync_track *track = rtk_arena_new(arena, rtk_sync_track, 1);
    double *places = rtk_arena_new(arena, double, count + 1);
    if (!track || !places)
        return RTK_NO_MEMORY;
    for (uint32_t i = 0; i <= count; i++)
        places[i] = markers->places[(first + i) % count] + (first + i >= count);
    *track = (rtk_sync_track){steps, count, places};
    *out = track;
    return RTK_OK;
}

/* Splits a whole number of steps into the clip's laps and a marker. */
static const double *marker_of(const rtk_sync_track *track, double step, double *laps) {
    *laps = floor(step / track->count);
    return track->places + (size_t)rtk_clamp(step - *laps * track->count, 0, track->count - 1);
}

double rtk_sync_position(const rtk_sync_track *track, double phase) {
    double steps = phase * track->steps, whole = floor(steps), laps;
    const double *marker = marker_of(track, whole, &laps);
    return laps + marker[0] + (marker[1] - marker[0]) * (steps - whole);
}

double rtk_sync_phase(const rtk_sync_track *track, double position) {
    double laps = floor(position - track->places[0]), place = position - laps;
    uint32_t step = 0;
    while (step + 1 < track->count && track->places[step + 1] <= place)
        step++;
    const double *marker = track->places + step;
    return (laps * track->count + step + (place - marker[0]) / (marker[1] - marker[0])) /
           track->steps;
}

rtk_sync_step rtk_sync_step_at(const rtk_sync_track *track, double phase, bool backwards) {
    double steps = phase * track->steps, laps;
    double whole = floor(steps + (backwards ? -nearby : nearby));
    const double *marker = marker_of(track, whole, &laps);
    return (rtk_sync_step){(marker[1] - marker[0]) * track->steps,
                           (backwards ? steps - whole : whole + 1 - steps) / track->steps};
}
