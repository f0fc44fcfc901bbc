/* Keeping a target in its place on screen: what the composer and the framing body share. */
#ifndef RTK_CAMERA_ZONES_H
#define RTK_CAMERA_ZONES_H

#include "camera/component.h"
#include "camera/damping.h"

/* The rows for a definition's `zones`, which are options of the component itself. */
/* clang-format off */
#define RTK_ZONE_FIELDS(def_type) \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, zones, screen, "Where on screen the target belongs."), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, zones, dead_zone, \
        "The width and height around that within which it may move freely.", \
        RTK_AT_LEAST(0), .flags = RTK_UNIFORM), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, zones, soft_zone, \
        "The width and height that it never leaves, whatever the damping.", \
        .initial = {0.8, 0.8}, RTK_AT_LEAST(0), .flags = RTK_UNIFORM), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, zones, lookahead, \
        "Frames where the target will be in this many seconds.", RTK_AT_LEAST(0)), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, zones, lookahead_smoothing, \
        "The damping of the velocity that `lookahead` goes by.", .initial = {1}, RTK_AT_LEAST(0))
/* clang-format on */

typedef struct rtk_zone_memory {
    rtk_vec2 screen, screen_speed; /* Where the last update left the tracked point. */
    rtk_vec3 point, velocity;
} rtk_zone_memory;

extern const rtk_struct rtk_zone_memory_table;

/* Where the point is heading. */
rtk_vec3 rtk_look_ahead(const rtk_zones *zones, rtk_zone_memory *memory, rtk_vec3 point,
                        const rtk_camera_step *step);
/* Where a point that is now at `screen` should be after this step. Exactly `screen` if the camera
 * need not move. */
rtk_vec2 rtk_draw_into_zones(const rtk_zones *zones, rtk_zone_memory *memory, rtk_vec2 screen,
                             rtk_vec3 damping, const rtk_camera_step *step);
rtk_vec2 rtk_within_soft_zone(const rtk_zones *zones, rtk_vec2 screen);

static inline bool rtk_vec2_equal(rtk_vec2 a, rtk_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

#endif
