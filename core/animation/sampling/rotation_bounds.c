#include "animation/sampling/rotation_bounds.h"

#include "base/scalar.h"

#include <string.h>

enum { SAMPLES_A_SECOND = 30, FEWEST_SAMPLES = 16, MOST_SAMPLES = 1024 };

static void take_in(rtk_rotation_bounds *bounds, float *rotation, const float *before) {
    float dot = 0;
    for (int i = 0; i < 4; i++)
        dot += rotation[i] * before[i];
    for (int i = 0; i < 4; i++) {
        rotation[i] = dot < 0 ? -rotation[i] : rotation[i];
        bounds->low[i] = rtk_minf(bounds->low[i], rotation[i]);
        bounds->high[i] = rtk_maxf(bounds->high[i], rotation[i]);
    }
}

void rtk_bound_rotations(const rtk_skeleton *skeleton, const rtk_binding *binding, double duration,
                         float *const scratch[2], rtk_rotation_bounds *out) {
    double wanted = rtk_max(ceil(duration * SAMPLES_A_SECOND), FEWEST_SAMPLES);
    /* Sampling a very long clip would stall the game, so its joints may be anywhere. */
    float reach = wanted > MOST_SAMPLES ? 1 : -1;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++)
        out[joint] =
            (rtk_rotation_bounds){{-reach, -reach, -reach, -reach}, {reach, reach, reach, reach}};
    int last = binding && wanted <= MOST_SAMPLES ? (int)wanted : 0;
    for (int i = 0; i <= last; i++) {
        float *pose = scratch[i % 2];
        const float *before = i ? scratch[1 - i % 2] : skeleton->rest;
        if (binding)
            rtk_binding_sample(binding, rtk_fastest_kernels(), duration * i / wanted, pose);
        else
            memcpy(pose, skeleton->rest, skeleton->layout.positions * sizeof *pose);
        for (size_t joint = 0; joint < skeleton->joint_count; joint++)
            take_in(&out[joint], pose + 4 * joint, before + 4 * joint);
    }
}

/* Two rotations are half a turn apart where the dot product of their quaternions is 0. */
bool rtk_may_oppose(const rtk_rotation_bounds *a, const rtk_rotation_bounds *b, uint32_t joints) {
    const float between_samples = 0.1F;
    for (; joints > 0; joints--, a++, b++) {
        float least = 0, most = 0;
        for (int i = 0; i < 4; i++) {
            float p = a->low[i] * b->low[i], q = a->low[i] * b->high[i];
            float r = a->high[i] * b->low[i], s = a->high[i] * b->high[i];
            least += rtk_minf(rtk_minf(p, q), rtk_minf(r, s));
            most += rtk_maxf(rtk_maxf(p, q), rtk_maxf(r, s));
        }
        if (least < between_samples && most > -between_samples)
            return true;
    }
    return false;
}
