/* Writes recipes from state. */
#include "animation/posing/recipe.h"

#include "animation/animator/system.h"
#include "animation/posing/between.h"

typedef struct writer {
    rtk_world *world;
    rtk_animation *system;
    rtk_rig *rig;
} writer;

/* A clip that drives values may well have no node in the model, and then moves none. */
static rtk_status bind(const writer *self, const rtk_clip *clip, const rtk_binding **out) {
    rtk_status status = clip ? rtk_rig_clip(self->world, self->rig, clip, out) : RTK_OK;
    return status == RTK_NOT_FOUND && clip->keys->value_track_count ? RTK_OK : status;
}

/* Of the system's samples: those that add, or those that do not. */
static rtk_status add_inputs(const writer *self, bool adds, bool at_start, uint32_t *count) {
    rtk_world *world = self->world;
    for (size_t i = 0; i < self->system->samples.count; i++) {
        const rtk_sample *sample = &self->system->samples.items[i];
        if (sample->adds != adds)
            continue;
        rtk_pose_input input = {NULL, at_start ? 0 : sample->time, (float)sample->weight,
                                sample->plants_feet};
        const rtk_clip *clip = sample->clip;
        if (at_start && clip && clip->additive_reference)
            clip = clip->additive_reference;
        RTK_TRY(bind(self, clip, &input.binding));
        if (adds && !input.binding)
            continue;
        if (!rtk_array_push(&world->allocator, &self->system->recipes.inputs, input))
            return rtk_out_of_memory(&world->error);
        ++*count;
    }
    return RTK_OK;
}

static rtk_status add_blend(const writer *self, bool at_start, rtk_blend *out) {
    out->first = self->system->recipes.inputs.count;
    RTK_TRY(add_inputs(self, false, at_start, &out->shared_count));
    if (out->shared_count == self->system->samples.count)
        return RTK_OK;
    return add_inputs(self, true, at_start, &out->added_count);
}

/* From the system's samples. */
static rtk_status add_layer(const writer *self, rtk_recipe_layer layer) {
    RTK_TRY(add_blend(self, false, &layer.blend));
    if (layer.additive)
        RTK_TRY(add_blend(self, true, &layer.reference));
    return rtk_array_push(&self->world->allocator, &self->system->recipes.layers, layer)
               ? RTK_OK
               : rtk_out_of_memory(&self->world->error);
}

static rtk_status add_clips(const writer *self, rtk_playback *playback, uint32_t index) {
    const rtk_layer *state = &playback->layers[index];
    rtk_recipe_layer layer = {.weight = (float)state->weight, .additive = state->additive};
    rtk_sample_layer(playback, index);
    RTK_TRY(rtk_playback_status(playback));
    if (self->system->samples.count == 1 && !self->system->samples.items[0].clip)
        return RTK_OK;
    if (state->mask)
        RTK_TRY(
            rtk_rig_mask(self->world, self->rig, rtk_held(self->world, state->mask), &layer.mask));
    return add_layer(self, layer);
}

static rtk_status add_goals(const writer *self, const rtk_playback *playback, uint32_t index) {
    bool is_being_set = self->system->in_ik_callback == playback->animator &&
                        (int32_t)index >= self->system->ik_layer;
    if (!rtk_layer_has_ik(playback, index) || is_being_set)
        return RTK_OK;
    /* With no controller, IK belongs to no one layer. */
    float weight = playback->controller ? (float)playback->layers[index].weight : 1;
    rtk_recipe_layer layer = {
        .solves = true,
        .pass = {(int32_t)index, (int32_t)index == rtk_last_ik_layer(playback), weight}};
    return rtk_array_push(&self->world->allocator, &self->system->recipes.layers, layer)
               ? RTK_OK
               : rtk_out_of_memory(&self->world->error);
}

static rtk_status add_animator(const writer *self, const rtk_animator_data *animator) {
    rtk_playback playback = rtk_playback_in(self->world, self->system, animator);
    RTK_TRY(rtk_show_between_ticks(&playback, &self->system->recipes));
    for (uint32_t i = 0; i < playback.layer_count; i++) {
        if (playback.layers[i].weight != 0)
            RTK_TRY(add_clips(self, &playback, i));
        if (rtk_item_count(animator, RTK_ANIMATOR_GOALS))
            RTK_TRY(add_goals(self, &playback, i));
    }
    return RTK_OK;
}

static rtk_status add_overlay(const writer *self, const rtk_overlay *overlay) {
    const rtk_still *stills = rtk_items(overlay, RTK_OVERLAY_CLIPS);
    self->system->samples.count = 0;
    for (uint32_t i = 0; i < rtk_item_count(overlay, RTK_OVERLAY_CLIPS); i++) {
        rtk_sample sample = {rtk_held(self->world, stills[i].clip), stills[i].weight,
                             .time = stills[i].time};
        if (!rtk_array_push(&self->world->allocator, &self->system->samples, sample))
            return rtk_out_of_memory(&self->world->error);
    }
    return add_layer(self, (rtk_recipe_layer){.weight = (float)overlay->weight});
}

rtk_status rtk_recipes_add(rtk_world *world, rtk_animation *system, rtk_rig *rig,
                           rtk_recipe recipe) {
    rtk_recipes *recipes = &system->recipes;
    writer self = {world, system, rig};
    recipe.first_layer = recipes->layers.count;
    if (recipe.animator)
        RTK_TRY(add_animator(&self, recipe.animator));
    if (recipe.overlay)
        RTK_TRY(add_overlay(&self, recipe.overlay));
    recipe.end_layer = recipes->layers.count;

    size_t size = RTK_SCRATCH_POSES * (size_t)rig->model->skeleton.layout.size +
                  RTK_SCRATCH_ALIGNMENT / sizeof(float);
    size = size > recipes->scratch_size ? size : recipes->scratch_size;
    if (!rtk_array_reserve(&world->allocator, &recipes->scratch, size * (size_t)world->threads) ||
        !rtk_array_push(&world->allocator, &recipes->poses, recipe))
        return rtk_out_of_memory(&world->error);
    recipes->scratch_size = size;
    return RTK_OK;
}

void rtk_recipes_free(const rtk_allocator *allocator, rtk_recipes *recipes) {
    rtk_array_free(allocator, &recipes->poses);
    rtk_array_free(allocator, &recipes->layers);
    rtk_array_free(allocator, &recipes->inputs);
    rtk_array_free(allocator, &recipes->between);
    rtk_array_free(allocator, &recipes->scratch);
}
