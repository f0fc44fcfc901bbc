#include "animation/editing/timing.h"

#include "base/order.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PROBES = 15 };

bool rtk_times_add_keys(const rtk_allocator *allocator, rtk_times *self, const rtk_keys *keys) {
    const size_t size = keys->count * sizeof *keys->times;
    /* Most tracks have the times of the one before. */
    if (self->count >= keys->count &&
        memcmp(self->items + self->count - keys->count, keys->times, size) == 0)
        return true;
    if (!rtk_array_reserve(allocator, self, self->count + keys->count))
        return false;
    memcpy(self->items + self->count, keys->times, size);
    self->count += keys->count;
    return true;
}

bool rtk_times_settle(const rtk_allocator *allocator, rtk_times *self, uint32_t pieces) {
    if (!self->count)
        return true;
    qsort(self->items, self->count, sizeof *self->items, rtk_by_double);
    size_t last = 0;
    for (size_t i = 1; i < self->count; i++) {
        if (self->items[i] > self->items[last] + RTK_TIME_TOLERANCE)
            self->items[++last] = self->items[i];
    }
    if (!rtk_array_reserve(allocator, self, last * pieces + 1))
        return false;
    self->count = last * pieces + 1;
    for (size_t span = last; span-- > 0;) {
        const double from = self->items[span], to = self->items[span + 1];
        for (uint32_t piece = 1; piece <= pieces; piece++)
            self->items[span * pieces + piece] = to - (to - from) * (pieces - piece) / pieces;
    }
    return true;
}

bool rtk_times_make_even(rtk_times *self) {
    const double start = self->items[0], end = self->items[self->count - 1];
    const double gap = (end - start) / (double)(self->count - 1);
    /* Files hold times as floats. */
    const double noise = RTK_TIME_TOLERANCE + 2e-7 * rtk_max(fabs(start), fabs(end));
    for (size_t i = 0; i < self->count; i++) {
        if (fabs(self->items[i] - (start + gap * (double)i)) > noise)
            return false;
    }
    for (size_t i = 0; i < self->count; i++)
        self->items[i] = start + gap * (double)i;
    return true;
}

/* It is a little too large far from a track's mean, which only adds probes. */
static double widest_turn(const rtk_track_coordinates *tracks, uint32_t count, size_t frame) {
    double widest = 0;
    for (uint32_t i = 0; i < count && tracks[i].is_rotation; i++) {
        const float *a = tracks[i].frames[frame], *b = tracks[i].frames[frame + 1];
        widest = rtk_max(widest,
                         rtk_vec3_exact_length((rtk_vec3){a[0] - b[0], a[1] - b[1], a[2] - b[2]}));
    }
    return rtk_degrees(4 * widest);
}

bool rtk_times_add_probes(const rtk_allocator *allocator, rtk_times *self, const rtk_times *frames,
                          const rtk_track_coordinates *tracks, uint32_t count, uint32_t fewest) {
    for (size_t frame = 0; frame + 1 < frames->count; frame++) {
        /* Two ways of turning agree in the middle of a span, and differ most near its quarters. */
        double degrees = widest_turn(tracks, count, frame);
        double wanted = degrees < 4 ? 1 : 3 + 2 * floor(degrees / 12);
        uint32_t probes = (uint32_t)rtk_clamp(wanted, fewest, MOST_PROBES);
        const double from = frames->items[frame], to = frames->items[frame + 1];
        for (uint32_t i = 1; i <= probes; i++) {
            if (!rtk_array_push(allocator, self, from + (to - from) * i / (probes + 1)))
                return false;
        }
    }
    return true;
}
