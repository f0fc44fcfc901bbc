/* What ten times as much of each thing costs, in a frame's time and in memory. */
#include "base/scalar.h"
#include "support/bench.h"
#include "support/crowd.h"

#include <stdio.h>

enum { RUNS = 40, FRAMES = 4 };

typedef struct scene {
    rtk_world *world;
    size_t bytes;
    double seconds;
} scene;

static crowd_assets assets;

static rtk_entity add_entity(rtk_world *world) {
    rtk_entity_def def = rtk_entity_default();
    rtk_entity entity;
    MUST(rtk_entity_create(world, &def, &entity));
    return entity;
}

static void add_still(rtk_world *world, size_t count) {
    while (count--)
        add_entity(world);
}

static void add_falling(rtk_world *world, size_t count) {
    rtk_physics_def physics = rtk_physics_default();
    while (count--)
        MUST(rtk_entity_set_physics(world, add_entity(world), &physics));
}

static void add_characters(rtk_world *world, size_t count) {
    for (size_t i = 0; i < count; i++)
        crowd_add(world, &assets, i);
}

static void add_vcams(rtk_world *world, size_t count) {
    rtk_brain_def brain = rtk_brain_default();
    MUST(rtk_brain_create(world, &brain, NULL));
    rtk_component *body, *aim;
    MUST(rtk_component_create(NULL, &rtk_body_follow, NULL, &body, NULL));
    MUST(rtk_component_create(NULL, &rtk_aim_composer, NULL, &aim, NULL));
    rtk_entity target = add_entity(world);
    rtk_physics_def physics = rtk_physics_default();
    MUST(rtk_entity_set_physics(world, target, &physics));
    rtk_vcam_def def = rtk_vcam_default();
    def.follow = def.look_at = target.id;
    def.body = body;
    def.aim = aim;
    while (count--)
        MUST(rtk_vcam_create(world, &def, NULL));
    rtk_release(body);
    rtk_release(aim);
}

static void add_history(rtk_world *world, size_t ticks) {
    add_characters(world, 50);
    rtk_recorder recorder;
    MUST(rtk_recorder_create(world, NULL, NULL, &recorder));
    MUST(rtk_world_step(world, (int64_t)ticks));
}

static void run_frames(rtk_world *world) {
    for (int frame = 0; frame < FRAMES; frame++) {
        MUST(rtk_world_step(world, 1));
        MUST(rtk_world_update_poses(world));
    }
}

static void time_frames(scene *self) {
    /* The other scene has had the caches, and a cold start would flatter the ratio. */
    run_frames(self->world);
    double start = cpu_seconds();
    run_frames(self->world);
    self->seconds = rtk_min(self->seconds, (cpu_seconds() - start) / FRAMES);
}

static void report(const char *name, void (*add)(rtk_world *, size_t), size_t count) {
    scene scenes[2] = {{.seconds = INFINITY}, {.seconds = INFINITY}};
    for (size_t i = 0; i < 2; i++) {
        rtk_world_def def = rtk_world_default();
        def.allocator = weighing_allocator(&scenes[i].bytes);
        MUST(rtk_world_create(&def, &scenes[i].world, NULL));
        add(scenes[i].world, i ? 10 * count : count);
    }
    for (int run = 0; run < 2 * RUNS; run++)
        time_frames(&scenes[run % 2]);
    printf("%-18s%8zu%12.1f%8.1f%12.0f%8.1f\n", name, count, scenes[0].seconds * 1e6,
           scenes[1].seconds / scenes[0].seconds, (double)scenes[0].bytes / 1024,
           (double)scenes[1].bytes / (double)scenes[0].bytes);
    rtk_world_destroy(scenes[0].world);
    rtk_world_destroy(scenes[1].world);
}

int main(void) {
    assets = crowd_assets_random(68);
    printf("%-18s%8s%12s%8s%12s%8s\n", "", "count", "us a frame", "x10", "KiB", "x10");
    report("still entities", add_still, 10000);
    report("falling entities", add_falling, 1000);
    report("characters", add_characters, 100);
    report("characters", add_characters, 1000);
    report("vcams", add_vcams, 1000);
    report("ticks of history", add_history, 3600);
    crowd_assets_free(&assets);
    return 0;
}
