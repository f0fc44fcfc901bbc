/* The centres at which a rectangle crosses an edge fill a hexagon: the edge, swept by the
 * rectangle. The nearest centre that fits is on the outline of one such hexagon, and inside
 * none. */
#include "camera/extension/polygon.h"

#include "base/error.h"
#include "base/key.h"
#include "base/scalar.h"

#define TOUCHING 1e-7

const rtk_asset_kind rtk_polygon_kind = {.name = "polygon", .size = sizeof(rtk_polygon)};

typedef struct point {
    double x, y;
} point;

typedef struct fitting {
    const rtk_polygon *polygon;
    point wanted, half;
    point best;
    double best_squared;
} fitting;

static point corner(const rtk_polygon *polygon, size_t i) {
    rtk_vec2 at = polygon->points[i % polygon->count];
    return (point){at.x, at.y};
}

static point along(point from, point way, double t) {
    return (point){from.x + way.x * t, from.y + way.y * t};
}

static double dot(point a, point b) {
    return a.x * b.x + a.y * b.y;
}

static bool contains(const rtk_polygon *polygon, point at) {
    bool inside = false;
    for (size_t i = 0; i < polygon->count; i++) {
        point a = corner(polygon, i), b = corner(polygon, i + 1);
        if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x))
            inside = !inside;
    }
    return inside;
}

/* The stretch of a line, in `way`s from `from`, over which the rectangle crosses an edge. */
typedef struct stretch {
    double enters, leaves;
    double is_clear_at; /* Just past `leaves`, which allows for rounding. */
} stretch;

static stretch crossing(const fitting *fit, size_t edge, point from, point way) {
    point a = corner(fit->polygon, edge), run = along(corner(fit->polygon, edge + 1), a, -1);
    point off = along(from, along(a, run, 0.5), -1);
    double length = sqrt(dot(run, run));
    const point axes[] = {{1, 0}, {0, 1}, {-run.y / length, run.x / length}};
    stretch found = {-INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < (length > 0 ? 3 : 2); i++) {
        point axis = axes[i];
        double reach =
            fabs(dot(run, axis)) / 2 + fabs(axis.x) * fit->half.x + fabs(axis.y) * fit->half.y;
        double inner = reach - TOUCHING * (1 + reach), at = dot(off, axis), speed = dot(way, axis);
        if (inner <= 0 || (speed == 0 && fabs(at) >= inner))
            return (stretch){0};
        if (speed == 0)
            continue;
        found.enters = rtk_max(found.enters, (-copysign(inner, speed) - at) / speed);
        found.leaves = rtk_min(found.leaves, (copysign(inner, speed) - at) / speed);
        found.is_clear_at = rtk_min(found.is_clear_at, (copysign(reach, speed) - at) / speed);
    }
    return found;
}

/* Whether the rectangle fits there. If not, `next` is how many ways on it may. */
static bool fits_at(const fitting *fit, point at, point way, double *next) {
    *next = INFINITY;
    for (size_t edge = 0; edge < fit->polygon->count; edge++) {
        stretch crossed = crossing(fit, edge, at, way);
        if (crossed.enters >= crossed.leaves || crossed.leaves <= 0)
            continue;
        *next = crossed.enters < 0 ? crossed.is_clear_at : rtk_min(*next, crossed.is_clear_at);
        if (crossed.enters < 0)
            return false;
    }
    return contains(fit->polygon, at);
}

/* Slides from `from` by up to `room` ways, and takes the first centre that fits. A rectangle of no
 * size fits anywhere on an edge. */
static void slide(fitting *fit, point from, point way, double room) {
    double t = 0, next = 0;
    while (t <= room + TOUCHING) {
        point at = along(from, way, t), gap = along(at, fit->wanted, -1);
        if (dot(gap, gap) >= fit->best_squared)
            return;
        if (dot(fit->half, fit->half) == 0 || fits_at(fit, at, way, &next)) {
            fit->best = at;
            fit->best_squared = dot(gap, gap);
            return;
        }
        t += rtk_max(next, TOUCHING);
    }
}

static void try_side(fitting *fit, point from, point way) {
    if (dot(way, way) == 0)
        return;
    double t = rtk_clamp(dot(along(fit->wanted, from, -1), way) / dot(way, way), 0, 1);
    point nearest = along(from, way, t);
    slide(fit, nearest, way, 1 - t);
    slide(fit, nearest, (point){-way.x, -way.y}, t);
}

static bool find_fit(fitting *fit) {
    fit->best = fit->wanted;
    double unused;
    if (fits_at(fit, fit->wanted, (point){1, 0}, &unused))
        return true;
    fit->best_squared = INFINITY;
    point half = fit->half;
    for (size_t i = 0; i < fit->polygon->count; i++) {
        point a = corner(fit->polygon, i), run = along(corner(fit->polygon, i + 1), a, -1);
        point furthest = {copysign(half.x, -run.y), copysign(half.y, run.x)};
        for (int side = -1; side <= 1; side += 2) {
            try_side(fit, along(a, furthest, side), run);
            try_side(fit, along(a, half, side), (point){-2 * side * half.x, 0});
            try_side(fit, along(a, half, side), (point){0, -2 * side * half.y});
        }
    }
    return isfinite(fit->best_squared);
}

rtk_vec2 rtk_polygon_confine(const rtk_polygon *polygon, rtk_vec2 center, rtk_vec2 half) {
    fitting fit = {polygon, {center.x, center.y}, {half.x, half.y}};
    if (!find_fit(&fit)) {
        double fits = 0, fails = 1;
        for (int i = 0; i < 12; i++) {
            double share = (fits + fails) / 2;
            fit.half = (point){half.x * share, half.y * share};
            *(find_fit(&fit) ? &fits : &fails) = share;
        }
        fit.half = (point){half.x * fits, half.y * fits};
        find_fit(&fit);
    }
    return (rtk_vec2){(float)fit.best.x, (float)fit.best.y};
}

static rtk_status check_outline(const rtk_vec2 *points, size_t count, rtk_error *error) {
    if (count > RTK_MAX_POLYGON_POINTS)
        return rtk_fail(error, RTK_LIMIT, "past the limit of %d points", RTK_MAX_POLYGON_POINTS);
    double twice_area = 0;
    for (size_t i = 0; points && i < count; i++) {
        rtk_vec2 a = points[i], b = points[(i + 1) % count];
        if (!isfinite(a.x) || !isfinite(a.y))
            return rtk_fail(error, RTK_INVALID, "point %zu must be finite", i + 1);
        twice_area += (double)a.x * b.y - (double)b.x * a.y;
    }
    if (twice_area == 0)
        return rtk_fail(error, RTK_INVALID, "needs at least 3 points, around some area");
    return RTK_OK;
}

rtk_status rtk_polygon_create(const rtk_allocator *allocator, const rtk_vec2 *points, size_t count,
                              rtk_plane plane, rtk_polygon **out, rtk_error *error) {
    RTK_TRY_AT(check_outline(points, count, error), error, "polygon: ");
    if ((unsigned)plane > RTK_PLANE_ZY)
        return rtk_fail(error, RTK_INVALID, "polygon: %d is no plane", (int)plane);
    rtk_polygon *self = rtk_asset_create(allocator, &rtk_polygon_kind, NULL);
    if (self)
        self->points = rtk_arena_copy(&self->asset.arena, points, count, sizeof *points);
    if (!self || !self->points) {
        rtk_release(self);
        return rtk_out_of_memory(error);
    }
    self->count = count;
    self->plane = plane;
    self->asset.digest = rtk_hash_bytes(self->asset.digest + plane, points, count * sizeof *points);
    *out = self;
    return RTK_OK;
}
