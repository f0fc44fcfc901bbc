/* Nanoseconds a joint for each part of the pose path, on each set of kernels and on the plain
 * reference sampler.
 *
 *     pose_bench [JOINTS]         a seeded rig, of 68 joints unless told, where every joint turns
 *     pose_bench FILE CLIP CLIP   two clips of a model; the reference keeps no keys of a file */
#include "animation/sampling/binding.h"
#include "support/bench.h"
#include "support/random_rig.h"
#include "support/reference_pose.h"
#include "support/test.h"

#include <retake/io.h>

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 41, RUNS = 60, TIMES = 128 };

typedef struct bench {
    rtk_arena arena;
    rtk_model_def model_def;
    rtk_clip_def clip_defs[2];
    rtk_error error;
    double steady_times[TIMES], random_times[TIMES];

    const rtk_pose_kernels *kernels; /* NULL for the reference. */
    rtk_model *model;
    const rtk_clip *clips[2];
    rtk_binding *bindings[2];
    float *poses[2];
    rtk_sampler sampler;
    rtk_mat4 *matrices;

    reference_clip references[2];
    rtk_transform *locals[2];
} bench;

typedef void work(bench *self, size_t step);

static void sample_afresh(bench *self, size_t which, double time) {
    if (self->kernels)
        rtk_binding_sample(self->bindings[which], self->kernels, time, self->poses[which]);
    else
        reference_sample(&self->references[which], time, self->locals[which]);
}

static void sample_at(bench *self, size_t which, double time) {
    if (self->kernels)
        rtk_sampler_blend(&self->sampler, &self->model->skeleton, self->kernels,
                          &(rtk_pose_input){self->bindings[which], time, 1}, 1, NULL, NULL);
    else
        sample_afresh(self, which, time);
}

static void sample_after_another(bench *self, size_t step) {
    sample_afresh(self, 0, self->steady_times[step]);
}

static void sample_forwards(bench *self, size_t step) {
    sample_at(self, 0, self->steady_times[step]);
}

static void sample_backwards(bench *self, size_t step) {
    sample_at(self, 0, self->steady_times[TIMES - 1 - step]);
}

static void sample_at_random(bench *self, size_t step) {
    sample_at(self, 0, self->random_times[step]);
}

/* By a small share, or the two poses would soon be one. */
static void blend(bench *self, size_t step) {
    float share = (float)(step + 1) * 1e-6F;
    if (self->kernels)
        self->kernels->mix(&self->model->skeleton.layout, self->poses[0], self->poses[0],
                           self->poses[1], share, NULL, NULL);
    else
        reference_mix(self->locals[0], self->locals[1], share, self->model_def.node_count);
}

static void to_model(bench *self, size_t step) {
    if (self->kernels)
        rtk_skeleton_to_model(&self->model->skeleton, self->kernels, self->poses[step % 2],
                              self->matrices);
    else
        reference_to_model(&self->model_def, self->locals[step % 2], self->matrices);
}

static void pipeline(bench *self, size_t step) {
    double time = self->steady_times[step];
    if (self->kernels) {
        rtk_pose_input inputs[] = {{self->bindings[0], time, 0.6F},
                                   {self->bindings[1], time, 0.4F}};
        rtk_sampler_blend(&self->sampler, &self->model->skeleton, self->kernels, inputs, 2, NULL,
                          self->poses[0]);
    } else {
        sample_at(self, 0, time);
        sample_at(self, 1, time);
        reference_mix(self->locals[0], self->locals[1], 0.4F, self->model_def.node_count);
    }
    to_model(self, 0);
}

static void need(const bench *self, rtk_status status) {
    if (status != RTK_OK) {
        fprintf(stderr, "pose_bench: %s\n", self->error.message);
        exit(1);
    }
}

static void bind(bench *self, size_t step) {
    rtk_binding *binding;
    need(self,
         rtk_binding_create(NULL, self->model, self->clips[step % 2], &binding, &self->error));
    rtk_binding_destroy(NULL, binding);
}

static double measure(bench *self, const rtk_pose_kernels *kernels, work *job) {
    self->kernels = kernels;
    sample_afresh(self, 0, 0);
    sample_afresh(self, 1, 0);
    double start = cpu_seconds();
    for (size_t step = 0; step < TIMES; step++)
        job(self, step);
    return (cpu_seconds() - start) * 1e9 / TIMES / self->model->skeleton.joint_count;
}

static void make_rig(bench *self, uint32_t joints) {
    uint64_t seed = 1;
    self->model_def = random_skeleton(&self->arena, &seed, joints);
    need(self, rtk_model_create(NULL, &self->model_def, &self->model, &self->error));
    for (size_t i = 0; i < 2; i++) {
        rtk_clip *clip;
        self->clip_defs[i] = random_motion(&self->arena, &seed, &self->model_def, FRAMES);
        need(self, rtk_clip_create(NULL, &self->clip_defs[i], &clip, &self->error));
        self->clips[i] = clip;
        self->references[i] = reference_bind(&self->model_def, &self->clip_defs[i]);
        self->locals[i] = rtk_arena_new(&self->arena, rtk_transform, joints);
    }
}

static void load_rig(bench *self, const char *path, char **clip_names) {
    need(self, rtk_model_load(NULL, path, &self->model, &self->error));
    for (size_t i = 0; i < 2; i++) {
        self->clips[i] = rtk_model_find_clip(self->model, clip_names[i]);
        if (!self->clips[i])
            need(self, rtk_fail(&self->error, RTK_NOT_FOUND, "no clip '%s'", clip_names[i]));
        rtk_retain(self->clips[i]);
    }
}

static void set_up(bench *self) {
    const rtk_pose_layout *layout = &self->model->skeleton.layout;
    self->matrices = rtk_arena_new(&self->arena, rtk_mat4, layout->joints);
    for (size_t i = 0; i < 2; i++) {
        need(self, rtk_binding_create(NULL, self->model, self->clips[i], &self->bindings[i],
                                      &self->error));
        self->poses[i] = rtk_arena_new(&self->arena, float, layout->size);
    }
    self->sampler.stride = layout->size;
    self->sampler.poses =
        rtk_arena_new(&self->arena, float, (size_t)RTK_SAMPLER_SLOTS * layout->size);
    uint64_t seed = 2;
    double duration = rtk_max(rtk_clip_duration(self->clips[0]), 1e-3);
    for (size_t i = 0; i < TIMES; i++) {
        self->steady_times[i] = fmod((double)i / 60, duration);
        self->random_times[i] = test_random(&seed) * duration;
    }
}

static void tear_down(bench *self) {
    for (size_t i = 0; i < 2; i++) {
        reference_free(&self->references[i]);
        rtk_binding_destroy(NULL, self->bindings[i]);
        rtk_release(self->clips[i]);
    }
    rtk_release(self->model);
    rtk_arena_free(&self->arena);
}

typedef struct figures {
    double scalar, fastest;
} figures;

/* The contenders take turns, so that a busy moment slows them all alike. */
static figures report(bench *self, const char *name, work *job) {
    const rtk_pose_kernels *const *sets = rtk_usable_kernels();
    double reference = INFINITY, best[] = {INFINITY, INFINITY, INFINITY};
    size_t count = 0;
    for (int run = 0; run < RUNS; run++) {
        if (self->locals[0])
            reference = rtk_min(reference, measure(self, NULL, job));
        for (count = 0; count < RTK_COUNT(best) && sets[count]; count++)
            best[count] = rtk_min(best[count], measure(self, sets[count], job));
    }
    printf("%-34s", name);
    for (size_t i = 0; i < count; i++)
        printf("%10.2f", best[i]);
    printf(self->locals[0] ? "%10.2f\n" : "\n", reference);
    return (figures){best[0], best[count ? count - 1 : 0]};
}

static void describe(const bench *self) {
    printf("%u joints\n", self->model->skeleton.joint_count);
    for (size_t i = 0; i < 2; i++) {
        const rtk_clip_keys *keys = self->clips[i]->keys;
        printf(
            "clip %zu: %zu bytes, %u frames; tracks: %u constant, %u packed, %u quantized, %u loose\n",
            i + 1, rtk_clip_bytes(self->clips[i]), keys->frames.count, keys->constant_count,
            keys->rotation_count + keys->vector_count, rtk_quantized_count(keys->quantized),
            keys->loose_count);
    }
    printf("\n%-34s", "ns a joint");
    for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++)
        printf("%10s", (*set)->name);
    printf("%10s\n", self->locals[0] ? "reference" : "");
}

int main(int argc, char **argv) {
    bench self = {0};
    long joints = argc == 2 ? strtol(argv[1], NULL, 10) : 68;
    if (argc == 4) {
        load_rig(&self, argv[1], argv + 2);
    } else if (argc <= 2 && joints >= 1 && joints <= RTK_MAX_NODES) {
        make_rig(&self, (uint32_t)joints);
    } else {
        fprintf(stderr, "usage: pose_bench [JOINTS], or pose_bench FILE CLIP CLIP\n");
        return 2;
    }
    set_up(&self);
    describe(&self);
    report(&self, "sample forwards", sample_forwards);
    report(&self, "sample backwards", sample_backwards);
    report(&self, "sample at random", sample_at_random);
    report(&self, "sample, still tracks too", sample_after_another);
    report(&self, "blend", blend);
    report(&self, "local to model", to_model);
    figures whole = report(&self, "two samples, blend, local to model", pipeline);

    const rtk_pose_kernels *fastest = rtk_fastest_kernels();
    double binding = INFINITY;
    for (int run = 0; run < RUNS; run++)
        binding = rtk_min(binding, measure(&self, fastest, bind));
    printf("\nThe %s pipeline is %.1f times as fast as the scalar one.\n", fastest->name,
           whole.scalar / whole.fastest);
    printf("Binding a clip costs %.2f such poses.\n", binding / whole.fastest);
    tear_down(&self);
    return 0;
}
