#include "animation/posing/entity_pose.h"

#include "animation/machine/context.h"
#include "animation/posing/between.h"
#include "animation/posing/compose.h"
#include "animation/posing/fetch_ahead.h"
#include "animation/posing/modifier.h"

enum { POSES_A_BATCH = 16 };

void rtk_pose_cache_forget(rtk_world *world, const void *object) {
    (void)world;
    rtk_pose_destroy(((rtk_pose_cache *)rtk_derived(object))->pose);
}

static inline uint64_t modifiers_revision(const rtk_composition *self) {
    return self->animator && rtk_modifier_count(self->animator)
               ? rtk_modifiers_revision(self->animator, self->entity)
               : 0;
}

static rtk_status make_pose(rtk_composition *self, rtk_pose_cache *cache) {
    if (self->poser->is_parallel)
        return RTK_BUSY;
    rtk_world *world = self->world;
    RTK_TRY(rtk_rig_of(world, &self->system->rigs, self->entity->def.model_key, &self->rig));
    if (cache->pose && cache->pose->model == self->rig->model)
        return RTK_OK;
    rtk_pose_destroy(cache->pose);
    *cache = (rtk_pose_cache){0};
    return rtk_pose_create(&world->allocator, self->rig->model, &cache->pose, &world->error);
}

/* Builds the pose of an entity that has an animator or an overlay, unless it is up to date. */
static inline rtk_status refresh(rtk_composition *self) {
    rtk_pose_cache *cache =
        rtk_derived(self->animator ? (const void *)self->animator : self->overlay);
    self->rig = rtk_map_get(&self->system->rigs.by_model, self->entity->def.model_key);
    if (!self->rig || !cache->pose || cache->pose->model != self->rig->model)
        RTK_TRY(make_pose(self, cache));
    self->pose = cache->pose;
    rtk_pose_cache fresh = {cache->pose, self->animator ? rtk_revision(self->animator) : 0,
                            self->overlay ? rtk_revision(self->overlay) : 0,
                            modifiers_revision(self)};
    /* No revision stands for a pose between two ticks, so it is never kept. */
    if (self->world->driver && (rtk_is_between_ticks(self->world, self->animator) ||
                                rtk_is_between_ticks(self->world, self->overlay)))
        fresh.animator_revision = fresh.overlay_revision = 0;
    else if (cache->animator_revision == fresh.animator_revision &&
             cache->overlay_revision == fresh.overlay_revision &&
             cache->modifiers_revision == fresh.modifiers_revision)
        return RTK_OK;
    rtk_status status = rtk_compose(self);
    *cache = status == RTK_OK ? fresh : (rtk_pose_cache){cache->pose};
    return status;
}

static rtk_status take_rest_pose(rtk_composition *self) {
    rtk_world *world = self->world;
    RTK_TRY(rtk_rig_of(world, &self->system->rigs, self->entity->def.model_key, &self->rig));
    if (!self->rig->rest)
        RTK_TRY(
            rtk_pose_create(&world->allocator, self->rig->model, &self->rig->rest, &world->error));
    self->pose = self->rig->rest;
    return RTK_OK;
}

rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out) {
    if (!entity->def.model_key)
        return rtk_refuse(world, RTK_INVALID, "%s has no model", rtk_label_of(entity).text);
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_posers *posers = rtk_posers_of(world);
    if (!system || !posers)
        return RTK_NO_MEMORY;
    rtk_composition self = {world,
                            system,
                            &posers->own,
                            entity,
                            rtk_animator_of(world, entity->object.id),
                            rtk_overlay_of(world, entity->object.id)};
    RTK_TRY_AT(self.animator || self.overlay ? refresh(&self) : take_rest_pose(&self),
               &world->error, "%s: ", rtk_label_of(entity).text);
    *out = self.pose;
    return RTK_OK;
}

/* ---- All at once ---- */

typedef struct update {
    rtk_world *world;
    rtk_animation *system;
    rtk_posers *posers;
    bool has_overlays;
} update;

/* A source is an animator, or the overlay of an entity that has none. */
static rtk_status refresh_source(const update *all, rtk_poser *poser, const rtk_object *source) {
    rtk_composition self = {all->world, all->system, poser,
                            rtk_lookup(all->world, source->owner, &rtk_entity_kind)};
    if (!self.entity || !self.entity->def.model_key)
        return RTK_OK;
    if (rtk_kind_of(source) == &rtk_animator_kind)
        self.animator = (const rtk_animator_data *)source;
    if (all->has_overlays)
        self.overlay = rtk_overlay_of(all->world, source->owner);
    rtk_status status = refresh(&self);
    if (status != RTK_OK && !poser->is_parallel)
        rtk_error_prepend(&all->world->error, "%s: ", rtk_label_of(self.entity).text);
    return status;
}

/* Strikes out those that it has done. */
static void refresh_some(void *context, size_t begin, size_t end, uint32_t worker) {
    const update *all = context;
    rtk_poser *poser = &all->posers->of_workers.items[worker];
    const rtk_object **sources = all->posers->sources.items;
    for (size_t i = begin; i < end; i++) {
        rtk_fetch_ahead(all->world, poser, sources + i, end - i);
        if (refresh_source(all, poser, sources[i]) == RTK_OK)
            sources[i] = NULL;
    }
}

static bool list_sources(const update *all) {
    rtk_world *world = all->world;
    all->posers->sources.count = 0;
    RTK_EACH (rtk_object, animator, world, &rtk_animator_kind) {
        if (!rtk_array_push(&world->allocator, &all->posers->sources, animator))
            return false;
    }
    RTK_EACH (rtk_object, overlay, world, &rtk_overlay_kind) {
        if (!rtk_animator_of(world, overlay->owner) &&
            !rtk_array_push(&world->allocator, &all->posers->sources, overlay))
            return false;
    }
    return true;
}

rtk_status rtk_world_update_poses(rtk_world *world) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_posers *posers = rtk_posers_of(world);
    update all = {world, system, posers, rtk_first(world, &rtk_overlay_kind) != NULL};
    if (!system || !posers || !list_sources(&all))
        return rtk_out_of_memory(&world->error);
    size_t count = posers->sources.count;
    uint32_t workers = rtk_parallel_width(&world->parallel);
    if (workers > 1 && count > POSES_A_BATCH) {
        if (!rtk_posers_ready_workers(posers, workers))
            return rtk_out_of_memory(&world->error);
        rtk_parallel_run(&world->parallel, count, POSES_A_BATCH, refresh_some, &all);
    }
    /* One entity that fails keeps no other from being built. */
    rtk_status failure = RTK_OK;
    for (size_t i = 0; i < count; i++) {
        const rtk_object *const *sources = posers->sources.items + i;
        if (!*sources)
            continue;
        rtk_fetch_ahead(world, &posers->own, sources, count - i);
        rtk_status status = refresh_source(&all, &posers->own, *sources);
        failure = status == RTK_OK ? failure : status;
    }
    return failure;
}

rtk_status rtk_entity_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status == RTK_DEAD ? RTK_DEAD : RTK_INVALID;
    return rtk_pose_of(world, self, out);
}

rtk_status rtk_pose_with_node(rtk_world *world, rtk_entity entity, int32_t node,
                              const rtk_pose **out) {
    RTK_TRY(rtk_entity_pose(world, entity, out));
    if ((uint32_t)node >= (*out)->model->contents.node_count)
        return rtk_refuse(world, RTK_NOT_FOUND, "%s: its model has no node at index %d",
                          rtk_label_of(rtk_lookup_any(world, entity.id)).text, node);
    return RTK_OK;
}

rtk_status rtk_entity_node(rtk_world *world, rtk_entity entity, int32_t node, rtk_transform *out) {
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_with_node(world, entity, node, &pose));
    const rtk_entity_state *self = rtk_lookup(world, entity.id, &rtk_entity_kind);
    rtk_transform placed = rtk_entity_placed(world, self), inside = rtk_pose_node(pose, node);
    *out = rtk_transform_mul(&placed, &inside);
    return RTK_OK;
}

rtk_status rtk_entity_skin_matrices(rtk_world *world, rtk_entity entity, uint32_t skin,
                                    rtk_mat4 *out) {
    const rtk_pose *pose;
    rtk_mat4 placement;
    RTK_TRY(rtk_entity_pose(world, entity, &pose));
    if (skin >= pose->model->contents.skin_count)
        return rtk_refuse(world, RTK_NOT_FOUND, "%s: its model has no skin at index %u",
                          rtk_label_of(rtk_lookup_any(world, entity.id)).text, skin);
    RTK_TRY(rtk_entity_matrix(world, entity, &placement));
    rtk_pose_skin_matrices(pose, &pose->model->contents.skins[skin], &placement, out);
    return RTK_OK;
}
