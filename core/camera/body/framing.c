/* Framing: moves the camera, without turning it, to keep its target within zones of the screen. */
#include "camera/extension/confine.h"
#include "camera/vcam.h"
#include "camera/zones.h"
#include "world/entity.h"

static const rtk_field framing_fields[] = {
    RTK_VEC3(rtk_framing_def, offset, "The point to track, in the target's axes."),
    RTK_FLOAT(rtk_framing_def, distance, "Its depth in front of the camera, in metres.",
              .initial = {10}, .flags = RTK_POSITIVE),
    RTK_ZONE_FIELDS(rtk_framing_def),
    RTK_DAMPING(rtk_framing_def, damping,
                "Seconds to close 99% of a gap: across, up and in depth."),
};

typedef struct framing_memory {
    rtk_zone_memory zones;
    float depth, depth_speed;
    rtk_quat axes; /* That it last framed in. Zero before its first update. */
} framing_memory;

static const rtk_field framing_memory_fields[] = {
    RTK_NESTED(framing_memory, zones, &rtk_zone_memory_table, ""),
    RTK_FLOAT(framing_memory, depth, ""),
    RTK_FLOAT(framing_memory, depth_speed, ""),
    RTK_QUAT(framing_memory, axes, ""),
};

static bool is_part_of(const rtk_world *world, rtk_id part, rtk_id whole) {
    while (part && part != whole) {
        const rtk_entity_state *entity = rtk_lookup(world, part, &rtk_entity_kind);
        part = entity ? entity->object.owner : 0;
    }
    return part != 0;
}

/* Whether the camera has its rotation from an aim that tracks the very thing that is framed. */
static bool is_turned_after_target(const rtk_camera_step *step, const rtk_camera *camera) {
    const rtk_vcam_object *vcam = rtk_lookup_vcam(step->world, step->vcam.id);
    rtk_id aim_id = vcam ? vcam->components[RTK_AIM] : 0;
    const void *aim = aim_id ? rtk_lookup_any(step->world, aim_id) : NULL;
    const rtk_component_type *type = aim ? rtk_type_of_component(aim) : NULL;
    return (type == &rtk_aim_look_at || type == &rtk_aim_composer) && !step->turned &&
           !step->inherited && rtk_quat_equal(camera->rotation, vcam->def.rotation) &&
           is_part_of(step->world, step->look_at.id, step->follow.id);
}

/* Were it to frame in such an aim's axes, each would undo the other's work on every update, and the
 * camera would creep round its target for as long as they disagreed. */
static rtk_quat axes_to_frame_in(const framing_memory *self, const rtk_camera_step *step,
                                 const rtk_camera *camera) {
    bool has_framed = rtk_quat_dot(self->axes, self->axes) > 0;
    return has_framed && is_turned_after_target(step, camera) ? self->axes : camera->rotation;
}

/* However slow the damping, the target stays in front. */
static float next_depth(const rtk_framing_def *def, framing_memory *self, float now,
                        const rtk_camera_step *step) {
    if (step->snap) {
        self->depth_speed = 0;
        self->depth = step->inherited ? now : def->distance;
    } else if (!step->warped) {
        float travel = rtk_frame_travel(now - self->depth, &self->depth_speed, step->dt);
        rtk_decay decay = rtk_decay_over(def->damping.z, step->dt);
        self->depth = def->distance + rtk_close_gap(decay, now - def->distance, travel);
    }
    return self->depth = rtk_maxf(self->depth, def->distance / 10);
}

/* Along an axis on which the camera is held in bounds, it is not where its dead zone supposes. Left
 * there, it would show the target off-centre for good. */
static rtk_zones zones_in_force(const rtk_framing_def *def, const rtk_camera_step *step,
                                const rtk_camera *camera) {
    const float slack = 1e-4F;
    rtk_zones zones = def->zones;
    rtk_vec3 held = rtk_quat_rotate(rtk_quat_inverse(camera->rotation), rtk_confinement(step));
    if (fabsf(held.x) > slack)
        zones.dead_zone.x = 0;
    if (fabsf(held.y) > slack)
        zones.dead_zone.y = 0;
    return zones;
}

static rtk_vec2 size_at(const rtk_camera *camera, float aspect, float depth) {
    float height = rtk_view_height(&camera->lens, rtk_maxf(depth, RTK_TOO_CLOSE));
    return (rtk_vec2){height * aspect, height};
}

static rtk_vec2 on_screen(const rtk_camera *camera, rtk_vec3 seen, rtk_vec2 size) {
    rtk_vec2 shift = camera->lens.shift;
    return (rtk_vec2){seen.x / size.x - shift.x, seen.y / size.y - shift.y};
}

static void put_at(rtk_camera *camera, rtk_vec3 point, rtk_vec2 screen, rtk_vec2 size,
                   float depth) {
    rtk_vec2 shift = camera->lens.shift;
    rtk_vec3 seen = {(screen.x + shift.x) * size.x, (screen.y + shift.y) * size.y, depth};
    rtk_vec3 position = rtk_vec3_sub(point, rtk_from_view(camera->rotation, seen));
    if (!rtk_is_rounding(position, camera->position))
        camera->position = position;
}

static void framing_update(void *settings, void *memory, const rtk_camera_step *step,
                           rtk_camera *camera) {
    const rtk_framing_def *def = settings;
    framing_memory *self = memory;
    if (!step->follow.id)
        return;
    rtk_vec3 point = rtk_target_point(&step->follow, def->offset);
    rtk_vec3 ahead = rtk_look_ahead(&def->zones, &self->zones, point, step);
    rtk_follow_subject(step, camera, point);
    camera->watches_subject |= step->look_at.id == step->follow.id;

    camera->rotation = self->axes = axes_to_frame_in(self, step, camera);
    rtk_zones zones = zones_in_force(def, step, camera);
    rtk_vec3 seen = rtk_in_view(camera, ahead);
    float depth = next_depth(def, self, seen.z, step);
    rtk_vec2 size = size_at(camera, step->aspect, depth);
    rtk_vec2 now = on_screen(camera, seen, size);
    put_at(camera, ahead, rtk_draw_into_zones(&zones, &self->zones, now, def->damping, step), size,
           depth);
    if (rtk_vec3_equal(ahead, point))
        return;

    /* However far ahead it looks, the target itself stays in the soft zone. */
    seen = rtk_in_view(camera, point);
    depth = rtk_maxf(seen.z, def->distance / 10);
    rtk_vec2 there = size_at(camera, step->aspect, depth);
    now = on_screen(camera, seen, there);
    put_at(camera, point, rtk_within_soft_zone(&zones, now), there, depth);
    seen = rtk_in_view(camera, ahead);
    self->zones.screen = on_screen(camera, seen, size);
}

RTK_COMPONENT(
    rtk_body_framing, RTK_BODY, framing,
    "Moves the camera, without turning it, to keep its target within zones of the screen.",
    .run[RTK_UPDATE] = framing_update);
