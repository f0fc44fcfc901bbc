/* Lays each layer over the last, and then works out the model-space matrices. */
#include "animation/posing/compose.h"

#include "animation/machine/context.h"
#include "animation/posing/between.h"
#include "animation/posing/modifier.h"

/* The scratch poses. */
enum { SAMPLED, SHOWN, REFERENCE, ANIMATED };

static rtk_status out_of_memory(const rtk_composition *self) {
    return self->poser->is_parallel ? RTK_NO_MEMORY : rtk_out_of_memory(&self->world->error);
}

/* ---- One blend: the poser's samples ---- */

/* A clip that drives values may well have no node in the model, and then moves none. */
static rtk_status bind_anew(const rtk_composition *self, const rtk_clip *clip,
                            const rtk_binding **out) {
    if (self->poser->is_parallel)
        return RTK_BUSY;
    rtk_status status = rtk_rig_clip(self->world, self->rig, clip, out);
    return status == RTK_NOT_FOUND && clip->keys->value_track_count ? RTK_OK : status;
}

/* `at_start` gives what an additive layer's change is measured from. */
static inline rtk_status input_of(const rtk_composition *self, const rtk_sample *sample,
                                  bool at_start, rtk_pose_input *out) {
    const rtk_clip *clip = sample->clip;
    if (at_start && clip && clip->additive_reference)
        clip = clip->additive_reference;
    rtk_bound *bound = clip ? rtk_rig_find(self->world, self->rig, clip) : NULL;
    *out = (rtk_pose_input){bound ? bound->binding : NULL, at_start ? 0 : sample->time,
                            (float)sample->weight, sample->plants_feet};
    return clip && !bound ? bind_anew(self, clip, &out->binding) : RTK_OK;
}

static rtk_status add_changes(const rtk_composition *self, bool at_start, const float *beneath,
                              float *pose) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    const rtk_pose_kernels *kernels = self->pose->kernels;
    const rtk_weighing *weighing = &self->poser->weighing;
    float *change = self->poser->scratch[SAMPLED];
    for (size_t i = 0; i < weighing->samples.count; i++) {
        rtk_pose_input input = {0};
        if (weighing->samples.items[i].adds)
            RTK_TRY(input_of(self, &weighing->samples.items[i], at_start, &input));
        if (!input.binding)
            continue;
        rtk_binding_sample_over(input.binding, kernels, input.time, beneath, change);
        kernels->subtract(&skeleton->layout, change, beneath ? beneath : skeleton->rest);
        kernels->add(&skeleton->layout, pose, change, rtk_minf(input.weight, 1), NULL);
    }
    return RTK_OK;
}

static inline rtk_status blend(const rtk_composition *self, bool at_start, const float *beneath,
                               float *pose) {
    rtk_poser *poser = self->poser;
    const rtk_sample *samples = poser->weighing.samples.items;
    size_t count = poser->weighing.samples.count;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->inputs, count))
        return out_of_memory(self);
    rtk_pose_input *inputs = poser->inputs.items;
    uint32_t sharing = 0;
    for (size_t i = 0; i < count; i++) {
        if (!samples[i].adds)
            RTK_TRY(input_of(self, &samples[i], at_start, &inputs[sharing++]));
    }
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (beneath)
        rtk_pose_build_over(skeleton, self->pose->kernels, inputs, sharing, beneath, pose,
                            poser->scratch[SAMPLED]);
    else
        rtk_pose_build_with(skeleton, self->pose->kernels, inputs, sharing, pose, &poser->sampler);
    return sharing == count ? RTK_OK : add_changes(self, at_start, beneath, pose);
}

/* ---- Layers ---- */

/* The local pose so far. */
static float *laid(rtk_composition *self) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (!self->has_layers)
        self->pose->kernels->copy(&skeleton->layout, self->pose->local, skeleton->rest);
    self->has_layers = true;
    return self->pose->local;
}

static rtk_status add_over(rtk_composition *self, float weight, const float *mask) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    float *shown = self->poser->scratch[SHOWN], *reference = self->poser->scratch[REFERENCE];
    RTK_TRY(blend(self, false, NULL, shown));
    RTK_TRY(blend(self, true, NULL, reference));
    self->pose->kernels->subtract(layout, shown, reference);
    self->pose->kernels->add(layout, laid(self), shown, weight, mask);
    return RTK_OK;
}

static rtk_status mix_over(rtk_composition *self, float weight, const float *mask) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    float *pose = laid(self), *shown = self->poser->scratch[SHOWN];
    RTK_TRY(blend(self, false, pose, shown));
    if (weight == 1 && !mask)
        self->pose->kernels->copy(layout, pose, shown);
    else
        self->pose->kernels->mix(layout, pose, pose, shown, weight, mask, NULL);
    return RTK_OK;
}

static inline rtk_status lay_over(rtk_composition *self, float weight, const float *mask) {
    if (self->has_layers || weight != 1 || mask)
        return mix_over(self, weight, mask);
    self->has_layers = true;
    return blend(self, false, NULL, self->pose->local);
}

static rtk_status bind_mask(const rtk_composition *self, const rtk_mask *mask, const float **out) {
    if (self->poser->is_parallel && !rtk_rig_find(self->world, self->rig, mask))
        return RTK_BUSY;
    return rtk_rig_mask(self->world, self->rig, mask, out);
}

static rtk_status lay_clips(rtk_composition *self, rtk_animator_view *view, uint32_t index) {
    const rtk_layer *layer = &view->layers[index];
    rtk_sample_layer(view, index);
    if (view->out_of_memory)
        return out_of_memory(self);
    if (view->weighing->samples.count == 1 && !view->weighing->samples.items[0].clip)
        return RTK_OK;
    const float *mask = NULL;
    if (layer->mask)
        RTK_TRY(bind_mask(self, rtk_held(self->world, layer->mask), &mask));
    return layer->additive ? add_over(self, (float)layer->weight, mask)
                           : lay_over(self, (float)layer->weight, mask);
}

static inline bool modifies_at(const rtk_composition *self, rtk_pose_point point) {
    return self->animator && rtk_modifier_count(self->animator) && !self->is_bare &&
           rtk_modifies_at(self->animator, point);
}

static void solve_goals(rtk_composition *self, const rtk_animator_view *view, uint32_t index) {
    bool is_being_set =
        self->system->in_ik_callback == view->animator && (int32_t)index >= self->system->ik_layer;
    if (!rtk_layer_has_ik(view, index) || is_being_set)
        return;
    /* With no controller, IK belongs to no one layer. */
    float weight = view->controller ? (float)view->layers[index].weight : 1;
    rtk_pose_pass pass = {self->rig->model, laid(self), .layer = (int32_t)index,
                          .is_last_layer = (int32_t)index == rtk_last_ik_layer(view),
                          .weight = weight};
    rtk_apply_modifiers(self->animator, self->entity, RTK_ON_IK_LAYER, pass);
}

static rtk_status lay_animator(rtk_composition *self) {
    rtk_animator_view view = rtk_animator_view_in(self->world, self->system, self->animator);
    view.weighing = &self->poser->weighing;
    if (self->world->driver && !rtk_show_between_ticks(&view, self->poser))
        return out_of_memory(self);
    for (uint32_t i = 0; i < view.layer_count; i++) {
        if (view.layers[i].weight != 0)
            RTK_TRY(lay_clips(self, &view, i));
        if (modifies_at(self, RTK_ON_IK_LAYER))
            solve_goals(self, &view, i);
    }
    return RTK_OK;
}

static rtk_status lay_overlay_clips(rtk_composition *self, float weight) {
    rtk_weighing *weighing = &self->poser->weighing;
    weighing->samples.count = 0;
    for (uint32_t i = 0; i < rtk_item_count(self->overlay, RTK_OVERLAY_CLIPS); i++) {
        rtk_overlay_clip shown = rtk_overlay_clip_shown(self->world, self->overlay, i);
        rtk_sample sample = {rtk_held(self->world, shown.clip), shown.weight, .time = shown.time};
        if (!rtk_array_push(weighing->allocator, &weighing->samples, sample))
            return out_of_memory(self);
    }
    return lay_over(self, weight, NULL);
}

/* Goals hold on an overlay too. What shows through it must not meet them twice, so it is laid on a
 * bare pose and solved there, and the animator's own is mixed with that. */
static rtk_status lay_overlay_with_goals(rtk_composition *self, float weight) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    float *pose = laid(self), *animated = self->poser->scratch[ANIMATED];
    self->pose->kernels->copy(layout, animated, pose);
    rtk_composition bare = *self;
    bare.overlay = NULL;
    bare.is_bare = true;
    RTK_TRY(rtk_compose(&bare));
    RTK_TRY(lay_overlay_clips(self, 1));
    rtk_animator_view view = rtk_animator_view_in(self->world, self->system, self->animator);
    for (uint32_t i = 0; i < view.layer_count; i++)
        solve_goals(self, &view, i);
    if (weight < 1)
        self->pose->kernels->mix(layout, pose, pose, animated, 1 - weight, NULL, NULL);
    return RTK_OK;
}

static rtk_status lay_overlay(rtk_composition *self) {
    float weight = (float)rtk_overlay_weight_shown(self->world, self->overlay);
    return modifies_at(self, RTK_ON_IK_LAYER) ? lay_overlay_with_goals(self, weight)
                                              : lay_overlay_clips(self, weight);
}

rtk_status rtk_compose(rtk_composition *self) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (!rtk_poser_fit(self->poser, skeleton->layout.size))
        return out_of_memory(self);
    self->has_layers = false;
    if (self->animator)
        RTK_TRY(lay_animator(self));
    if (self->overlay)
        RTK_TRY(lay_overlay(self));
    float *local = laid(self);
    if (modifies_at(self, RTK_ON_FINAL_POSE))
        rtk_apply_modifiers(self->animator, self->entity, RTK_ON_FINAL_POSE,
                            (rtk_pose_pass){self->rig->model, local});
    self->pose->kernels->to_matrices(&skeleton->layout, local, self->pose->matrices,
                                     &self->poser->sampler.next_pose);
    rtk_skeleton_concatenate(skeleton, self->pose->kernels, self->pose->matrices);
    return RTK_OK;
}
