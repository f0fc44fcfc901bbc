/* What reducing does to all of a file's clips: their bytes, their error, and the time to sample.
 *
 *     reduce_bench FILE [SCALE]
 *
 * Bytes are all that the allocator gave and has not got back. The error is measured 3 cm from each
 * node, 1,000 times a second. */
#include "animation/sampling/binding.h"
#include "base/error.h"
#include "support/bench.h"
#include "support/clip_error.h"

#include <retake/io.h>

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 200, ROUNDS = 5 };

typedef struct totals {
    size_t bytes;
    double error, reducing, sampling;
} totals;

/* Gives the seconds of one sample, forwards at 60 a second, as a world's threads take it. */
static double time_sampling(const rtk_model *model, const rtk_clip *clip) {
    rtk_binding *binding;
    MUST(rtk_binding_create(NULL, model, clip, &binding, NULL));
    size_t size = model->skeleton.layout.size;
    rtk_sampler sampler = {rtk_allocate(NULL, RTK_SAMPLER_SLOTS * size, sizeof(float)), size};
    const rtk_pose_kernels *kernels = rtk_fastest_kernels();
    double best = INFINITY, time = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        for (int i = 0; i < SAMPLES; i++) {
            time = time + 1.0 / 60 < clip->duration ? time + 1.0 / 60 : 0;
            rtk_sampler_blend(&sampler, &model->skeleton, kernels,
                              &(rtk_pose_input){binding, time, 1}, 1, NULL, NULL);
        }
        best = rtk_min(best, (cpu_seconds() - start) / SAMPLES);
    }
    rtk_free(NULL, sampler.poses);
    rtk_binding_destroy(NULL, binding);
    return best;
}

static void add_reduced(totals *sum, const rtk_model *model, const rtk_clip *source,
                        double tolerance) {
    size_t held = 0;
    rtk_allocator allocator = weighing_allocator(&held);
    rtk_clip *clip;
    double start = cpu_seconds();
    MUST(rtk_clip_reduce(&allocator, source, model, tolerance, &clip, NULL));
    sum->reducing += cpu_seconds() - start;
    sum->bytes += clip->keys == source->keys ? rtk_clip_bytes(clip) : held;
    uint32_t samples = (uint32_t)(1000 * source->duration) + 1;
    sum->error = rtk_max(sum->error, clip_error(model, source, clip, 0.03, samples));
    sum->sampling += time_sampling(model, clip);
    rtk_release(clip);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3)
        give_up("usage", "reduce_bench FILE [SCALE]");
    rtk_import_def def = rtk_import_default();
    def.path = argv[1];
    def.scale = argc > 2 ? strtod(argv[2], NULL) : 1;
    rtk_model *model;
    rtk_error error;
    if (rtk_model_import(NULL, &def, &model, &error) != RTK_OK)
        give_up("cannot load the model", error.message);
    const rtk_model_def *contents = rtk_model_contents(model);
    const double tolerances[] = {1e-4, 1e-3}, joints = contents->clip_count * contents->node_count;
    totals imported = {0};
    double seconds = 0;
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        imported.bytes += rtk_clip_bytes(contents->clips[i]);
        imported.sampling += time_sampling(model, contents->clips[i]);
        seconds += contents->clips[i]->duration;
    }
    printf("imported %9zu bytes, %.2f ns a joint\n", imported.bytes,
           imported.sampling * 1e9 / joints);
    for (size_t t = 0; t < RTK_COUNT(tolerances); t++) {
        totals sum = {0};
        for (uint32_t i = 0; i < contents->clip_count; i++)
            add_reduced(&sum, model, contents->clips[i], tolerances[t]);
        printf("%.1f mm   %9zu bytes, %.2f ns a joint; error %.4f mm; %.2f s to reduce a minute\n",
               tolerances[t] * 1e3, sum.bytes, sum.sampling * 1e9 / joints, sum.error * 1e3,
               sum.reducing * 60 / seconds);
    }
    rtk_release(model);
    return 0;
}
