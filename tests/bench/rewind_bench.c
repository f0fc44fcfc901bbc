/* What history costs in memory and time, beside copying the whole state on every tick.
 *
 *     rewind_bench [MINUTES]   how long the long history is; 60 unless told */
#include "support/random_rig.h"
#include "support/test.h"
#include "world/store.h"

#include <retake/retake.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CHARACTERS = 1000, STILL = 10000, JOINTS = 68, MINUTE = 3600, BATCH = 96, RUNS = 30 };

typedef struct crowd {
    rtk_world *world;
    rtk_entity characters[CHARACTERS];
    size_t count;
    rtk_recorder recorder;
    double walking; /* Seconds spent moving them, which are the game's and no part of a tick. */
} crowd;

static rtk_model *model;
static rtk_controller *controller;

static void must(rtk_status status) {
    if (status != RTK_OK) {
        (void)fprintf(stderr, "rewind_bench: a call failed with status %d\n", status);
        exit(1);
    }
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void make_assets(void) {
    rtk_arena arena = {0};
    uint64_t seed = 1;
    rtk_model_def skeleton = random_skeleton(&arena, &seed, JOINTS);
    must(rtk_model_create(NULL, &skeleton, &model, NULL));
    rtk_blend_child children[2];
    for (uint32_t i = 0; i < 2; i++) {
        rtk_clip_def motion = random_motion(&arena, &seed, &skeleton, 41 - 12 * i);
        rtk_clip *clip;
        must(rtk_clip_create(NULL, &motion, &clip, NULL));
        children[i] = rtk_blend_child_default();
        children[i].motion = clip;
        children[i].x = i;
    }
    rtk_blend_tree_def blend = {"gait", RTK_BLEND_1D, {"speed"}, children, 2};
    rtk_blend_tree *tree;
    must(rtk_blend_tree_create(NULL, &blend, &tree, NULL));
    rtk_state_def state = rtk_state_default();
    state.name = "move";
    state.motion = tree;
    rtk_controller_def def = {.parameters = &(rtk_parameter_def){"speed"}, 1, {&state, 1}};
    must(rtk_controller_create(NULL, &def, &controller, NULL));
    rtk_release(tree);
    rtk_release(children[0].motion);
    rtk_release(children[1].motion);
    rtk_arena_free(&arena);
}

/* Each walks round a circle of its own, turning as it goes. */
static rtk_status walk(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    crowd *self = context;
    self->walking -= seconds_now();
    for (size_t i = 0; i < self->count; i++) {
        double angle = (double)i + rtk_world_time(world) * (0.2 + (double)i / 2000);
        float sine = sinf((float)(angle / 2)), cosine = cosf((float)(angle / 2));
        rtk_vec3 position = {(float)(i % 32) * 3 - 48 + 10 * sine * cosine, 0,
                             (float)i / 10 - 50 + 10 * cosine * cosine};
        RTK_TRY(rtk_entity_set_position(world, self->characters[i], position));
        RTK_TRY(
            rtk_entity_set_rotation(world, self->characters[i], (rtk_quat){0, sine, 0, cosine}));
    }
    self->walking += seconds_now();
    return RTK_OK;
}

static void open_crowd(crowd *self, size_t characters, size_t still, bool records) {
    *self = (crowd){.count = characters};
    must(rtk_world_create(NULL, &self->world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    entity.model = model;
    uint64_t seed = 2;
    for (size_t i = 0; i < characters + still; i++) {
        rtk_entity added;
        entity.position.x = (float)i;
        must(rtk_entity_create(self->world, &entity, &added));
        /* The characters are scattered among the still, as they would be in a level. */
        size_t spacing = characters ? (characters + still) / characters : 0;
        if (!spacing || i % spacing)
            continue;
        rtk_animator_def def = {.entity = added, .controller = controller, .speed = 1};
        rtk_animator animator;
        must(rtk_animator_create(self->world, &def, &animator));
        must(
            rtk_animator_set(self->world, animator, "speed", rtk_number_value(test_random(&seed))));
        self->characters[i / spacing] = added;
    }
    must(rtk_on(self->world, rtk_world_id(self->world), "tick", walk, self, NULL));
    if (records)
        must(rtk_recorder_create(self->world, NULL, NULL, &self->recorder));
}

static double property(const crowd *self, const char *name) {
    rtk_value value;
    must(rtk_get(self->world, self->recorder.id, name, &value));
    return (double)value.integer;
}

static double bytes_a_tick(const crowd *self) {
    must(rtk_world_step(self->world, BATCH));
    double before = property(self, "bytes");
    must(rtk_world_step(self->world, MINUTE));
    return (property(self, "bytes") - before) / MINUTE;
}

/* Into `out` if there is one. Returns the size. */
static size_t copy_state(const rtk_world *world, char *out) {
    size_t size = 0;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            for (unsigned j = 0; j < rtk_part_count(object); j++) {
                rtk_part part = rtk_part_of(object, j);
                if (out && part.size)
                    memcpy(out + size, part.bytes, part.size);
                size += part.size;
            }
        }
    }
    return size;
}

static double copy_time(const rtk_world *world) {
    char *out = malloc(copy_state(world, NULL) + 1);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = seconds_now();
        copy_state(world, out);
        best = fmin(best, seconds_now() - start);
    }
    free(out);
    return best;
}

static double tick_time(crowd *self) {
    self->walking = 0;
    double start = seconds_now();
    for (int i = 0; i < BATCH; i++) {
        must(rtk_world_step(self->world, 1));
        must(rtk_world_update_poses(self->world));
    }
    return (seconds_now() - start - self->walking) / BATCH;
}

/* From the present to each tick of a stretch, so that every place in a segment is met. */
static double worst_seek(const crowd *self, int64_t first) {
    rtk_point present = rtk_at_tick((int64_t)property(self, "last_tick"));
    double worst = 0;
    for (int64_t tick = first; tick < first + BATCH; tick++) {
        double best = INFINITY;
        for (int run = 0; run < 3; run++) {
            double start = seconds_now();
            must(rtk_recorder_seek(self->world, self->recorder, rtk_at_tick(tick)));
            best = fmin(best, seconds_now() - start);
            must(rtk_recorder_seek(self->world, self->recorder, present));
        }
        worst = fmax(worst, best);
    }
    return worst;
}

static void report_memory(void) {
    static crowd scene;
    open_crowd(&scene, CHARACTERS, STILL, true);
    printf("%d characters among %d still entities\n", CHARACTERS, STILL);
    printf("  bytes a character a tick  %9.1f   at most 32; plain copying %.0f\n",
           bytes_a_tick(&scene) / CHARACTERS, (double)copy_state(scene.world, NULL) / CHARACTERS);
    printf("  plain copying, a tick     %9.3f ms\n", copy_time(scene.world) * 1e3);
    rtk_world_destroy(scene.world);

    open_crowd(&scene, 0, STILL, true);
    printf("%d entities at rest\n", STILL);
    printf("  bytes a tick              %9.1f   at most 200; plain copying %zu\n",
           bytes_a_tick(&scene), copy_state(scene.world, NULL));
    rtk_world_destroy(scene.world);
}

static void report_time(void) {
    static crowd plain, recorded;
    open_crowd(&plain, CHARACTERS, 0, false);
    open_crowd(&recorded, CHARACTERS, 0, true);
    double without = INFINITY, with = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        without = fmin(without, tick_time(&plain));
        with = fmin(with, tick_time(&recorded));
    }
    double seek = worst_seek(&recorded, BATCH);
    printf("%d characters of %d joints\n", CHARACTERS, JOINTS);
    printf("  a tick with poses         %9.3f ms\n", without * 1e3);
    printf("  recording adds            %9.3f ms   %.1f%%, at most 25%%\n", (with - without) * 1e3,
           (with / without - 1) * 100);
    printf("  the worst seek            %9.3f ms   %.1f ticks, at most 15\n", seek * 1e3,
           seek / without);
    rtk_world_destroy(plain.world);
    rtk_world_destroy(recorded.world);
}

static void report_long_history(int64_t minutes) {
    enum { FEW = 50 };
    static crowd scene;
    open_crowd(&scene, FEW, 0, true);
    must(rtk_world_step(scene.world, MINUTE));
    double early = worst_seek(&scene, BATCH);
    must(rtk_world_step(scene.world, (minutes - 1) * MINUTE));
    double late = worst_seek(&scene, BATCH);
    printf("%d characters, the worst seek to the start\n", FEW);
    printf("  after 1 minute            %9.3f ms\n", early * 1e3);
    printf("  after %-3lld minutes         %9.3f ms   %.2f times as long\n", (long long)minutes,
           late * 1e3, late / early);
    rtk_world_destroy(scene.world);
}

int main(int count, char **arguments) {
    make_assets();
    report_memory();
    report_time();
    report_long_history(count > 1 ? strtol(arguments[1], NULL, 10) : 60);
    rtk_release(controller);
    rtk_release(model);
    return 0;
}
