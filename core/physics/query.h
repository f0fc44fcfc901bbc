/* Finding the convex pieces of shapes, a mesh's triangles among them, near a hull on a path. */
#ifndef RTK_PHYSICS_QUERY_H
#define RTK_PHYSICS_QUERY_H

#include "physics/broad_phase.h"

typedef struct rtk_piece {
    rtk_id entity;
    size_t index; /* Of a triangle. */
} rtk_piece;

/* What breaks ties. */
static inline bool rtk_piece_is_older(rtk_piece a, rtk_piece b) {
    return a.entity != b.entity ? a.entity < b.entity : a.index < b.index;
}

/* Embed it first in a struct of your own. */
typedef struct rtk_query rtk_query;
struct rtk_query {
    rtk_search search;
    const rtk_world *world;
    rtk_filter filter;
    const rtk_hull *hull;
    void (*meet)(rtk_query *self, const rtk_hull *obstacle, rtk_piece piece);
};

/* Sets up the search: for whatever the hull may come within `margin` of. */
void rtk_query_aim(rtk_query *query, const rtk_hull *hull, rtk_path path, double margin);
/* Whether its filter lets it see the shape. */
bool rtk_query_passes(const rtk_query *query, const rtk_shape *shape);
/* Meets the pieces of every shape that the filter passes, or of one. */
void rtk_query_broad_phase(rtk_query *query, const rtk_broad_phase *broad_phase);
void rtk_query_shape(rtk_query *query, const rtk_shape *shape);

/* Whether the entity is `top` or lies below it. */
bool rtk_is_within(const rtk_world *world, rtk_id entity, rtk_id top);
/* Every entity passes a list that is NULL. */
bool rtk_is_on_layers(const rtk_world *world, rtk_id entity, const char *layers);

typedef struct rtk_strike {
    bool found;
    rtk_impact impact;
    rtk_piece piece;
} rtk_strike;

/* Keeps the nearer of the two in `best`, and ends the query's path there. */
void rtk_keep_nearest(rtk_query *query, rtk_strike *best, rtk_impact impact, rtk_piece piece);

/* A ray or a sphere, by the host if it has taken casts over. Then the world may have changed. */
rtk_status rtk_cast(rtk_world *world, const rtk_hull *sphere, rtk_path path, rtk_filter filter,
                    rtk_strike *out);

#endif
