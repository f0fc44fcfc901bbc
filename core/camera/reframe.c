#include "camera/reframe.h"

#define TARGET_RADIUS 0.35F /* So much around the anchor stays in the picture, in metres. */
#define SAFE_SHARE 0.9F     /* It stays in this share of the field of view. */
#define RETURN_RATE 120.0F  /* In degrees a second. */

static const rtk_field reframing_fields[] = {
    RTK_STATE(rtk_reframing, aside),
    RTK_STATE(rtk_reframing, is_held),
};

const rtk_struct rtk_reframing_table = {RTK_STRUCT("reframing", rtk_reframing, reframing_fields)};

static rtk_vec2 angles_to(const rtk_camera *camera, rtk_vec3 point, const rtk_camera_step *step) {
    rtk_vec3 way = rtk_vec3_sub(point, camera->position);
    if (rtk_vec3_length(way) < 0.01F)
        way = RTK_ZERO;
    return rtk_view_angles(rtk_aim_level(way, RTK_Z, step->up, camera->rotation), step->level);
}

rtk_vec2 rtk_looks_aside(const rtk_camera *camera, rtk_vec3 point, const rtk_camera_step *step) {
    rtk_vec2 own = rtk_view_angles(camera->rotation, step->level);
    rtk_vec2 direct = angles_to(camera, point, step);
    return (rtk_vec2){remainderf(own.x - direct.x, 360), own.y - direct.y};
}

void rtk_look_aside(rtk_camera *camera, rtk_vec3 point, rtk_vec2 aside,
                    const rtk_camera_step *step) {
    rtk_vec2 own = rtk_view_angles(camera->rotation, step->level);
    rtk_vec2 direct = angles_to(camera, point, step);
    rtk_quat unrolled = rtk_view_rotation(own.x, own.y, step->level);
    rtk_quat roll = rtk_quat_mul(rtk_quat_inverse(unrolled), camera->rotation);
    float pitch = rtk_clampf(direct.y + aside.y, -88, 88);
    camera->rotation = rtk_quat_normalize(
        rtk_quat_mul(rtk_view_rotation(direct.x + aside.x, pitch, step->level), roll));
}

void rtk_move_facing(rtk_camera *camera, rtk_vec3 position, rtk_vec3 point,
                     const rtk_camera_step *step) {
    if (rtk_vec3_equal(camera->position, position))
        return;
    rtk_vec2 aside = rtk_looks_aside(camera, point, step);
    camera->position = position;
    rtk_look_aside(camera, point, aside, step);
}

static rtk_vec2 within_frame(const rtk_camera *camera, rtk_vec2 aside, float aspect) {
    float distance = rtk_maxf(rtk_vec3_distance(camera->position, camera->anchor), RTK_TOO_CLOSE);
    float size = (float)rtk_degrees(rtk_asin(TARGET_RADIUS / distance));
    float wide = rtk_fov_for(rtk_view_height(&camera->lens, 1) * aspect, 1);
    float across = rtk_maxf(wide / 2 * SAFE_SHARE - size, 0);
    float upward = rtk_maxf(camera->lens.fov / 2 * SAFE_SHARE - size, 0);
    /* What is behind the camera is on neither side, so the camera must not lean to one. */
    float lean = rtk_clampf((180 - fabsf(aside.x)) / 90, 0, 1);
    return (rtk_vec2){rtk_clampf(aside.x, -across, across) * lean,
                      rtk_clampf(aside.y, -upward, upward)};
}

static bool differ(rtk_vec2 a, rtk_vec2 b) {
    return a.x != b.x || a.y != b.y;
}

static rtk_vec2 approach(rtk_vec2 from, rtk_vec2 to, double dt) {
    float most = RETURN_RATE * (float)dt;
    return (rtk_vec2){rtk_clampf(to.x, from.x - most, from.x + most),
                      rtk_clampf(to.y, from.y - most, from.y + most)};
}

static void settle(rtk_reframing *memory, rtk_camera *camera, rtk_vec2 wanted, rtk_vec2 allowed,
                   const rtk_camera_step *step) {
    if (!step->snap && !step->warped && (memory->is_held || differ(allowed, wanted)))
        allowed = approach(memory->aside, allowed, step->dt);
    *memory = (rtk_reframing){allowed, differ(allowed, wanted)};
    if (memory->is_held)
        rtk_look_aside(camera, camera->anchor, allowed, step);
}

void rtk_keep_in_frame(rtk_reframing *memory, rtk_camera *camera, const rtk_camera_step *step) {
    if (camera->lens.projection == RTK_ORTHOGRAPHIC)
        return;
    rtk_vec2 wanted = rtk_looks_aside(camera, camera->anchor, step);
    settle(memory, camera, wanted, within_frame(camera, wanted, step->aspect), step);
}

void rtk_release_frame(rtk_reframing *memory, rtk_camera *camera, const rtk_camera_step *step) {
    if (!memory->is_held)
        return;
    rtk_vec2 wanted = rtk_looks_aside(camera, camera->anchor, step);
    settle(memory, camera, wanted, wanted, step);
}
