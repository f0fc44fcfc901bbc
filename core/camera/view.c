#include "camera/view.h"

#include "world/store.h"

#include <cglm/cam.h>

/* ---- Field tables ---- */

const char *const rtk_blend_hint_names[] = {"linear", "spherical", "cylindrical", NULL};

static const rtk_field camera_fields[] = {
    RTK_VEC3(rtk_camera, position, "In the world.", .flags = RTK_READ_ONLY | RTK_WORLD_POINT),
    RTK_QUAT(rtk_camera, rotation, "In the world, with the dutch.",
             .flags = RTK_READ_ONLY | RTK_LOOKS_BACK),
    RTK_NESTED(rtk_camera, lens, &rtk_lens_table, "Its lens.", .flags = RTK_READ_ONLY),
    RTK_VEC3(rtk_camera, subject, "The point that it tracks.",
             .flags = RTK_READ_ONLY | RTK_WORLD_POINT),
    RTK_ENUM(rtk_camera, blend_hint, rtk_blend_hint_names, "", .flags = RTK_HIDDEN),
    RTK_BOOL(rtk_camera, has_subject, "", .flags = RTK_HIDDEN),
    RTK_BOOL(rtk_camera, watches_subject, "", .flags = RTK_HIDDEN),
    RTK_STATE(rtk_camera, has_focus),
    RTK_PADDING(rtk_camera, unused),
    RTK_STATE_POINT(rtk_camera, focus),
    RTK_STATE_POINT(rtk_camera, anchor),
};

const rtk_struct rtk_camera_table = {RTK_STRUCT("camera", rtk_camera, camera_fields)};

rtk_camera rtk_camera_at_rest(void) {
    rtk_camera camera;
    rtk_struct_defaults(&rtk_camera_table, &camera);
    rtk_lens_resolve(&camera.lens);
    return camera;
}

bool rtk_camera_is_finite(const rtk_camera *camera) {
    return rtk_vec3_finite(camera->position) && rtk_vec3_finite(camera->subject) &&
           isfinite(rtk_quat_dot(camera->rotation, camera->rotation) + camera->lens.fov) &&
           isfinite(camera->lens.ortho_size) && isfinite(camera->lens.dutch) &&
           isfinite(camera->lens.flatness + camera->lens.flat_depth) &&
           isfinite(camera->lens.focus_distance) && rtk_vec3_finite(camera->focus);
}

/* ---- Turning ---- */

rtk_quat rtk_add_dutch(rtk_quat rotation, float degrees) {
    if (degrees == 0)
        return rotation;
    return rtk_quat_normalize(
        rtk_quat_mul(rotation, rtk_quat_axis_angle(RTK_CAMERA_FORWARD, degrees)));
}

/* The camera's right is level, so `in_view.x` of the direction lies along it. That leaves `ahead`
 * along the heading, which fixes the heading; and (ahead, rise) is (z, y) turned by the pitch. */
rtk_quat rtk_aim_level(rtk_vec3 direction, rtk_vec3 in_view, rtk_vec3 up, rtk_quat current) {
    direction = rtk_vec3_unit_or(direction, rtk_quat_rotate(current, RTK_CAMERA_FORWARD));
    in_view = rtk_vec3_unit_or(in_view, RTK_Z);
    float rise = rtk_vec3_dot(direction, up);
    rtk_vec3 level = rtk_vec3_add_scaled(direction, up, -rise);
    float level_squared = rtk_vec3_dot(level, level);
    float ahead = sqrtf(rtk_maxf(level_squared - in_view.x * in_view.x, 0));

    rtk_vec3 heading = level_squared > 1e-12F
                           ? rtk_vec3_add_scaled(rtk_vec3_scale(level, ahead),
                                                 rtk_vec3_cross(level, up), -in_view.x)
                           : rtk_vec3_cross(up, rtk_quat_rotate(current, RTK_X));
    heading = rtk_vec3_unit_or(rtk_vec3_flatten(heading, up), RTK_ZERO);
    if (rtk_vec3_equal(heading, RTK_ZERO))
        heading = rtk_vec3_perpendicular(up);

    float cosine = ahead * in_view.z + rise * in_view.y;
    float sine = rise * in_view.z - ahead * in_view.y;
    rtk_vec3 forward =
        rtk_vec3_unit_or(rtk_vec3_add_scaled(rtk_vec3_scale(heading, cosine), up, sine), heading);
    rtk_vec3 right = rtk_vec3_cross(heading, up);
    return rtk_quat_from_axes(right, rtk_vec3_cross(right, forward), rtk_vec3_scale(forward, -1));
}

void rtk_camera_face(rtk_camera *camera, rtk_vec3 direction, rtk_vec3 up) {
    camera->rotation = rtk_aim_level(direction, RTK_Z, up, camera->rotation);
}

rtk_quat rtk_carry_level(rtk_quat level, rtk_vec3 up) {
    rtk_vec3 last = rtk_quat_rotate(level, RTK_Y);
    if (rtk_is_rounding(last, up))
        return level;
    return rtk_quat_normalize(rtk_quat_mul(rtk_quat_between(last, up), level));
}

rtk_vec2 rtk_view_angles(rtk_quat rotation, rtk_quat level) {
    rtk_quat within = rtk_quat_mul(rtk_quat_inverse(level), rotation);
    rtk_angles angles = rtk_quat_angles(rtk_quat_about_face(within));
    return (rtk_vec2){angles.yaw, angles.pitch};
}

rtk_quat rtk_view_rotation(float yaw, float pitch, rtk_quat level) {
    return rtk_quat_mul(level, rtk_camera_facing((rtk_angles){yaw, pitch, 0}));
}

/* The target's side stays level when it faces straight up or down, so that gives the heading. */
static rtk_vec3 level_side(rtk_quat facing, rtk_vec3 up) {
    rtk_vec3 side = rtk_vec3_cross(up, rtk_quat_rotate(facing, RTK_Z));
    if (rtk_vec3_dot(side, side) < 1e-8F)
        side = rtk_quat_rotate(facing, RTK_X);
    return rtk_vec3_unit_or(side, RTK_X);
}

rtk_quat rtk_heading_axes(rtk_quat facing, rtk_vec3 up) {
    rtk_vec3 side = level_side(facing, up);
    return rtk_quat_from_axes(side, up, rtk_vec3_cross(side, up));
}

rtk_quat rtk_without_roll(rtk_quat facing, rtk_vec3 up) {
    rtk_vec3 side = level_side(facing, up), forward = rtk_quat_rotate(facing, RTK_Z);
    return rtk_quat_from_axes(side, rtk_vec3_cross(forward, side), forward);
}

/* ---- Projecting ---- */

/* A point behind the camera keeps its side of the screen. */
rtk_vec3 rtk_camera_project(const rtk_camera *camera, float aspect, rtk_vec3 point) {
    rtk_vec3 seen = rtk_in_view(camera, point);
    float height = rtk_view_height(&camera->lens, rtk_maxf(fabsf(seen.z), RTK_TOO_CLOSE));
    rtk_vec2 shift = camera->lens.shift;
    return (rtk_vec3){seen.x / (height * aspect) - shift.x, seen.y / height - shift.y, seen.z};
}

rtk_vec3 rtk_camera_unproject(const rtk_camera *camera, float aspect, rtk_vec3 screen) {
    float height = rtk_view_height(&camera->lens, fabsf(screen.z));
    rtk_vec2 shift = camera->lens.shift;
    rtk_vec3 offset = {(screen.x + shift.x) * height * aspect, (screen.y + shift.y) * height,
                       screen.z};
    return rtk_vec3_add(camera->position, rtk_from_view(camera->rotation, offset));
}

rtk_mat4 rtk_camera_view_matrix(const rtk_camera *camera) {
    rtk_quat inverse = rtk_quat_inverse(camera->rotation);
    rtk_vec3 origin = rtk_quat_rotate(inverse, rtk_vec3_scale(camera->position, -1));
    return rtk_mat4_from_transform(&(rtk_transform){origin, inverse, RTK_ONE});
}

/* Between projections, w is the view's height at a depth as a share of that at `flat_depth`. */
static void blended_projection(const rtk_lens *lens, float aspect, mat4 matrix) {
    float height = rtk_view_height(lens, lens->flat_depth);
    float base = lens->flatness, slope = (1 - base) / lens->flat_depth;
    /* An orthographic near plane may lie behind the point where the view's sides now meet. */
    float near = rtk_maxf(lens->near_plane, -base / slope / 2), w = base + slope * near;
    float scale = slope + 2 * w / (lens->far_plane - near);
    glm_mat4_zero(matrix);
    matrix[0][0] = 2 / (height * aspect);
    matrix[1][1] = 2 / height;
    matrix[2][2] = -scale;
    matrix[2][3] = -slope;
    matrix[3][2] = -w - scale * near;
    matrix[3][3] = base;
}

static void plain_projection(const rtk_lens *lens, float aspect, mat4 matrix) {
    float near = lens->near_plane, far = lens->far_plane;
    float slope = rtk_view_height(lens, 1) / 2;
    if (lens->projection == RTK_ORTHOGRAPHIC)
        glm_ortho(-slope * aspect, slope * aspect, -slope, slope, near, far, matrix);
    else
        glm_frustum(-slope * aspect * near, slope * aspect * near, -slope * near, slope * near,
                    near, far, matrix);
    if (isinf(far)) {
        matrix[2][2] = -1;
        matrix[3][2] = -2 * near;
    }
}

rtk_mat4 rtk_camera_projection_matrix(const rtk_camera *camera, float aspect,
                                      rtk_depth_range depth) {
    const rtk_lens *lens = &camera->lens;
    mat4 matrix;
    (lens->flat_depth > 0 ? blended_projection : plain_projection)(lens, aspect, matrix);
    for (int column = 2; column < 4; column++) {
        matrix[column][0] -= 2 * lens->shift.x * matrix[column][3];
        matrix[column][1] -= 2 * lens->shift.y * matrix[column][3];
    }
    for (int column = 2; column < 4 && depth == RTK_DEPTH_ZERO_TO_ONE; column++)
        matrix[column][2] = (matrix[column][2] + matrix[column][3]) / 2;
    rtk_mat4 result;
    memcpy(&result, matrix, sizeof result);
    return result;
}
