#include "animation/posing/flips.h"

#include "animation/machine/context.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/overlay.h"
#include "animation/posing/poser.h"

enum { MOST_PAIRS = 4096 };

static bool is_fading(const rtk_world *world, rtk_id entity) {
    const rtk_animator_data *animator = rtk_animator_of(world, entity);
    for (uint32_t i = 0; animator && i < rtk_item_count(animator, RTK_ANIMATOR_LAYERS); i++) {
        if (rtk_layer_fades((const rtk_layer *)rtk_items(animator, RTK_ANIMATOR_LAYERS) + i))
            return true;
    }
    const rtk_overlay *overlay = rtk_overlay_of(world, entity);
    return overlay && (overlay->weight < 1 || rtk_item_count(overlay, RTK_OVERLAY_CLIPS) > 1);
}

/* ---- Which clips may oppose each other ---- */

typedef struct watch {
    rtk_world *world;
    rtk_poser *poser;
    rtk_rig *rig;
} watch;

/* No clip, or one that moves nothing of the model, gives the rest pose's. */
static rtk_status bounds_of(const watch *self, const rtk_clip *clip,
                            const rtk_rotation_bounds **out) {
    const rtk_skeleton *skeleton = &self->rig->model->skeleton;
    const rtk_binding *binding = NULL;
    if (clip && rtk_rig_clip(self->world, self->rig, clip, &binding) == RTK_NO_MEMORY)
        return RTK_NO_MEMORY;
    rtk_rotation_bounds **kept = binding ? &rtk_rig_find(self->world, self->rig, clip)->rotations
                                         : &self->rig->rest_rotations;
    if (!*kept) {
        if (rtk_poser_fit(self->poser, skeleton->layout.size))
            *kept = rtk_allocate(&self->world->allocator, skeleton->layout.joints, sizeof **kept);
        if (!*kept)
            return rtk_out_of_memory(&self->world->error);
        rtk_bound_rotations(skeleton, binding, binding ? clip->duration : 0, self->poser->scratch,
                            *kept);
    }
    *out = *kept;
    return RTK_OK;
}

static rtk_status may_oppose(const watch *self, const rtk_clip *a, const rtk_clip *b, bool *out) {
    rtk_map *known = &self->rig->opposed;
    uint64_t key =
        rtk_hash_word(rtk_hash_word(0, a ? a->asset.digest : 0), b ? b->asset.digest : 0) | 1;
    rtk_map_entry *entry = rtk_map_find(known, key);
    if (!entry) {
        const rtk_rotation_bounds *of_a = NULL, *of_b = NULL;
        RTK_TRY(bounds_of(self, a, &of_a));
        RTK_TRY(bounds_of(self, b, &of_b));
        if (known->count >= MOST_PAIRS)
            rtk_map_clear(known);
        entry = rtk_map_insert(&self->world->allocator, known, key);
        if (!entry)
            return rtk_out_of_memory(&self->world->error);
        entry->number = rtk_may_oppose(of_a, of_b, self->rig->model->skeleton.joint_count);
    }
    *out = entry->number;
    return RTK_OK;
}

/* Lists every clip of the pose in the poser, since what lies beneath a fade takes part in it. */
static bool list_clips(const watch *self, rtk_id entity) {
    rtk_weighing *weighing = &self->poser->weighing;
    weighing->samples.count = 0;
    const rtk_animator_data *animator = rtk_animator_of(self->world, entity);
    if (animator) {
        rtk_animator_view view = rtk_animator_view_of(self->world, animator);
        view.weighing = weighing;
        for (uint32_t i = 0; i < view.layer_count; i++) {
            const rtk_layer *leader = &view.layers[view.layers[i].leader];
            rtk_sample_head(&view, i, &leader->current, 1);
            rtk_sample_head(&view, i, &leader->next, rtk_layer_fades(leader));
        }
        if (view.out_of_memory)
            return false;
    } else if (!rtk_array_push(weighing->allocator, &weighing->samples, (rtk_sample){NULL})) {
        return false;
    }
    const rtk_overlay *overlay = rtk_overlay_of(self->world, entity);
    for (uint32_t i = 0; overlay && i < rtk_item_count(overlay, RTK_OVERLAY_CLIPS); i++) {
        const rtk_overlay_clip *clips = rtk_items(overlay, RTK_OVERLAY_CLIPS);
        rtk_sample sample = {rtk_held(self->world, clips[i].clip)};
        if (!rtk_array_push(weighing->allocator, &weighing->samples, sample))
            return false;
    }
    return true;
}

/* Under a partial mask, a blend of two clips can oppose a third clip that neither opposes. */
static bool has_partial_mask(const watch *self, rtk_id entity) {
    const rtk_animator_data *animator = rtk_animator_of(self->world, entity);
    for (uint32_t i = 0; animator && i < rtk_item_count(animator, RTK_ANIMATOR_LAYERS); i++) {
        const rtk_layer *layer = (const rtk_layer *)rtk_items(animator, RTK_ANIMATOR_LAYERS) + i;
        const float *mask = NULL;
        if (!layer->mask || layer->additive || layer->weight == 0 ||
            rtk_rig_mask(self->world, self->rig, rtk_held(self->world, layer->mask), &mask) !=
                RTK_OK)
            continue;
        for (size_t joint = 0; mask && joint < self->rig->model->skeleton.joint_count; joint++) {
            if (mask[4 * joint] > 0 && mask[4 * joint] < 1)
                return true;
        }
    }
    return false;
}

/* An additive layer blends by how far its clips have turned from their reference. */
static rtk_status may_oppose_reference(const watch *self, const rtk_animator_view *animator,
                                       uint32_t layer, bool *out) {
    rtk_animator_view view = *animator;
    view.weighing = &self->poser->weighing;
    rtk_sample_layer(&view, layer);
    RTK_TRY(rtk_animator_view_status(&view));
    for (size_t i = 0; i < view.weighing->samples.count && !*out; i++) {
        const rtk_clip *clip = view.weighing->samples.items[i].clip;
        if (clip)
            RTK_TRY(may_oppose(self, clip->additive_reference ? clip->additive_reference : clip,
                               clip, out));
    }
    return RTK_OK;
}

/* The view is NULL unless the fade is of that layer's weight. */
static rtk_status may_flip(rtk_world *world, const rtk_entity_state *entity,
                           const rtk_animator_view *view, uint32_t layer, bool *out) {
    /* The bounds are of local rotations, and say nothing of those in the model. */
    *out = view && view->layers[layer].in_model_space;
    if (*out)
        return RTK_OK;
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_posers *posers = rtk_posers_of(world);
    if (!system || !posers)
        return RTK_NO_MEMORY;
    watch self = {world, &posers->own};
    RTK_TRY(rtk_rig_of(world, &system->rigs, entity->def.model_key, &self.rig));
    if (view && view->layers[layer].additive)
        return may_oppose_reference(&self, view, layer, out);
    if (!list_clips(&self, entity->object.id))
        return rtk_out_of_memory(&world->error);
    *out = has_partial_mask(&self, entity->object.id);
    const rtk_sample *samples = self.poser->weighing.samples.items;
    for (size_t i = 1; i < self.poser->weighing.samples.count && !*out; i++) {
        for (size_t j = 0; j < i && !*out; j++)
            RTK_TRY(may_oppose(&self, samples[j].clip, samples[i].clip, out));
    }
    return RTK_OK;
}

/* ---- Following them ---- */

static const rtk_windings *windings_for(rtk_world *world, const rtk_entity_state *entity,
                                        const rtk_animator_view *view, uint32_t layer,
                                        bool is_worth_a_look) {
    const rtk_windings *windings = rtk_windings_of(world, entity->object.id);
    bool needs_them = false;
    if (!windings && is_worth_a_look && entity->def.model_key)
        rtk_defer(world, may_flip(world, entity, view, layer, &needs_them));
    if (!needs_them)
        return windings;
    windings = rtk_create(world, &rtk_windings_kind, NULL, entity->object.id);
    if (!windings)
        rtk_defer(world, world->error.status);
    return windings;
}

const rtk_windings *rtk_watch_for_flips(rtk_world *world, const rtk_entity_state *entity) {
    return entity ? windings_for(world, entity, NULL, 0, is_fading(world, entity->object.id))
                  : NULL;
}

void rtk_watch_layer_weight(const rtk_animator_view *view, uint32_t layer, double old) {
    const double looks_a_fade = 8;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    double weight = view->layers[layer].weight;
    if (!entity)
        return;
    bool is_worth_a_look = weight > 0 && weight < 1 &&
                           (old == 1 || ceil(old * looks_a_fade) != ceil(weight * looks_a_fade));
    const rtk_windings *windings = windings_for(view->world, entity, view, layer, is_worth_a_look);
    if (windings && (old == 0 || old == 1))
        rtk_unwind(windings, rtk_weight_fade_name(layer), 0);
    if (windings && old == 0)
        rtk_unwind(windings, rtk_mask_fade_name(layer), 0);
    if (windings)
        rtk_defer(view->world, rtk_continue_weight_fade(windings, layer, weight > old));
}

void rtk_drop_spent_windings(rtk_world *world) {
    RTK_EACH_RUNNING (rtk_windings, windings, world, &rtk_windings_kind) {
        rtk_age_weight_fades(windings, world->root->def.tick_rate);
        bool is_unwinding = rtk_age_mask_windings(windings, world->root->def.tick_rate);
        if (!is_unwinding && !is_fading(world, windings->object.owner) &&
            !rtk_item_count(windings, RTK_WINDING_WEIGHT_FADES))
            rtk_remove(windings);
    }
}

void rtk_follow_windings(rtk_world *world) {
    RTK_EACH_RUNNING (rtk_object, windings, world, &rtk_windings_kind) {
        const rtk_entity_state *entity = rtk_lookup(world, windings->owner, &rtk_entity_kind);
        if (entity)
            rtk_defer(world, rtk_note_windings_of(world, entity));
    }
}
