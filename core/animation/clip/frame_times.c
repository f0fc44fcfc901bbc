#include "animation/clip/frame_times.h"

#include "base/maths.h"
#include "base/order.h"

#include <stdlib.h>

/* How far a key may be from the line between two frames, in its own units, and count as on it. */
#define LINE_TOLERANCE 2e-5
/* Packed tracks sample many times as fast as loose ones, which is worth eight times their size. */
enum { PACKED_KEY_BYTES = 8, LOOSE_KEY_COST = 8 * 24 };

typedef struct moment {
    double time;
    uint32_t tracks; /* How many have a key here. */
    bool wanted;     /* By a track that the common moments do not reproduce. */
} moment;

typedef struct chooser {
    const rtk_keys *const *tracks;
    uint32_t track_count;
    RTK_ARRAY(moment) moments;
    double *times;
    uint32_t count;
    uint32_t quorum; /* A moment is common if more tracks than this have it. */
} chooser;

bool rtk_keys_are_polyline(const rtk_keys *keys) {
    if (keys->interpolation != RTK_LINEAR || keys->modes || keys->wrap != RTK_WRAP_CLAMP)
        return false;
    for (uint32_t i = 1; i < keys->count; i++) {
        if (keys->times[i] - keys->times[i - 1] < 4 * RTK_TIME_TOLERANCE)
            return false;
    }
    return keys->count > 1;
}

static bool same_times(const rtk_keys *a, const rtk_keys *b) {
    return a->count == b->count && memcmp(a->times, b->times, a->count * sizeof *a->times) == 0;
}

static int compare_moments(const void *left, const void *right) {
    const moment *a = left, *b = right;
    return rtk_order_of(a->time, b->time);
}

static bool gather_moments(chooser *self, const rtk_allocator *allocator) {
    /* Most tracks have the times of the one before, and need not be sorted again. */
    for (uint32_t first = 0, end = 0; first < self->track_count; first = end) {
        const rtk_keys *keys = self->tracks[first];
        while (end < self->track_count && same_times(keys, self->tracks[end]))
            end++;
        for (uint32_t i = 0; i < keys->count; i++) {
            if (!rtk_array_push(allocator, &self->moments, (moment){keys->times[i], end - first}))
                return false;
        }
    }
    moment *moments = self->moments.items;
    if (!moments)
        return false;
    qsort(moments, self->moments.count, sizeof *moments, compare_moments);
    size_t last = 0;
    for (size_t i = 1; i < self->moments.count; i++) {
        if (moments[i].time <= moments[last].time + RTK_TIME_TOLERANCE)
            moments[last].tracks += moments[i].tracks;
        else
            moments[++last] = moments[i];
    }
    self->moments.count = last + 1;
    return true;
}

static bool is_common(const chooser *self, size_t index) {
    return index == 0 || index + 1 == self->moments.count ||
           self->moments.items[index].tracks > self->quorum;
}

static void take_moments(chooser *self) {
    self->count = 0;
    for (size_t i = 0; i < self->moments.count; i++) {
        if (is_common(self, i) || self->moments.items[i].wanted)
            self->times[self->count++] = self->moments.items[i].time;
    }
}

/* The last span that starts at or before the time, or the first. */
static uint32_t search(const double *times, uint32_t count, double time) {
    uint32_t low = 0, high = count - 1;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool is_on_line(const rtk_keys *keys, double time, const double span[2]) {
    float ends[8], on_line[4], actual[4];
    rtk_keys_sample(keys, span[0], ends);
    rtk_keys_sample(keys, span[1], ends + keys->width);
    rtk_keys line = {.count = 2,
                     .width = keys->width,
                     .rotation = keys->rotation,
                     .times = span,
                     .values = ends};
    rtk_keys_sample(&line, time, on_line);
    rtk_keys_sample(keys, time, actual);
    double apart = 0, opposed = 0;
    for (uint32_t i = 0; i < keys->width; i++) {
        apart = rtk_max(apart, fabs((double)actual[i] - on_line[i]));
        opposed = rtk_max(opposed, fabs((double)actual[i] + on_line[i]));
    }
    return apart <= LINE_TOLERANCE || (keys->rotation && opposed <= LINE_TOLERANCE);
}

/* Two polylines that agree on the frames can be furthest apart only at a key between them. */
static bool reproduces(const chooser *self, const rtk_keys *keys) {
    for (uint32_t i = 0; i < keys->count; i++) {
        double time = keys->times[i];
        const double *span = self->times + search(self->times, self->count, time);
        if (time > span[0] + RTK_TIME_TOLERANCE && time < span[1] - RTK_TIME_TOLERANCE &&
            !is_on_line(keys, time, span))
            return false;
    }
    return true;
}

static int compare_time_to_moment(const void *key, const void *item) {
    double time = *(const double *)key, start = ((const moment *)item)->time;
    return (time > start + RTK_TIME_TOLERANCE) - (time < start);
}

/* Returns how many frames that adds. */
static size_t want_keys(chooser *self, const rtk_keys *keys) {
    size_t added = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        moment *at = bsearch(&keys->times[i], self->moments.items, self->moments.count, sizeof *at,
                             compare_time_to_moment);
        added += !at->wanted && !is_common(self, (size_t)(at - self->moments.items));
        at->wanted = true;
    }
    return added;
}

static uint64_t cost_of_quorum(chooser *self, uint32_t quorum) {
    self->quorum = quorum;
    take_moments(self);
    uint64_t cost = 0;
    for (uint32_t i = 0; i < self->track_count; i++)
        cost += reproduces(self, self->tracks[i])
                    ? (uint64_t)self->count * PACKED_KEY_BYTES
                    : (uint64_t)self->tracks[i]->count * LOOSE_KEY_COST;
    return cost;
}

/* An exporter may leave most tracks only every other frame of the grid, and a few all of it. */
static void choose_quorum(chooser *self) {
    uint32_t best = self->track_count / 2;
    uint64_t least = cost_of_quorum(self, best);
    for (uint32_t quorum = best / 2; quorum && self->count < self->moments.count; quorum /= 2) {
        uint64_t cost = cost_of_quorum(self, quorum);
        if (cost < least) {
            least = cost;
            best = quorum;
        }
    }
    self->quorum = best;
}

/* Starts from the times that many tracks have, and adds the others' if that is worth its room. */
static void choose(chooser *self, bool *fits) {
    choose_quorum(self);
    take_moments(self);
    uint64_t added_frames = 0, misfit_keys = 0;
    for (uint32_t i = 0; i < self->track_count; i++) {
        fits[i] = reproduces(self, self->tracks[i]);
        if (!fits[i]) {
            added_frames += want_keys(self, self->tracks[i]);
            misfit_keys += self->tracks[i]->count;
        }
    }
    if (added_frames * self->track_count * PACKED_KEY_BYTES > misfit_keys * LOOSE_KEY_COST)
        return;
    take_moments(self);
    for (uint32_t i = 0; i < self->track_count; i++)
        fits[i] = true;
}

bool rtk_frame_times_choose(const rtk_allocator *allocator, const rtk_keys *const *tracks,
                            uint32_t count, bool *fits, rtk_frame_times *out) {
    chooser self = {.tracks = tracks, .track_count = count};
    if (gather_moments(&self, allocator))
        self.times = rtk_allocate(allocator, self.moments.count, sizeof *self.times);
    if (self.times) {
        choose(&self, fits);
        double length = self.times[self.count - 1] - self.times[0];
        *out = (rtk_frame_times){self.times, self.count, (self.count - 1) / length};
    }
    rtk_array_free(allocator, &self.moments);
    return self.times != NULL;
}

uint32_t rtk_frame_times_locate(const rtk_frame_times *frames, double time, float *share) {
    const double *times = frames->times;
    time = rtk_clamp(time, times[0], times[frames->count - 1]);
    /* On a uniform grid this guess is right, in any direction and with no cursor to keep. */
    uint32_t frame = (uint32_t)rtk_min((time - times[0]) * frames->rate, frames->count - 2);
    if (time < times[frame] || time > times[frame + 1])
        frame = search(times, frames->count, time);
    *share = (float)((time - times[frame]) / (times[frame + 1] - times[frame]));
    return frame;
}
