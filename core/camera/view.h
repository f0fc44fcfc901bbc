/* The geometry of one camera: its lens, its axes, and what it takes to put a point on screen. */
#ifndef RTK_CAMERA_VIEW_H
#define RTK_CAMERA_VIEW_H

#include "base/maths.h"

#include <retake/camera.h>

extern const rtk_struct rtk_lens_table;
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

/* The height in metres of what the lens takes in at a depth. */
float rtk_view_height(const rtk_lens *lens, float depth);
/* The `fov` that takes in that height at that depth, within the lens's range. */
float rtk_fov_for(float height, float depth);

/* The rotation with a level horizon under which `direction`, in the world, lies along `in_view`.
 * Where the heading is free, it is that of `current`. */
rtk_quat rtk_aim_level(rtk_vec3 direction, rtk_vec3 in_view, rtk_vec3 up, rtk_quat current);

/* Turns +Y to `up`. Yaw and pitch are measured in these axes. */
rtk_quat rtk_level_axes(rtk_vec3 up);
/* A camera's yaw and pitch, and back. Straight up or down, the yaw is still defined. */
rtk_vec2 rtk_view_angles(rtk_quat rotation, rtk_vec3 up);
rtk_quat rtk_view_rotation(float yaw, float pitch, rtk_vec3 up);
/* A target's rotation with only its yaw, or only its yaw and pitch. */
rtk_quat rtk_heading_axes(rtk_quat facing, rtk_vec3 up);
rtk_quat rtk_without_roll(rtk_quat facing, rtk_vec3 up);

/* Whether two points differ only as floats of their size must. */
static inline bool rtk_is_rounding(rtk_vec3 a, rtk_vec3 b) {
    float size = rtk_maxf(rtk_maxf(fabsf(a.x), fabsf(a.y)), rtk_maxf(fabsf(a.z), 4));
    return rtk_vec3_distance(a, b) < size * 3e-7F;
}

#endif
