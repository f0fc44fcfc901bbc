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

enum { CHARACTERS = 1000, JOINTS = 68, FRAMES = 32, COUNTED_FRAMES = 10, RUNS = 60 };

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
static void race(contender *contenders, size_t count) {
    for (int run = 0; run < RUNS; run++) {
        for (contender *next = contenders; next < contenders + count; next++) {
            double start = wall_seconds();
            run_frames(next->world, FRAMES, next->poses);
            double seconds = (wall_seconds() - start) / FRAMES;
            next->best = run ? rtk_min(next->best, seconds) : seconds;
        }
    }
}

static void report(const crowd_assets *assets, double joints) {
    enum { PLAIN, THREADED, RECORDED, UNREAD, CONTENDERS };
    contender all[] = {[PLAIN] = {"one thread", 1, false, true},
                       [THREADED] = {"two threads", 2, false, true},
                       [RECORDED] = {"one thread, recorded", 1, true, true},
                       [UNREAD] = {"no pose is read", 1, false, false}};
    for (size_t i = 0; i < CONTENDERS; i++)
        all[i].world = open_crowd(assets, all[i].threads, all[i].records);
    race(all, CONTENDERS);
    printf("%-24s%12s%12s\n", "", "ms a frame", "ns a joint");
    for (size_t i = 0; i < CONTENDERS; i++) {
        printf("%-24s%12.3f%12.2f\n", all[i].name, all[i].best * 1e3, all[i].best * 1e9 / joints);
        rtk_world_destroy(all[i].world);
    }
    printf("Two threads are %.2f times as fast as one. Recording adds %.1f%%.\n",
           all[PLAIN].best / all[THREADED].best, (all[RECORDED].best / all[PLAIN].best - 1) * 100);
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
        report(&assets, (double)CHARACTERS * joints);
    }
    crowd_assets_free(&assets);
    return 0;
}
