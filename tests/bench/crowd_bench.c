/* A whole frame of 1,000 characters in a blend tree: rtk_world_step and rtk_world_update_poses.
 *
 *     crowd_bench [FILE CLIP CLIP]           without a file, a seeded rig where every joint turns
 *     crowd_bench --count [FILE CLIP CLIP]   ten frames of a steady crowd and ten of a steered one,
 *         for valgrind --tool=callgrind --toggle-collect='steady_frame*' or 'steered_frame*'
 *
 * A steered crowd has each character's parameter changed before every frame, which is not timed. */
#include "base/scalar.h"
#include "support/bench.h"
#include "support/crowd.h"

#include <stdio.h>
#include <string.h>

enum { CHARACTERS = 1000, JOINTS = 68, COUNTED_FRAMES = 10, FRAMES_IN_ALL = 1920 };

typedef struct contender {
    const char *name;
    int32_t threads;
    bool records, poses, steered;
    rtk_world *world;
    rtk_animator animators[CHARACTERS];
    double best;
} contender;

static void steer(const contender *self) {
    for (size_t i = 0; i < CHARACTERS; i++) {
        size_t step = i + (size_t)rtk_world_tick(self->world);
        double speed = 0.05 + 0.9 * (double)(step % CHARACTERS) / CHARACTERS;
        MUST(rtk_animator_set(self->world, self->animators[i], "speed", rtk_number_value(speed)));
    }
}

__attribute__((noinline)) static void steady_frame(rtk_world *world) {
    MUST(rtk_world_step(world, 1));
    MUST(rtk_world_update_poses(world));
}

__attribute__((noinline)) static void steered_frame(const contender *self) {
    MUST(rtk_world_step(self->world, 1));
    MUST(rtk_world_update_poses(self->world));
}

/* Returns the seconds that they took. */
static double run_frames(const contender *self, int frames, double (*now)(void)) {
    double seconds = 0;
    for (int i = 0; i < frames; i++) {
        if (self->steered)
            steer(self);
        double start = now();
        MUST(rtk_world_step(self->world, 1));
        if (self->poses)
            MUST(rtk_world_update_poses(self->world));
        seconds += now() - start;
    }
    return seconds;
}

static void open_crowd(contender *self, const crowd_assets *assets) {
    rtk_world_def def = rtk_world_default();
    def.threads = self->threads;
    MUST(rtk_world_create(&def, &self->world, NULL));
    for (size_t i = 0; i < CHARACTERS; i++)
        self->animators[i] = crowd_add(self->world, assets, i).animator;
    rtk_recorder recorder;
    if (self->records)
        MUST(rtk_recorder_create(self->world, NULL, NULL, &recorder));
    run_frames(self, 2, cpu_seconds);
}

/* They take turns, so that a busy moment slows them all alike. */
static void race(const crowd_assets *assets, contender *all, size_t count, double (*now)(void),
                 int frames) {
    for (size_t i = 0; i < count; i++)
        open_crowd(&all[i], assets);
    for (int run = 0; run < FRAMES_IN_ALL / frames; run++) {
        for (contender *next = all; next < all + count; next++) {
            /* The others have had the caches, and its threads have gone to sleep. */
            run_frames(next, 1, now);
            double seconds = run_frames(next, frames, now) / frames;
            next->best = run ? rtk_min(next->best, seconds) : seconds;
        }
    }
    double joints = (double)CHARACTERS * rtk_model_contents(assets->model)->node_count;
    for (size_t i = 0; i < count; i++) {
        printf("  %-18s%8.3f ms a frame%8.2f ns a joint%8.2f times as fast\n", all[i].name,
               all[i].best * 1e3, all[i].best * 1e9 / joints, all[0].best / all[i].best);
        rtk_world_destroy(all[i].world);
    }
}

static void count_frames(const crowd_assets *assets) {
    contender crowd = {"counted", 1, false, true};
    open_crowd(&crowd, assets);
    for (int i = 0; i < COUNTED_FRAMES; i++)
        steady_frame(crowd.world);
    for (int i = 0; i < COUNTED_FRAMES; i++) {
        steer(&crowd);
        steered_frame(&crowd);
    }
    rtk_world_destroy(crowd.world);
}

static void report(const crowd_assets *assets) {
    const int segment = 96; /* Of history, so that every run pays for one. */
    contender work[] = {{"plain", 1, false, true},
                        {"steered", 1, false, true, true},
                        {"recorded", 1, true, true},
                        {"no pose is read", 1, false, false}};
    puts("Processor time");
    race(assets, work, sizeof work / sizeof *work, cpu_seconds, segment);
    contender threads[] = {{"one thread", 1, false, true}, {"two threads", 2, false, true}};
    contender steered[] = {{"steered, one", 1, false, true, true},
                           {"steered, two", 2, false, true, true}};
    puts("Time on the wall");
    race(assets, threads, sizeof threads / sizeof *threads, wall_seconds, 4);
    race(assets, steered, sizeof steered / sizeof *steered, wall_seconds, 4);
}

int main(int argc, char **argv) {
    bool counts = argc > 1 && strcmp(argv[1], "--count") == 0;
    argc -= counts;
    argv += counts;
    if (argc != 1 && argc != 4)
        give_up("usage", "crowd_bench [--count] [FILE CLIP CLIP]");
    crowd_assets assets =
        argc == 4 ? crowd_assets_load(argv[1], argv[2], argv[3]) : crowd_assets_random(JOINTS);
    uint32_t joints = rtk_model_contents(assets.model)->node_count;
    printf("%d characters of %u joints\n", CHARACTERS, joints);
    if (counts) {
        count_frames(&assets);
        printf("Divide the count by %u for a joint's.\n", COUNTED_FRAMES * CHARACTERS * joints);
    } else {
        report(&assets);
    }
    crowd_assets_free(&assets);
    return 0;
}
