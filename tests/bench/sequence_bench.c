/* What a sequence costs as it grows, with ten sections active throughout. Each of ten tracks moves
 * on to another section three times a second. */
#include "base/memory.h"
#include "support/test.h"

#include <retake/sequence.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LANES = 10, RUNS = 15, TICKS = 6000, SEEKS = 50 };

typedef struct figures {
    double tick, seek, compile, bytes;
} figures;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void must(rtk_status status) {
    if (status != RTK_OK) {
        fprintf(stderr, "sequence_bench: a call failed with status %d\n", status);
        exit(1);
    }
}

typedef struct name {
    char text[16];
} name;

/* With `own_targets`, every section is a track of its own, on an entity of its own. */
static rtk_sequence *build(rtk_world *world, size_t count, bool own_targets, figures *out) {
    size_t track_count = own_targets ? count : LANES, in_a_lane = count / LANES;
    rtk_arena arena = {0};
    rtk_section_def *sections = rtk_arena_new(&arena, rtk_section_def, count);
    rtk_track_def *tracks = rtk_arena_new(&arena, rtk_track_def, track_count);
    name *names = rtk_arena_new(&arena, name, track_count);
    double *times = rtk_arena_new(&arena, double, in_a_lane + 1);
    must(sections && tracks && names && times ? RTK_OK : RTK_NO_MEMORY);
    for (size_t i = 0; i <= in_a_lane; i++)
        times[i] = (double)i / 3;
    for (size_t i = 0; i < count; i++) {
        static const float path[] = {0, 0, 0, 1, 2, 3};
        const double *ends = times + i % in_a_lane;
        sections[i] = rtk_section_default();
        sections[i].start = ends[0];
        sections[i].stop = ends[1];
        sections[i].position.keys = (rtk_keys){2, 3, .times = ends, .values = path};
    }
    for (size_t i = 0; i < track_count; i++) {
        snprintf(names[i].text, sizeof names[i].text, "prop %zu", i);
        rtk_entity_def entity = rtk_entity_default();
        entity.name = names[i].text;
        must(rtk_entity_create(world, &entity, NULL));
        tracks[i] = (rtk_track_def){RTK_TRACK_TRANSFORM, .target = entity.name,
                                    .sections = sections + i * (count / track_count),
                                    .section_count = count / track_count};
    }
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = tracks;
    def.track_count = track_count;
    rtk_sequence *sequence = NULL;
    out->compile = INFINITY;
    for (int run = 0; run < 3; run++) {
        rtk_release(sequence);
        double start = now();
        must(rtk_sequence_create(NULL, &def, &sequence, NULL));
        out->compile = rtk_min(out->compile, (now() - start) / (double)count);
    }
    out->bytes = (double)rtk_asset_bytes(sequence) / (double)count;
    rtk_arena_free(&arena);
    return sequence;
}

static figures measure(size_t count, bool own_targets) {
    figures best = {INFINITY, INFINITY};
    rtk_world *world = NULL;
    must(rtk_world_create(NULL, &world, NULL));
    rtk_sequencer_def def = rtk_sequencer_default();
    rtk_sequence *sequence = build(world, count, own_targets, &best);
    def.sequence = sequence;
    def.repeats = INFINITY;
    rtk_sequencer player;
    must(rtk_sequencer_create(world, &def, &player));
    must(rtk_sequencer_play(world, player));
    uint64_t seed = 1;
    for (int run = 0; run < RUNS; run++) {
        double start = now();
        must(rtk_world_step(world, TICKS));
        double ticked = now();
        for (int i = 0; i < SEEKS; i++)
            must(rtk_sequencer_seek(
                world, player, test_random(&seed) * rtk_sequence_describe(sequence)->duration));
        best.tick = rtk_min(best.tick, (ticked - start) / TICKS);
        best.seek = rtk_min(best.seek, (now() - ticked) / SEEKS);
    }
    rtk_release(sequence);
    rtk_world_destroy(world);
    return best;
}

int main(void) {
    static const size_t sizes[] = {100, 10000, 100000};
    for (int own_targets = 0; own_targets < 2; own_targets++) {
        printf("%s\n%9s %9s %9s %9s %20s %16s\n",
               own_targets ? "\nA track and an entity for each section" : "Ten tracks", "sections",
               "tick ns", "ratio", "seek us", "compile ns/section", "bytes/section");
        double smallest = 0;
        for (size_t i = 0; i < RTK_COUNT(sizes); i++) {
            figures each = measure(sizes[i], own_targets);
            smallest = i ? smallest : each.tick;
            printf("%9zu %9.0f %9.2f %9.1f %20.0f %16.0f\n", sizes[i], each.tick,
                   each.tick / smallest, each.seek / 1000, each.compile, each.bytes);
        }
    }
    printf("\nThe target is a ratio of at most 2 at 100,000 sections.\n");
    return 0;
}
