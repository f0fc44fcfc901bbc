/* A shape on its way through the solids: what `move` and bodies share.
 *
 * It keeps a thin skin from everything, so that sliding along a surface never meets that surface,
 * nor the seams between its pieces. */
#ifndef RTK_PHYSICS_MOVER_H
#define RTK_PHYSICS_MOVER_H

#include "physics/query.h"

typedef struct rtk_mover {
    rtk_world *world;
    const rtk_entity_state *state;
    rtk_entity ignored[2]; /* The first is its own entity, and the second may be 0. */
    const char *layers;
    const rtk_shape *shape; /* NULL if it takes up no room: then it meets nothing. */
    rtk_hull hull;
    dvec start; /* Of the hull's centre. */
    dvec extent;
    double skin;
    rtk_status status; /* Of the first cast that failed; the rest then find nothing. */
} rtk_mover;

/* Also pushes it out of whatever it starts in. With no `layers`, it takes the entity's. */
rtk_status rtk_mover_begin(rtk_mover *mover, rtk_world *world, const rtk_entity_state *entity,
                           const char *layers);
/* The same, but it is left where it is. */
rtk_status rtk_mover_open(rtk_mover *mover, rtk_world *world, const rtk_entity_state *entity,
                          const char *layers);
/* Puts the entity where the hull has got to, unless something has failed. */
rtk_status rtk_mover_end(rtk_mover *mover);

/* What it would meet; the same, going as far as that; and what a ray meets. */
rtk_strike rtk_mover_look(rtk_mover *mover, rtk_path path);
rtk_strike rtk_mover_advance(rtk_mover *mover, rtk_path path);
rtk_strike rtk_mover_ray(rtk_mover *mover, dvec from, rtk_path path);

/* The surfaces that it is up against. */
enum { RTK_MOST_PLANES = 8 };
typedef struct rtk_planes {
    dvec normals[RTK_MOST_PLANES];
    int count;
} rtk_planes;

/* When there are too many, the oldest goes. */
void rtk_planes_add(rtk_planes *planes, dvec normal);
/* The motion nearest to `wish` that goes into none of them. */
dvec rtk_planes_allow(const rtk_planes *planes, dvec wish);

#endif
