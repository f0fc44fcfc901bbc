/* Perlin: shakes the camera smoothly, the same way for the same seed. */
#include "camera/component.h"
#include "camera/noise/profile.h"

static const rtk_field perlin_fields[] = {
    RTK_ASSET(rtk_perlin_def, profile, "noise_profile",
              "\"handheld\" (the default), \"drift\", \"rumble\", \"shake\", or a list of layers."),
    RTK_FLOAT(rtk_perlin_def, amplitude, "Scales how far it moves.", .initial = {1},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_perlin_def, frequency, "Scales how fast.", .initial = {1}, RTK_RANGE(0, 1e4)),
    RTK_INT64(rtk_perlin_def, seed, "Another gives another shake."),
};

typedef struct perlin_memory {
    double phase; /* Summed, so that a change of frequency makes no jump. */
} perlin_memory;

static const rtk_field perlin_memory_fields[] = {RTK_DOUBLE(perlin_memory, phase, "")};

static float slope_at(uint64_t stream, int64_t knot) {
    return (float)(int32_t)(rtk_hash_word(stream, (uint64_t)knot) >> 40) * 0x1p-23F - 1;
}

/* From -1 to 1. It is 0 at every knot, so each stream has its knots at other times. */
static float noise(uint64_t stream, double time) {
    time += (double)(int32_t)(stream >> 48) * 0x1p-16;
    int64_t knot = (int64_t)rtk_min(time, 0x1p52);
    float t = rtk_minf((float)(time - (double)knot), 1);
    float fade = t * t * t * (t * (t * 6 - 15) + 10);
    float left = slope_at(stream, knot) * t, right = slope_at(stream, knot + 1) * (t - 1);
    return 2 * (left + (right - left) * fade);
}

static void perlin_update(void *settings, void *memory, const rtk_camera_step *step,
                          rtk_camera *camera) {
    const rtk_perlin_def *def = settings;
    perlin_memory *self = memory;
    if (def->amplitude == 0)
        return;
    const rtk_noise_profile *profile = def->profile_key
                                           ? rtk_camera_step_asset(step, def->profile_key)
                                           : rtk_stock_noise_profile("handheld");
    self->phase += step->dt * def->frequency;
    float sums[6] = {0};
    for (size_t i = 0; i < profile->count; i++) {
        const rtk_noise_layer *layer = &profile->layers[i];
        const float amplitudes[] = {layer->position.x,   layer->position.y,
                                    layer->position.z,   layer->rotation.pitch,
                                    layer->rotation.yaw, layer->rotation.roll};
        uint64_t seed = rtk_hash_word((uint64_t)def->seed << 8, i);
        for (size_t axis = 0; axis < RTK_COUNT(sums); axis++) {
            uint64_t stream = seed + axis * UINT64_C(0x9E3779B97F4A7C15);
            if (amplitudes[axis] != 0)
                sums[axis] += amplitudes[axis] * noise(stream, self->phase * layer->frequency);
        }
    }
    rtk_vec3 shift = rtk_vec3_scale((rtk_vec3){sums[0], sums[1], sums[2]}, def->amplitude);
    camera->position = rtk_vec3_add(camera->position, rtk_quat_rotate(camera->rotation, shift));
    /* For small turns the half angles stand for their tangents. */
    float half = (float)rtk_radians(def->amplitude) / 2;
    rtk_quat turn = {sums[3] * half, sums[4] * half, sums[5] * half, 1};
    camera->rotation = rtk_quat_normalize(rtk_quat_mul(camera->rotation, turn));
}

RTK_COMPONENT(rtk_noise_perlin, RTK_NOISE, perlin,
              "Shakes the camera smoothly, the same way for the same seed.",
              .run[RTK_UPDATE] = perlin_update);
