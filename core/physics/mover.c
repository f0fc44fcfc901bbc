#include "physics/mover.h"

#include "physics/trigger.h"

#include <float.h>

enum { MOST_PUSHES = 8 };

static const double THINNEST_SKIN = 5e-4;

static rtk_filter filter_of(const rtk_mover *mover) {
    return (rtk_filter){mover->ignored, mover->ignored[1].id ? 2 : 1, RTK_AMONG_SOLIDS,
                        mover->layers};
}

/* ---- Getting out ---- */

typedef struct depth_query {
    rtk_query query;
    rtk_contact deepest;
    rtk_piece piece;
} depth_query;

static void meet_depth(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    depth_query *self = (depth_query *)query;
    rtk_contact contact = rtk_hulls_contact(query->hull, obstacle);
    if (contact.gap < self->deepest.gap ||
        (contact.gap == self->deepest.gap && rtk_piece_is_older(piece, self->piece))) {
        self->deepest = contact;
        self->piece = piece;
    }
}

/* Up to a quarter of the skin may be lost to rounding without a push, so that rest is rest. */
static void get_out(rtk_mover *mover, const rtk_broad_phase *broad_phase) {
    for (int i = 0; i < MOST_PUSHES; i++) {
        depth_query self = {{.filter = filter_of(mover), .meet = meet_depth},
                            {.gap = 0.75 * mover->skin}};
        rtk_query_aim(&self.query, &mover->hull, rtk_path_of(DVEC_ZERO), mover->skin);
        rtk_query_broad_phase(&self.query, broad_phase);
        if (!self.piece.entity)
            return;
        mover->hull.center = dvec_add_scaled(mover->hull.center, self.deepest.normal,
                                             mover->skin - self.deepest.gap);
    }
}

rtk_status rtk_mover_open(rtk_mover *mover, rtk_world *world, const rtk_entity_state *entity,
                          const char *layers) {
    *mover = (rtk_mover){world, entity, {{entity->object.id}}, layers};
    if (!layers && entity->def.layers_key)
        mover->layers = rtk_text(world, entity->def.layers_key);
    const rtk_shape *shape = rtk_shape_of(world, entity->object.id);
    if (!shape)
        return RTK_OK;
    const rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    if (shape->def.type == RTK_SHAPE_NONE || !rtk_collider_of(shape)->leaf)
        return RTK_OK;
    mover->shape = shape;
    mover->hull = rtk_collider_of(shape)->hull;
    mover->start = mover->hull.center;
    mover->extent = rtk_hull_extent(&mover->hull);
    /* Positions are floats, so far from the origin it takes a thicker skin to outlast rounding. */
    mover->skin = rtk_max(THINNEST_SKIN, 4 * FLT_EPSILON * dvec_greatest(dvec_abs(mover->start)));
    return RTK_OK;
}

rtk_status rtk_mover_begin(rtk_mover *mover, rtk_world *world, const rtk_entity_state *entity,
                           const char *layers) {
    RTK_TRY(rtk_mover_open(mover, world, entity, layers));
    const rtk_broad_phase *broad_phase =
        mover->shape ? rtk_system_context(world, &rtk_physics_system) : NULL;
    if (broad_phase && !broad_phase->caster)
        get_out(mover, broad_phase);
    return RTK_OK;
}

rtk_status rtk_mover_end(rtk_mover *mover) {
    if (mover->status != RTK_OK || !rtk_is_alive(mover->state))
        return mover->status;
    rtk_vec3 from = rtk_entity_placed(mover->world, mover->state).position;
    dvec travel = dvec_sub(mover->hull.center, mover->start);
    dvec exact = dvec_add(dvec_from(from), travel);
    if (!(dvec_length(exact) <= FLT_MAX))
        return rtk_refuse(mover->world, RTK_INVALID, "%s: position: would be out of range",
                          rtk_label_of(mover->state).text);
    rtk_vec3 to = dvec_round(exact);
    if (dvec_length(travel) > 1e-9 && !rtk_vec3_equal(from, to)) {
        rtk_sight_shape(mover->world, rtk_shape_of(mover->world, mover->state->object.id));
        rtk_entity_place(mover->world, mover->state, &to, NULL);
    }
    return RTK_OK;
}

/* ---- Sweeping ---- */

typedef struct sweep_query {
    rtk_query query;
    double skin;
    rtk_strike nearest;
} sweep_query;

/* What the path would only brush, were it to go on, is not in its way. */
static void meet_sweep(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    sweep_query *self = (sweep_query *)query;
    rtk_path path = query->search.path;
    rtk_impact impact, deeper;
    if (!rtk_hull_sweep(query->hull, path, obstacle, self->skin, &impact))
        return;
    rtk_hull there = *query->hull;
    there.center = dvec_add_scaled(there.center, path.direction, impact.distance);
    if (rtk_hull_sweep(&there, (rtk_path){path.direction, INFINITY}, obstacle, self->skin / 2,
                       &deeper))
        rtk_keep_nearest(query, &self->nearest, impact, piece);
}

static rtk_strike cast(rtk_mover *mover, rtk_hull sphere, rtk_path path) {
    rtk_strike strike = {0};
    if (mover->status == RTK_OK)
        mover->status = rtk_cast(mover->world, &sphere, path, filter_of(mover), &strike);
    return strike;
}

/* A host casts only spheres, so one at the bottom of the shape and one at its top stand for it. */
static rtk_strike look_by_host(rtk_mover *mover, rtk_path path) {
    double radius = dvec_least(mover->extent), reach = mover->extent.y - radius;
    rtk_path further = {path.direction, path.length + mover->skin};
    rtk_strike nearest = {0};
    for (int side = -1; side <= (reach > 0 ? 1 : -1); side += 2) {
        dvec center = dvec_add_scaled(mover->hull.center, DVEC_UP, side * reach);
        rtk_strike strike = cast(mover, rtk_hull_sphere(center, radius), further);
        double closing = -dvec_dot(strike.impact.normal, path.direction);
        if (!strike.found || closing < 1e-6)
            continue;
        strike.impact.distance = rtk_max(strike.impact.distance - mover->skin / closing, 0);
        if (!nearest.found || strike.impact.distance < nearest.impact.distance)
            nearest = strike;
    }
    return nearest;
}

rtk_strike rtk_mover_look(rtk_mover *mover, rtk_path path) {
    if (!mover->shape || mover->status != RTK_OK || path.length == 0)
        return (rtk_strike){0};
    const rtk_broad_phase *broad_phase = rtk_system_context(mover->world, &rtk_physics_system);
    if (broad_phase->caster)
        return look_by_host(mover, path);
    sweep_query self = {{.filter = filter_of(mover), .meet = meet_sweep}, mover->skin};
    rtk_query_aim(&self.query, &mover->hull, path, mover->skin);
    rtk_query_broad_phase(&self.query, broad_phase);
    return self.nearest;
}

rtk_strike rtk_mover_advance(rtk_mover *mover, rtk_path path) {
    rtk_strike strike = rtk_mover_look(mover, path);
    mover->hull.center = dvec_add_scaled(mover->hull.center, path.direction,
                                         strike.found ? strike.impact.distance : path.length);
    return strike;
}

rtk_strike rtk_mover_ray(rtk_mover *mover, dvec from, rtk_path path) {
    return cast(mover, rtk_hull_sphere(from, 0), path);
}

/* ---- Sliding ---- */

void rtk_planes_add(rtk_planes *planes, dvec normal) {
    if (planes->count == RTK_MOST_PLANES)
        memmove(planes->normals, planes->normals + 1, (size_t)--planes->count * sizeof(dvec));
    planes->normals[planes->count++] = normal;
}

static void keep_if_allowed(const rtk_planes *planes, dvec motion, dvec *longest) {
    double length = dvec_length(motion);
    for (int i = 0; i < planes->count; i++) {
        if (dvec_dot(motion, planes->normals[i]) < -1e-10 * length)
            return;
    }
    if (length > dvec_length(*longest))
        *longest = motion;
}

/* It is the wish itself, or its shadow on one plane or on the crease of two: the longest
 * allowed. */
dvec rtk_planes_allow(const rtk_planes *planes, dvec wish) {
    dvec longest = DVEC_ZERO;
    keep_if_allowed(planes, wish, &longest);
    for (int i = 0; i < planes->count; i++) {
        dvec normal = planes->normals[i];
        keep_if_allowed(planes, dvec_add_scaled(wish, normal, -dvec_dot(wish, normal)), &longest);
        for (int j = 0; j < i; j++) {
            dvec crease = dvec_unit(dvec_cross(normal, planes->normals[j]));
            keep_if_allowed(planes, dvec_scale(crease, dvec_dot(wish, crease)), &longest);
        }
    }
    return dvec_length(longest) > 1e-7 * dvec_length(wish) ? longest : DVEC_ZERO;
}
