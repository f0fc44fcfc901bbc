#include "support/crowd.h"

#include "support/bench.h"
#include "support/random_rig.h"
#include "support/test.h"

#include <retake/io.h>

crowd_assets crowd_assets_of(rtk_model *model, const rtk_clip *slow, const rtk_clip *fast) {
    crowd_assets assets = {model, {slow, fast}};
    rtk_blend_child children[2];
    for (size_t i = 0; i < 2; i++) {
        children[i] = rtk_blend_child_default();
        children[i].motion = assets.clips[i];
        children[i].x = (double)i;
    }
    rtk_blend_tree_def blend = {"gait", RTK_BLEND_1D, {"speed"}, children, 2};
    rtk_blend_tree *tree;
    MUST(rtk_blend_tree_create(NULL, &blend, &tree, NULL));
    rtk_state_def state = rtk_state_default();
    state.name = "move";
    state.motion = tree;
    rtk_controller_def def = {.parameters = &(rtk_parameter_def){"speed"}, 1, {&state, 1}};
    MUST(rtk_controller_create(NULL, &def, &assets.controller, NULL));
    rtk_release(tree);
    return assets;
}

crowd_assets crowd_assets_random(uint32_t joints) {
    rtk_arena arena = {0};
    uint64_t seed = 1;
    rtk_model_def skeleton = random_skeleton(&arena, &seed, joints);
    rtk_model *model;
    MUST(rtk_model_create(NULL, &skeleton, &model, NULL));
    rtk_clip *clips[2];
    for (uint32_t i = 0; i < 2; i++) {
        rtk_clip_def motion = random_motion(&arena, &seed, &skeleton, 41 - 12 * i);
        MUST(rtk_clip_create(NULL, &motion, &clips[i], NULL));
    }
    rtk_arena_free(&arena);
    return crowd_assets_of(model, clips[0], clips[1]);
}

static const rtk_clip *take_clip(const rtk_model *model, const char *name) {
    const rtk_clip *clip = rtk_model_find_clip(model, name);
    if (!clip)
        give_up("the model has no such clip", name);
    rtk_retain(clip);
    return clip;
}

crowd_assets crowd_assets_load(const char *path, const char *slow, const char *fast) {
    rtk_model *model;
    rtk_error error;
    if (rtk_model_load(NULL, path, &model, &error) != RTK_OK)
        give_up("cannot load the model", error.message);
    return crowd_assets_of(model, take_clip(model, slow), take_clip(model, fast));
}

void crowd_assets_free(crowd_assets *assets) {
    rtk_release(assets->controller);
    rtk_release(assets->clips[0]);
    rtk_release(assets->clips[1]);
    rtk_release(assets->model);
}

crowd_member crowd_add(rtk_world *world, const crowd_assets *assets, size_t index) {
    rtk_entity_def def = rtk_entity_default();
    def.model = assets->model;
    def.position.x = (float)index;
    rtk_entity entity;
    MUST(rtk_entity_create(world, &def, &entity));

    rtk_animator_def playing = rtk_animator_default();
    playing.entity = entity;
    playing.controller = assets->controller;
    rtk_animator animator;
    MUST(rtk_animator_create(world, &playing, &animator));
    uint64_t seed = index + 1;
    double speed = 0.05 + 0.9 * test_random(&seed);
    MUST(rtk_animator_set(world, animator, "speed", rtk_number_value(speed)));
    rtk_play_def start = rtk_play_default();
    start.state = "move";
    start.time = test_random(&seed);
    MUST(rtk_animator_play(world, animator, &start));
    return (crowd_member){entity, animator};
}
