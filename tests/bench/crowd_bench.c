/* Whole frames of crowds: steering, rtk_world_step and rtk_world_update_poses.
 *
 *     crowd_bench FILE WALK JOG RUN UPPER_BODY
 *     valgrind --tool=callgrind --toggle-collect=counted_frames \
 *         crowd_bench --count alone|game|armed|recorded FILE WALK JOG RUN UPPER_BODY
 *
 * The file has a humanoid, and the other four are the names of its clips. */
#include "base/error.h"
#include "base/scalar.h"
#include "platform/platform.h"
#include "support/bench.h"
#include "support/game_crowd.h"

#include <retake/io.h>

#include <stdio.h>
#include <string.h>

enum { CHARACTERS = 1000, COUNTED_CHARACTERS = 150, COUNTED_FRAMES = 24, WARM_UP_FRAMES = 20 };
enum { SEGMENT = 96 }; /* History keeps a whole state this often, and every round pays for one. */

typedef struct cast {
    rtk_model *model;
    const char *const *clips;
} cast;

typedef struct contender {
    const char *name;
    crowd_sort sort;
    int32_t threads;
    bool records;
    game_crowd crowd;
    rtk_recorder recorder;
    double best;
} contender;

static void run_frames(const contender *self, int frames) {
    for (int i = 0; i < frames; i++)
        game_crowd_frame(&self->crowd);
}

static void open_contender(contender *self, cast who, size_t characters) {
    game_crowd_open(&self->crowd, self->sort, who.model, who.clips, characters, self->threads);
    if (self->records)
        MUST(rtk_recorder_create(self->crowd.world, NULL, NULL, &self->recorder));
    run_frames(self, WARM_UP_FRAMES);
}

/* They take turns, so that a busy moment slows them all alike. */
static void race(contender *all, size_t count, double (*now)(void), int rounds, int frames) {
    for (int round = 0; round < rounds; round++) {
        for (contender *next = all; next < all + count; next++) {
            /* The others have had the caches, and its threads have gone to sleep. */
            run_frames(next, 1);
            double start = now();
            run_frames(next, frames);
            double seconds = (now() - start) / frames;
            next->best = round ? rtk_min(next->best, seconds) : seconds;
        }
    }
}

static double history_bytes(const contender *self) {
    rtk_value bytes;
    MUST(rtk_get(self->crowd.world, self->recorder.id, "bytes", &bytes));
    return (double)bytes.integer;
}

static void report_history(cast who) {
    contender pair[] = {{"plain", CROWD_OF_A_GAME, 1}, {"recorded", CROWD_OF_A_GAME, 1, true}};
    for (size_t i = 0; i < RTK_COUNT(pair); i++)
        open_contender(&pair[i], who, CHARACTERS);
    double before = history_bytes(&pair[1]);
    run_frames(&pair[1], 3 * SEGMENT);
    double bytes = (history_bytes(&pair[1]) - before) / (3 * SEGMENT * CHARACTERS);
    race(pair, RTK_COUNT(pair), cpu_seconds, 5, SEGMENT);
    printf("  history of a game's crowd: %.1f bytes a character a tick, %.0f%% more time\n", bytes,
           100 * (pair[1].best / pair[0].best - 1));
    for (size_t i = 0; i < RTK_COUNT(pair); i++)
        game_crowd_close(&pair[i].crowd);
}

static void report_crowd(cast who, const char *name, crowd_sort sort) {
    contender pair[] = {{name, sort, 1}, {name, sort, 2}};
    for (size_t i = 0; i < RTK_COUNT(pair); i++)
        open_contender(&pair[i], who, CHARACTERS);
    race(pair, RTK_COUNT(pair), wall_seconds, sort == CROWD_ARMED ? 15 : 50, 4);
    double joints = (double)CHARACTERS * rtk_model_contents(who.model)->node_count;
    printf("  %-6s%7.3f ms a frame,%6.1f ns a joint; two threads are %.2f times as fast\n", name,
           pair[0].best * 1e3, pair[0].best * 1e9 / joints, pair[0].best / pair[1].best);
    for (size_t i = 0; i < RTK_COUNT(pair); i++)
        game_crowd_close(&pair[i].crowd);
}

RTK_NO_INLINE void counted_frames(const contender *self);
void counted_frames(const contender *self) {
    run_frames(self, COUNTED_FRAMES);
}

static void count(cast who, const char *name) {
    contender all[] = {{"alone", CROWD_LEFT_ALONE, 1},
                       {"game", CROWD_OF_A_GAME, 1},
                       {"armed", CROWD_ARMED, 1},
                       {"recorded", CROWD_OF_A_GAME, 1, true}};
    contender *chosen = all;
    while (strcmp(chosen->name, name) != 0) {
        if (++chosen == all + RTK_COUNT(all))
            give_up("there is no such crowd", name);
    }
    open_contender(chosen, who, COUNTED_CHARACTERS);
    counted_frames(chosen);
    int characters = COUNTED_FRAMES * COUNTED_CHARACTERS;
    printf("Divide the count by %d for a character's, or by %u for a joint's.\n", characters,
           characters * rtk_model_contents(who.model)->node_count);
    game_crowd_close(&chosen->crowd);
}

int main(int argc, char **argv) {
    bool counts = argc > 1 && strcmp(argv[1], "--count") == 0;
    int file = counts ? 3 : 1;
    if (argc != file + 1 + CROWD_CLIPS)
        give_up("usage", "crowd_bench [--count CROWD] FILE WALK JOG RUN UPPER_BODY");
    cast who = {.clips = (const char *const *)argv + file + 1};
    rtk_error error;
    if (rtk_model_load(NULL, argv[file], &who.model, &error) != RTK_OK)
        give_up("cannot load the model", error.message);
    if (counts) {
        count(who, argv[2]);
    } else {
        printf("%d characters of %u joints\n", CHARACTERS,
               rtk_model_contents(who.model)->node_count);
        report_crowd(who, "alone", CROWD_LEFT_ALONE);
        report_crowd(who, "game", CROWD_OF_A_GAME);
        report_crowd(who, "armed", CROWD_ARMED);
        report_history(who);
    }
    rtk_release(who.model);
    return 0;
}
