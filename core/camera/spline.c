/* Splines: centripetal Catmull-Rom curves, which never loop or cusp between their points, measured
 * so that they can be travelled at constant speed. */
#include "camera/spline.h"

#include "base/error.h"
#include "base/key.h"
#include "base/maths.h"

enum { SLICES = 16 };

#define MOST_ROLL 1e6F

/* A point inside a right-angled corner is as near to both legs at two of its distances apart along
 * the track. A stretch reaches a little further each way, so that a follower gets round corners. */
#define STRETCH_IN_DISTANCES 2.5

/* The cubic from one point to the next, as t goes from 0 to 1: its coefficients, lowest first. */
typedef struct rtk_span {
    rtk_vec3 terms[4];
    rtk_vec3 end;
} span;

const rtk_asset_kind rtk_spline_kind = {.name = "spline", .size = sizeof(rtk_spline)};

static rtk_vec3 point_at(const span *self, double t) {
    if (t == 1)
        return self->end;
    rtk_vec3 sum = self->terms[3];
    for (int i = 2; i >= 0; i--)
        sum = rtk_vec3_add_scaled(self->terms[i], sum, (float)t);
    return sum;
}

static rtk_vec3 velocity_at(const span *self, double t) {
    rtk_vec3 inner =
        rtk_vec3_add_scaled(rtk_vec3_scale(self->terms[2], 2), self->terms[3], 3 * (float)t);
    return rtk_vec3_add_scaled(self->terms[1], inner, (float)t);
}

static double speed_at(const span *self, double t) {
    return rtk_vec3_exact_length(velocity_at(self, t));
}

/* By three-point Gauss quadrature. */
static double length_between(const span *self, double from, double to) {
    double middle = (from + to) / 2, half = (to - from) / 2, side = half * sqrt(0.6);
    double outer = speed_at(self, middle - side) + speed_at(self, middle + side);
    return half * (5 * outer + 8 * speed_at(self, middle)) / 9;
}

/* ---- Building ---- */

/* The velocity at `b`, between `a` and `c`, for a span of that knot interval. */
static rtk_vec3 tangent_through(rtk_vec3 a, rtk_vec3 b, rtk_vec3 c, float interval) {
    float before = sqrtf(rtk_vec3_distance(a, b)), after = sqrtf(rtk_vec3_distance(b, c));
    rtk_vec3 in = rtk_vec3_scale(rtk_vec3_sub(b, a), after / before);
    rtk_vec3 out = rtk_vec3_scale(rtk_vec3_sub(c, b), before / after);
    return rtk_vec3_scale(rtk_vec3_add(in, out), interval / (before + after));
}

static span span_from(const rtk_vec3 *points, size_t count, size_t i, const rtk_spline_def *def) {
    rtk_vec3 from = points[i], to = points[(i + 1) % count];
    rtk_vec3 chord = rtk_vec3_sub(to, from), leaving = chord, landing = chord;
    float interval = sqrtf(rtk_vec3_length(chord));
    bool curves = !def->straight && count > 2;
    if (curves && (def->closed || i > 0))
        leaving = tangent_through(points[(i + count - 1) % count], from, to, interval);
    if (curves && (def->closed || i + 2 < count))
        landing = tangent_through(from, to, points[(i + 2) % count], interval);
    rtk_vec3 early = rtk_vec3_sub(chord, leaving), late = rtk_vec3_sub(chord, landing);
    rtk_vec3 cubic = rtk_vec3_scale(rtk_vec3_add(early, late), -1);
    return (span){{from, leaving, rtk_vec3_sub(early, cubic), cubic}, to};
}

/* A point that is given twice in a row, or again to close the loop, counts once. `rolls` is NULL
 * if the definition's is. */
static size_t distinct_points(const rtk_spline_def *def, rtk_vec3 *out, float *rolls) {
    size_t count = 0;
    for (size_t i = 0; i < def->point_count; i++) {
        if (count && rtk_vec3_distance(def->points[i], out[count - 1]) <= 1e-6F)
            continue;
        if (rolls)
            rolls[count] = def->rolls[i];
        out[count++] = def->points[i];
    }
    while (def->closed && count > 1 && rtk_vec3_distance(out[0], out[count - 1]) <= 1e-6F)
        count--;
    return count;
}

/* A loop is keyed one point beyond each end, so that its roll is smooth across the seam. */
enum { KEYS_BEFORE_SEAM = 1, KEYS_AFTER_SEAM = 2, SEAM_KEYS = KEYS_BEFORE_SEAM + KEYS_AFTER_SEAM };

/* `rolls` has room for the seam's keys on both sides. A corkscrew closes after whole turns. */
static bool key_rolls(rtk_spline *self, float *rolls, size_t count, bool straight) {
    double *times = rtk_arena_new(&self->asset.arena, double, count + SEAM_KEYS);
    if (!times)
        return false;
    times += KEYS_BEFORE_SEAM;
    for (size_t i = 0; i < count; i++)
        times[i] = self->distances[i * SLICES];
    if (self->closed) {
        double length = rtk_spline_length(self);
        float turns = 360 * floorf((rolls[count - 1] - rolls[0]) / 360 + 0.5F);
        for (size_t i = 0; i < KEYS_AFTER_SEAM; i++) {
            times[count + i] = times[i] + length;
            rolls[count + i] = rolls[i] + turns;
        }
        times[-1] = times[count - 1] - length;
        rolls[-1] = rolls[count - 1] - turns;
        times -= KEYS_BEFORE_SEAM;
        rolls -= KEYS_BEFORE_SEAM;
        count += SEAM_KEYS;
    }
    self->rolls = (rtk_keys){(uint32_t)count, 1, straight ? RTK_LINEAR : RTK_CUBIC, .times = times,
                             .values = rolls};
    self->asset.digest = rtk_hash_bytes(self->asset.digest, rolls, count * sizeof *rolls);
    return true;
}

static rtk_status build(rtk_spline *self, const rtk_spline_def *def, rtk_error *error) {
    rtk_arena *arena = &self->asset.arena;
    rtk_vec3 *points = rtk_arena_new(arena, rtk_vec3, def->point_count);
    span *spans = rtk_arena_new(arena, span, def->point_count);
    double *distances = rtk_arena_new(arena, double, def->point_count *SLICES + 1);
    float *room = def->rolls ? rtk_arena_new(arena, float, def->point_count + SEAM_KEYS) : NULL;
    if (!points || !spans || !distances || (def->rolls && !room))
        return rtk_out_of_memory(error);
    float *rolls = room ? room + KEYS_BEFORE_SEAM : NULL;
    size_t count = distinct_points(def, points, rolls);
    if (count < 2)
        return rtk_fail(error, RTK_INVALID, "points: needs at least 2 different ones");
    self->closed = def->closed;
    self->span_count = def->closed ? count : count - 1;
    for (size_t i = 0; i < self->span_count; i++)
        spans[i] = span_from(points, count, i, def);
    for (size_t i = 0; i < self->span_count * SLICES; i++) {
        double from = (double)(i % SLICES) / SLICES;
        distances[i + 1] =
            distances[i] + length_between(&spans[i / SLICES], from, from + 1.0 / SLICES);
    }
    self->spans = spans;
    self->distances = distances;
    self->asset.digest =
        rtk_hash_bytes(self->asset.digest, spans, self->span_count * sizeof *spans);
    if (!isfinite(rtk_spline_length(self)))
        return rtk_fail(error, RTK_INVALID, "points: are too far apart to measure");
    return !rolls || key_rolls(self, rolls, count, def->straight) ? RTK_OK
                                                                  : rtk_out_of_memory(error);
}

static rtk_status check_points(const rtk_spline_def *def, rtk_error *error) {
    if (!def || (!def->points && def->point_count))
        return rtk_fail(error, RTK_INVALID, "points: must be given");
    if (def->point_count > RTK_MAX_SPLINE_POINTS)
        return rtk_fail(error, RTK_LIMIT, "points: past the limit of %d", RTK_MAX_SPLINE_POINTS);
    for (size_t i = 0; i < def->point_count; i++) {
        if (!rtk_vec3_finite(def->points[i]))
            return rtk_fail(error, RTK_INVALID, "points[%zu]: must be finite", i + 1);
        if (def->rolls && !(fabsf(def->rolls[i]) <= MOST_ROLL))
            return rtk_fail(error, RTK_INVALID,
                            "points[%zu].roll: must be within %g degrees, not %g", i + 1, MOST_ROLL,
                            def->rolls[i]);
    }
    return RTK_OK;
}

rtk_status rtk_spline_create(const rtk_allocator *allocator, const rtk_spline_def *def,
                             rtk_spline **out, rtk_error *error) {
    RTK_TRY_AT(check_points(def, error), error, "spline: ");
    rtk_spline *self = rtk_asset_create(allocator, &rtk_spline_kind, def->name);
    rtk_status status = self ? build(self, def, error) : rtk_out_of_memory(error);
    if (status != RTK_OK) {
        rtk_error_prepend(error, "spline: ");
        rtk_release(self);
        return status;
    }
    *out = self;
    return RTK_OK;
}

/* ---- Travelling ---- */

bool rtk_spline_is_closed(const rtk_spline *spline) {
    return spline->closed;
}

double rtk_spline_length(const rtk_spline *spline) {
    return spline->distances[spline->span_count * SLICES];
}

static size_t slice_at(const rtk_spline *spline, double distance) {
    size_t low = 0, high = spline->span_count * SLICES;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(spline->distances[middle] <= distance ? &low : &high) = middle;
    }
    return low;
}

rtk_spline_point rtk_spline_at(const rtk_spline *spline, double progress) {
    if (spline->closed)
        progress -= floor(progress);
    double distance = rtk_clamp(progress, 0, 1) * rtk_spline_length(spline);
    size_t slice = slice_at(spline, distance);
    const span *within = &spline->spans[slice / SLICES];
    double from = (double)(slice % SLICES) / SLICES, to = from + 1.0 / SLICES;
    double left = distance - spline->distances[slice];
    double whole = spline->distances[slice + 1] - spline->distances[slice];

    /* Speed hardly changes within a slice, so Newton's method is exact in two steps. */
    double t = left < whole ? from + left / whole / SLICES : to;
    for (int i = 0; i < 2 && t < to && speed_at(within, t) > 0; i++)
        t = rtk_clamp(t - (length_between(within, from, t) - left) / speed_at(within, t), from, to);
    rtk_vec3 chord = rtk_vec3_unit_or(rtk_vec3_sub(within->end, within->terms[0]), RTK_Z);
    rtk_spline_point point = {point_at(within, t), rtk_vec3_unit_or(velocity_at(within, t), chord)};
    rtk_keys_sample(&spline->rolls, distance, &point.roll);
    return point;
}

/* ---- Searching ---- */

typedef struct nearest {
    double distance, t;
    size_t slice;
} nearest;

static bool is_receding(const span *self, double t, rtk_vec3 point) {
    return rtk_vec3_dot(rtk_vec3_sub(point_at(self, t), point), velocity_at(self, t)) >= 0;
}

static bool are_neighbours(const rtk_spline *spline, size_t a, size_t b) {
    size_t apart = a > b ? a - b : b - a;
    return apart == 1 || (spline->closed && apart == spline->span_count * SLICES - 1);
}

/* A target is often on the axis of a symmetric track. The stretch that was found first then wins,
 * so that rounding does not throw the camera from one side to the other. */
static void search_slice(const rtk_spline *spline, size_t slice, rtk_vec3 point, nearest *best) {
    const double tie = 1e-4; /* In metres. */
    const span *self = &spline->spans[slice / SLICES];
    double low = (double)(slice % SLICES) / SLICES, high = low + 1.0 / SLICES;
    if (is_receding(self, low, point))
        high = low;
    else if (!is_receding(self, high, point))
        low = high;
    while (high - low > 1e-8) {
        double middle = (low + high) / 2;
        *(is_receding(self, middle, point) ? &high : &low) = middle;
    }
    double distance = rtk_vec3_exact_length(rtk_vec3_sub(point_at(self, low), point));
    if (distance < best->distance - (are_neighbours(spline, slice, best->slice) ? 0 : tie))
        *best = (nearest){distance, low, slice};
}

static double progress_of(const rtk_spline *spline, nearest found) {
    double from = (double)(found.slice % SLICES) / SLICES;
    double into =
        length_between(&spline->spans[found.slice / SLICES], from, rtk_max(found.t, from));
    return rtk_min((spline->distances[found.slice] + into) / rtk_spline_length(spline), 1);
}

double rtk_spline_nearest(const rtk_spline *spline, rtk_vec3 point) {
    nearest best = {.distance = INFINITY};
    double bound = INFINITY;
    for (size_t i = 0; i < spline->span_count; i++)
        bound = rtk_min(bound, rtk_vec3_distance(spline->spans[i].terms[0], point));
    for (size_t i = 0; i < spline->span_count; i++) {
        /* No part of a span is further from its start than it is long. */
        double length = spline->distances[(i + 1) * SLICES] - spline->distances[i * SLICES];
        if (rtk_vec3_distance(spline->spans[i].terms[0], point) - length > bound)
            continue;
        for (size_t slice = i * SLICES; slice < (i + 1) * SLICES; slice++)
            search_slice(spline, slice, point, &best);
    }
    return progress_of(spline, best);
}

double rtk_spline_nearest_from(const rtk_spline *spline, rtk_vec3 point, double progress) {
    progress = spline->closed ? progress - floor(progress) : rtk_clamp(progress, 0, 1);
    double length = rtk_spline_length(spline);
    double reach =
        STRETCH_IN_DISTANCES * rtk_vec3_distance(rtk_spline_at(spline, progress).position, point);
    double from = progress * length - reach, to = progress * length + reach;
    if (spline->closed ? !(2 * reach < length) : !(from > 0 || to < length))
        return rtk_spline_nearest(spline, point);
    size_t count = spline->span_count * SLICES;
    size_t first = slice_at(spline, spline->closed && from < 0 ? from + length : from);
    size_t last = slice_at(spline, to) + (spline->closed && from < 0 ? count : 0);
    if (spline->closed && to >= length)
        last = count + slice_at(spline, to - length);
    nearest best = {.distance = INFINITY};
    for (size_t i = first; i <= last; i++)
        search_slice(spline, i % count, point, &best);
    return progress_of(spline, best);
}
