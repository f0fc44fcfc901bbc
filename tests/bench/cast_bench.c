/* A cast among 10,000 solids may cost at most 5 times one among 100. The solids stand in rows, as
 * densely in both, and the casts start anywhere among them. */
#include "support/test.h"

#include <retake/physics.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CASTS = 20000, RUNS = 7, SPACING = 4, TARGET = 5 };

static void must(rtk_world *world, rtk_status status) {
    if (status != RTK_OK) {
        fprintf(stderr, "%s\n", world ? rtk_world_error(world) : "no world");
        exit(2);
    }
}

static rtk_world *field_of(int side) {
    rtk_world *world;
    must(NULL, rtk_world_create(NULL, &world, NULL));
    for (int i = 0; i < side * side; i++) {
        int row = i / side, column = i % side;
        rtk_entity_def def = rtk_entity_default();
        def.position = (rtk_vec3){column * SPACING, 0, row * SPACING};
        def.rotation = rtk_facing((rtk_angles){i * 37});
        rtk_shape_def shape = rtk_shape_default();
        shape.type = RTK_SHAPE_BOX + i % 3;
        shape.solid = true;
        rtk_entity entity;
        must(world, rtk_entity_create(world, &def, &entity));
        must(world, rtk_entity_set_shape(world, entity, &shape));
    }
    return world;
}

static double nanoseconds_a_cast(int side, float radius) {
    rtk_world *world = field_of(side);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        uint64_t seed = 1;
        clock_t start = clock();
        for (int i = 0; i < CASTS; i++) {
            float x = test_random(&seed), z = test_random(&seed), way = test_random(&seed);
            rtk_ray ray = {{x * side * SPACING, 0.2f, z * side * SPACING},
                           {way - 0.5f, 0, i % 2 ? 0.3f : -0.3f},
                           100,
                           radius};
            rtk_hit hit;
            must(world, rtk_raycast(world, &ray, &hit));
        }
        best = rtk_min(best, (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / CASTS);
    }
    rtk_world_destroy(world);
    return best;
}

int main(void) {
    bool met = true;
    for (int sphere = 0; sphere < 2; sphere++) {
        double few = nanoseconds_a_cast(10, sphere * 0.3f);
        double many = nanoseconds_a_cast(100, sphere * 0.3f);
        printf("%-6s  100 solids: %5.0f ns  10,000: %5.0f ns  ratio %.2f (at most %d)\n",
               sphere ? "sphere" : "ray", few, many, many / few, TARGET);
        met = met && many <= TARGET * few;
    }
    return !met;
}
