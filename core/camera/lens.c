#include "camera/lens.h"

#include "base/error.h"
#include "camera/view.h"
#include "world/store.h"

#define NARROWEST_FOV 0.01F
#define WIDEST_FOV 179.0F

/* The sensor is full frame, for which photographers know what a focal length looks like. */
#define USUAL_SENSOR_WIDTH 36
#define USUAL_SENSOR_HEIGHT 24
#define USUAL_APERTURE 16
#define USUAL_FOCUS_DISTANCE 10

/* ---- Settings ---- */

static const rtk_field sensor_fields[] = {
    RTK_FLOAT(rtk_sensor, width, "In millimetres. It is only passed on to the renderer.",
              .initial = {USUAL_SENSOR_WIDTH}, RTK_RANGE(0, 1e4)),
    RTK_FLOAT(rtk_sensor, height, "In millimetres. It relates `focal_length` to `fov`.",
              .initial = {USUAL_SENSOR_HEIGHT}, RTK_RANGE(0, 1e4)),
};

static const rtk_struct sensor_table = {RTK_STRUCT("sensor", rtk_sensor, sensor_fields)};

static const char *const projection_names[] = {"perspective", "orthographic", NULL};

static const rtk_field lens_fields[] = {
    RTK_ENUM(rtk_lens, projection, projection_names, "How depth is drawn."),
    RTK_FLOAT(rtk_lens, fov, "The vertical field of view, in degrees.", .initial = {60},
              RTK_RANGE(NARROWEST_FOV, WIDEST_FOV)),
    RTK_FLOAT(rtk_lens, ortho_size, "Half the height of an orthographic view, in metres.",
              .initial = {5}, .flags = RTK_POSITIVE),
    {"near", "The distance to the near plane.", RTK_FIELD_FLOAT, offsetof(rtk_lens, near_plane),
     .initial = {0.1}},
    {"far", "The distance to the far plane. A perspective one may be `math.huge`.", RTK_FIELD_FLOAT,
     offsetof(rtk_lens, far_plane), .flags = RTK_ENDLESS, .initial = {1000}},
    RTK_FLOAT(rtk_lens, dutch, "Roll, in degrees. Positive drops the right side."),
    RTK_FLOAT(rtk_lens, focal_length, "In millimetres. It sets `fov`; with 0, it follows `fov`.",
              RTK_AT_LEAST(0)),
    RTK_NESTED(rtk_lens, sensor, &sensor_table, "The size of the film: `{ width, height }`."),
    RTK_VEC2(rtk_lens, shift, "Slides the picture right and up, in its own widths and heights.",
             RTK_RANGE(-100, 100)),
    RTK_FLOAT(rtk_lens, aperture, "The f-number, for a renderer's depth of field.",
              .initial = {USUAL_APERTURE}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_lens, focus_distance, "The depth that is sharp, in metres.",
              .initial = {USUAL_FOCUS_DISTANCE}, RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_lens, physical,
             "Whether `focal_length` is what blends and a new sensor go by. Setting it does this."),
    RTK_PADDING(rtk_lens, unused),
    RTK_STATE(rtk_lens, flatness),
    RTK_STATE(rtk_lens, flat_depth),
    RTK_STATE(rtk_lens, resolved),
};

static rtk_status check_lens(const void *instance, rtk_error *error) {
    const rtk_lens *lens = instance;
    if (lens->projection == RTK_PERSPECTIVE && lens->near_plane <= 0)
        return rtk_fail(error, RTK_INVALID, "near must be greater than 0 in perspective, not %g",
                        lens->near_plane);
    if (lens->far_plane <= lens->near_plane)
        return rtk_fail(error, RTK_INVALID, "far (%g) must be greater than near (%g)",
                        lens->far_plane, lens->near_plane);
    if (lens->projection == RTK_ORTHOGRAPHIC && isinf(lens->far_plane))
        return rtk_fail(error, RTK_INVALID, "far must be finite when orthographic");
    return RTK_OK;
}

const rtk_struct rtk_lens_table = {RTK_STRUCT("lens", rtk_lens, lens_fields), .check = check_lens};

static float or_usual(float value, float usual) {
    return value > 0 ? value : usual;
}

static float perspective_slope(const rtk_lens *lens) {
    return 2 * (float)rtk_tan(rtk_radians(lens->fov) / 2);
}

static void agree(rtk_lens *lens, bool by_focal_length) {
    if (by_focal_length)
        lens->fov = rtk_fov_for(lens->sensor.height, lens->focal_length);
    else
        lens->focal_length = lens->sensor.height / perspective_slope(lens);
    lens->resolved = (rtk_vec3){lens->fov, lens->focal_length, lens->sensor.height};
}

void rtk_lens_resolve(rtk_lens *lens) {
    lens->sensor.width = or_usual(lens->sensor.width, USUAL_SENSOR_WIDTH);
    lens->sensor.height = or_usual(lens->sensor.height, USUAL_SENSOR_HEIGHT);
    lens->aperture = or_usual(lens->aperture, USUAL_APERTURE);
    lens->focus_distance = or_usual(lens->focus_distance, USUAL_FOCUS_DISTANCE);
    bool has_focal_length = lens->focal_length > 0;
    if (has_focal_length && lens->focal_length != lens->resolved.y)
        agree(lens, lens->physical = true);
    else if (!has_focal_length || lens->fov != lens->resolved.x)
        agree(lens, false);
    else if (lens->sensor.height != lens->resolved.z)
        agree(lens, lens->physical);
}

/* ---- What it takes in ---- */

static float own_height(const rtk_lens *lens, float depth) {
    return lens->projection == RTK_ORTHOGRAPHIC ? 2 * lens->ortho_size
                                                : depth * perspective_slope(lens);
}

rtk_view_spread rtk_spread_of(const rtk_lens *lens) {
    if (lens->flat_depth > 0) {
        float height = own_height(lens, lens->flat_depth);
        return (rtk_view_spread){height * lens->flatness,
                                 height * (1 - lens->flatness) / lens->flat_depth};
    }
    return lens->projection == RTK_ORTHOGRAPHIC ? (rtk_view_spread){2 * lens->ortho_size, 0}
                                                : (rtk_view_spread){0, perspective_slope(lens)};
}

float rtk_view_height(const rtk_lens *lens, float depth) {
    rtk_view_spread spread = rtk_spread_of(lens);
    return spread.base + spread.slope * depth;
}

float rtk_fov_for(float height, float depth) {
    float fov = (float)rtk_degrees(2 * rtk_atan2(height / 2, depth));
    return rtk_clampf(fov, NARROWEST_FOV, WIDEST_FOV);
}

/* ---- Blending ---- */

static void take_in(rtk_lens *lens, float height, float depth, float flatness) {
    lens->fov = rtk_fov_for(height, depth);
    lens->ortho_size = height / 2;
    lens->flatness = flatness;
    lens->flat_depth = depth;
    agree(lens, false);
}

void rtk_match_lens_at(rtk_lens *lens, float depth) {
    if (lens->flat_depth == 0)
        return;
    rtk_view_spread spread = rtk_spread_of(lens);
    float height = spread.base + spread.slope * depth;
    take_in(lens, height, depth, spread.base / height);
}

/* The view's size at the subject changes steadily, while its sides turn parallel. With no subject,
 * the depth at which the two pictures have one size stands in for it. */
static void mix_projections(rtk_lens *lens, const rtk_lens *const ends[2], float weight,
                            const float depths[2]) {
    rtk_view_spread spreads[] = {rtk_spread_of(ends[0]), rtk_spread_of(ends[1])};
    float same_size =
        rtk_maxf(spreads[0].base, spreads[1].base) / rtk_maxf(spreads[0].slope, spreads[1].slope);
    float depth[2], height[2];
    for (int i = 0; i < 2; i++) {
        depth[i] = depths[i] > 0 ? depths[i] : same_size;
        height[i] = spreads[i].base + spreads[i].slope * depth[i];
    }
    take_in(lens, rtk_lerpf(height[0], height[1], weight), rtk_lerpf(depth[0], depth[1], weight),
            rtk_lerpf(spreads[0].base / height[0], spreads[1].base / height[1], weight));
}

rtk_lens rtk_mix_lenses(const rtk_lens *a, const rtk_lens *b, float weight, const float depths[2]) {
    rtk_lens lens = weight < 0.5F ? *a : *b;
#define MIX(member) lens.member = rtk_lerpf(a->member, b->member, weight)
    MIX(fov);
    MIX(ortho_size);
    MIX(dutch);
    MIX(focal_length);
    MIX(sensor.width);
    MIX(sensor.height);
    MIX(shift.x);
    MIX(shift.y);
    MIX(aperture);
    MIX(focus_distance);
    /* One projection's planes may make no sense to the other. */
    if (a->projection == b->projection) {
        MIX(near_plane);
        lens.far_plane =
            isinf(a->far_plane) ? a->far_plane : rtk_lerpf(a->far_plane, b->far_plane, weight);
    }
#undef MIX
    lens.physical = a->physical && b->physical;
    if (a->projection != b->projection || a->flat_depth > 0 || b->flat_depth > 0)
        mix_projections(&lens, (const rtk_lens *[]){a, b}, weight, depths);
    else
        agree(&lens, lens.physical);
    return lens;
}

/* ---- Focus ---- */

void rtk_refocus(rtk_camera *camera) {
    if (!camera->has_focus)
        return;
    float nearest = rtk_maxf(camera->lens.near_plane, RTK_TOO_CLOSE);
    camera->lens.focus_distance = rtk_maxf(rtk_in_view(camera, camera->focus).z, nearest);
}
