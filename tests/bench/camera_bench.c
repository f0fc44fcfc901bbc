/* Nanoseconds a vcam a frame, for follow, composer and noise behind a moving target, by the number
 * of vcams. camera_bench.lua sets the same rig beside Lua components. */
#include "support/test.h"

#include <retake/retake.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 15, FRAMES = 10 };

static void must(rtk_status status) {
    if (status != RTK_OK)
        abort();
}

static rtk_component *component(const rtk_component_type *type, const void *def) {
    rtk_component *made = NULL;
    must(rtk_component_create(NULL, type, def, &made, NULL));
    return made;
}

static double nanoseconds_a_vcam(const rtk_vcam_def *rig, int count) {
    rtk_world *world = NULL;
    must(rtk_world_create(NULL, &world, NULL));
    rtk_brain_def brain = rtk_brain_default();
    must(rtk_brain_create(world, &brain, NULL));
    rtk_entity_def plain = rtk_entity_default();
    rtk_entity hero;
    must(rtk_entity_create(world, &plain, &hero));
    rtk_vcam_def def = *rig;
    def.follow = def.look_at = hero.id;
    for (int i = 0; i < count; i++)
        must(rtk_vcam_create(world, &def, NULL));

    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        clock_t start = clock();
        for (int frame = 0; frame < FRAMES; frame++) {
            double time = rtk_world_time(world);
            rtk_vec3 place = {(float)rtk_sin(time) * 5, 0, (float)time * 3};
            must(rtk_entity_set_position(world, hero, place));
            must(rtk_world_step(world, 1));
        }
        best = rtk_min(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    rtk_world_destroy(world);
    return best * 1e9 / FRAMES / count;
}

int main(void) {
    rtk_follow_def follow = rtk_follow_default();
    follow.damping = RTK_ONE;
    rtk_composer_def composer = rtk_composer_default();
    composer.damping = (rtk_vec3){0.5F, 0.5F, 0.5F};
    rtk_vcam_def rig = rtk_vcam_default();
    rig.body = component(&rtk_body_follow, &follow);
    rig.aim = component(&rtk_aim_composer, &composer);
    rig.noise = component(&rtk_noise_perlin, NULL);

    double few = nanoseconds_a_vcam(&rig, 1000), many = nanoseconds_a_vcam(&rig, 10000);
    printf(" 1,000 vcams  %6.0f ns each\n10,000 vcams  %6.0f ns each: %.1f times the time\n", few,
           many, 10 * many / few);
    rtk_release(rig.body);
    rtk_release(rig.aim);
    rtk_release(rig.noise);
    return 0;
}
