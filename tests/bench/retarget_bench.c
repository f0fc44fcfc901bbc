/* What a humanoid clip costs on a model, against a native clip on that same model.
 *
 *     retarget_bench TARGET_FILE NATIVE_CLIP SOURCE_FILE SOURCE_CLIP */
#include "base/error.h"
#include "base/scalar.h"

#include <retake/humanoid.h>
#include <retake/io.h>

#include <stdio.h>
#include <time.h>

enum { RUNS = 40, POSES = 2000 };

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static rtk_status measure(const char *label, rtk_pose *pose, const rtk_clip *clip, double *best,
                          rtk_error *error) {
    double start = cpu_seconds();
    RTK_TRY(rtk_pose_sample(pose, clip, 0, error));
    double first = cpu_seconds() - start;
    *best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        start = cpu_seconds();
        for (int i = 0; i < POSES; i++)
            RTK_TRY(rtk_pose_sample(pose, clip, rtk_clip_duration(clip) * i / POSES, error));
        *best = rtk_min(*best, (cpu_seconds() - start) / POSES);
    }
    printf("%-10s %6.0f ns a pose, %6.0f us for the first\n", label, *best * 1e9, first * 1e6);
    return RTK_OK;
}

typedef struct bench {
    rtk_model *models[2];
    rtk_clip *humanoid;
    rtk_pose *pose;
} bench;

static rtk_status compare(bench *self, char **arguments, rtk_error *error) {
    const rtk_clip *clips[2];
    for (size_t i = 0; i < 2; i++) {
        rtk_import_def import = rtk_import_default();
        import.path = arguments[2 * i];
        RTK_TRY(rtk_model_import(NULL, &import, &self->models[i], error));
        clips[i] = rtk_model_find_clip(self->models[i], arguments[2 * i + 1]);
        if (!clips[i])
            return rtk_fail(error, RTK_NOT_FOUND, "unknown clip '%s'", arguments[2 * i + 1]);
    }
    rtk_humanoid_def def = rtk_humanoid_default();
    RTK_TRY(rtk_clip_make_humanoid(NULL, clips[1], &def, &self->humanoid, error));
    RTK_TRY(rtk_pose_create(NULL, self->models[0], &self->pose, error));
    double native, retargeted;
    RTK_TRY(measure("native", self->pose, clips[0], &native, error));
    RTK_TRY(measure("retargeted", self->pose, self->humanoid, &retargeted, error));
    printf("ratio      %6.2f\n", retargeted / native);
    return RTK_OK;
}

int main(int count, char **arguments) {
    bench self = {0};
    rtk_error error = {.message =
                           "usage: retarget_bench TARGET_FILE NATIVE_CLIP SOURCE_FILE SOURCE_CLIP"};
    bool ok = count == 5 && compare(&self, arguments + 1, &error) == RTK_OK;
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    rtk_pose_destroy(self.pose);
    rtk_release(self.humanoid);
    rtk_release(self.models[0]);
    rtk_release(self.models[1]);
    return !ok;
}
