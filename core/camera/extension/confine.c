/* Confine: keeps the camera in a box or a polygon; when orthographic, the edges of its picture. */
#include "camera/extension/confine.h"

#include "camera/damping.h"
#include "camera/extension/polygon.h"
#include "camera/vcam.h"
#include "world/shift.h"

static const rtk_field confine_fields[] = {
    RTK_VEC3(rtk_confine_def, min, "One corner of the box.",
             .initial = {-INFINITY, -INFINITY, -INFINITY}, .flags = RTK_ENDLESS | RTK_WORLD_POINT),
    RTK_VEC3(rtk_confine_def, max, "The other.", .initial = {INFINITY, INFINITY, INFINITY},
             .flags = RTK_ENDLESS | RTK_WORLD_POINT),
    RTK_ASSET(rtk_confine_def, polygon, "polygon",
              "A list of points in the plane that the camera faces, or in its `plane`."),
    RTK_FLOAT(rtk_confine_def, damping, "Softens the bounds: seconds to give way by 99%.",
              RTK_AT_LEAST(0)),
};

typedef struct confine_memory {
    rtk_damper correction;
    int32_t facing; /* An rtk_plane. */
    rtk_asset_shift moved;
} confine_memory;

static const rtk_field confine_memory_fields[] = {
    RTK_NESTED(confine_memory, correction, &rtk_damper_table, "", .flags = RTK_NO_POINTS),
    RTK_INT(confine_memory, facing, ""),
    RTK_STATE_STRUCT(confine_memory, moved, &rtk_asset_shift_table),
};

static rtk_status check_confine(const void *instance, rtk_error *error) {
    const rtk_confine_def *def = instance;
    if (def->min.x > def->max.x || def->min.y > def->max.y || def->min.z > def->max.z)
        return rtk_fail(error, RTK_INVALID, "min must not be above max on any axis");
    return RTK_OK;
}

static rtk_vec3 magnitudes(rtk_quat rotation, rtk_vec3 local) {
    rtk_vec3 v = rtk_quat_rotate(rotation, local);
    return (rtk_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

/* Half the size of the box, along the world's axes, around an orthographic picture. */
static rtk_vec3 half_picture(const rtk_camera *camera, float aspect) {
    if (camera->lens.projection != RTK_ORTHOGRAPHIC)
        return RTK_ZERO;
    rtk_quat rotation = rtk_add_dutch(camera->rotation, camera->lens.dutch);
    float size = camera->lens.ortho_size;
    return rtk_vec3_add(magnitudes(rotation, (rtk_vec3){size * aspect, 0, 0}),
                        magnitudes(rotation, (rtk_vec3){0, size, 0}));
}

/* A picture that is wider than its bounds is centred on them. */
static float between(float value, float low, float high, float half) {
    return high - low < 2 * half ? (low + high) / 2 : rtk_clampf(value, low + half, high - half);
}

/* Along its line of sight, an orthographic camera's place makes no difference to the edges. */
static rtk_vec3 in_box(const rtk_confine_def *def, const rtk_camera *camera, rtk_vec3 half) {
    const float head_on = 0.9999F;
    rtk_vec3 at = camera->position, sight = RTK_ZERO;
    if (camera->lens.projection == RTK_ORTHOGRAPHIC)
        sight = magnitudes(camera->rotation, RTK_Z);
    return (rtk_vec3){sight.x > head_on ? at.x : between(at.x, def->min.x, def->max.x, half.x),
                      sight.y > head_on ? at.y : between(at.y, def->min.y, def->max.y, half.y),
                      sight.z > head_on ? at.z : between(at.z, def->min.z, def->max.z, half.z)};
}

static rtk_plane plane_faced(const rtk_camera *camera) {
    rtk_vec3 sight = magnitudes(camera->rotation, RTK_Z);
    if (sight.y > sight.x && sight.y > sight.z)
        return RTK_PLANE_XZ;
    return sight.x > sight.z ? RTK_PLANE_ZY : RTK_PLANE_XY;
}

static rtk_vec3 in_polygon(const rtk_polygon *polygon, rtk_plane plane, rtk_vec3 at,
                           rtk_vec3 half) {
    float *across = plane == RTK_PLANE_ZY ? &at.z : &at.x;
    float *upward = plane == RTK_PLANE_XZ ? &at.z : &at.y;
    rtk_vec2 size = {plane == RTK_PLANE_ZY ? half.z : half.x,
                     plane == RTK_PLANE_XZ ? half.z : half.y};
    rtk_vec2 inside = rtk_polygon_confine(polygon, (rtk_vec2){*across, *upward}, size);
    *across = inside.x;
    *upward = inside.y;
    return at;
}

static rtk_vec3 nearest_inside(const rtk_confine_def *def, const confine_memory *self,
                               const rtk_camera *camera, const rtk_camera_step *step) {
    /* A lens's shift moves an orthographic picture away from the camera. */
    rtk_camera centred = *camera;
    if (camera->lens.projection == RTK_ORTHOGRAPHIC)
        centred.position = rtk_camera_unproject(camera, step->aspect, RTK_ZERO);
    rtk_vec3 half = half_picture(camera, step->aspect);
    rtk_vec3 inside = in_box(def, &centred, half);
    const rtk_polygon *polygon = rtk_camera_step_asset(step, def->polygon_key);
    if (polygon) {
        rtk_vec3 moved = rtk_asset_offset(&self->moved, def->polygon_key);
        rtk_vec3 from = rtk_vec3_sub(inside, moved);
        rtk_vec3 to = in_polygon(polygon, polygon->plane ? polygon->plane : (rtk_plane)self->facing,
                                 from, half);
        /* A camera that is inside must not pick up the rounding of the way there and back. */
        if (!rtk_vec3_equal(to, from))
            inside = rtk_vec3_add(to, moved);
    }
    return rtk_vec3_sub(inside, rtk_vec3_sub(centred.position, camera->position));
}

/* It runs ahead of the aim, which then works from where the camera really is. */
static void confine_after_body(void *settings, void *memory, const rtk_camera_step *step,
                               rtk_camera *camera) {
    const rtk_confine_def *def = settings;
    confine_memory *self = memory;
    if (!rtk_vec3_finite(camera->position))
        return;
    if (self->facing == RTK_PLANE_AUTO)
        self->facing = (int32_t)plane_faced(camera);
    rtk_vec3 inside = nearest_inside(def, self, camera, step);
    rtk_damp_point(&self->correction, rtk_vec3_sub(inside, camera->position),
                   rtk_vec3_scale(RTK_ONE, def->damping), RTK_IDENTITY, step);
    camera->position = rtk_vec3_sub(inside, self->correction.lag);
}

/* A shake may not take the camera any further out of its bounds than it is without the shake. */
static void confine_shake(void *settings, void *memory, const rtk_camera_step *step,
                          rtk_camera *camera) {
    if (rtk_vec3_equal(step->shake, RTK_ZERO) || !rtk_vec3_finite(camera->position))
        return;
    rtk_camera moved = *camera;
    moved.position = rtk_vec3_sub(camera->position, step->shake);
    rtk_vec3 steady = nearest_inside(settings, memory, &moved, step);
    rtk_vec3 outside = rtk_vec3_sub(moved.position, steady);
    moved.position = rtk_vec3_add(steady, step->shake);
    rtk_vec3 inside = nearest_inside(settings, memory, &moved, step);
    if (!rtk_vec3_equal(inside, moved.position))
        camera->position = rtk_vec3_add(inside, outside);
}

static void shift_polygon(rtk_world *world, void *settings, rtk_vec3 by) {
    (void)world;
    rtk_confine_def *def = settings;
    confine_memory *self = RTK_MEMORY_AFTER(def);
    rtk_shift_asset(&self->moved, def->polygon_key, by);
}

RTK_COMPONENT_WITH(rtk_extension_confine, RTK_EXTENSION, confine, check_confine, shift_polygon,
                   "Keeps the camera in a box or a polygon; when orthographic, its whole picture.",
                   .run[RTK_AFTER_BODY] = confine_after_body,
                   .run[RTK_AFTER_FINALIZE] = confine_shake);

rtk_vec3 rtk_confinement(const rtk_camera_step *step) {
    const rtk_live_component *live =
        rtk_first_owned(step->world, step->vcam.id, &rtk_extension_confine_kind.kind);
    if (!live)
        return RTK_ZERO;
    const char *memory = (const char *)live + RTK_MEMORY_OFFSET(sizeof(rtk_confine_def));
    return ((const confine_memory *)memory)->correction.goal;
}
