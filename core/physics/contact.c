/* The gap between two hulls: Gilbert-Johnson-Keerthi while their cores are apart, and separating
 * axes once they meet. */
#include "physics/hull.h"

enum { MOST_ITERATIONS = 64 };

/* A point of the difference of two cores, and the obstacle's part in it. */
typedef struct vertex {
    dvec at, on_obstacle;
} vertex;

/* The fewest vertices that hold the point nearest the origin, and that point. */
typedef struct simplex {
    vertex vertices[3];
    int count;
    vertex nearest;
} simplex;

static double distance_squared(const simplex *self) {
    return dvec_dot(self->nearest.at, self->nearest.at);
}

static simplex nearer(simplex a, simplex b) {
    return distance_squared(&b) < distance_squared(&a) ? b : a;
}

static simplex of_point(vertex a) {
    return (simplex){{a}, 1, a};
}

static simplex of_segment(vertex a, vertex b) {
    dvec edge = dvec_sub(b.at, a.at);
    double along = -dvec_dot(a.at, edge), whole = dvec_dot(edge, edge);
    if (along <= 0 || along >= whole)
        return of_point(along <= 0 ? a : b);
    /* By cross products, so that it stays square to an edge far longer than the gap. */
    dvec at = dvec_scale(dvec_cross(edge, dvec_cross(a.at, edge)), 1 / whole);
    dvec on = dvec_add_scaled(a.on_obstacle, dvec_sub(b.on_obstacle, a.on_obstacle), along / whole);
    return (simplex){{a, b}, 2, {at, on}};
}

static simplex of_triangle(vertex a, vertex b, vertex c) {
    dvec ab = dvec_sub(b.at, a.at), ac = dvec_sub(c.at, a.at);
    dvec normal = dvec_cross(ab, ac);
    double whole = dvec_dot(normal, normal);
    if (whole > 1e-20 * dvec_dot(ab, ab) * dvec_dot(ac, ac)) {
        double u = dvec_dot(dvec_cross(ac, a.at), normal) / whole;
        double v = dvec_dot(dvec_cross(a.at, ab), normal) / whole;
        if (u >= 0 && v >= 0 && u + v <= 1) {
            dvec on = dvec_add_scaled(a.on_obstacle, dvec_sub(b.on_obstacle, a.on_obstacle), u);
            on = dvec_add_scaled(on, dvec_sub(c.on_obstacle, a.on_obstacle), v);
            return (simplex){
                {a, b, c}, 3, {dvec_scale(normal, dvec_dot(normal, a.at) / whole), on}};
        }
    }
    return nearer(nearer(of_segment(a, b), of_segment(a, c)), of_segment(b, c));
}

static bool encloses_origin(dvec a, dvec b, dvec c, dvec d) {
    double volumes[] = {dvec_dot(b, dvec_cross(c, d)), -dvec_dot(a, dvec_cross(c, d)),
                        dvec_dot(a, dvec_cross(b, d)), -dvec_dot(a, dvec_cross(b, c))};
    double whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    double size = dvec_length(a) + dvec_length(b) + dvec_length(c) + dvec_length(d);
    for (int i = 0; i < 4; i++) {
        if (volumes[i] * whole < 0)
            return false;
    }
    return fabs(whole) > 1e-15 * size * size * size;
}

static simplex with_vertex(const simplex *self, vertex added) {
    const vertex *v = self->vertices;
    if (self->count == 1)
        return of_segment(v[0], added);
    if (self->count == 2)
        return of_triangle(v[0], v[1], added);
    if (encloses_origin(v[0].at, v[1].at, v[2].at, added.at))
        return of_point((vertex){DVEC_ZERO, added.on_obstacle});
    return nearer(nearer(of_triangle(v[0], v[1], added), of_triangle(v[0], v[2], added)),
                  of_triangle(v[1], v[2], added));
}

/* The vertex that lies least far along the direction. */
static vertex lowest(const rtk_hull *hull, const rtk_hull *obstacle, dvec direction) {
    dvec on_hull = dvec_add(dvec_sub(hull->center, obstacle->center),
                            rtk_hull_support(hull, dvec_scale(direction, -1)));
    dvec on_obstacle = rtk_hull_support(obstacle, direction);
    return (vertex){dvec_sub(on_hull, on_obstacle), on_obstacle};
}

static rtk_contact contact_of(const rtk_hull *hull, const rtk_hull *obstacle, double core_gap,
                              dvec normal, dvec on_obstacle) {
    return (rtk_contact){
        core_gap - hull->radius - obstacle->radius, normal,
        dvec_add_scaled(dvec_add(obstacle->center, on_obstacle), normal, obstacle->radius)};
}

bool rtk_hulls_apart(const rtk_hull *hull, const rtk_hull *obstacle, rtk_contact *out) {
    simplex best = of_point(lowest(hull, obstacle, dvec_sub(hull->center, obstacle->center)));
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        double squared = distance_squared(&best);
        if (squared < 1e-18)
            return false;
        vertex added = lowest(hull, obstacle, best.nearest.at);
        if (squared - dvec_dot(best.nearest.at, added.at) <= 1e-13 * squared)
            break;
        simplex next = with_vertex(&best, added);
        if (!(distance_squared(&next) < squared))
            break;
        best = next;
    }
    *out = contact_of(hull, obstacle, dvec_length(best.nearest.at), dvec_unit(best.nearest.at),
                      best.nearest.on_obstacle);
    return true;
}

static dvec edge_of(const rtk_hull *hull, int i) {
    return hull->is_triangle ? dvec_sub(hull->axes[(i + 1) % 3], hull->axes[i]) : hull->axes[i];
}

static void try_axis(const rtk_hull *hull, const rtk_hull *obstacle, dvec axis, rtk_contact *best) {
    if (dvec_dot(axis, axis) < 1e-18)
        return;
    for (int side = 1; side >= -1; side -= 2) {
        dvec normal = dvec_scale(dvec_unit(axis), side);
        vertex deepest = lowest(hull, obstacle, normal);
        double gap = dvec_dot(deepest.at, normal);
        dvec on_obstacle = dvec_add_scaled(dvec_add(deepest.at, deepest.on_obstacle), normal, -gap);
        rtk_contact contact = contact_of(hull, obstacle, gap, normal, on_obstacle);
        if (contact.gap > best->gap)
            *best = contact;
    }
}

rtk_contact rtk_hulls_contact(const rtk_hull *hull, const rtk_hull *obstacle) {
    rtk_contact best = {-INFINITY, DVEC_UP, hull->center};
    if (rtk_hulls_apart(hull, obstacle, &best))
        return best;
    /* Up is first, to win ties. */
    try_axis(hull, obstacle, DVEC_UP, &best);
    for (int i = 0; i < 3; i++) {
        try_axis(hull, obstacle, dvec_cross(edge_of(obstacle, i), edge_of(obstacle, (i + 1) % 3)),
                 &best);
        try_axis(hull, obstacle, dvec_cross(edge_of(hull, i), edge_of(hull, (i + 1) % 3)), &best);
        for (int j = 0; j < 3; j++)
            try_axis(hull, obstacle, dvec_cross(edge_of(hull, i), edge_of(obstacle, j)), &best);
    }
    return best;
}
