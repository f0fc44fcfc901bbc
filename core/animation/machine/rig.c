#include "animation/machine/rig.h"

#include "animation/machine/context.h"
#include "animation/sampling/mask.h"
#include "world/events.h"

rtk_status rtk_rig_of(rtk_world *world, rtk_rigs *rigs, rtk_asset_key model, rtk_rig **out) {
    *out = rtk_map_get(&rigs->by_model, model);
    if (*out)
        return RTK_OK;
    rtk_rig *rig = rtk_allocate(&world->allocator, 1, sizeof *rig);
    if (!rig || !rtk_map_put(&world->allocator, &rigs->by_model, model, rig)) {
        rtk_free(&world->allocator, rig);
        return rtk_out_of_memory(&world->error);
    }
    rig->model = rtk_held(world, model);
    rtk_retain(rig->model);
    *out = rig;
    return RTK_OK;
}

static void free_bound(rtk_world *world, rtk_bound *self) {
    rtk_binding_destroy(&world->allocator, self->binding);
    rtk_free(&world->allocator, self->rotations);
    rtk_free(&world->allocator, self->side_path);
    rtk_release(self->gait);
    rtk_release(self->asset);
    rtk_free(&world->allocator, self);
}

static rtk_status add_bound(rtk_world *world, rtk_rig *rig, const void *asset, rtk_bound **out) {
    bool is_mask = rtk_asset_is(asset, &rtk_mask_kind);
    size_t floats = is_mask ? rig->model->skeleton.layout.size : 0;
    rtk_bound *self = rtk_allocate(&world->allocator, 1, sizeof *self + floats * sizeof(float));
    if (!self)
        return rtk_out_of_memory(&world->error);
    self->asset = asset;
    self->last_used = world->resources.epoch;
    rtk_retain(asset);
    rtk_status status = is_mask ? rtk_mask_bind(asset, rig->model, self->mask, &world->error)
                                : rtk_binding_create(&world->allocator, rig->model, asset,
                                                     &self->binding, &world->error);
    for (size_t i = 0; i < floats; i++)
        self->is_feathered |= self->mask[i] > 0 && self->mask[i] < 1;
    if (status == RTK_OK && !rtk_map_put(&world->allocator, &rig->bound, (uintptr_t)asset, self))
        status = rtk_out_of_memory(&world->error);
    if (status == RTK_OK)
        *out = self;
    else
        free_bound(world, self);
    return status;
}

static inline rtk_status find_bound(rtk_world *world, rtk_rig *rig, const void *asset,
                                    rtk_bound **out) {
    *out = rtk_rig_find(world, rig, asset);
    return *out ? RTK_OK : add_bound(world, rig, asset, out);
}

rtk_status rtk_rig_clip(rtk_world *world, rtk_rig *rig, const rtk_clip *clip,
                        const rtk_binding **out) {
    rtk_bound *found = NULL;
    RTK_TRY(find_bound(world, rig, clip, &found));
    *out = found->binding;
    return RTK_OK;
}

rtk_status rtk_rig_gait(rtk_world *world, rtk_rig *rig, const rtk_clip *clip,
                        const rtk_gait **out) {
    rtk_bound *found = NULL;
    RTK_TRY(find_bound(world, rig, clip, &found));
    if (!found->gait && rig->model->avatar)
        RTK_TRY(rtk_gait_of_binding(&world->allocator, clip, found->binding, &found->gait,
                                    &world->error));
    *out = found->gait;
    return RTK_OK;
}

rtk_status rtk_rig_side_path(rtk_world *world, rtk_rig *rig, const rtk_clip *clip,
                             const rtk_root_path **out) {
    rtk_bound *found = NULL;
    RTK_TRY(find_bound(world, rig, clip, &found));
    const rtk_root_path *whole = found->binding->root_path;
    if (whole && !found->side_path)
        found->side_path = rtk_side_path_create(&world->allocator, whole);
    *out = found->side_path;
    return whole && !*out ? rtk_out_of_memory(&world->error) : RTK_OK;
}

rtk_status rtk_rig_mask(rtk_world *world, rtk_rig *rig, const rtk_mask *mask, const float **out) {
    rtk_bound *found = NULL;
    RTK_TRY(find_bound(world, rig, mask, &found));
    *out = found->mask;
    return RTK_OK;
}

/* ---- Checking ---- */

static rtk_status rig_for(rtk_world *world, const rtk_entity_state *entity, rtk_rig **out) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    return system ? rtk_rig_of(world, &system->rigs, entity->def.model_key, out) : RTK_NO_MEMORY;
}

rtk_status rtk_check_clip(rtk_world *world, const rtk_entity_state *entity, const rtk_clip *clip) {
    if (!clip || !entity || !(clip->keys->node_count || clip->keys->muscle_track_count))
        return RTK_OK;
    if (!entity->def.model_key)
        return rtk_refuse(world, RTK_NOT_FOUND, "clip '%s' moves nodes, but %s has no model",
                          clip->asset.name, rtk_label_of(entity).text);
    rtk_rig *rig;
    const rtk_binding *binding;
    RTK_TRY(rig_for(world, entity, &rig));
    RTK_TRY(rtk_rig_clip(world, rig, clip, &binding));
    if (!binding->unmatched_count)
        return RTK_OK;
    rtk_arena scratch = {.allocator = world->allocator};
    rtk_clip_nodes nodes;
    bool opened = rtk_clip_open_nodes(binding->keys, &scratch, &nodes);
    const char *name = nodes.names;
    for (uint32_t i = 0; opened && i < binding->keys->node_count; i++) {
        if (binding->joints[i] == RTK_NO_INDEX)
            rtk_warn_of_track(world, entity, clip, "node", name);
        name = rtk_next_node_name(name);
    }
    rtk_arena_free(&scratch);
    return opened ? RTK_OK : rtk_out_of_memory(&world->error);
}

bool rtk_is_news(rtk_world *world, rtk_rigs *rigs, uint64_t key) {
    rtk_map_entry *entry = rtk_map_insert(&world->allocator, &rigs->warned, key | 1);
    return !entry || !entry->number++;
}

void rtk_warn_of_track(rtk_world *world, const rtk_entity_state *entity, const rtk_clip *clip,
                       const char *sort, const char *name) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    uint64_t key =
        rtk_hash_word(rtk_hash_word(rtk_name_of(sort), rtk_name_of(name)), entity->def.model_key);
    if (!rtk_is_news(world, &system->rigs, key))
        return;
    const rtk_model *model =
        strcmp(sort, "node") == 0 ? rtk_held(world, entity->def.model_key) : NULL;
    rtk_warn(world, "clip '%s' has a track for %s '%s', which matches nothing of %s%s",
             clip->asset.name, sort, name, rtk_label_of(entity).text,
             model ? rtk_retargeting_hint(clip, model) : "");
}

rtk_status rtk_check_mask(rtk_world *world, const rtk_entity_state *entity, const rtk_mask *mask) {
    if (!mask || !entity || !entity->def.model_key)
        return RTK_OK;
    rtk_rig *rig;
    const float *weights;
    RTK_TRY(rig_for(world, entity, &rig));
    return rtk_rig_mask(world, rig, mask, &weights);
}

/* ---- Letting go ---- */

static void drop_unused_since(rtk_world *world, rtk_rig *rig, uint64_t epoch) {
    for (size_t i = 0; i < rig->bound.capacity; i++) {
        const rtk_map_entry *entry = &rig->bound.entries[i];
        while (entry->key && ((const rtk_bound *)entry->pointer)->last_used < epoch) {
            free_bound(world, entry->pointer);
            rtk_map_remove(&rig->bound, entry->key);
        }
    }
}

static void free_rig(rtk_world *world, rtk_rig *rig) {
    drop_unused_since(world, rig, UINT64_MAX);
    rtk_map_free(&world->allocator, &rig->bound);
    rtk_map_free(&world->allocator, &rig->opposed);
    rtk_free(&world->allocator, rig->rest_rotations);
    rtk_pose_destroy(rig->rest);
    rtk_release(rig->model);
    rtk_free(&world->allocator, rig);
}

bool rtk_rigs_collect(rtk_world *world, rtk_rigs *rigs) {
    const uint64_t grace = 2, epoch = world->resources.epoch;
    if (rigs->epoch == epoch)
        return false;
    rigs->epoch = epoch;
    for (size_t i = 0; i < rigs->by_model.capacity; i++) {
        const rtk_map_entry *entry = &rigs->by_model.entries[i];
        while (entry->key && !rtk_held(world, entry->key)) {
            free_rig(world, entry->pointer);
            rtk_map_remove(&rigs->by_model, entry->key);
        }
        if (entry->key && epoch > grace)
            drop_unused_since(world, entry->pointer, epoch - grace);
    }
    return true;
}

void rtk_rigs_free(rtk_world *world, rtk_rigs *rigs) {
    for (size_t i = 0; i < rigs->by_model.capacity; i++) {
        if (rigs->by_model.entries[i].key)
            free_rig(world, rigs->by_model.entries[i].pointer);
    }
    rtk_map_free(&world->allocator, &rigs->by_model);
    rtk_map_free(&world->allocator, &rigs->warned);
}
