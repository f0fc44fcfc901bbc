/* Lays each layer over the last, and then works out the model-space matrices. */
#include "animation/posing/compose.h"

#include "animation/humanoid/detached.h"
#include "animation/machine/context.h"
#include "animation/machine/windings.h"
#include "animation/posing/model_blend.h"
#include "animation/posing/modifier.h"
#include "animation/posing/settling.h"
#include "animation/posing/springs.h"

/* The scratch poses. */
enum { SAMPLED, SHOWN, REFERENCE, ANIMATED, FADE_FROM, FADE_TO };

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

static inline float *moved_to(const rtk_composition *self, float *pose, const float *from) {
    if (from != pose)
        self->pose->kernels->copy(&self->rig->model->skeleton.layout, pose, from);
    return pose;
}

/* It may leave the result where the sampler has it, and not in `room`. */
static inline rtk_status blend_anywhere(const rtk_composition *self, bool at_start,
                                        const float *beneath, float *room, const float **out) {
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
    if (rtk_has_detached_ends(self->rig->model->avatar)) {
        for (size_t i = 0; i < count; i++)
            poser->attaches_ends |= samples[i].clip && rtk_clip_is_humanoid(samples[i].clip);
    }
    *out = rtk_sampler_blend(&poser->sampler, skeleton, self->pose->kernels, inputs, sharing,
                             beneath, room);
    if (sharing == count)
        return RTK_OK;
    *out = moved_to(self, room, *out);
    return add_changes(self, at_start, beneath, room);
}

static rtk_status blend(const rtk_composition *self, bool at_start, const float *beneath,
                        float *pose) {
    const float *blended = pose;
    RTK_TRY(blend_anywhere(self, at_start, beneath, pose, &blended));
    moved_to(self, pose, blended);
    return RTK_OK;
}

/* ---- Fades ---- */

static const rtk_windings *windings_of(const rtk_composition *self) {
    return rtk_windings_of(self->world, self->entity->object.id);
}

/* Its two sides are in the scratch poses. */
static rtk_status wind(const rtk_composition *self, const rtk_windings *windings, int32_t name,
                       float share, float end, float *pose) {
    float *const *scratch = self->poser->scratch;
    rtk_pose_fade fade = {name,
                          scratch[FADE_FROM],
                          scratch[FADE_TO],
                          share,
                          end,
                          self->rig->model->skeleton.joint_count};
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
    const rtk_windings *windings = windings_of(self);
    if (!windings)
        return RTK_OK;
    const rtk_layer *leader = &view->layers[view->layers[index].leader];
    for (int side = FADE_FROM; side <= FADE_TO; side++) {
        view->weighing->samples.count = 0;
        rtk_sample_head(view, index, side == FADE_FROM ? &leader->current : &leader->next, 1);
        if (view->out_of_memory)
            return out_of_memory(self);
        RTK_TRY(blend(self, false, beneath, self->poser->scratch[side]));
    }
    return wind(self, windings, (int32_t)index, (float)rtk_layer_progress(leader), 1, pose);
}

/* A joint that a layer covers in part can change sides in a fade of that layer or of any beneath
 * it. While the weight itself fades, that fade follows the joints that the mask covers whole. */
static rtk_status wind_masked(const rtk_composition *self, const rtk_windings *windings,
                              uint32_t index, float weight, const float *mask, const float *layer,
                              float *pose) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    float *from = self->poser->scratch[FADE_FROM], *to = self->poser->scratch[FADE_TO];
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

/* Mixes a layer into the pose. */
static rtk_status mix_layer(const rtk_composition *self, uint32_t index, float weight,
                            const rtk_bound *bound_mask, const float *layer, float *pose) {
    const float *mask = bound_mask ? bound_mask->mask : NULL;
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    const rtk_windings *windings = windings_of(self);
    const rtk_weight_fade *fade =
        windings && weight < 1 ? rtk_find_weight_fade(windings, index) : NULL;
    for (size_t i = 0; windings && i < layout->positions; i++) {
        self->poser->scratch[FADE_FROM][i] = pose[i];
        self->poser->scratch[FADE_TO][i] = mask && mask[i] < 1 ? pose[i] : layer[i];
    }
    if (weight == 1 && bound_mask && !bound_mask->is_feathered)
        self->pose->kernels->select(layout, pose, layer, mask);
    else
        self->pose->kernels->mix(layout, pose, pose, layer, weight, mask, NULL);
    if (fade)
        RTK_TRY(wind(self, windings, rtk_weight_fade_name(index), weight, fade->end, pose));
    return windings ? wind_masked(self, windings, index, weight, mask, layer, pose) : RTK_OK;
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

/* Blends and masks part a detached hand or foot from its limb. A rig's own clips may mean to. */
static float *joined(rtk_composition *self) {
    float *pose = laid(self);
    if (self->poser->attaches_ends)
        rtk_attach_ends(self->rig->model->avatar, pose);
    return pose;
}

static inline bool is_fading(const rtk_animator_view *view, uint32_t index) {
    return rtk_layer_fades(&view->layers[view->layers[index].leader]);
}

/* Blends the layer's samples, which the poser holds, and may leave others there. */
static rtk_status blend_layer(const rtk_composition *self, rtk_animator_view *view, uint32_t index,
                              const float *beneath, float *pose) {
    RTK_TRY(blend(self, false, beneath, pose));
    return is_fading(view, index) ? wind_layer(self, view, index, beneath, pose) : RTK_OK;
}

static rtk_status add_over(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                           const float *mask) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    float *shown = self->poser->scratch[SHOWN], *reference = self->poser->scratch[REFERENCE];
    RTK_TRY(blend(self, true, NULL, reference));
    RTK_TRY(blend_layer(self, view, index, NULL, shown));
    self->pose->kernels->subtract(layout, shown, reference);
    self->pose->kernels->add(layout, laid(self), shown, (float)view->layers[index].weight, mask);
    return RTK_OK;
}

static inline rtk_status lay_over(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                                  const rtk_bound *mask) {
    float weight = (float)view->layers[index].weight;
    bool covers = weight == 1 && !mask, is_first = covers && !self->has_layers;
    self->has_layers |= is_first;
    float *pose = laid(self), *room = is_first ? pose : self->poser->scratch[SHOWN];
    const float *beneath = is_first ? NULL : pose, *shown = room;
    RTK_TRY(is_fading(view, index) ? blend_layer(self, view, index, beneath, room)
                                   : blend_anywhere(self, false, beneath, room, &shown));
    if (!covers)
        return mix_layer(self, index, weight, mask, shown, pose);
    /* A blend of several clips has fetched the next pose on its way, but one clip has not. */
    if (shown != room && self->poser->sampler.next_local)
        rtk_prefetch_for_later(self->poser->sampler.next_local, 0,
                               self->rig->model->skeleton.layout.spare * sizeof *pose);
    moved_to(self, pose, shown);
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
static rtk_status lay_in_model_space(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                                     const float *mask) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    const rtk_pose_kernels *kernels = self->pose->kernels;
    float *const *scratch = self->poser->scratch;
    float *pose = laid(self), *shown = scratch[SHOWN], *reference = scratch[REFERENCE];
    bool adds = view->layers[index].additive;
    if (adds) {
        RTK_TRY(blend(self, true, NULL, reference));
    } else {
        kernels->copy(&skeleton->layout, reference, pose);
        rtk_rest_unmasked(skeleton, mask, share_of_clips(view->weighing), reference);
    }
    RTK_TRY(blend_layer(self, view, index, adds ? NULL : reference, shown));

    rtk_model_blend turns = {scratch[FADE_FROM], scratch[FADE_TO], adds ? scratch[SAMPLED] : NULL,
                             mask, (float)view->layers[index].weight};
    rtk_rotations_in_model(skeleton, pose, scratch[FADE_FROM]);
    rtk_rotations_in_model(skeleton, shown, scratch[FADE_TO]);
    if (adds) {
        rtk_rotations_in_model(skeleton, reference, scratch[SAMPLED]);
        kernels->subtract(&skeleton->layout, shown, reference);
        kernels->add(&skeleton->layout, pose, shown, turns.weight, mask);
    } else {
        kernels->mix(&skeleton->layout, pose, pose, shown, turns.weight, mask, NULL);
    }
    rtk_blend_in_model(skeleton, &turns, pose);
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
        return out_of_memory(self);
    /* A layer that has faded out may still have joints to unwind. */
    if (view->weighing->samples.count == 1 && !view->weighing->samples.items[0].clip &&
        ((!layer->mask && layer->weight == 1) || layer->additive || !windings_of(self)))
        return RTK_OK;
    const rtk_bound *bound = NULL;
    if (layer->mask)
        RTK_TRY(bind_mask(self, rtk_held(self->world, layer->mask), &bound));
    const float *mask = bound ? bound->mask : NULL;
    if (layer->in_model_space)
        return lay_in_model_space(self, view, index, mask);
    return layer->additive ? add_over(self, view, index, mask) : lay_over(self, view, index, bound);
}

/* ---- Modifiers ---- */

static const rtk_previous_pose *previous_of(const rtk_composition *self) {
    return self->interval ? self->interval->previous : NULL;
}

static inline bool modifies_at(const rtk_composition *self, rtk_pose_point point) {
    if (!self->animator || self->is_bare)
        return false;
    return (rtk_modifier_count(self->animator) &&
            rtk_modifies_at(self->animator, RTK_ANIMATOR_MODIFIERS, point)) ||
           (previous_of(self) && rtk_modifies_at(previous_of(self), RTK_PREVIOUS_MODIFIERS, point));
}

/* Between ticks, the pose is modified as each of the two ticks did, and the results are mixed. So a
 * modifier moves smoothly without knowing of interpolation. */
static void modify(const rtk_composition *self, rtk_pose_point point, rtk_pose_pass pass) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    const rtk_previous_pose *previous = previous_of(self);
    rtk_pose_pass earlier = pass;
    if (previous) {
        earlier.pose = self->poser->scratch[FADE_FROM];
        earlier.space = previous->space;
        self->pose->kernels->copy(layout, earlier.pose, pass.pose);
        rtk_apply_modifiers(previous, RTK_PREVIOUS_MODIFIERS, point, &earlier);
    }
    pass.space = rtk_model_space_of(self->world, self->entity);
    rtk_apply_modifiers(self->animator, RTK_ANIMATOR_MODIFIERS, point, &pass);
    if (previous)
        self->pose->kernels->mix(layout, pass.pose, earlier.pose, pass.pose, self->interval->share,
                                 NULL, NULL);
}

static void solve_goals(rtk_composition *self, const rtk_animator_view *view, uint32_t index) {
    bool is_being_set =
        self->system->in_ik_callback == view->animator && (int32_t)index >= self->system->ik_layer;
    if (!rtk_layer_has_ik(view, index) || is_being_set)
        return;
    /* With no controller, IK belongs to no one layer. */
    float weight = view->controller ? (float)view->layers[index].weight : 1;
    modify(self, RTK_ON_IK_LAYER,
           (rtk_pose_pass){self->rig->model, joined(self), .layer = (int32_t)index,
                           .is_last_layer = (int32_t)index == rtk_last_ik_layer(view),
                           .weight = weight});
}

/* ---- The animator ---- */

float *rtk_laid_pose(rtk_composition *self) {
    return laid(self);
}

void rtk_solve_layer_goals(rtk_composition *self, const rtk_animator_view *view, uint32_t index) {
    if (modifies_at(self, RTK_ON_IK_LAYER))
        solve_goals(self, view, index);
}

static inline rtk_status show_animator(const rtk_composition *self, rtk_animator_view *view) {
    view->weighing = &self->poser->weighing;
    if (self->interval && !rtk_show_animator(view, self->interval, self->poser))
        return out_of_memory(self);
    return RTK_OK;
}

static rtk_status lay_animator(rtk_composition *self) {
    rtk_animator_view view = rtk_animator_view_in(self->world, self->system, self->animator);
    RTK_TRY(show_animator(self, &view));
    double lead = self->interval ? self->interval->seconds * (self->interval->share - 1) : 0;
    for (uint32_t i = 0; i < view.layer_count; i++) {
        if (view.layers[i].weight != 0)
            RTK_TRY(self->animator->inertia_count ? rtk_lay_settling(self, &view, i, lead)
                                                  : rtk_lay_clips(self, &view, i));
        if (modifies_at(self, RTK_ON_IK_LAYER))
            solve_goals(self, &view, i);
    }
    return RTK_OK;
}

/* ---- The overlay ---- */

static rtk_status blend_overlaid(const rtk_composition *self, size_t first, size_t end,
                                 const float *beneath, float *pose) {
    rtk_weighing *weighing = &self->poser->weighing;
    weighing->samples.count = 0;
    for (size_t i = first; i < end; i++) {
        if (!rtk_array_push(weighing->allocator, &weighing->samples,
                            self->poser->overlaid.items[i]))
            return out_of_memory(self);
    }
    return blend(self, false, beneath, pose);
}

/* The last clip is the one that is fading in. */
static rtk_status wind_crossfade(const rtk_composition *self, const rtk_windings *windings,
                                 const float *beneath, float *pose) {
    size_t count = self->poser->overlaid.count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += self->poser->overlaid.items[i].weight;
    float share = total > 0 ? (float)(self->poser->overlaid.items[count - 1].weight / total) : 1;
    if (self->notes_windings) {
        if (share < windings->crossfade_share || count == 1)
            rtk_unwind(windings, RTK_OVERLAY_CROSSFADE, 0);
        rtk_write(windings, &windings->crossfade_share, &share, sizeof share);
    }
    if (count == 1)
        return RTK_OK;
    RTK_TRY(blend_overlaid(self, 0, count - 1, beneath, self->poser->scratch[FADE_FROM]));
    RTK_TRY(blend_overlaid(self, count - 1, count, beneath, self->poser->scratch[FADE_TO]));
    return wind(self, windings, RTK_OVERLAY_CROSSFADE, share, 1, pose);
}

static rtk_status cover_with_clips(rtk_composition *self, const rtk_windings *windings) {
    const float *beneath = self->has_layers ? self->pose->local : NULL;
    float *pose = beneath ? self->poser->scratch[SHOWN] : self->pose->local;
    self->has_layers = true;
    RTK_TRY(blend_overlaid(self, 0, self->poser->overlaid.count, beneath, pose));
    if (windings)
        RTK_TRY(wind_crossfade(self, windings, beneath, pose));
    moved_to(self, self->pose->local, pose);
    return RTK_OK;
}

/* Goals hold on an overlay too. What shows through it must not meet them twice, so it is laid on a
 * bare pose and solved there. */
static rtk_status cover_and_solve(rtk_composition *self, const rtk_windings *windings) {
    rtk_composition bare = *self;
    bare.is_bare = true;
    bare.has_layers = bare.notes_windings = false;
    RTK_TRY(lay_animator(&bare));
    self->has_layers = bare.has_layers;
    RTK_TRY(cover_with_clips(self, windings));
    rtk_animator_view view = rtk_animator_view_in(self->world, self->system, self->animator);
    RTK_TRY(show_animator(self, &view));
    for (uint32_t i = 0; i < view.layer_count; i++)
        solve_goals(self, &view, i);
    return RTK_OK;
}

static rtk_status lay_overlay(rtk_composition *self) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    const rtk_pose_kernels *kernels = self->pose->kernels;
    float weight, *pose = self->pose->local, *animated = self->poser->scratch[ANIMATED];
    if (!rtk_show_overlay(self->world, self->overlay, self->interval, self->poser, &weight))
        return out_of_memory(self);
    if (!self->poser->overlaid.count)
        return RTK_OK;
    const rtk_windings *windings = windings_of(self);
    if (weight < 1)
        kernels->copy(layout, animated, laid(self));
    RTK_TRY(modifies_at(self, RTK_ON_IK_LAYER) ? cover_and_solve(self, windings)
                                               : cover_with_clips(self, windings));
    if (weight >= 1) {
        if (windings && self->notes_windings)
            rtk_unwind(windings, RTK_OVERLAY_EASE, 0);
        return RTK_OK;
    }
    if (windings) {
        kernels->copy(layout, self->poser->scratch[FADE_FROM], animated);
        kernels->copy(layout, self->poser->scratch[FADE_TO], pose);
    }
    kernels->mix(layout, pose, animated, pose, weight, NULL, NULL);
    return windings ? wind(self, windings, RTK_OVERLAY_EASE, weight, windings->ease_end, pose)
                    : RTK_OK;
}

rtk_status rtk_compose(rtk_composition *self) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (!rtk_poser_fit(self->poser, skeleton->layout.size))
        return out_of_memory(self);
    self->has_layers = self->poser->attaches_ends = false;
    if (self->animator)
        RTK_TRY(lay_animator(self));
    if (self->overlay || (self->interval && self->interval->clips.size))
        RTK_TRY(lay_overlay(self));
    float *local = joined(self);
    if (modifies_at(self, RTK_ON_FINAL_POSE))
        modify(self, RTK_ON_FINAL_POSE, (rtk_pose_pass){self->rig->model, local});
    if (self->rig->model->contents.springs)
        rtk_apply_springs(self->world, self->entity,
                          self->interval ? self->interval->share : 1 - self->spring_lag, local);
    self->pose->kernels->to_model(&skeleton->layout, &skeleton->lineage, self->pose->posed_count,
                                  local, self->pose->matrices, self->poser->next_matrices);
    return RTK_OK;
}
