/* Follows recipes: lays each layer over the last, and then works out the model-space matrices. */
#include "animation/posing/edits.h"
#include "animation/posing/recipe.h"

enum { POSES_A_BATCH = 16 };

typedef struct composer {
    const rtk_skeleton *skeleton;
    const rtk_pose_kernels *kernels;
    rtk_pose_input *inputs;
    float *sampled, *shown, *reference; /* Scratch poses. */
} composer;

static void build_blend(const composer *self, const rtk_blend *blend, const float *beneath,
                        float *pose) {
    const rtk_pose_layout *layout = &self->skeleton->layout;
    rtk_pose_input *inputs = self->inputs + blend->first;
    rtk_pose_build_over(self->skeleton, self->kernels, inputs, blend->shared_count, beneath, pose,
                        self->sampled);
    for (uint32_t i = 0; i < blend->added_count; i++) {
        const rtk_pose_input *input = &inputs[blend->shared_count + i];
        rtk_binding_sample_over(input->binding, self->kernels, input->time, beneath, self->sampled);
        self->kernels->subtract(layout, self->sampled, beneath ? beneath : self->skeleton->rest);
        self->kernels->add(layout, pose, self->sampled, rtk_minf(input->weight, 1), NULL);
    }
}

static void lay_over(const composer *self, const rtk_recipe_layer *layer, float *pose) {
    const rtk_pose_layout *layout = &self->skeleton->layout;
    build_blend(self, &layer->blend, layer->additive ? NULL : pose, self->shown);
    if (layer->additive) {
        build_blend(self, &layer->reference, NULL, self->reference);
        self->kernels->subtract(layout, self->shown, self->reference);
        self->kernels->add(layout, pose, self->shown, layer->weight, layer->mask);
    } else if (layer->weight == 1 && !layer->mask) {
        self->kernels->copy(layout, pose, self->shown);
    } else {
        self->kernels->mix(layout, pose, pose, self->shown, layer->weight, layer->mask);
    }
}

/* Scripts' edits have the last word. */
static void finish(const rtk_recipe *recipe) {
    rtk_pose *pose = recipe->pose;
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    if (recipe->animator)
        rtk_apply_pose_edits(recipe->animator, skeleton, pose->local);
    rtk_skeleton_to_model(skeleton, pose->kernels, pose->local, pose->matrices);
}

static void follow(const rtk_recipes *recipes, const rtk_recipe *recipe, float *scratch) {
    rtk_pose *pose = recipe->pose;
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    size_t size = skeleton->layout.size, at = recipe->first_layer;
    composer self = {skeleton, pose->kernels,  recipes->inputs.items,
                     scratch,  scratch + size, scratch + 2 * size};
    const rtk_recipe_layer *layers = recipes->layers.items;
    if (at < recipe->end_layer && layers[at].weight == 1 && !layers[at].mask &&
        !layers[at].additive)
        build_blend(&self, &layers[at++].blend, NULL, pose->local);
    else
        pose->kernels->copy(&skeleton->layout, pose->local, skeleton->rest);
    for (; at < recipe->end_layer; at++) {
        if (layers[at].solves)
            rtk_solve_goals(recipe->animator, recipe->entity, pose->model, layers[at].pass,
                            pose->local);
        else
            lay_over(&self, &layers[at], pose->local);
    }
    finish(recipe);
}

static void follow_some(void *context, size_t begin, size_t end, uint32_t worker) {
    const rtk_recipes *recipes = context;
    char *room = (char *)(recipes->scratch.items + worker * recipes->scratch_size);
    float *scratch = (void *)(room + -(uintptr_t)room % RTK_SCRATCH_ALIGNMENT);
    for (size_t i = begin; i < end; i++)
        follow(recipes, &recipes->poses.items[i], scratch);
}

void rtk_recipes_follow(rtk_world *world, rtk_recipes *recipes) {
    size_t count = recipes->poses.count;
    if (count)
        rtk_parallel_for(count > POSES_A_BATCH ? world->workers : NULL, count, POSES_A_BATCH,
                         follow_some, recipes);
    recipes->poses.count = recipes->layers.count = recipes->inputs.count = 0;
}
