/* Which solid a point lies in. A mesh is only a surface, so rays have to tell its inside. */
#include "physics/query.h"

/* A mesh may lack one side, as a crate lacks its bottom. */
enum { DIRECTIONS = 6, MOST_OPEN_SIDES = 1 };

/* They lean off the axes, so that they miss the edges of a level that is built on a grid. */
static const dvec directions[DIRECTIONS] = {
    {1, 0.0137, 0.0291},   {-1, 0.0233, -0.0173}, {0.0311, 1, -0.0119},
    {-0.0193, -1, 0.0271}, {0.0157, -0.0257, 1},  {-0.0283, 0.0149, -1},
};

typedef struct ray_out {
    rtk_query query;
    double handedness; /* It is negative where a mirroring scale has turned the triangles over. */
    int exits;         /* Faces that it left through, less those that it entered. */
    double nearest;
    bool leaves_first;
} ray_out;

static void count_crossing(rtk_query *query, const rtk_hull *triangle, rtk_piece piece) {
    (void)piece;
    ray_out *self = (ray_out *)query;
    rtk_impact impact;
    if (!rtk_hull_cast(query->hull, query->search.path, triangle, &impact))
        return;
    dvec front = dvec_cross(dvec_sub(triangle->axes[1], triangle->axes[0]),
                            dvec_sub(triangle->axes[2], triangle->axes[0]));
    bool leaves = dvec_dot(front, query->search.path.direction) * self->handedness > 0;
    self->exits += leaves ? 1 : -1;
    /* Where two faces coincide, the order of the search must not decide. */
    if (impact.distance < self->nearest || (impact.distance == self->nearest && leaves)) {
        self->nearest = impact.distance;
        self->leaves_first = leaves;
    }
}

/* The count finds a pillar that overlaps the floor. The first face finds one that stands in a room
 * whose walls face inwards. */
static bool is_in_mesh(const rtk_query *outer, const rtk_shape *shape) {
    const rtk_collider *collider = rtk_collider_of(shape);
    double across = 2 * dvec_length(rtk_hull_extent(&collider->hull)) + 1;
    int open_sides = 0;
    for (int i = 0; i < DIRECTIONS && open_sides <= MOST_OPEN_SIDES; i++) {
        ray_out ray = {{.world = outer->world, .meet = count_crossing},
                       collider->scale.x * collider->scale.y * collider->scale.z,
                       .nearest = INFINITY};
        rtk_query_aim(&ray.query, outer->hull, (rtk_path){dvec_unit(directions[i]), across}, 0);
        rtk_query_shape(&ray.query, shape);
        open_sides += ray.exits <= 0 && !ray.leaves_first;
    }
    return open_sides <= MOST_OPEN_SIDES;
}

typedef struct point_query {
    rtk_query query;
    rtk_id oldest;
} point_query;

static void visit_shape(rtk_search *search, const void *item) {
    point_query *self = (point_query *)search;
    const rtk_shape *shape = item;
    if (!rtk_query_passes(&self->query, shape) ||
        (self->oldest && self->oldest < shape->object.owner))
        return;
    const rtk_collider *collider = rtk_collider_of(shape);
    rtk_contact contact;
    if (collider->mesh
            ? is_in_mesh(&self->query, shape)
            : !rtk_hulls_apart(self->query.hull, &collider->hull, &contact) || contact.gap <= 0)
        self->oldest = shape->object.owner;
}

rtk_status rtk_solid_at(rtk_world *world, rtk_vec3 point, const rtk_filter *filter,
                        rtk_entity *out) {
    out->id = 0;
    if (!rtk_vec3_finite(point))
        return rtk_refuse(world, RTK_INVALID, "world: solid_at: the position must be finite");
    rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    rtk_hull dot = rtk_hull_sphere(dvec_from(point), 0);
    point_query self = {{.filter = filter ? *filter : (rtk_filter){0}}};
    rtk_query_aim(&self.query, &dot, rtk_path_of(DVEC_ZERO), 0);
    self.query.search.visit = visit_shape;
    rtk_query_broad_phase(&self.query, broad_phase);
    out->id = self.oldest;
    return RTK_OK;
}
