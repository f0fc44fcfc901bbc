#include "animation/posing/entity_pose.h"

#include "animation/animator/system.h"
#include "animation/posing/between.h"

void rtk_pose_cache_forget(rtk_world *world, const void *object) {
    (void)world;
    rtk_pose_destroy(((rtk_pose_cache *)rtk_derived(object))->pose);
}

static uint64_t place_revision(const rtk_world *world, rtk_recipe recipe) {
    uint64_t latest = 0;
    if (!recipe.animator || !rtk_item_count(recipe.animator, RTK_ANIMATOR_GOALS))
        return 0;
    for (const rtk_entity_state *at = recipe.entity; at; at = rtk_entity_parent(world, at))
        latest = rtk_revision(at) > latest ? rtk_revision(at) : latest;
    return latest;
}

/* Adds the entity's recipe, unless its pose is up to date. */
static rtk_status refresh(rtk_world *world, rtk_animation *system, rtk_recipe recipe,
                          const rtk_pose **out) {
    rtk_rig *rig;
    RTK_TRY(rtk_rig_of(world, &system->rigs, recipe.entity->def.model_key, &rig));
    const void *keeper = recipe.animator ? (const void *)recipe.animator : recipe.overlay;
    if (!keeper) {
        if (!rig->rest)
            RTK_TRY(rtk_pose_create(&world->allocator, rig->model, &rig->rest, &world->error));
        *out = rig->rest;
        return RTK_OK;
    }
    rtk_pose_cache *cache = rtk_derived(keeper);
    if (!cache->pose || cache->pose->model != rig->model) {
        rtk_pose_destroy(cache->pose);
        *cache = (rtk_pose_cache){0};
        RTK_TRY(rtk_pose_create(&world->allocator, rig->model, &cache->pose, &world->error));
    }
    rtk_pose_cache fresh = {cache->pose, recipe.animator ? rtk_revision(recipe.animator) : 0,
                            recipe.overlay ? rtk_revision(recipe.overlay) : 0,
                            place_revision(world, recipe)};
    *out = recipe.pose = cache->pose;
    /* No revision stands for a pose between two ticks, so it is never kept. */
    bool is_between = recipe.animator && rtk_is_between_ticks(world, recipe.animator);
    if (is_between)
        fresh.animator_revision = 0;
    if (is_between || cache->animator_revision != fresh.animator_revision ||
        cache->overlay_revision != fresh.overlay_revision ||
        cache->place_revision != fresh.place_revision)
        RTK_TRY(rtk_recipes_add(world, system, rig, recipe));
    *cache = fresh;
    return RTK_OK;
}

rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out) {
    if (!entity->def.model_key)
        return rtk_refuse(world, RTK_INVALID, "%s has no model", rtk_label_of(entity).text);
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    if (!system)
        return RTK_NO_MEMORY;
    rtk_recipe recipe = {NULL, entity, rtk_animator_of(world, entity->object.id),
                         rtk_overlay_of(world, entity->object.id)};
    rtk_status status = refresh(world, system, recipe, out);
    rtk_recipes_follow(world, &system->recipes);
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "%s: ", rtk_label_of(entity).text);
    return status;
}

/* One entity that fails keeps no other from being built. */
static void refresh_owner(rtk_world *world, rtk_animation *system, rtk_id owner, rtk_recipe recipe,
                          rtk_status *failure) {
    const rtk_pose *pose;
    recipe.entity = rtk_lookup(world, owner, &rtk_entity_kind);
    if (!recipe.entity || !recipe.entity->def.model_key)
        return;
    rtk_status status = refresh(world, system, recipe, &pose);
    if (status != RTK_OK) {
        rtk_error_prepend(&world->error, "%s: ", rtk_label_of(recipe.entity).text);
        *failure = status;
    }
}

rtk_status rtk_world_update_poses(rtk_world *world) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    if (!system)
        return RTK_NO_MEMORY;
    rtk_status status = RTK_OK;
    bool has_overlays = rtk_first(world, &rtk_overlay_kind) != NULL;
    RTK_EACH (rtk_animator_data, animator, world, &rtk_animator_kind) {
        rtk_id owner = animator->object.owner;
        const rtk_overlay *overlay = has_overlays ? rtk_overlay_of(world, owner) : NULL;
        refresh_owner(world, system, owner, (rtk_recipe){.animator = animator, .overlay = overlay},
                      &status);
    }
    RTK_EACH (rtk_overlay, overlay, world, &rtk_overlay_kind) {
        rtk_id owner = overlay->object.owner;
        if (!rtk_animator_of(world, owner))
            refresh_owner(world, system, owner, (rtk_recipe){.overlay = overlay}, &status);
    }
    rtk_recipes_follow(world, &system->recipes);
    return status;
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
