/* Group framing: backs off or zooms out until all of a group is in the picture. */
#include "camera/damping.h"
#include "camera/group.h"

static const char *const fit_names[] = {"distance", "fov", NULL};

static const rtk_field group_framing_fields[] = {
    RTK_FLOAT(rtk_group_framing_def, size, "The share of the screen that the group may fill.",
              .initial = {0.8}, RTK_RANGE(0.01, 10)),
    RTK_ENUM(rtk_group_framing_def, adjust, fit_names,
             "What it changes. An orthographic camera changes its `ortho_size`."),
    RTK_FLOAT(rtk_group_framing_def, damping,
              "Seconds to close 99% of a gap. It never lets a member off the screen.",
              RTK_AT_LEAST(0)),
    RTK_VEC2(rtk_group_framing_def, distance_range, "The least and greatest, in metres.",
             .initial = {1, 10000}, RTK_AT_LEAST(0)),
    RTK_VEC2(rtk_group_framing_def, fov_range, "The least and greatest, in degrees.",
             .initial = {5, 120}, RTK_RANGE(0.01, 179)),
    RTK_VEC2(rtk_group_framing_def, ortho_size_range, "The least and greatest, in metres.",
             .initial = {1, 10000}, .flags = RTK_POSITIVE),
};

typedef struct group_framing_memory {
    rtk_number_damper amount;
    int32_t measure;
} group_framing_memory;

static const rtk_field group_framing_memory_fields[] = {
    RTK_STATE_STRUCT(group_framing_memory, amount, &rtk_number_damper_table),
    RTK_STATE(group_framing_memory, measure),
};

static rtk_status check_group_framing(const void *instance, rtk_error *error) {
    const rtk_group_framing_def *def = instance;
    RTK_TRY(rtk_check_range("distance_range", def->distance_range, error));
    RTK_TRY(rtk_check_range("fov_range", def->fov_range, error));
    return rtk_check_range("ortho_size_range", def->ortho_size_range, error);
}

typedef enum measure { DISTANCE = 1, FOV, ORTHO_SIZE } measure;

typedef struct fitting {
    const rtk_camera *camera;
    measure measure;
    float aspect, size;
    float depth; /* Of the group's middle. */
    float needed;
} fitting;

/* What it takes to fit a sphere on one axis, along which the screen spans `span` heights. */
static float needed_for(const fitting *fit, float aside, float depth, float radius, float span) {
    if (fit->measure == ORTHO_SIZE)
        return (aside + radius) / span;
    if (fit->measure == DISTANCE) {
        float slope = rtk_view_height(&fit->camera->lens, 1) / 2 * span;
        return (aside + radius * sqrtf(1 + slope * slope)) / slope - depth + fit->depth;
    }
    float distance = rtk_maxf(rtk_vec3_length((rtk_vec3){aside, depth, 0}), RTK_TOO_CLOSE);
    double edge = rtk_min(rtk_atan2(aside, depth) + rtk_asin(radius / distance), rtk_radians(89));
    return rtk_fov_for(2 * (float)rtk_tan(edge) / span, 1);
}

/* A shifted lens has more room on one side of its axis than on the other. */
static float needed_on_axis(const fitting *fit, float aside, float depth, float radius, float shift,
                            float span) {
    const float least_room = 0.01F;
    float needed = 0;
    for (int side = -1; side <= 1; side += 2) {
        if (shift == 0 && (side < 0) != (aside < 0))
            continue;
        float room = rtk_maxf(fit->size + 2 * (float)side * shift, least_room);
        needed = rtk_maxf(needed, needed_for(fit, (float)side * aside, depth, radius, room * span));
    }
    return needed;
}

static void fit_sphere(void *context, rtk_vec3 center, float radius) {
    fitting *fit = context;
    rtk_vec3 seen = rtk_in_view(fit->camera, center);
    rtk_vec2 shift = fit->camera->lens.shift;
    float across = needed_on_axis(fit, seen.x, seen.z, radius, shift.x, fit->aspect);
    float upward = needed_on_axis(fit, seen.y, seen.z, radius, shift.y, 1);
    fit->needed = rtk_maxf(fit->needed, rtk_maxf(across, upward));
}

static float needed_at(fitting fit, float size, const rtk_camera_step *step,
                       const rtk_target *group, rtk_vec2 range) {
    fit.size = size;
    rtk_each_sphere(step->world, group, fit_sphere, &fit);
    /* A distance is kept as a step back from the body's place, which leaves it the body's
     * damping. */
    return rtk_clampf(fit.needed, range.x, range.y) - (fit.measure == DISTANCE ? fit.depth : 0);
}

static void group_framing_after_aim(void *settings, void *memory, const rtk_camera_step *step,
                                    rtk_camera *camera) {
    const rtk_group_framing_def *def = settings;
    group_framing_memory *self = memory;
    bool follows_group = rtk_lookup(step->world, step->follow.id, &rtk_group_kind) &&
                         !rtk_lookup(step->world, step->look_at.id, &rtk_group_kind);
    const rtk_target *group = follows_group ? &step->follow : &step->look_at;
    fitting fit = {camera, def->adjust == RTK_FIT_BY_FOV ? FOV : DISTANCE, step->aspect,
                   .depth = rtk_in_view(camera, group->position).z};
    if (camera->lens.projection == RTK_ORTHOGRAPHIC)
        fit.measure = ORTHO_SIZE;
    bool is_new = self->measure != (int32_t)fit.measure;
    if (group->id) {
        const rtk_vec2 ranges[] = {def->distance_range, def->fov_range, def->ortho_size_range};
        float goal = needed_at(fit, def->size, step, group, ranges[fit.measure - DISTANCE]);
        float least =
            needed_at(fit, rtk_maxf(def->size, 1), step, group, ranges[fit.measure - DISTANCE]);
        rtk_damp_number(&self->amount, goal, is_new ? 0 : def->damping, step);
        self->amount.lag = rtk_minf(self->amount.lag, goal - least);
        self->measure = (int32_t)fit.measure;
    } else if (is_new) {
        return;
    }

    float amount = self->amount.goal - self->amount.lag;
    if (fit.measure == ORTHO_SIZE)
        camera->lens.ortho_size = amount;
    else if (fit.measure == FOV)
        camera->lens.fov = amount;
    else
        camera->position =
            rtk_vec3_add_scaled(camera->position, rtk_quat_rotate(camera->rotation, RTK_Z), amount);
}

RTK_CHECKED_COMPONENT(rtk_extension_group_framing, RTK_EXTENSION, group_framing,
                      check_group_framing,
                      "Backs off or zooms out until all of a group is in the picture.",
                      .run[RTK_AFTER_AIM] = group_framing_after_aim);
