#include "animation/editing/quantizer.h"

#include "base/error.h"
#include "platform/platform.h"

#include <string.h>

enum {
    MOST_STEPS = (1 << 14) - 2, /* To either side of a line, which 15 bits hold. */
    ROW_PADDING = 16,           /* Kernels read this many bytes at a time. */
    TRACK_BITS = 8 * 16,        /* A moving track costs this much more than a constant one. */
};

/* Halving a step costs one bit for each number. With this many bits for the square of an error
 * that is as large as the wanted step, that step is the one with the lowest cost: 2 / ln 2. */
#define BITS_FOR_ERROR 2.885F

typedef struct residuals {
    float least, most;
} residuals;

typedef struct rtk_track_lines {
    int8_t (*anchors)[3];
    residuals (*segments)[3];
    float farthest; /* It is the largest of the residuals. */
} rtk_track_lines;

typedef struct segment {
    uint32_t first, last;
} segment;

static segment segment_at(const rtk_quantizer *self, const rtk_segmentation *cut, uint32_t index) {
    uint32_t first = index * cut->length;
    return (segment){first, index + 1 < cut->count ? first + cut->length : self->frames.count - 1};
}

static float along(const rtk_quantizer *self, segment span, uint32_t frame) {
    return rtk_share_of_segment(self->frames.times, span.first, span.last, frame);
}

/* Steps and units are stored as the high halves of floats. This rounds up. */
static uint16_t high_half_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)((bits + UINT16_MAX) >> 16);
}

static float storable(float value) {
    uint32_t bits = (uint32_t)high_half_of(rtk_maxf(value, 1e-20F)) << 16;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float anchor_unit(const rtk_track_coordinates *track) {
    return storable(track->extent / INT8_MAX);
}

/* `anchors` starts with those of the frame's segment. */
static inline float residual(const float *frame, int8_t (*anchors)[3], int axis, float share,
                             float unit) {
    float from = (float)anchors[0][axis] * unit, to = (float)anchors[1][axis] * unit;
    return frame[axis] - (from + (to - from) * share);
}

/* ---- Lines ---- */

/* Gives the ends of the chord, moved so that it strays as far above the frames as below. */
static void fit_line(const rtk_quantizer *self, float (*frames)[3], segment span, int axis,
                     float ends[2]) {
    float from = frames[span.first][axis], to = frames[span.last][axis], least = 0, most = 0;
    for (uint32_t frame = span.first + 1; frame < span.last; frame++) {
        float off = frames[frame][axis] - (from + (to - from) * along(self, span, frame));
        least = rtk_minf(least, off);
        most = rtk_maxf(most, off);
    }
    ends[0] = from + (least + most) / 2;
    ends[1] = to + (least + most) / 2;
}

static int8_t anchor_near(float value, float unit) {
    return (int8_t)lroundf(rtk_clampf(value / unit, -INT8_MAX, INT8_MAX));
}

static void place_anchors(const rtk_quantizer *self, const rtk_segmentation *cut,
                          const rtk_track_coordinates *track, int axis, int8_t (*anchors)[3]) {
    const float unit = anchor_unit(track);
    float before = 0, ends[2];
    for (uint32_t i = 0; i < cut->count; i++) {
        fit_line(self, track->frames, segment_at(self, cut, i), axis, ends);
        anchors[i][axis] = anchor_near(i ? (before + ends[0]) / 2 : ends[0], unit);
        before = ends[1];
    }
    anchors[cut->count][axis] = anchor_near(before, unit);
    /* Equal ends then round alike, so a loop has no seam and its root does not creep. */
    if (track->frames[0][axis] == track->frames[self->frames.count - 1][axis])
        anchors[0][axis] = anchors[cut->count][axis] =
            (int8_t)((anchors[0][axis] + anchors[cut->count][axis]) / 2);
}

static bool fit_lines(const rtk_quantizer *self, rtk_arena *arena, const rtk_segmentation *cut,
                      const rtk_track_coordinates *track, rtk_track_lines *out) {
    out->anchors = rtk_arena_allocate(arena, (size_t)cut->count + 1, sizeof *out->anchors);
    out->segments = rtk_arena_allocate(arena, cut->count, sizeof *out->segments);
    if (!out->anchors || !out->segments)
        return false;
    const float unit = anchor_unit(track);
    for (int axis = 0; axis < 3; axis++) {
        place_anchors(self, cut, track, axis, out->anchors);
        for (uint32_t i = 0; i < cut->count; i++) {
            const segment span = segment_at(self, cut, i);
            residuals range = {0, 0};
            for (uint32_t frame = span.first; frame <= span.last; frame++) {
                float off = residual(track->frames[frame], out->anchors + i, axis,
                                     along(self, span, frame), unit);
                range = (residuals){rtk_minf(range.least, off), rtk_maxf(range.most, off)};
            }
            out->segments[i][axis] = range;
            out->farthest = rtk_maxf(out->farthest, rtk_maxf(range.most, -range.least));
        }
    }
    return true;
}

bool rtk_quantizer_prepare(rtk_quantizer *self, rtk_arena *arena) {
    static const uint32_t longest[RTK_SEGMENT_LENGTHS] = {3, 5, 8, 12, 18, 27, 40, 64, 128, 1024};
    const uint32_t spans = self->frames.count - 1;
    self->choice_count = 0;
    for (size_t i = 0; i < RTK_SEGMENT_LENGTHS; i++) {
        uint32_t count = (spans - 1) / longest[i] + 1;
        if (self->choice_count && self->choices[self->choice_count - 1].count == count)
            continue;
        rtk_segmentation *cut = &self->choices[self->choice_count++];
        *cut = (rtk_segmentation){(spans - 1) / count + 1, count,
                                  rtk_arena_new(arena, rtk_track_lines, self->count)};
        for (uint32_t track = 0; track < self->count; track++) {
            if (!cut->tracks ||
                !fit_lines(self, arena, cut, &self->tracks[track], &cut->tracks[track]))
                return false;
        }
    }
    return true;
}

/* ---- Choosing ---- */

/* The offset makes truncation round to the nearest, with no call to the C library. */
static inline int32_t steps_in(float residual, float steps_a_unit) {
    return (int32_t)((double)(residual * steps_a_unit) + (2 * MOST_STEPS + 0.5)) - 2 * MOST_STEPS;
}

/* It is the bits of a signed number that holds them all. */
static inline uint32_t width_of(residuals range, float steps_a_unit) {
    int32_t below = -steps_in(range.least, steps_a_unit),
            above = steps_in(range.most, steps_a_unit);
    uint32_t largest = (uint32_t)(below - 1 > above ? below - 1 : above);
    return below || above ? 32 - rtk_leading_zeros32(2 * largest + 1) : 0;
}

static float allowed_step(const rtk_track_lines *lines, float step) {
    return storable(rtk_maxf(step, lines->farthest / MOST_STEPS));
}

float rtk_quantizer_finest_step(const rtk_quantizer *self, uint32_t track) {
    return allowed_step(&self->choices[0].tracks[track], 0);
}

/* A cost is in bits: those that are stored, and those that the errors are worth. */
static double cost_of(const rtk_quantizer *self, const rtk_segmentation *cut,
                      const rtk_track_lines *lines, float step, float wanted) {
    const float steps_a_unit = 1 / step, worth = BITS_FOR_ERROR / wanted / wanted;
    double cost = TRACK_BITS + 3.0 * (8 + 12 * cut->count);
    for (uint32_t i = 0; i < cut->count; i++) {
        const segment span = segment_at(self, cut, i);
        float bits = 0, errors = 0;
        for (int axis = 0; axis < 3; axis++) {
            const residuals range = lines->segments[i][axis];
            uint32_t width = width_of(range, steps_a_unit);
            float error = width ? step / 2 : rtk_maxf(range.most, -range.least);
            bits += (float)width;
            errors += error * error;
        }
        cost += bits + (double)(span.last - span.first) * (bits + errors * worth);
    }
    return cost;
}

static double cost_of_standing(const rtk_quantizer *self, uint32_t track, float wanted) {
    const float *drift = self->tracks[track].drift;
    double errors = rtk_vec3_exact_length((rtk_vec3){drift[0], drift[1], drift[2]}) / wanted;
    /* A track that stands for only a few frames saves its fixed cost, and must not stray for it. */
    return errors > 1 ? INFINITY : (self->frames.count - 1) * errors * errors * BITS_FOR_ERROR;
}

static const rtk_segmentation *choose_segments(const rtk_quantizer *self, const float *wanted) {
    const rtk_segmentation *best = self->choices;
    double least = INFINITY;
    for (const rtk_segmentation *cut = best; cut < self->choices + self->choice_count; cut++) {
        double cost = 8.0 * sizeof(rtk_segment_rows) * cut->count;
        for (uint32_t i = 0; i < self->count; i++) {
            float step = allowed_step(&cut->tracks[i], wanted[i]);
            cost += rtk_min(cost_of(self, cut, &cut->tracks[i], step, wanted[i]),
                            cost_of_standing(self, i, wanted[i]));
        }
        if (cost < least) {
            least = cost;
            best = cut;
        }
    }
    return best;
}

static float choose_step(const rtk_quantizer *self, const rtk_segmentation *cut, uint32_t track,
                         float wanted) {
    static const float factors[] = {0.64F, 0.72F, 0.8F, 0.9F, 1, 1.11F, 1.24F, 1.38F};
    double least = cost_of_standing(self, track, wanted);
    float best = least < INFINITY ? 0 : allowed_step(&cut->tracks[track], wanted);
    for (size_t i = 0; i < RTK_COUNT(factors); i++) {
        float step = allowed_step(&cut->tracks[track], wanted * factors[i]);
        double cost = cost_of(self, cut, &cut->tracks[track], step, wanted);
        if (cost < least) {
            least = cost;
            best = step;
        }
    }
    return best;
}

/* ---- Writing ---- */

typedef struct moving_track {
    const rtk_track_coordinates *source;
    const rtk_track_lines *lines;
    float step, steps_a_unit, unit;
    uint32_t widths[3]; /* They are those of the segment at hand. */
} moving_track;

typedef struct writer {
    const rtk_quantizer *quantizer;
    const rtk_segmentation *cut;
    moving_track *tracks;
    rtk_quantized_tracks head;
    uint8_t *block;
} writer;

/* Returns the bytes of each of the segment's rows. */
static size_t enter_segment(const writer *self, uint32_t index) {
    size_t bits = 0;
    for (moving_track *track = self->tracks; track < self->tracks + self->head.count; track++) {
        for (int axis = 0; axis < 3; axis++) {
            track->widths[axis] =
                width_of(track->lines->segments[index][axis], track->steps_a_unit);
            bits += track->widths[axis];
        }
    }
    return (bits + 7) / 8;
}

static uint32_t take_room(uint64_t *used, uint64_t size) {
    *used += size;
    return (uint32_t)(*used - size);
}

/* Returns the offset of the first row. The parts go from the widest type to the narrowest. */
static uint32_t lay_out(writer *self, uint64_t *size) {
    rtk_quantized_tracks *head = &self->head;
    const uint64_t count = head->count, vectors = count - head->rotation_count;
    const uint64_t segments = self->cut->count;
    *size = sizeof *head;
    if (self->quantizer->frames.times)
        head->times = take_room(size, (uint64_t)head->frame_count * sizeof(double));
    head->segments = take_room(size, segments * sizeof(rtk_segment_rows));
    head->centers = take_room(size, 3 * vectors * sizeof(float));
    head->bases = take_room(size, 8 * sizeof(int16_t) * (uint64_t)head->rotation_count);
    /* The padding is zeros, since stray bytes would make denormal numbers, which are slow. */
    head->scales = take_room(size, (count + rtk_align_up(count, RTK_LANES)) * sizeof(uint16_t));
    head->anchors = take_room(size, (segments + 1) * 3 * count);
    head->widths = take_room(size, segments * rtk_segment_widths_size(head->count));
    uint32_t rows = take_room(size, ROW_PADDING);
    for (uint32_t i = 0; i < segments; i++) {
        segment span = segment_at(self->quantizer, self->cut, i);
        *size += (uint64_t)(span.last - span.first + 1) * enter_segment(self, i);
    }
    return rows;
}

static void write_track(const writer *self, size_t index) {
    const moving_track *track = &self->tracks[index];
    const size_t count = self->head.count, rotations = self->head.rotation_count;
    float *centers = (void *)(self->block + self->head.centers);
    uint16_t *scales = (void *)(self->block + self->head.scales);
    int16_t *bases = (void *)(self->block + self->head.bases);
    int8_t *anchors = (void *)(self->block + self->head.anchors);
    scales[index] = high_half_of(track->step);
    scales[count + index] = high_half_of(track->unit);
    for (size_t i = 0; index < rotations && i < 8; i++)
        bases[i * rotations + index] = track->source->basis[i];
    for (size_t i = 0; index >= rotations && i < 3; i++)
        centers[i * (count - rotations) + index - rotations] = track->source->center[i];
    for (size_t i = 0; i < 3 * ((size_t)self->cut->count + 1); i++)
        anchors[i * count + index] = track->lines->anchors[i / 3][i % 3];
}

static void write_widths(const writer *self, uint8_t *out) {
    for (size_t i = 0; i < self->head.count; i++) {
        for (size_t axis = 0; axis < 3; axis++)
            out[(i / RTK_LANES * 3 + axis) * 4 + i % 4] |=
                (uint8_t)(self->tracks[i].widths[axis] << (i & 4));
    }
}

static void write_row(const writer *self, uint32_t index, uint32_t frame, uint8_t *out) {
    const float share =
        along(self->quantizer, segment_at(self->quantizer, self->cut, index), frame);
    uint32_t bits = 0, held = 0;
    for (uint32_t group = 0; group < self->head.count; group += RTK_LANES) {
        for (int axis = 0; axis < 3; axis++) {
            for (uint32_t i = group; i < group + RTK_LANES && i < self->head.count; i++) {
                const moving_track *track = &self->tracks[i];
                float off = residual(track->source->frames[frame], track->lines->anchors + index,
                                     axis, share, track->unit);
                uint32_t mask = (1U << track->widths[axis]) - 1;
                bits |= ((uint32_t)steps_in(off, track->steps_a_unit) & mask) << held;
                for (held += track->widths[axis]; held >= 8; held -= 8, bits >>= 8)
                    *out++ = (uint8_t)bits;
            }
        }
    }
    if (held)
        *out = (uint8_t)bits;
}

static void write_segments(const writer *self, uint32_t next_row) {
    rtk_segment_rows *rows = (void *)(self->block + self->head.segments);
    for (uint32_t i = 0; i < self->cut->count; i++) {
        const segment span = segment_at(self->quantizer, self->cut, i);
        rows[i] = (rtk_segment_rows){next_row, (uint32_t)enter_segment(self, i)};
        write_widths(self, self->block + self->head.widths +
                               i * rtk_segment_widths_size(self->head.count));
        for (uint32_t frame = span.first; frame <= span.last; frame++, next_row += rows[i].size)
            write_row(self, i, frame, self->block + next_row);
    }
}

const rtk_quantized_tracks *rtk_quantizer_pack(const rtk_quantizer *self, rtk_arena *arena,
                                               float *steps) {
    static const rtk_quantized_tracks none = {.size = sizeof none};
    if (!self->count)
        return &none;
    writer out = {self, choose_segments(self, steps),
                  rtk_arena_new(arena, moving_track, self->count),
                  .head = {self->start, self->frames.rate, .frame_count = self->frames.count}};
    if (!out.tracks)
        return NULL;
    out.head.segment_length = out.cut->length;
    for (uint32_t i = 0; i < self->count; i++) {
        steps[i] = choose_step(self, out.cut, i, steps[i]);
        if (steps[i] == 0)
            continue;
        out.head.swift_count += i < self->swift_count;
        out.head.rotation_count += self->tracks[i].is_rotation;
        out.tracks[out.head.count++] =
            (moving_track){&self->tracks[i], &out.cut->tracks[i], steps[i], 1 / steps[i],
                           anchor_unit(&self->tracks[i])};
    }
    if (!out.head.count)
        return &none;
    uint64_t size;
    uint32_t first_row = lay_out(&out, &size);
    if (size > INT32_MAX || !(out.block = rtk_arena_allocate(arena, 1, (size_t)size)))
        return NULL;
    out.head.size = (uint32_t)size;
    memcpy(out.block, &out.head, sizeof out.head);
    if (self->frames.times)
        memcpy(out.block + out.head.times, self->frames.times, self->frames.count * sizeof(double));
    for (size_t i = 0; i < out.head.count; i++)
        write_track(&out, i);
    write_segments(&out, first_row);
    return (const void *)out.block;
}
