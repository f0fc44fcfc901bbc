#include "animation/posing/layers.h"

#include "animation/humanoid/detached.h"
#include "animation/posing/model_blend.h"

/* ---- One blend: the poser's samples ---- */

/* A clip that drives values may well have no node in the model, and then moves none. */
static rtk_status bind_anew(const rtk_composition *self, const rtk_clip *clip,
                            const rtk_binding **out) {
    if (self->poser->is_parallel)
        return RTK_BUSY;
    rtk_status status = rtk_rig_clip(self->world, self->rig, clip, out);
    return status == RTK_NOT_FOUND && clip->keys->value_track_count ? RTK_OK : status;
}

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
    float *change = self->poser->scratch[RTK_SAMPLED_POSE];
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

/* It may leave the result where the sampler has it, and not in `room`. */
static inline rtk_status blend_anywhere(const rtk_composition *self, bool at_start,
                                        const float *beneath, float *room, const float **out) {
    rtk_poser *poser = self->poser;
    const rtk_sample *samples = poser->weighing.samples.items;
    size_t count = poser->weighing.samples.count;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->inputs, count))
        return rtk_composition_lacks_memory(self);
    rtk_pose_input *inputs = poser->inputs.items;
    uint32_t sharing = 0;
    for (size_t i = 0; i < count; i++) {
        if (!samples[i].adds)
            RTK_TRY(input_of(self, &samples[i], at_start, &inputs[sharing++]));
    }
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (rtk_has_detached_ends(self->rig->model->avatar)) {
        for (size_t i = 0; i < count; i++)
            poser->attaches_ends |= samples[i].clip && rtk_clip_is_humanoid(samples[i].clip);
    }
    *out = rtk_sampler_blend(&poser->sampler, skeleton, self->pose->kernels, inputs, sharing,
                             beneath, room);
    if (sharing == count)
        return RTK_OK;
    *out = rtk_move_pose(self, room, *out);
    return add_changes(self, at_start, beneath, room);
}

rtk_status rtk_blend_samples(const rtk_composition *self, bool at_start, const float *beneath,
                             float *pose) {
    const float *blended = pose;
    RTK_TRY(blend_anywhere(self, at_start, beneath, pose, &blended));
    rtk_move_pose(self, pose, blended);
    return RTK_OK;
}

/* ---- Fades ---- */

rtk_status rtk_wind_fade(const rtk_composition *self, const rtk_windings *windings, int32_t name,
                         float share, float end, float *pose) {
    float *const *scratch = self->poser->scratch;
    rtk_pose_fade fade = {
        name, scratch[RTK_FADE_FROM_POSE],           scratch[RTK_FADE_TO_POSE], share,
        end,  self->rig->model->skeleton.joint_count};
    if (self->notes_windings)
        RTK_TRY(rtk_note_windings(windings, &fade, name >= 0 ? pose : NULL));
    /* A blend of many clips at once changes sides at moments of its own. */
    if (name >= 0 || name == RTK_OVERLAY_CROSSFADE)
        self->pose->kernels->mix(&self->rig->model->skeleton.layout, pose, fade.from, fade.to,
                                 share, NULL, NULL);
    rtk_apply_windings(windings, &fade, pose);
    return RTK_OK;
}

static rtk_status wind_layer(const rtk_composition *self, rtk_animator_view *view, uint32_t index,
                             const float *beneath, float *pose) {
    const rtk_windings *windings = rtk_composed_windings(self);
    if (!windings)
        return RTK_OK;
    const rtk_layer *leader = &view->layers[view->layers[index].leader];
    for (int side = RTK_FADE_FROM_POSE; side <= RTK_FADE_TO_POSE; side++) {
        view->weighing->samples.count = 0;
        rtk_sample_head(view, index, side == RTK_FADE_FROM_POSE ? &leader->current : &leader->next,
                        1);
        if (view->out_of_memory)
            return rtk_composition_lacks_memory(self);
        RTK_TRY(rtk_blend_samples(self, false, beneath, self->poser->scratch[side]));
    }
    return rtk_wind_fade(self, windings, (int32_t)index, (float)rtk_layer_progress(leader), 1,
                         pose);
}

/* A joint that a layer covers in part can change sides in a fade of that layer or of any beneath
 * it. While the weight itself fades, that fade follows the joints that the mask covers whole. */
static rtk_status wind_masked(const rtk_composition *self, const rtk_windings *windings,
                              uint32_t index, float weight, const float *mask, const float *layer,
                              float *pose) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    float *from = self->poser->scratch[RTK_FADE_FROM_POSE],
          *to = self->poser->scratch[RTK_FADE_TO_POSE];
    bool rests_midway = weight < 1 && !rtk_find_weight_fade(windings, index);
    for (size_t i = 0; i < skeleton->layout.positions; i++) {
        float covered = mask ? mask[i] : 1;
        to[i] = covered > 0 && (covered < 1 || rests_midway) ? layer[i] : from[i];
    }
    rtk_pose_fade fade = {rtk_mask_fade_name(index), from, to, weight, 0,
                          skeleton->joint_count,     mask};
    if (self->notes_windings)
        RTK_TRY(rtk_note_windings(windings, &fade, NULL));
    rtk_apply_windings(windings, &fade, pose);
    return RTK_OK;
}

/* The pose is a blend by the short way, from the scratch RTK_FADE_FROM_POSE towards `layer`. */
static rtk_status wind_weight(const rtk_composition *self, const rtk_windings *windings,
                              uint32_t index, float weight, const float *mask, const float *layer,
                              float *pose) {
    const float *from = self->poser->scratch[RTK_FADE_FROM_POSE];
    const rtk_weight_fade *fade = weight < 1 ? rtk_find_weight_fade(windings, index) : NULL;
    for (size_t i = 0; fade && i < self->rig->model->skeleton.layout.positions; i++)
        self->poser->scratch[RTK_FADE_TO_POSE][i] = mask && mask[i] < 1 ? from[i] : layer[i];
    if (fade)
        RTK_TRY(
            rtk_wind_fade(self, windings, rtk_weight_fade_name(index), weight, fade->end, pose));
    return wind_masked(self, windings, index, weight, mask, layer, pose);
}

/* Mixes a layer into the pose. */
static rtk_status mix_layer(const rtk_composition *self, uint32_t index, float weight,
                            const rtk_bound *bound_mask, const float *layer, float *pose) {
    const float *mask = bound_mask ? bound_mask->mask : NULL;
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    const rtk_windings *windings = rtk_composed_windings(self);
    if (windings)
        memcpy(self->poser->scratch[RTK_FADE_FROM_POSE], pose, layout->positions * sizeof *pose);
    if (weight == 1 && bound_mask && !bound_mask->is_feathered)
        self->pose->kernels->select(layout, pose, layer, mask);
    else
        self->pose->kernels->mix(layout, pose, pose, layer, weight, mask, NULL);
    return windings ? wind_weight(self, windings, index, weight, mask, layer, pose) : RTK_OK;
}

/* ---- Layers ---- */

static inline bool is_fading(const rtk_animator_view *view, uint32_t index) {
    return rtk_layer_fades(&view->layers[view->layers[index].leader]);
}

/* Blends the layer's samples, which the poser holds, and may leave others there. */
static rtk_status blend_layer(const rtk_composition *self, rtk_animator_view *view, uint32_t index,
                              const float *beneath, float *pose) {
    RTK_TRY(rtk_blend_samples(self, false, beneath, pose));
    return is_fading(view, index) ? wind_layer(self, view, index, beneath, pose) : RTK_OK;
}

static rtk_status add_over(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                           const float *mask) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    float *shown = self->poser->scratch[RTK_SHOWN_POSE],
          *reference = self->poser->scratch[RTK_REFERENCE_POSE];
    RTK_TRY(rtk_blend_samples(self, true, NULL, reference));
    RTK_TRY(blend_layer(self, view, index, NULL, shown));
    const rtk_pose_kernels *kernels = self->pose->kernels;
    kernels->subtract(layout, shown, reference);
    const rtk_windings *windings = rtk_composed_windings(self);
    float weight = (float)view->layers[index].weight, *pose = rtk_laid_pose(self),
          *whole = reference;
    if (windings) {
        kernels->copy(layout, self->poser->scratch[RTK_FADE_FROM_POSE], pose);
        kernels->copy(layout, whole, pose);
        kernels->add(layout, whole, shown, 1, NULL);
    }
    kernels->add(layout, pose, shown, weight, mask);
    return windings ? wind_weight(self, windings, index, weight, mask, whole, pose) : RTK_OK;
}

static inline rtk_status lay_over(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                                  const rtk_bound *mask) {
    float weight = (float)view->layers[index].weight;
    bool covers = weight == 1 && !mask, is_first = covers && !self->has_layers;
    self->has_layers |= is_first;
    float *pose = rtk_laid_pose(self),
          *room = is_first ? pose : self->poser->scratch[RTK_SHOWN_POSE];
    const float *beneath = is_first ? NULL : pose, *shown = room;
    RTK_TRY(is_fading(view, index) ? blend_layer(self, view, index, beneath, room)
                                   : blend_anywhere(self, false, beneath, room, &shown));
    if (!covers)
        return mix_layer(self, index, weight, mask, shown, pose);
    /* A blend of several clips has fetched the next pose on its way, but one clip has not. */
    if (shown != room && self->poser->sampler.next_local)
        rtk_prefetch_for_later(self->poser->sampler.next_local, 0,
                               self->rig->model->skeleton.layout.spare * sizeof *pose);
    rtk_move_pose(self, pose, shown);
    return RTK_OK;
}

/* It is below 1 while the layer fades to or from playing nothing. */
static float share_of_clips(const rtk_weighing *weighing) {
    double share = 1;
    for (size_t i = 0; i < weighing->samples.count; i++)
        share -= weighing->samples.items[i].clip ? 0 : weighing->samples.items[i].weight;
    return (float)rtk_max(share, 0);
}

/* The layer's own pose says where its joints face. So a joint outside the mask that its clips do
 * not move must be at rest there, and not as the layers beneath have it. */
static rtk_status rest_unmasked(const rtk_composition *self, const rtk_animator_view *view,
                                uint32_t index, const float *mask, float *pose) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    const rtk_windings *windings =
        mask && is_fading(view, index) ? rtk_composed_windings(self) : NULL;
    for (size_t i = 0; windings && i < 4 * (size_t)skeleton->joint_count; i++) {
        self->poser->scratch[RTK_FADE_FROM_POSE][i] = pose[i];
        self->poser->scratch[RTK_FADE_TO_POSE][i] = mask[i] == 0 ? skeleton->rest[i] : pose[i];
    }
    float share = share_of_clips(view->weighing);
    rtk_rest_unmasked(skeleton, mask, share, pose);
    return windings ? rtk_wind_fade(self, windings, rtk_rest_fade_name(index), share, 1, pose)
                    : RTK_OK;
}

static rtk_status lay_in_model_space(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                                     const float *mask) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    const rtk_pose_kernels *kernels = self->pose->kernels;
    float *const *scratch = self->poser->scratch;
    float *pose = rtk_laid_pose(self), *shown = scratch[RTK_SHOWN_POSE],
          *reference = scratch[RTK_REFERENCE_POSE];
    bool adds = view->layers[index].additive;
    if (adds) {
        RTK_TRY(rtk_blend_samples(self, true, NULL, reference));
    } else {
        kernels->copy(&skeleton->layout, reference, pose);
        RTK_TRY(rest_unmasked(self, view, index, mask, reference));
    }
    RTK_TRY(blend_layer(self, view, index, adds ? NULL : reference, shown));

    rtk_model_blend turns = {scratch[RTK_FADE_FROM_POSE], scratch[RTK_FADE_TO_POSE],
                             adds ? scratch[RTK_SAMPLED_POSE] : NULL, mask,
                             (float)view->layers[index].weight};
    rtk_rotations_in_model(skeleton, pose, scratch[RTK_FADE_FROM_POSE]);
    rtk_rotations_in_model(skeleton, shown, scratch[RTK_FADE_TO_POSE]);
    if (adds) {
        rtk_rotations_in_model(skeleton, reference, scratch[RTK_SAMPLED_POSE]);
        kernels->subtract(&skeleton->layout, shown, reference);
        kernels->add(&skeleton->layout, pose, shown, turns.weight, mask);
    } else {
        kernels->mix(&skeleton->layout, pose, pose, shown, turns.weight, mask, NULL);
    }
    float *whole = shown, *mixed = reference;
    rtk_blend_in_model(skeleton, &turns, whole, mixed);
    const rtk_windings *windings = rtk_composed_windings(self);
    if (windings)
        RTK_TRY(wind_weight(self, windings, index, turns.weight, mask, whole, mixed));
    rtk_take_from_model(skeleton, &turns, mixed, pose);
    return RTK_OK;
}

static rtk_status bind_mask(const rtk_composition *self, const rtk_mask *mask,
                            const rtk_bound **out) {
    if ((*out = rtk_rig_find(self->world, self->rig, mask)))
        return RTK_OK;
    if (self->poser->is_parallel)
        return RTK_BUSY;
    const float *weights;
    RTK_TRY(rtk_rig_mask(self->world, self->rig, mask, &weights));
    *out = rtk_rig_find(self->world, self->rig, mask);
    return RTK_OK;
}

rtk_status rtk_lay_clips(rtk_composition *self, rtk_animator_view *view, uint32_t index) {
    const rtk_layer *layer = &view->layers[index];
    rtk_sample_layer(view, index);
    if (view->out_of_memory)
        return rtk_composition_lacks_memory(self);
    /* A layer that has faded out may still have joints to unwind. */
    if (view->weighing->samples.count == 1 && !view->weighing->samples.items[0].clip &&
        ((!layer->mask && layer->weight == 1) || layer->additive || !rtk_composed_windings(self)))
        return RTK_OK;
    const rtk_bound *bound = NULL;
    if (layer->mask)
        RTK_TRY(bind_mask(self, rtk_held(self->world, layer->mask), &bound));
    const float *mask = bound ? bound->mask : NULL;
    if (layer->in_model_space)
        return lay_in_model_space(self, view, index, mask);
    return layer->additive ? add_over(self, view, index, mask) : lay_over(self, view, index, bound);
}
