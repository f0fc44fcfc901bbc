#include "camera/impulse.h"

#include "camera/vcam.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct impulse {
    rtk_object object;
    rtk_impulse_def def;
    double time;
} impulse;
RTK_STATE_END

static const char *const shape_names[] = {"bump", "recoil", "explosion", "rumble", NULL};

static const rtk_field impulse_options[] = {
    RTK_NAME_OPTION(rtk_impulse_def),
    RTK_VEC3(rtk_impulse_def, position, "Where it comes from.", .flags = RTK_WORLD_POINT),
    RTK_VEC3(rtk_impulse_def, direction, "The way it pushes, as far as it is long.",
             .initial = {0, -1, 0}),
    RTK_FLOAT(rtk_impulse_def, strength, "Scales `direction`.", .initial = {1}),
    RTK_DOUBLE(rtk_impulse_def, duration, "In seconds.", .initial = {0.3}, .flags = RTK_POSITIVE),
    RTK_ENUM(rtk_impulse_def, shape, shape_names, "How it rises and falls."),
    RTK_CURVE(rtk_impulse_def, curve, "In place of `shape`, as time goes from 0 to 1."),
    RTK_FLOAT(rtk_impulse_def, radius, "The distance at which it has faded to nothing.",
              .initial = {INFINITY}, .flags = RTK_ENDLESS | RTK_POSITIVE),
    RTK_FLOAT(rtk_impulse_def, inner_radius, "The distance at which it starts to fade.",
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_impulse_def, speed, "At which it spreads, in metres a second.",
              .initial = {INFINITY}, .flags = RTK_ENDLESS | RTK_POSITIVE),
    RTK_TEXT(rtk_impulse_def, channel, "Which listeners feel it.", .initial_text = "default"),
    RTK_BOOL(rtk_impulse_def, unscaled, "Whether it ignores the world's `time_scale`."),
};

static const rtk_field impulse_fields[] = {
    RTK_DOUBLE(impulse, time, "Seconds since it began.", .flags = RTK_READ_ONLY),
};

static rtk_status check_impulse(const void *instance, rtk_error *error) {
    const rtk_impulse_def *def = instance;
    if (isfinite(def->speed) && isinf(def->radius))
        return rtk_fail(error, RTK_INVALID, "speed needs a radius, or it would spread for ever");
    return RTK_OK;
}

const rtk_kind rtk_impulse_kind = {
    .name = "impulse",
    .help = "A shake that spreads from a point to the vcams that listen.",
    .system = &rtk_camera_system,
    .size = sizeof(impulse),
    .def = &(const rtk_struct){RTK_STRUCT("impulse", rtk_impulse_def, impulse_options),
                               .check = check_impulse},
    .def_offset = offsetof(impulse, def),
    .fields = &(const rtk_struct){RTK_STRUCT("impulse", impulse, impulse_fields)},
};

rtk_impulse_def rtk_impulse_default(void) {
    rtk_impulse_def def;
    rtk_struct_defaults(rtk_impulse_kind.def, &def);
    return def;
}

rtk_status rtk_impulse_create(rtk_world *world, const rtk_impulse_def *def, rtk_id *out) {
    const rtk_object *self = rtk_create(world, &rtk_impulse_kind, def, 0);
    if (!self)
        return world->error.status;
    if (out)
        *out = self->id;
    return RTK_OK;
}

static double delay_at(const impulse *self, double distance) {
    return isinf(self->def.speed) ? 0 : distance / self->def.speed;
}

void rtk_age_impulses(rtk_world *world, const rtk_step *step) {
    RTK_EACH_RUNNING (impulse, self, world, &rtk_impulse_kind) {
        ((impulse *)rtk_edit(self))->time += self->def.unscaled ? step->unscaled_dt : step->dt;
        if (self->time >=
            self->def.duration + delay_at(self, self->def.radius) - RTK_TIME_TOLERANCE)
            rtk_remove(self);
    }
}

/* Each starts and ends at 0, and stays within ±1. */
static double shape_at(rtk_impulse_shape shape, double t) {
    const double kick = 0.15;
    double arch = rtk_sin(RTK_PI * t), fall = 1 - (t - kick) / (1 - kick);
    switch (shape) {
    case RTK_IMPULSE_BUMP:
        return arch * arch;
    case RTK_IMPULSE_RECOIL:
        return t < kick ? rtk_sin(RTK_PI / 2 * t / kick) : fall * fall * (3 - 2 * fall);
    case RTK_IMPULSE_EXPLOSION:
        return rtk_sin(8 * RTK_PI * t) * (1 - t) * (1 - t);
    default:
        return rtk_sin(12 * RTK_PI * t) * arch;
    }
}

static double strength_at(const rtk_world *world, const impulse *self, double distance) {
    const rtk_impulse_def *def = &self->def;
    double t = (self->time - delay_at(self, distance)) / def->duration;
    if (t <= 0 || t >= 1 || distance >= def->radius)
        return 0;
    double left = distance <= def->inner_radius
                      ? 1
                      : 1 - (distance - def->inner_radius) / (def->radius - def->inner_radius);
    const rtk_curve *curve = rtk_held(world, def->curve_key);
    return def->strength * left * (curve ? rtk_curve_at(curve, t) : shape_at(def->shape, t));
}

rtk_vec3 rtk_impulses_at(const rtk_world *world, rtk_vec3 place, rtk_name channel) {
    rtk_vec3 sum = RTK_ZERO;
    RTK_EACH (impulse, self, world, &rtk_impulse_kind) {
        if (channel && channel != self->def.channel_key)
            continue;
        double strength = strength_at(world, self, rtk_vec3_distance(place, self->def.position));
        sum = rtk_vec3_add_scaled(sum, self->def.direction, (float)strength);
    }
    return sum;
}
