/* The geometry of one camera: its axes, and what it takes to put a point on screen. */
#ifndef RTK_CAMERA_VIEW_H
#define RTK_CAMERA_VIEW_H

#include "base/maths.h"
#include "camera/lens.h"

#include <retake/camera.h>

extern const rtk_struct rtk_camera_table;
extern const char *const rtk_blend_hint_names[];

/* Closer than this, in metres, two points have no direction between them. */
#define RTK_TOO_CLOSE 1e-5F

#define RTK_CAMERA_FORWARD ((rtk_vec3){0, 0, -1})

/* At the origin, with the default lens. */
rtk_camera rtk_camera_at_rest(void);
bool rtk_camera_is_finite(const rtk_camera *camera);

/* The rotation with that much more dutch. */
rtk_quat rtk_add_dutch(rtk_quat rotation, float degrees);

/* A point as (right, up, depth) from the camera. */
static inline rtk_vec3 rtk_in_view(const rtk_camera *camera, rtk_vec3 point) {
    rtk_vec3 local =
        rtk_quat_rotate(rtk_quat_inverse(camera->rotation), rtk_vec3_sub(point, camera->position));
    return (rtk_vec3){local.x, local.y, -local.z};
}

/* The other way, for an offset. */
static inline rtk_vec3 rtk_from_view(rtk_quat rotation, rtk_vec3 offset) {
    return rtk_quat_rotate(rotation, (rtk_vec3){offset.x, offset.y, -offset.z});
}

/* The rotation with a level horizon under which `direction`, in the world, lies along `in_view`.
 * Where the heading is free, it is that of `current`. */
rtk_quat rtk_aim_level(rtk_vec3 direction, rtk_vec3 in_view, rtk_vec3 up, rtk_quat current);

/* Level axes have `up` as their +Y. No rule gives such axes for every `up` without a flip
 * somewhere, so the last ones are tilted to each new `up` by the least turn. */
rtk_quat rtk_carry_level(rtk_quat level, rtk_vec3 up);
/* A camera's yaw and pitch in level axes, and back. Straight up or down, the yaw is still
 * defined. */
rtk_vec2 rtk_view_angles(rtk_quat rotation, rtk_quat level);
rtk_quat rtk_view_rotation(float yaw, float pitch, rtk_quat level);
/* A target's rotation with only its yaw, or only its yaw and pitch. */
rtk_quat rtk_heading_axes(rtk_quat facing, rtk_vec3 up);
rtk_quat rtk_without_roll(rtk_quat facing, rtk_vec3 up);

/* Whether two points differ only as floats of their size must. */
static inline bool rtk_is_rounding(rtk_vec3 a, rtk_vec3 b) {
    float size = rtk_maxf(rtk_maxf(fabsf(a.x), fabsf(a.y)), rtk_maxf(fabsf(a.z), 4));
    return rtk_vec3_distance(a, b) < size * 3e-7F;
}

#endif
