#include "camera/probe.h"

#include "camera/group.h"
#include "camera/schedule.h"

/* A slide ends this far from a surface, so that rounding does not make it hit that one again. */
#define SKIN 1e-3F

/* A move that is shorter than this many metres may be only rounding, and has no direction. */
#define NO_MOVE 1e-4F

enum { MOST_SLIDES = 4 };

rtk_probe rtk_probe_open(rtk_world *world, float radius, uint64_t layers) {
    return (rtk_probe){world, layers ? rtk_text(world, layers) : NULL, 0, radius};
}

void rtk_probe_ignore(rtk_probe *probe, rtk_id target) {
    rtk_world *world = probe->world;
    const rtk_object *group = rtk_lookup(world, target, &rtk_group_kind);
    for (uint32_t i = 0; group && i < rtk_item_count(group, RTK_MEMBERS); i++)
        rtk_probe_ignore(probe,
                         ((const rtk_group_member *)rtk_items(group, RTK_MEMBERS))[i].target);
    rtk_camera_context *context = rtk_camera_context_of(world);
    if (!target || group || !context->in_pass)
        return;
    for (size_t i = 0; i < probe->ignored; i++) {
        if (context->ignored.items[i].id == target)
            return;
    }
    context->ignored.count = probe->ignored;
    if (rtk_array_push(&world->allocator, &context->ignored, (rtk_entity){target}))
        probe->ignored++;
    else
        rtk_defer(world, rtk_out_of_memory(&world->error));
}

float rtk_near_radius(const rtk_camera *camera, float aspect) {
    if (camera->lens.projection == RTK_ORTHOGRAPHIC)
        return 0;
    rtk_camera at_origin = {.rotation = RTK_IDENTITY, .lens = camera->lens};
    float near = camera->lens.near_plane;
    rtk_vec3 low = rtk_camera_unproject(&at_origin, aspect, (rtk_vec3){-0.5F, -0.5F, near});
    rtk_vec3 high = rtk_camera_unproject(&at_origin, aspect, (rtk_vec3){0.5F, 0.5F, near});
    return rtk_vec3_length((rtk_vec3){rtk_maxf(-low.x, high.x), rtk_maxf(-low.y, high.y), near});
}

static rtk_filter filter_of(const rtk_probe *probe) {
    return (rtk_filter){rtk_camera_context_of(probe->world)->ignored.items, probe->ignored,
                        .layers = probe->layers};
}

/* A preview must not call a host's casts, and the pipeline drops a camera that has overflowed. */
static bool may_ask(const rtk_probe *probe, float size) {
    return rtk_camera_context_of(probe->world)->in_pass && isfinite(size + probe->radius);
}

rtk_hit rtk_probe_cast(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to) {
    float distance = rtk_vec3_distance(from, to);
    rtk_hit hit = {0};
    if (may_ask(probe, distance)) {
        rtk_ray ray = {from, rtk_vec3_sub(to, from), distance, probe->radius, filter_of(probe)};
        rtk_defer(probe->world, rtk_raycast(probe->world, &ray, &hit));
    }
    hit.distance = hit.found ? rtk_clampf(hit.distance, 0, distance) : distance;
    return hit;
}

/* The ray may end a little short, because the point may lie right on the ground. */
bool rtk_probe_sees(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to) {
    rtk_probe ray = *probe;
    ray.radius = 0;
    return rtk_probe_cast(&ray, from, to).distance >= rtk_vec3_distance(from, to) * 0.999F;
}

static rtk_vec3 toward(rtk_vec3 from, rtk_vec3 to, float distance) {
    return rtk_vec3_add_scaled(from, rtk_vec3_unit_or(rtk_vec3_sub(to, from), RTK_ZERO), distance);
}

rtk_vec3 rtk_probe_advance(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to) {
    rtk_hit hit = rtk_probe_cast(probe, from, to);
    return hit.found ? toward(from, to, hit.distance) : to;
}

/* It backs off by a skin more than it must, so that the next cast meets any other solid first. In a
 * gap that is narrower than the probe, the best that it can do is to keep to the middle. */
static rtk_vec3 back_off(const rtk_probe *probe, rtk_vec3 at, const rtk_hit *hit) {
    float gap = rtk_maxf(rtk_vec3_dot(rtk_vec3_sub(at, hit->position), hit->normal), 0);
    if (gap > probe->radius - SKIN)
        return at;
    rtk_probe ray = *probe;
    ray.radius = 0;
    rtk_vec3 across = rtk_vec3_add_scaled(at, hit->normal, 2 * (probe->radius + SKIN) - gap);
    float behind = rtk_probe_cast(&ray, at, across).distance;
    return rtk_vec3_add_scaled(at, hit->normal, rtk_maxf(behind - gap, 0) / 2);
}

rtk_vec3 rtk_probe_slide(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to) {
    rtk_vec3 last_normal = RTK_ZERO;
    for (int i = 0; i < MOST_SLIDES; i++) {
        rtk_hit hit = rtk_probe_cast(probe, from, to);
        if (!hit.found)
            return to;
        /* Goals are often found by a cast, and rounding must not decide whether they are hit. */
        if (rtk_vec3_distance(from, to) - hit.distance < NO_MOVE)
            return hit.distance > 0 ? to : from;
        from = hit.distance > 0 ? toward(from, to, hit.distance) : back_off(probe, from, &hit);
        rtk_vec3 rest = rtk_vec3_flatten(rtk_vec3_sub(to, from), hit.normal);
        rtk_vec3 away = hit.normal;
        if (rtk_vec3_dot(rest, last_normal) < 0) {
            rtk_vec3 crease = rtk_vec3_unit_or(rtk_vec3_cross(hit.normal, last_normal), RTK_ZERO);
            rest = rtk_vec3_scale(crease, rtk_vec3_dot(rest, crease));
            away = rtk_vec3_add(away, last_normal);
        }
        to = rtk_vec3_add_scaled(rtk_vec3_add(from, rest), away, SKIN);
        last_normal = hit.normal;
    }
    return from;
}

/* A wall takes away a part of each step back, and the next step goes on along the wall. */
rtk_vec3 rtk_probe_stand_off(const rtk_probe *probe, rtk_vec3 at, rtk_vec3 point, float distance) {
    for (int i = 0; i < MOST_SLIDES && rtk_vec3_distance(at, point) < distance - SKIN; i++)
        at = rtk_probe_slide(probe, at, toward(point, at, distance));
    return at;
}

static bool touches(const rtk_probe *probe, rtk_vec3 at, float radius) {
    size_t count = 0;
    rtk_filter filter = filter_of(probe);
    if (may_ask(probe, rtk_vec3_length(at)))
        rtk_defer(probe->world,
                  rtk_overlap_sphere(probe->world, at, radius, &filter, NULL, 0, &count));
    return count > 0;
}

/* A cast finds a solid that it starts in touch with only if it leads further in. */
bool rtk_probe_push_out(const rtk_probe *probe, rtk_vec3 *position) {
    static const rtk_vec3 ways[] = {{0, -1, 0}, {0, 1, 0},  {1, 0, 0},
                                    {-1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    float inner = rtk_maxf(probe->radius - 2 * SKIN, 0);
    if (!touches(probe, *position, inner))
        return true;
    for (size_t i = 0; i < RTK_COUNT(ways); i++) {
        rtk_hit hit =
            rtk_probe_cast(probe, *position, rtk_vec3_add_scaled(*position, ways[i], 0.1F));
        if (hit.found && hit.distance == 0)
            *position = back_off(probe, *position, &hit);
    }
    return !touches(probe, *position, 0);
}
