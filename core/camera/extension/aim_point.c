/* Aim point: finds what is under the crosshair, and what a shot from the muzzle would really
 * hit. */
#include "camera/component.h"
#include "world/events.h"

#include <retake/physics.h>

typedef struct aim_point_memory {
    rtk_id target, blocker;
    rtk_vec3 point, impact, origin, direction;
    bool blocked;
    uint8_t unused[7];
} aim_point_memory;

static const rtk_field aim_point_memory_fields[] = {
    RTK_STATE_OBJECT(aim_point_memory, target), RTK_STATE_OBJECT(aim_point_memory, blocker),
    RTK_STATE_POINT(aim_point_memory, point),   RTK_STATE_POINT(aim_point_memory, impact),
    RTK_STATE_POINT(aim_point_memory, origin),  RTK_STATE(aim_point_memory, direction),
    RTK_STATE(aim_point_memory, blocked),       RTK_PADDING(aim_point_memory, unused),
};

#define RESULT(member, value_of)                                                                   \
    static rtk_value get_##member(rtk_world *world, const void *object) {                          \
        (void)world;                                                                               \
        const char *memory = (const char *)object + RTK_MEMORY_OFFSET(sizeof(rtk_aim_point_def));  \
        return value_of(((const aim_point_memory *)memory)->member);                               \
    }

RESULT(point, rtk_vec3_value)
RESULT(target, rtk_object_value)
RESULT(origin, rtk_vec3_value)
RESULT(direction, rtk_vec3_value)
RESULT(impact, rtk_vec3_value)
RESULT(blocked, rtk_bool_value)
RESULT(blocker, rtk_object_value)

static const rtk_field aim_point_fields[] = {
    RTK_VEC3(rtk_aim_point_def, muzzle, "Where shots start, in the follow target's axes.",
             .initial = {0, 1.5, 0}),
    RTK_VEC2(rtk_aim_point_def, screen, "Where the crosshair is."),
    RTK_FLOAT(rtk_aim_point_def, distance, "How far it looks past the muzzle, in metres.",
              .initial = {200}, .flags = RTK_POSITIVE),
    RTK_NAMES(rtk_aim_point_def, layers, "The layers that can be hit; all if nil."),
    RTK_BOOL(rtk_aim_point_def, steady,
             "Whether the crosshair stays on its point while noise and impulses shake the camera.",
             .initial = {true}),
    RTK_GETTER(RTK_FIELD_VEC3, "point", get_point, "The point under the crosshair."),
    RTK_GETTER(RTK_FIELD_OBJECT, "target", get_target, "The entity that is there.",
               .refers_to = "entity"),
    RTK_GETTER(RTK_FIELD_VEC3, "origin", get_origin, "The muzzle, in the world."),
    RTK_GETTER(RTK_FIELD_VEC3, "direction", get_direction, "From the muzzle to `point`."),
    RTK_GETTER(RTK_FIELD_VEC3, "impact", get_impact, "Where a shot in that direction stops."),
    RTK_GETTER(RTK_FIELD_BOOL, "blocked", get_blocked, "Whether it stops short of `point`."),
    RTK_GETTER(RTK_FIELD_OBJECT, "blocker", get_blocker, "The entity that then stops it.",
               .refers_to = "entity"),
};

static rtk_hit cast(const rtk_aim_point_def *def, const rtk_camera_step *step, rtk_vec3 from,
                    rtk_vec3 direction, float distance) {
    rtk_entity shooter = {step->follow.id};
    rtk_ray ray = {from, direction, distance,
                   .filter = {&shooter, shooter.id != 0, RTK_AMONG_SHAPES,
                              rtk_camera_step_text(step, def->layers_key)}};
    rtk_hit hit = {0};
    rtk_defer(step->world, rtk_raycast(step->world, &ray, &hit));
    if (!hit.found)
        hit.position = rtk_vec3_add_scaled(from, direction, distance);
    return hit;
}

/* Until the pipeline ends, a camera's rotation lacks its dutch, which the screen has. */
static rtk_camera as_shown(const rtk_camera *camera) {
    rtk_camera shown = *camera;
    shown.rotation = rtk_add_dutch(camera->rotation, camera->lens.dutch);
    return shown;
}

static void find_point(const rtk_aim_point_def *def, aim_point_memory *self,
                       const rtk_camera_step *step, const rtk_camera *camera) {
    const float skin = 0.01F;
    rtk_camera shown = as_shown(camera);
    rtk_vec3 eye =
        rtk_camera_unproject(&shown, step->aspect, (rtk_vec3){def->screen.x, def->screen.y, 0});
    shown.position = rtk_vec3_sub(shown.position, eye);
    rtk_vec3 sight = rtk_vec3_unit_or(
        rtk_camera_unproject(&shown, step->aspect, (rtk_vec3){def->screen.x, def->screen.y, 1}),
        RTK_Z);
    rtk_vec3 muzzle = step->follow.id ? rtk_target_point(&step->follow, def->muzzle) : eye;
    if (!rtk_vec3_finite(rtk_vec3_add(eye, muzzle)))
        return;

    /* The ray starts level with the muzzle, so that nobody aims at what is behind them. */
    float behind = rtk_maxf(rtk_vec3_dot(rtk_vec3_sub(muzzle, eye), sight), 0);
    rtk_hit seen = cast(def, step, rtk_vec3_add_scaled(eye, sight, behind), sight, def->distance);
    rtk_vec3 path = rtk_vec3_sub(seen.position, muzzle), direction = rtk_vec3_unit_or(path, sight);
    rtk_hit stop = cast(def, step, muzzle, direction, rtk_maxf(rtk_vec3_length(path) - skin, 0));
    *self = (aim_point_memory){
        seen.entity.id, stop.entity.id, seen.position, stop.found ? stop.position : seen.position,
        muzzle,         direction,      stop.found};
}

static void aim_point_after_aim(void *settings, void *memory, const rtk_camera_step *step,
                                rtk_camera *camera) {
    if (((const rtk_aim_point_def *)settings)->steady)
        find_point(settings, memory, step, camera);
}

/* The least turn that brings the point back leaves the shake its travel and its roll. */
static void aim_point_after_finalize(void *settings, void *memory, const rtk_camera_step *step,
                                     rtk_camera *camera) {
    const rtk_aim_point_def *def = settings;
    aim_point_memory *self = memory;
    if (!def->steady) {
        find_point(def, self, step, camera);
        return;
    }
    rtk_camera shown = as_shown(camera);
    rtk_vec3 wanted = rtk_vec3_sub(self->point, camera->position);
    rtk_vec3 crosshair = {def->screen.x, def->screen.y, rtk_in_view(&shown, self->point).z};
    shown.position = RTK_ZERO;
    rtk_vec3 now = rtk_camera_unproject(&shown, step->aspect, crosshair);
    if (crosshair.z > RTK_TOO_CLOSE && !rtk_is_rounding(wanted, now))
        camera->rotation =
            rtk_quat_normalize(rtk_quat_mul(rtk_quat_between(now, wanted), camera->rotation));
}

RTK_COMPONENT(rtk_extension_aim_point, RTK_EXTENSION, aim_point,
              "Finds what is under the crosshair, and the way to it from a muzzle.",
              .run[RTK_AFTER_AIM] = aim_point_after_aim,
              .run[RTK_AFTER_FINALIZE] = aim_point_after_finalize);
