/* Lays the animator, the overlay and the modifiers in order, and then works out the matrices. */
#include "animation/posing/compose.h"

#include "animation/humanoid/detached.h"
#include "animation/machine/context.h"
#include "animation/posing/layers.h"
#include "animation/posing/modifier.h"
#include "animation/posing/settling.h"
#include "animation/posing/springs.h"

/* ---- Modifiers ---- */

/* Blends and masks part a detached hand or foot from its limb. A rig's own clips may mean to. */
static float *joined(rtk_composition *self) {
    float *pose = rtk_laid_pose(self);
    if (self->poser->attaches_ends)
        rtk_attach_ends(self->rig->model->avatar, pose);
    return pose;
}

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
        earlier.pose = self->poser->scratch[RTK_FADE_FROM_POSE];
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

void rtk_solve_layer_goals(rtk_composition *self, const rtk_animator_view *view, uint32_t index) {
    if (modifies_at(self, RTK_ON_IK_LAYER))
        solve_goals(self, view, index);
}

static inline rtk_status show_animator(const rtk_composition *self, rtk_animator_view *view) {
    view->weighing = &self->poser->weighing;
    if (self->interval && !rtk_show_animator(view, self->interval, self->poser))
        return rtk_composition_lacks_memory(self);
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
            return rtk_composition_lacks_memory(self);
    }
    return rtk_blend_samples(self, false, beneath, pose);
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
    RTK_TRY(blend_overlaid(self, 0, count - 1, beneath, self->poser->scratch[RTK_FADE_FROM_POSE]));
    RTK_TRY(
        blend_overlaid(self, count - 1, count, beneath, self->poser->scratch[RTK_FADE_TO_POSE]));
    return rtk_wind_fade(self, windings, RTK_OVERLAY_CROSSFADE, share, 1, pose);
}

static rtk_status cover_with_clips(rtk_composition *self, const rtk_windings *windings) {
    const float *beneath = self->has_layers ? self->pose->local : NULL;
    float *pose = beneath ? self->poser->scratch[RTK_SHOWN_POSE] : self->pose->local;
    self->has_layers = true;
    RTK_TRY(blend_overlaid(self, 0, self->poser->overlaid.count, beneath, pose));
    if (windings)
        RTK_TRY(wind_crossfade(self, windings, beneath, pose));
    rtk_move_pose(self, self->pose->local, pose);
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
    float weight, *pose = self->pose->local, *animated = self->poser->scratch[RTK_ANIMATED_POSE];
    if (!rtk_show_overlay(self->world, self->overlay, self->interval, self->poser, &weight))
        return rtk_composition_lacks_memory(self);
    if (!self->poser->overlaid.count)
        return RTK_OK;
    const rtk_windings *windings = rtk_composed_windings(self);
    if (weight < 1)
        kernels->copy(layout, animated, rtk_laid_pose(self));
    RTK_TRY(modifies_at(self, RTK_ON_IK_LAYER) ? cover_and_solve(self, windings)
                                               : cover_with_clips(self, windings));
    if (weight >= 1) {
        if (windings && self->notes_windings)
            rtk_unwind(windings, RTK_OVERLAY_EASE, 0);
        return RTK_OK;
    }
    if (windings) {
        kernels->copy(layout, self->poser->scratch[RTK_FADE_FROM_POSE], animated);
        kernels->copy(layout, self->poser->scratch[RTK_FADE_TO_POSE], pose);
    }
    kernels->mix(layout, pose, animated, pose, weight, NULL, NULL);
    return windings
               ? rtk_wind_fade(self, windings, RTK_OVERLAY_EASE, weight, windings->ease_end, pose)
               : RTK_OK;
}

rtk_status rtk_compose(rtk_composition *self) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    if (!rtk_poser_fit(self->poser, skeleton->layout.size))
        return rtk_composition_lacks_memory(self);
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
