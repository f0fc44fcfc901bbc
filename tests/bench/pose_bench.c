/* Nanoseconds a joint for each part of the pose path, on each set of kernels and on the plain
 * reference sampler.
 *
 *     pose_bench [JOINTS]    a seeded rig, of 68 joints unless told, in which every joint turns */
#include "animation/binding.h"
#include "support/random_rig.h"
#include "support/reference_pose.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAMES = 41, RUNS = 25, TIMES = 256 };

typedef struct bench {
    rtk_arena arena;
    rtk_model_def model_def;
    rtk_clip_def clip_defs[2];
    double steady_times[TIMES], random_times[TIMES];

    const rtk_pose_kernels *kernels; /* NULL for the reference. */
    rtk_model *model;
    rtk_clip *clips[2];
    rtk_binding *bindings[2];
    float *poses[2];
    rtk_mat4 *matrices;

    reference_clip references[2];
    rtk_transform *locals[2];
} bench;

typedef void work(bench *self, size_t step);

static void sample_at(bench *self, size_t which, double time) {
    if (self->kernels)
        rtk_binding_sample(self->bindings[which], self->kernels, time, self->poses[which]);
    else
        reference_sample(&self->references[which], time, self->locals[which]);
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
        self->kernels->mix(&self->model->skeleton.layout, self->poses[0], self->poses[1], share,
                           NULL);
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
        rtk_pose_build(&self->model->skeleton, self->kernels, inputs, 2, self->poses[0],
                       self->poses[1]);
    } else {
        sample_at(self, 0, time);
        sample_at(self, 1, time);
        reference_mix(self->locals[0], self->locals[1], 0.4F, self->model_def.node_count);
    }
    to_model(self, 0);
}

static void need(rtk_status status) {
    if (status != RTK_OK) {
        fprintf(stderr, "pose_bench: setting up failed with status %d\n", status);
        exit(1);
    }
}

static void bind(bench *self, size_t step) {
    rtk_binding *binding;
    need(rtk_binding_create(NULL, self->model, self->clips[step % 2], &binding, NULL));
    rtk_binding_destroy(NULL, binding);
}

static double cpu_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double measure(bench *self, const rtk_pose_kernels *kernels, work *job) {
    self->kernels = kernels;
    sample_at(self, 0, 0);
    sample_at(self, 1, 0);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = cpu_nanoseconds();
        for (size_t step = 0; step < TIMES; step++)
            job(self, step);
        best = rtk_min(best, cpu_nanoseconds() - start);
    }
    return best / TIMES / self->model_def.node_count;
}

static void set_up(bench *self, uint32_t joints) {
    uint64_t seed = 1;
    rtk_arena *arena = &self->arena;
    self->model_def = random_skeleton(arena, &seed, joints);
    need(rtk_model_create(NULL, &self->model_def, &self->model, NULL));
    const rtk_pose_layout *layout = &self->model->skeleton.layout;
    self->matrices = rtk_arena_new(arena, rtk_mat4, layout->joints);
    for (size_t i = 0; i < 2; i++) {
        self->clip_defs[i] = random_motion(arena, &seed, &self->model_def, FRAMES);
        need(rtk_clip_create(NULL, &self->clip_defs[i], &self->clips[i], NULL));
        need(rtk_binding_create(NULL, self->model, self->clips[i], &self->bindings[i], NULL));
        self->references[i] = reference_bind(&self->model_def, &self->clip_defs[i]);
        self->poses[i] = rtk_arena_new(arena, float, layout->size);
        self->locals[i] = rtk_arena_new(arena, rtk_transform, joints);
    }
    double duration = rtk_clip_duration(self->clips[0]);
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
    double reference, scalar, fastest;
} figures;

static figures report(bench *self, const char *name, work *job) {
    figures row = {.reference = measure(self, NULL, job)};
    printf("%-34s%10.2f", name, row.reference);
    for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++) {
        row.fastest = measure(self, *set, job);
        if (*set == &rtk_scalar_kernels)
            row.scalar = row.fastest;
        printf("%10.2f", row.fastest);
    }
    printf("\n");
    return row;
}

int main(int argc, char **argv) {
    long joints = argc > 1 ? strtol(argv[1], NULL, 10) : 68;
    if (argc > 2 || joints < 1 || joints > RTK_MAX_NODES) {
        fprintf(stderr, "usage: pose_bench [JOINTS], from 1 to %d\n", RTK_MAX_NODES);
        return 2;
    }
    bench self = {0};
    set_up(&self, (uint32_t)joints);

    printf("%ld joints, %d frames, %zu bytes a clip\n\n%-34s%10s", joints, FRAMES,
           rtk_clip_bytes(self.clips[0]), "ns a joint", "reference");
    for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++)
        printf("%10s", (*set)->name);
    printf("\n");
    report(&self, "sample forwards", sample_forwards);
    report(&self, "sample backwards", sample_backwards);
    report(&self, "sample at random", sample_at_random);
    report(&self, "blend", blend);
    report(&self, "local to model", to_model);
    figures whole = report(&self, "two samples, blend, local to model", pipeline);

    const rtk_pose_kernels *fastest = rtk_fastest_kernels();
    printf("\nThe %s pipeline is %.1f times as fast as the scalar one, and %.1f times the "
           "reference.\n",
           fastest->name, whole.scalar / whole.fastest, whole.reference / whole.fastest);
    printf("Binding a clip costs %.2f such poses.\n",
           measure(&self, fastest, bind) / whole.fastest);
    tear_down(&self);
    return 0;
}
