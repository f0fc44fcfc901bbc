#include "camera/zones.h"

/* Less than this on screen is rounding, which a camera at rest must not chase. */
#define ROUNDING 2e-6F

static const rtk_field memory_fields[] = {
    RTK_VEC2(rtk_zone_memory, screen, ""),
    RTK_VEC2(rtk_zone_memory, screen_speed, ""),
    RTK_VEC3(rtk_zone_memory, point, "", .flags = RTK_WORLD_POINT),
    RTK_VEC3(rtk_zone_memory, velocity, ""),
};

const rtk_struct rtk_zone_memory_table = {RTK_STRUCT("zones", rtk_zone_memory, memory_fields)};

rtk_vec3 rtk_look_ahead(const rtk_zones *zones, rtk_zone_memory *memory, rtk_vec3 point,
                        const rtk_camera_step *step) {
    if (step->snap || zones->lookahead == 0) {
        memory->velocity = RTK_ZERO;
    } else if (!step->warped && step->dt > 0) {
        rtk_vec3 now = rtk_vec3_scale(rtk_vec3_sub(point, memory->point), 1 / (float)step->dt);
        rtk_vec3 gap = rtk_vec3_sub(memory->velocity, now);
        rtk_decay decay = rtk_decay_over(zones->lookahead_smoothing, step->dt);
        memory->velocity = (rtk_vec3){now.x + rtk_close_gap(decay, gap.x, 0),
                                      now.y + rtk_close_gap(decay, gap.y, 0),
                                      now.z + rtk_close_gap(decay, gap.z, 0)};
    }
    memory->point = point;
    return rtk_vec3_add_scaled(point, memory->velocity, zones->lookahead);
}

static float within(float value, float center, float width) {
    float inside = rtk_clampf(value, center - width / 2, center + width / 2);
    return fabsf(inside - value) > ROUNDING ? inside : value;
}

rtk_vec2 rtk_within_soft_zone(const rtk_zones *zones, rtk_vec2 screen) {
    return (rtk_vec2){within(screen.x, zones->screen.x, zones->soft_zone.x),
                      within(screen.y, zones->screen.y, zones->soft_zone.y)};
}

static float draw_in(float now, float edge, rtk_decay decay, float travel) {
    float excess = now - edge;
    return edge + rtk_close_gap(decay, excess, rtk_agreed(excess, travel));
}

rtk_vec2 rtk_draw_into_zones(const rtk_zones *zones, rtk_zone_memory *memory, rtk_vec2 screen,
                             rtk_vec3 damping, const rtk_camera_step *step) {
    if (step->snap && !step->inherited) {
        memory->screen_speed = (rtk_vec2){0, 0};
        return memory->screen = zones->screen;
    }
    if (step->inherited)
        memory->screen = screen;
    else if (step->warped)
        return memory->screen;

    rtk_vec2 travel = {
        rtk_frame_travel(screen.x - memory->screen.x, &memory->screen_speed.x, step->dt),
        rtk_frame_travel(screen.y - memory->screen.y, &memory->screen_speed.y, step->dt)};
    rtk_vec2 edge = {within(screen.x, zones->screen.x, zones->dead_zone.x),
                     within(screen.y, zones->screen.y, zones->dead_zone.y)};
    if (!rtk_vec2_equal(edge, screen)) {
        rtk_decay across = rtk_decay_over(damping.x, step->dt);
        rtk_decay upward = damping.y == damping.x ? across : rtk_decay_over(damping.y, step->dt);
        screen = (rtk_vec2){draw_in(screen.x, edge.x, across, travel.x),
                            draw_in(screen.y, edge.y, upward, travel.y)};
    }
    return memory->screen = rtk_within_soft_zone(zones, screen);
}
