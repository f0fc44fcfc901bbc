/* Composer: turns the camera to keep its target within zones of the screen. */
#include "camera/component.h"
#include "camera/zones.h"

static const rtk_field composer_fields[] = {
    RTK_VEC3(rtk_composer_def, offset, "The point to track, in the target's axes."),
    RTK_ZONE_FIELDS(rtk_composer_def),
    RTK_DAMPING(rtk_composer_def, damping,
                "Seconds to close 99% of the way to the dead zone: across, and up."),
};

typedef struct composer_memory {
    rtk_zone_memory zones;
    rtk_vec3 up; /* This is what its horizon was last levelled to. */
} composer_memory;

static const rtk_field composer_memory_fields[] = {
    RTK_NESTED(composer_memory, zones, &rtk_zone_memory_table, ""),
    RTK_STATE(composer_memory, up),
};

/* The screen's size in metres: at a depth of 1, or at any if orthographic. */
typedef struct screen_size {
    float width, height;
    bool is_flat;
    rtk_vec2 shift;
} screen_size;

/* What is beside or behind the camera counts as far off screen, on the side where it is. */
static rtk_vec2 on_screen(screen_size size, rtk_vec3 seen) {
    float aside = fabsf(seen.x) + fabsf(seen.y);
    if (seen.z <= aside / 100) {
        float far_off = 100 / rtk_maxf(aside, RTK_TOO_CLOSE);
        rtk_vec2 side = aside > RTK_TOO_CLOSE ? (rtk_vec2){seen.x * far_off, seen.y * far_off}
                                              : (rtk_vec2){100, 0};
        return (rtk_vec2){side.x / size.width, side.y / size.height};
    }
    float depth = size.is_flat ? 1 : seen.z;
    return (rtk_vec2){seen.x / (size.width * depth) - size.shift.x,
                      seen.y / (size.height * depth) - size.shift.y};
}

static void put_at(rtk_camera *camera, screen_size size, rtk_vec3 point, rtk_vec2 screen,
                   rtk_vec3 up) {
    rtk_vec3 direction = rtk_vec3_sub(point, camera->position);
    rtk_vec3 seen = {(screen.x + size.shift.x) * size.width,
                     (screen.y + size.shift.y) * size.height, 1};
    if (size.is_flat) {
        float left = rtk_vec3_dot(direction, direction) - seen.x * seen.x - seen.y * seen.y;
        seen.z = sqrtf(rtk_maxf(left, RTK_TOO_CLOSE));
    }
    camera->rotation = rtk_aim_level(direction, seen, up, camera->rotation);
}

static bool is_on(const rtk_camera *camera, rtk_vec3 point) {
    rtk_vec3 apart = rtk_vec3_sub(point, camera->position);
    return rtk_vec3_dot(apart, apart) < RTK_TOO_CLOSE * RTK_TOO_CLOSE;
}

static void composer_update(void *settings, void *memory, const rtk_camera_step *step,
                            rtk_camera *camera) {
    const rtk_composer_def *def = settings;
    composer_memory *self = memory;
    if (!step->look_at.id)
        return;
    rtk_vec3 point = rtk_target_point(&step->look_at, def->offset);
    rtk_vec3 ahead = rtk_look_ahead(&def->zones, &self->zones, point, step);
    rtk_watch_subject(camera, point);
    if (is_on(camera, ahead))
        return;

    float height = rtk_view_height(&camera->lens, 1);
    screen_size size = {height * step->aspect, height, camera->lens.projection == RTK_ORTHOGRAPHIC,
                        camera->lens.shift};
    rtk_vec2 now = on_screen(size, rtk_in_view(camera, ahead));
    rtk_vec2 wanted = rtk_draw_into_zones(&def->zones, &self->zones, now, def->damping, step);
    if (step->snap || !rtk_vec2_equal(wanted, now) || !rtk_vec3_equal(step->up, self->up))
        put_at(camera, size, ahead, wanted, step->up);
    self->up = step->up;
    if (rtk_vec3_equal(ahead, point) || is_on(camera, point))
        return;

    /* However far ahead it looks, the target itself stays in the soft zone. */
    now = on_screen(size, rtk_in_view(camera, point));
    wanted = rtk_within_soft_zone(&def->zones, now);
    if (!rtk_vec2_equal(wanted, now)) {
        put_at(camera, size, point, wanted, step->up);
        self->zones.screen = on_screen(size, rtk_in_view(camera, ahead));
    }
}

RTK_COMPONENT(rtk_aim_composer, RTK_AIM, composer,
              "Turns the camera to keep its target within zones of the screen.",
              .run[RTK_UPDATE] = composer_update);
