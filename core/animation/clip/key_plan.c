#include "animation/clip/key_plan.h"

#include "animation/clip/packed_rotation.h"
#include "animation/skeleton/skeleton.h"

#include <stdlib.h>

/* The most that 16 bits may move a position or a scale. */
#define PACKING_TOLERANCE 5e-5
/* The chord of a turn of 11 degrees, up to which a straight line is within 0.002 of slerp. */
#define GENTLE_CHORD 0.096
/* With fewer moving tracks there is little to gain, and float keys are exact. */
enum { FEWEST_PACKED_TRACKS = RTK_LANES };

static bool drives_node(const rtk_clip_track *track) {
    return track->channel <= RTK_CHANNEL_MORPH_WEIGHTS;
}

/* Keeps the last track of each target. */
static bool list_tracks(rtk_clip_plan *self, const rtk_clip_track *tracks, uint32_t count) {
    const rtk_allocator *allocator = &self->scratch.allocator;
    rtk_map places = {0};
    self->tracks = rtk_arena_new(&self->scratch, rtk_track_plan, count);
    if (!self->tracks || !rtk_map_reserve(allocator, &places, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rtk_clip_track track = tracks[i];
        if (!track.keys.count)
            continue;
        if (drives_node(&track) || track.channel == RTK_CHANNEL_MUSCLE)
            track.keys.rotation =
                track.channel != RTK_CHANNEL_MORPH_WEIGHTS && track.keys.width == 4;
        uint64_t key =
            rtk_node_key(rtk_name_of(track.target), drives_node(&track) ? track.occurrence : 0);
        rtk_map_entry *place = rtk_map_insert(allocator, &places, rtk_node_key(key, track.channel));
        if (!place->number)
            place->number = ++self->count;
        self->tracks[place->number - 1] = (rtk_track_plan){.track = track, .node_key = key};
    }
    rtk_map_free(allocator, &places);
    return true;
}

static bool list_nodes(rtk_clip_plan *self) {
    const rtk_allocator *allocator = &self->scratch.allocator;
    rtk_map numbers = {0};
    const rtk_track_plan **firsts =
        rtk_arena_new(&self->scratch, const rtk_track_plan *, self->count);
    if (!firsts || !rtk_map_reserve(allocator, &numbers, self->count))
        return false;
    uint32_t count = 0;
    for (rtk_track_plan *p = self->tracks; p < self->tracks + self->count; p++) {
        if (!drives_node(&p->track))
            continue;
        rtk_map_entry *entry = rtk_map_insert(allocator, &numbers, p->node_key);
        if (!entry->number) {
            firsts[count] = p;
            entry->number = ++count;
        }
        p->node = (uint32_t)entry->number - 1;
    }
    rtk_map_free(allocator, &numbers);
    self->nodes = firsts;
    self->node_count = count;
    return true;
}

static bool has_slopes(const rtk_keys *keys) {
    for (size_t i = 0; keys->tangents && i < 2 * (size_t)keys->count * keys->width; i++) {
        if (keys->tangents[i] != 0)
            return true;
    }
    return false;
}

/* Exporters bake their rounding into keys that were meant to be equal. */
static bool is_still_rotation(const rtk_keys *keys) {
    const float noise = 5e-6F;
    rtk_quat first = rtk_key_rotation(keys->values);
    for (size_t i = 1; i < keys->count; i++) {
        rtk_quat q = rtk_key_rotation(keys->values + 4 * i);
        if (!keys->tangents)
            q = rtk_on_side_of(first, q);
        if (fabsf(q.x - first.x) > noise || fabsf(q.y - first.y) > noise ||
            fabsf(q.z - first.z) > noise || fabsf(q.w - first.w) > noise)
            return false;
    }
    return true;
}

static double widest_chord(const rtk_keys *keys) {
    double least_cosine = 1;
    for (size_t i = 1; i < keys->count; i++) {
        const float *q = keys->values + 4 * i;
        least_cosine = rtk_min(least_cosine,
                               fabsf(rtk_quat_dot(rtk_key_rotation(q - 4), rtk_key_rotation(q))));
    }
    return sqrt(2 - 2 * least_cosine);
}

/* Returns the widest of the three. */
static double measure_ranges(rtk_track_plan *p) {
    const rtk_keys *keys = &p->track.keys;
    double widest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        p->least[axis] = p->most[axis] = keys->values[axis];
        for (size_t i = 1; i < keys->count; i++) {
            p->least[axis] = rtk_minf(p->least[axis], keys->values[3 * i + axis]);
            p->most[axis] = rtk_maxf(p->most[axis], keys->values[3 * i + axis]);
        }
        widest = rtk_max(widest, (double)p->most[axis] - p->least[axis]);
    }
    return widest;
}

/* How far from its parent the clip starts any node, which tells what its units are. */
static double reach_of(const rtk_clip_plan *self) {
    double reach = 0;
    for (const rtk_track_plan *p = self->tracks; p < self->tracks + self->count; p++) {
        const float *v = p->track.keys.values;
        if (p->track.channel == RTK_CHANNEL_POSITION)
            reach = rtk_max(reach, rtk_vec3_exact_length((rtk_vec3){v[0], v[1], v[2]}));
    }
    return reach;
}

static rtk_track_sort best_sort(rtk_track_plan *p, double reach) {
    const rtk_keys *keys = &p->track.keys;
    if (!drives_node(&p->track))
        return p->track.channel == RTK_CHANNEL_MUSCLE ? RTK_MUSCLE_TRACK : RTK_VALUE_TRACK;
    if (p->track.channel == RTK_CHANNEL_MORPH_WEIGHTS)
        return RTK_LOOSE_TRACK;
    if (keys->rotation) {
        if (is_still_rotation(keys) && !has_slopes(keys))
            return RTK_CONSTANT_TRACK;
        p->swiftest = widest_chord(keys);
        return rtk_keys_are_polyline(keys) ? RTK_PACKED_ROTATION : RTK_LOOSE_TRACK;
    }
    double range = measure_ranges(p);
    double size = rtk_vec3_exact_length((rtk_vec3){p->most[0], p->most[1], p->most[2]});
    double noise = 1e-5 * rtk_clamp(size, 0.02, 1);
    if (p->track.channel == RTK_CHANNEL_POSITION)
        noise = rtk_max(noise, PACKING_TOLERANCE / 2 * rtk_min(reach, 1));
    if (range <= noise && !has_slopes(keys))
        return RTK_CONSTANT_TRACK;
    bool fine_enough = range / UINT16_MAX / 2 <= PACKING_TOLERANCE;
    return fine_enough && rtk_keys_are_polyline(keys) ? RTK_PACKED_VECTOR : RTK_LOOSE_TRACK;
}

static bool is_packed(const rtk_track_plan *p) {
    return p->sort == RTK_PACKED_ROTATION || p->sort == RTK_PACKED_VECTOR;
}

/* Chooses the frames, and makes loose whatever they do not suit. */
static bool choose_frames(rtk_clip_plan *self) {
    const rtk_keys **tracks = rtk_arena_new(&self->scratch, const rtk_keys *, self->count);
    bool *fits = rtk_arena_new(&self->scratch, bool, self->count);
    if (!tracks || !fits)
        return false;
    uint32_t count = 0;
    double reach = reach_of(self);
    for (rtk_track_plan *p = self->tracks; p < self->tracks + self->count; p++) {
        p->sort =
            p < self->tracks + self->quantized_count ? RTK_QUANTIZED_TRACK : best_sort(p, reach);
        if (is_packed(p))
            tracks[count++] = &p->track.keys;
    }
    if (count >= FEWEST_PACKED_TRACKS) {
        rtk_frame_times *frames = &self->frames;
        if (!rtk_frame_times_choose(&self->scratch.allocator, tracks, count, fits, frames))
            return false;
        void *chosen = (void *)frames->times;
        frames->times = rtk_arena_copy(&self->scratch, chosen, frames->count, sizeof(double));
        rtk_free(&self->scratch.allocator, chosen);
        if (!frames->times)
            return false;
    }
    for (rtk_track_plan *p = self->tracks; p < self->tracks + self->count; p++) {
        if (is_packed(p) && !*fits++)
            p->sort = RTK_LOOSE_TRACK;
    }
    return true;
}

static int compare_swiftness(const void *left, const void *right) {
    const rtk_track_plan *a = left, *b = right;
    if (a->swiftest != b->swiftest)
        return a->swiftest > b->swiftest ? -1 : 1;
    return (a->node_key > b->node_key) - (a->node_key < b->node_key);
}

static uint32_t put_swift_first(rtk_track_plan *rotations, uint32_t count) {
    qsort(rotations, count, sizeof *rotations, compare_swiftness);
    uint32_t swift = 0;
    while (swift < count && rotations[swift].swiftest > GENTLE_CHORD)
        swift += RTK_LANES;
    return swift;
}

static bool sort_tracks(rtk_clip_plan *self) {
    rtk_track_plan *sorted = rtk_arena_new(&self->scratch, rtk_track_plan, self->count);
    if (!sorted)
        return false;
    for (rtk_track_sort sort = RTK_CONSTANT_TRACK; sort < RTK_TRACK_SORTS; sort++) {
        self->sorted[sort] = sorted;
        for (uint32_t i = 0; i < self->count; i++) {
            if (self->tracks[i].sort == sort)
                *sorted++ = self->tracks[i];
        }
        self->counts[sort] = (uint32_t)(sorted - self->sorted[sort]);
    }
    self->swift_count =
        put_swift_first(self->sorted[RTK_PACKED_ROTATION], self->counts[RTK_PACKED_ROTATION]);
    if (!self->counts[RTK_PACKED_ROTATION] && !self->counts[RTK_PACKED_VECTOR])
        self->frames = (rtk_frame_times){0};
    return true;
}

bool rtk_clip_plan_make(rtk_clip_plan *self, const rtk_clip_track *tracks, uint32_t count) {
    return list_tracks(self, tracks, count) && list_nodes(self) && choose_frames(self) &&
           sort_tracks(self);
}
