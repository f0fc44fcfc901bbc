#include "animation/posing/settling.h"

#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"
#include "animation/posing/layers.h"

/* The head is a copy. `cycles` count the way that it is going. */
static void move_on(rtk_animator_view *view, uint32_t layer, rtk_head *head, double seconds,
                    double cycles) {
    view->weighing->samples.count = 0;
    rtk_pace pace = rtk_pace_of(view, layer, head);
    if (pace.rate == 0)
        return;
    rtk_turn_head(head, pace.phase - rtk_head_phase(head));
    rtk_turn_head(head, pace.rate * seconds + (pace.rate > 0 ? cycles : -cycles));
}

/* A pose between ticks may come before the jump. The old motion is gone by then, and the new one
 * may have nothing before its start. So the new one's first movement is turned round, and the
 * offsets' velocities make that into the old one's last. */
static rtk_status lay_before_jump(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                                  double seconds) {
    const rtk_pose_layout *layout = &self->rig->model->skeleton.layout;
    const rtk_pose_kernels *kernels = self->pose->kernels;
    float *pose = rtk_laid_pose(self), *kept = self->poser->scratch[RTK_SETTLING_POSE];
    float *spare = self->poser->scratch[0];
    uint32_t leader = view->layers[index].leader;
    rtk_head *head = &self->poser->layers.items[leader].current, at_jump = *head;

    kernels->copy(layout, kept, pose);
    move_on(view, leader, head, seconds, 0);
    RTK_TRY(rtk_lay_clips(self, view, index));
    *head = at_jump;
    kernels->copy(layout, spare, pose);
    kernels->copy(layout, pose, kept);
    kernels->copy(layout, kept, spare);
    RTK_TRY(rtk_lay_clips(self, view, index));
    kernels->copy(layout, spare, pose);
    kernels->subtract(layout, spare, kept);
    kernels->add(layout, pose, spare, 1, NULL);
    return RTK_OK;
}

rtk_status rtk_lay_settling(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                            double lead) {
    const rtk_inertia *inertia = rtk_inertia_of(view, index);
    if (!inertia || inertia->model != self->entity->def.model_key)
        return rtk_lay_clips(self, view, index);
    double seconds = inertia->elapsed + lead;
    if (seconds < 0 && self->interval && view->layers == self->poser->layers.items)
        RTK_TRY(lay_before_jump(self, view, index, -seconds));
    else
        RTK_TRY(rtk_lay_clips(self, view, index));
    rtk_apply_inertia(inertia, &self->rig->model->skeleton, view->layers[index].weight, seconds,
                      rtk_laid_pose(self));
    return RTK_OK;
}

/* ---- Near a jump ---- */

static double lead_of(const rtk_near_moment *moment, const rtk_layer *layer) {
    if (layer->leader == moment->leader)
        return moment->own;
    return layer->leader < moment->leader ? moment->below : moment->above;
}

static bool move_layers_on(rtk_animator_view *view, const rtk_near_moment *moment,
                           rtk_poser *poser) {
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->layers, view->layer_count))
        return false;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        rtk_layer *layer = &poser->layers.items[i];
        *layer = view->layers[i];
        double lead = lead_of(moment, layer), cycles = i == moment->leader ? moment->own_cycles : 0;
        move_on(view, i, &layer->current, lead, cycles);
        if (!rtk_layer_fades(layer))
            continue;
        move_on(view, i, &layer->next, lead, layer->next.fresh ? 0 : cycles);
        layer->fade_elapsed = rtk_clamp(layer->fade_elapsed + lead, 0, layer->fade_duration);
    }
    view->layers = poser->layers.items;
    return !view->out_of_memory;
}

rtk_status rtk_pose_near(const rtk_animator_view *view, uint32_t last,
                         const rtk_near_moment *moment, float *out) {
    rtk_world *world = view->world;
    rtk_posers *posers = rtk_posers_of(world);
    if (!posers)
        return RTK_NO_MEMORY;
    rtk_pose pose = {.kernels = rtk_fastest_kernels()};
    pose.local = out;
    rtk_composition self = {world,          view->system, &posers->own, rtk_animated_entity(view),
                            view->animator, .pose = &pose};
    if (!self.entity)
        return RTK_DEAD;
    RTK_TRY(rtk_rig_of(world, &view->system->rigs, self.entity->def.model_key, &self.rig));
    rtk_animator_view moved = *view;
    moved.weighing = &self.poser->weighing;
    if (!rtk_poser_fit(self.poser, self.rig->model->skeleton.layout.size) ||
        !move_layers_on(&moved, moment, self.poser))
        return rtk_out_of_memory(&world->error);
    self.poser->attaches_ends = false;
    for (uint32_t i = 0; i <= last; i++) {
        if (moved.layers[i].weight != 0)
            RTK_TRY(rtk_lay_settling(&self, &moved, i, lead_of(moment, &moved.layers[i])));
        if (i < last)
            rtk_solve_layer_goals(&self, &moved, i);
    }
    rtk_laid_pose(&self);
    return RTK_OK;
}
