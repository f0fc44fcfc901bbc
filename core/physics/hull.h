/* Convex shapes in world space, and the exact tests between any two.
 *
 * A hull is a core, grown by a radius: a sphere's core is a point and a capsule's a segment. */
#ifndef RTK_PHYSICS_HULL_H
#define RTK_PHYSICS_HULL_H

#include "physics/dvec.h"

typedef struct rtk_hull {
    dvec center;
    dvec axes[3]; /* Unit; or a triangle's corners, from its centre. */
    dvec half;    /* Of the core, along the axes. */
    dvec oval;    /* The semi-axes of a sphere or cap that is scaled unevenly; otherwise zero. */
    double radius;
    bool is_triangle;
} rtk_hull;

rtk_hull rtk_hull_sphere(dvec center, double radius);
rtk_hull rtk_hull_triangle(dvec a, dvec b, dvec c);
/* Rounds it by an ellipsoid with these semi-axes. */
void rtk_hull_round(rtk_hull *hull, dvec semi_axes);

/* The core's furthest point in a direction, from the centre. */
dvec rtk_hull_support(const rtk_hull *hull, dvec direction);
/* Half the size of its bounds. Not for a triangle. */
dvec rtk_hull_extent(const rtk_hull *hull);

typedef struct rtk_contact {
    double gap;  /* Negative when they overlap. */
    dvec normal; /* From the obstacle to the other. */
    dvec point;  /* On the obstacle. */
} rtk_contact;

/* False, with nothing written, if the cores meet. */
bool rtk_hulls_apart(const rtk_hull *hull, const rtk_hull *obstacle, rtk_contact *out);
/* Where they overlap, it gives the shortest way out. */
rtk_contact rtk_hulls_contact(const rtk_hull *hull, const rtk_hull *obstacle);

typedef struct rtk_path {
    dvec direction; /* Unit. */
    double length;
} rtk_path;

static inline rtk_path rtk_path_of(dvec motion) {
    return (rtk_path){dvec_unit(motion), dvec_length(motion)};
}

typedef struct rtk_impact {
    double distance;
    dvec normal, point;
} rtk_impact;

/* Where a hull on its path is first within `margin` of the obstacle and closing on it. */
bool rtk_hull_sweep(const rtk_hull *hull, rtk_path path, const rtk_hull *obstacle, double margin,
                    rtk_impact *out);
/* The same for a ray or a sphere, which does not hit what its centre starts inside. */
bool rtk_hull_cast(const rtk_hull *sphere, rtk_path path, const rtk_hull *obstacle,
                   rtk_impact *out);

#endif
