/* Making hulls, and sweeping one against another. */
#include "physics/hull.h"

enum { MOST_ADVANCES = 64 };

static const double TOUCHING = 1e-8;
/* A path that closes by less than this for each metre runs alongside. */
static const double PARALLEL = 1e-9;

rtk_hull rtk_hull_sphere(dvec center, double radius) {
    return (rtk_hull){center, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .radius = radius};
}

rtk_hull rtk_hull_triangle(dvec a, dvec b, dvec c) {
    return (rtk_hull){a, {DVEC_ZERO, dvec_sub(b, a), dvec_sub(c, a)}, .is_triangle = true};
}

/* An ellipsoid is a convex core grown by any radius up to that of its tightest curve. */
void rtk_hull_round(rtk_hull *hull, dvec semi_axes) {
    double least = dvec_least(semi_axes), greatest = dvec_greatest(semi_axes);
    hull->radius = least == greatest ? least : least * least / greatest;
    hull->oval = least == greatest ? DVEC_ZERO : semi_axes;
}

dvec rtk_hull_support(const rtk_hull *hull, dvec direction) {
    dvec along = dvec_into(hull->axes, direction);
    if (hull->is_triangle) {
        double most = dvec_greatest(along);
        return hull->axes[along.x == most ? 0 : along.y == most ? 1 : 2];
    }
    dvec point = {along.x < 0 ? -hull->half.x : hull->half.x,
                  along.y < 0 ? -hull->half.y : hull->half.y,
                  along.z < 0 ? -hull->half.z : hull->half.z};
    if (dvec_greatest(hull->oval) > 0) {
        point = dvec_add(point, dvec_mul(hull->oval, dvec_unit(dvec_mul(hull->oval, along))));
        point = dvec_add_scaled(point, dvec_unit(along), -hull->radius);
    }
    return dvec_out_of(hull->axes, point);
}

dvec rtk_hull_extent(const rtk_hull *hull) {
    return (dvec){rtk_hull_support(hull, (dvec){1, 0, 0}).x + hull->radius,
                  rtk_hull_support(hull, (dvec){0, 1, 0}).y + hull->radius,
                  rtk_hull_support(hull, (dvec){0, 0, 1}).z + hull->radius};
}

/* The gap is a convex function of the distance travelled, so Newton's method never oversteps. */
bool rtk_hull_sweep(const rtk_hull *hull, rtk_path path, const rtk_hull *obstacle, double margin,
                    rtk_impact *out) {
    rtk_hull moved = *hull;
    rtk_contact contact = rtk_hulls_contact(hull, obstacle);
    double distance = 0;
    for (int i = 0; i < MOST_ADVANCES; i++) {
        double closing = -dvec_dot(contact.normal, path.direction);
        if (!(closing > PARALLEL))
            return false;
        if (contact.gap - margin <= TOUCHING)
            break;
        distance += (contact.gap - margin) / closing;
        if (!(distance <= path.length))
            return false;
        moved.center = dvec_add_scaled(hull->center, path.direction, distance);
        if (!rtk_hulls_apart(&moved, obstacle, &contact))
            break;
    }
    *out = (rtk_impact){distance, contact.normal, contact.point};
    return true;
}

static bool ray_meets_box(dvec from, dvec direction, const rtk_hull *box, rtk_impact *out) {
    const double halves[] = {box->half.x, box->half.y, box->half.z};
    double enters = -INFINITY, leaves = INFINITY;
    for (int i = 0; i < 3; i++) {
        double start = dvec_dot(box->axes[i], dvec_sub(from, box->center));
        double speed = dvec_dot(box->axes[i], direction);
        if (speed == 0 && fabs(start) > halves[i])
            return false;
        if (speed == 0)
            continue;
        double side = speed > 0 ? -1 : 1;
        double to_face = (side * halves[i] - start) / speed;
        leaves = rtk_min(leaves, (-side * halves[i] - start) / speed);
        if (to_face > enters) {
            enters = to_face;
            out->normal = dvec_scale(box->axes[i], side);
        }
    }
    out->distance = enters;
    return enters <= leaves;
}

/* Edges count for both neighbours, so no ray slips through a seam. */
static bool ray_meets_triangle(dvec from, dvec direction, const rtk_hull *triangle,
                               rtk_impact *out) {
    const double seam = 1e-9;
    dvec normal = dvec_cross(triangle->axes[1], triangle->axes[2]);
    double facing = dvec_dot(normal, direction);
    if (facing == 0)
        return false;
    dvec offset = dvec_sub(triangle->center, from);
    dvec moment = dvec_cross(offset, direction);
    double u = dvec_dot(moment, triangle->axes[2]) / facing;
    double v = -dvec_dot(moment, triangle->axes[1]) / facing;
    out->distance = dvec_dot(offset, normal) / facing;
    out->normal = dvec_unit(dvec_scale(normal, -facing));
    return u >= -seam && v >= -seam && u + v <= 1 + seam;
}

bool rtk_hull_cast(const rtk_hull *sphere, rtk_path path, const rtk_hull *obstacle,
                   rtk_impact *out) {
    bool is_round = obstacle->radius > 0 || dvec_greatest(obstacle->oval) > 0;
    if (sphere->radius > 0 || is_round) {
        if (!rtk_hull_sweep(sphere, path, obstacle, 0, out))
            return false;
        if (out->distance > 0)
            return true;
        rtk_contact start = rtk_hulls_contact(sphere, obstacle);
        return start.gap + sphere->radius > -TOUCHING;
    }
    bool meets = obstacle->is_triangle
                     ? ray_meets_triangle(sphere->center, path.direction, obstacle, out)
                     : ray_meets_box(sphere->center, path.direction, obstacle, out);
    if (!meets || out->distance < -TOUCHING || out->distance > path.length)
        return false;
    out->distance = rtk_max(out->distance, 0);
    out->point = dvec_add_scaled(sphere->center, path.direction, out->distance);
    return true;
}
