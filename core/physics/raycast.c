/* Ray and sphere casts, the host's own, and overlaps. */
#include "physics/query.h"
#include "world/property.h"

#include <float.h>
#include <stdlib.h>

typedef struct cast_query {
    rtk_query query;
    rtk_strike nearest;
} cast_query;

static void meet_cast(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    rtk_impact impact = {0};
    if (rtk_hull_cast(query->hull, query->search.path, obstacle, &impact))
        rtk_keep_nearest(query, &((cast_query *)query)->nearest, impact, piece);
}

static rtk_status ask_host(rtk_broad_phase *broad_phase, const rtk_ray *ray, rtk_strike *out) {
    rtk_world *world = broad_phase->world;
    rtk_hit hit = {0};
    world->error.status = RTK_OK;
    broad_phase->host_is_casting = true;
    world->callback_depth++;
    rtk_status status = broad_phase->caster(broad_phase->caster_context, world, ray, &hit);
    world->callback_depth--;
    broad_phase->host_is_casting = false;
    if (status != RTK_OK && world->error.status == RTK_OK)
        return rtk_refuse(world, status, "raycast: the host's cast failed");
    if (status != RTK_OK || !hit.found || hit.distance > ray->distance)
        return status;
    if (!(hit.distance >= 0) || !rtk_vec3_finite(hit.position) || !rtk_vec3_finite(hit.normal))
        return rtk_refuse(world, RTK_INVALID,
                          "raycast: the host's hit is not finite, or its distance is negative");
    *out = (rtk_strike){true,
                        {hit.distance, dvec_unit(dvec_from(hit.normal)), dvec_from(hit.position)},
                        {hit.entity.id, 0}};
    return RTK_OK;
}

rtk_status rtk_cast(rtk_world *world, const rtk_hull *sphere, rtk_path path, rtk_filter filter,
                    rtk_strike *out) {
    *out = (rtk_strike){0};
    rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    if (broad_phase->caster && !broad_phase->host_is_casting) {
        rtk_ray ray = {dvec_round(sphere->center), dvec_round(path.direction), (float)path.length,
                       (float)sphere->radius, filter};
        return ask_host(broad_phase, &ray, out);
    }
    cast_query self = {{.filter = filter, .meet = meet_cast}};
    rtk_query_aim(&self.query, sphere, path, 0);
    rtk_query_broad_phase(&self.query, broad_phase);
    *out = self.nearest;
    return RTK_OK;
}

static rtk_status check_sphere(rtk_world *world, const char *call, rtk_vec3 center, float radius) {
    if (!rtk_vec3_finite(center))
        return rtk_refuse(world, RTK_INVALID, "world: %s: the position must be finite", call);
    if (!(radius >= 0 && radius <= FLT_MAX))
        return rtk_refuse(world, RTK_INVALID,
                          "world: %s: radius: must be finite and at least 0, not %g", call, radius);
    return RTK_OK;
}

rtk_status rtk_raycast(rtk_world *world, const rtk_ray *ray, rtk_hit *out) {
    *out = (rtk_hit){0};
    RTK_TRY(check_sphere(world, "raycast", ray->from, ray->radius));
    if (!rtk_vec3_finite(ray->direction))
        return rtk_refuse(world, RTK_INVALID, "world: raycast: direction: must be finite");
    if (!(ray->distance >= 0))
        return rtk_refuse(world, RTK_INVALID,
                          "world: raycast: distance: must be at least 0, not %g", ray->distance);
    if (rtk_vec3_equal(ray->direction, RTK_ZERO))
        return RTK_OK;
    rtk_hull sphere = rtk_hull_sphere(dvec_from(ray->from), ray->radius);
    rtk_path path = {dvec_unit(dvec_from(ray->direction)), ray->distance};
    rtk_strike strike;
    RTK_TRY(rtk_cast(world, &sphere, path, ray->filter, &strike));
    /* Adding zero turns -0 into 0. */
    *out = (rtk_hit){strike.found,
                     {strike.piece.entity},
                     dvec_round(strike.impact.point),
                     dvec_round(dvec_add(strike.impact.normal, DVEC_ZERO)),
                     (float)strike.impact.distance};
    return RTK_OK;
}

rtk_status rtk_world_set_caster(rtk_world *world, rtk_caster *caster, void *context) {
    rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    broad_phase->caster = caster;
    broad_phase->caster_context = context;
    return RTK_OK;
}

/* ---- Overlaps ---- */

typedef struct overlap_query {
    rtk_query query;
    rtk_broad_phase *broad_phase;
    rtk_id last; /* The pieces of one shape come together. */
    bool out_of_memory;
} overlap_query;

static void meet_overlap(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    overlap_query *self = (overlap_query *)query;
    rtk_contact contact;
    if (piece.entity == self->last ||
        (rtk_hulls_apart(query->hull, obstacle, &contact) && contact.gap > 0))
        return;
    self->last = piece.entity;
    if (!rtk_array_push(&query->world->allocator, &self->broad_phase->found, piece.entity))
        self->out_of_memory = true;
}

static int by_age(const void *a, const void *b) {
    return (*(const rtk_id *)a > *(const rtk_id *)b) - (*(const rtk_id *)a < *(const rtk_id *)b);
}

rtk_status rtk_overlap_sphere(rtk_world *world, rtk_vec3 center, float radius,
                              const rtk_filter *filter, rtk_entity *out, size_t capacity,
                              size_t *count) {
    *count = 0;
    RTK_TRY(check_sphere(world, "overlap", center, radius));
    rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    rtk_hull sphere = rtk_hull_sphere(dvec_from(center), radius);
    overlap_query self = {{.filter = filter ? *filter : (rtk_filter){0}, .meet = meet_overlap},
                          broad_phase};
    broad_phase->found.count = 0;
    rtk_query_aim(&self.query, &sphere, rtk_path_of(DVEC_ZERO), 0);
    rtk_query_broad_phase(&self.query, broad_phase);
    if (self.out_of_memory)
        return rtk_out_of_memory(&world->error);
    *count = broad_phase->found.count;
    if (*count > 1)
        qsort(broad_phase->found.items, *count, sizeof(rtk_id), by_age);
    for (size_t i = 0; i < *count && i < capacity; i++)
        out[i].id = broad_phase->found.items[i];
    return RTK_OK;
}
