/* A whole frame of 1,000 characters in a blend tree: rtk_world_step and rtk_world_update_poses.
 *
 *     crowd_bench [FILE CLIP CLIP]           without a file, a seeded rig where every joint turns
 *     crowd_bench --count [FILE CLIP CLIP]   ten frames and no clocks, for
 *         valgrind --tool=callgrind --toggle-collect='counted_frames*' */
#include "base/scalar.h"
#include "support/bench.h"
#include "support/crowd.h"

#include <stdio.h>
#include <string.h>

enum { CHARACTERS = 1000, JOINTS = 68, COUNTED_FRAMES = 10, FRAMES_IN_ALL = 1920 };

static void run_frames(rtk_world *world, int frames, bool poses) {
    for (int i = 0; i < frames; i++) {
        MUST(rtk_world_step(world, 1));
        if (poses)
            MUST(rtk_world_update_poses(world));
    }
}

__attribute__((noinline)) static void counted_frames(rtk_world *world) {
    run_frames(world, COUNTED_FRAMES, true);
}

static rtk_world *open_crowd(const crowd_assets *assets, int32_t threads, bool records) {
    rtk_world_def def = rtk_world_default();
    def.threads = threads;
    rtk_world *world;
    MUST(rtk_world_create(&def, &world, NULL));
    for (size_t i = 0; i < CHARACTERS; i++)
        crowd_add(world, assets, i);
    rtk_recorder recorder;
    if (records)
        MUST(rtk_recorder_create(world, NULL, NULL, &recorder));
    run_frames(world, 2, true);
    return world;
}

typedef struct contender {
    const char *name;
    int32_t threads;
    bool records, poses;
    rtk_world *world;
    double best;
} contender;

/* They take turns, so that a busy moment slows them all alike. */
static void race(const crowd_assets *assets, contender *all, size_t count, double (*now)(void),
                 int frames) {
    for (size_t i = 0; i < count; i++)
        all[i].world = open_crowd(assets, all[i].threads, all[i].records);
    for (int run = 0; run < FRAMES_IN_ALL / frames; run++) {
        for (contender *next = all; next < all + count; next++) {
            /* The others have had the caches, and its threads have gone to sleep. */
            run_frames(next->world, 1, next->poses);
            double start = now();
            run_frames(next->world, frames, next->poses);
            double seconds = (now() - start) / frames;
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

static void report(const crowd_assets *assets) {
    const int segment = 96; /* Of history, so that every run pays for one. */
    contender work[] = {{"plain", 1, false, true},
                        {"recorded", 1, true, true},
                        {"no pose is read", 1, false, false}};
    puts("Processor time");
    race(assets, work, sizeof work / sizeof *work, cpu_seconds, segment);
    contender threads[] = {{"one thread", 1, false, true}, {"two threads", 2, false, true}};
    puts("Time on the wall");
    race(assets, threads, sizeof threads / sizeof *threads, wall_seconds, 4);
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
        rtk_world *world = open_crowd(&assets, 1, false);
        counted_frames(world);
        printf("Divide the count by %u for a joint's.\n", COUNTED_FRAMES * CHARACTERS * joints);
        rtk_world_destroy(world);
    } else {
        report(&assets);
    }
    crowd_assets_free(&assets);
    return 0;
}
