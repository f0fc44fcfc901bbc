/* 10,000 characters at mixed detail levels against 2,500 in full, as whole frames.
 *
 *     detail_bench [FILE CLIP CLIP]     without a file, a seeded rig where every joint turns
 *
 * The crowd stands evenly on a disc of 100 m around the camera, and has the levels that the manual
 * shows. It is timed left alone, and with each character's parameter changed before every frame. */
#include "base/scalar.h"
#include "support/bench.h"
#include "support/crowd.h"

#include <stdio.h>

enum { MANY = 10000, FEW = 2500, JOINTS = 68, FRAMES = 16, ROUNDS = 12 };

static const rtk_detail_level levels[] = {{15, 2, 0.15F}, {30, 4, 0.15F}, {60, 8, 0.3F}};

typedef struct contender {
    size_t count;
    rtk_world *world;
    crowd_member members[MANY];
} contender;

static void open_crowd(contender *self, const crowd_assets *assets, bool has_levels) {
    rtk_world_def def = rtk_world_default();
    MUST(rtk_world_create(&def, &self->world, NULL));
    rtk_brain_def seeing = rtk_brain_default();
    rtk_brain brain;
    MUST(rtk_brain_create(self->world, &seeing, &brain));
    for (size_t i = 0; i < self->count; i++) {
        self->members[i] = crowd_add(self->world, assets, i);
        /* The prime mixes near and far characters in memory. */
        double radius = 100 * sqrt((double)(i * 7919 % self->count) / (double)self->count);
        rtk_vec3 place = {(float)(radius * rtk_cos((double)i)), 0,
                          (float)(radius * rtk_sin((double)i))};
        MUST(rtk_set(self->world, self->members[i].entity.id, "position", rtk_vec3_value(place)));
    }
    if (has_levels)
        MUST(rtk_world_set_detail(self->world, &(rtk_detail_def){levels, 3, &brain, 1}));
}

static void describe(const contender *self) {
    uint32_t counts[4] = {0}, joints[4] = {0};
    for (size_t i = 0; i < self->count; i++) {
        rtk_drawn_detail detail;
        MUST(rtk_entity_drawn_detail(self->world, self->members[i].entity, &detail));
        counts[detail.level]++;
        joints[detail.level] = detail.joint_count;
    }
    for (int level = 0; level < 4; level++)
        printf("level %d: %u characters with %u joints\n", level, counts[level], joints[level]);
}

static void steer(const contender *self) {
    for (size_t i = 0; i < self->count; i++) {
        size_t step = i + (size_t)rtk_world_tick(self->world);
        rtk_value speed = rtk_number_value(0.05 + 0.0009 * (double)(step % 1000));
        MUST(rtk_animator_set(self->world, self->members[i].animator, "speed", speed));
    }
}

typedef struct frame_time {
    double tick, poses;
} frame_time;

static void run_round(const contender *self, bool steered, frame_time *best) {
    frame_time sum = {0};
    /* The first frame only takes the caches back from the other crowd. */
    for (int frame = -1; frame < FRAMES; frame++) {
        if (steered)
            steer(self);
        double start = cpu_seconds();
        MUST(rtk_world_step(self->world, 1));
        double ticked = cpu_seconds();
        MUST(rtk_world_update_poses(self->world));
        if (frame >= 0)
            sum = (frame_time){sum.tick + (ticked - start) / FRAMES,
                               sum.poses + (cpu_seconds() - ticked) / FRAMES};
    }
    if (sum.tick + sum.poses < best->tick + best->poses)
        *best = sum;
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 4)
        give_up("usage", "detail_bench [FILE CLIP CLIP]");
    crowd_assets assets =
        argc == 4 ? crowd_assets_load(argv[1], argv[2], argv[3]) : crowd_assets_random(JOINTS);
    static contender full = {FEW}, mixed = {MANY};
    open_crowd(&full, &assets, false);
    open_crowd(&mixed, &assets, true);
    describe(&mixed);
    for (int steered = 0; steered < 2; steered++) {
        frame_time few = {INFINITY}, many = {INFINITY};
        for (int round = 0; round < ROUNDS; round++) {
            run_round(&full, steered, &few);
            run_round(&mixed, steered, &many);
        }
        printf(
            "%-10s ms of tick + poses: %d in full %.2f + %.2f, %d mixed %.2f + %.2f; ratio %.2f\n",
            steered ? "steered" : "left alone", FEW, few.tick * 1e3, few.poses * 1e3, MANY,
            many.tick * 1e3, many.poses * 1e3, (many.tick + many.poses) / (few.tick + few.poses));
    }
    rtk_world_destroy(full.world);
    rtk_world_destroy(mixed.world);
    crowd_assets_free(&assets);
    return 0;
}
