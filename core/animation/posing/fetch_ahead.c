#include "animation/posing/fetch_ahead.h"

#include "animation/posing/entity_pose.h"

/* A pose is found through a chain of pointers, and each link is followed one keeper after it was
 * asked for. These are how many keepers ahead. */
enum { BUFFERS = 1, ENTITY, POINTEES, KEEPER };

static const rtk_pose *pose_of(const rtk_object *keeper) {
    return ((const rtk_pose_cache *)rtk_derived(keeper))->pose;
}

static void fetch_pointees(const rtk_world *world, const rtk_object *keeper) {
    rtk_prefetch_lookup(world, keeper->owner);
    rtk_prefetch_line(pose_of(keeper));
    if (rtk_kind_of(keeper) == &rtk_animator_kind && rtk_item_count(keeper, RTK_ANIMATOR_LAYERS)) {
        rtk_prefetch_line(rtk_items(keeper, RTK_ANIMATOR_PARAMETERS));
        rtk_prefetch(rtk_items(keeper, RTK_ANIMATOR_LAYERS), sizeof(rtk_layer));
    }
}

static void fetch_entity(const rtk_world *world, const rtk_object *keeper) {
    const rtk_entity_state *entity = (const void *)rtk_lookup_any(world, keeper->owner);
    if (entity) {
        rtk_prefetch_line(&rtk_record_of(entity)->pool);
        rtk_prefetch_line(&entity->def.model_key);
    }
}

void rtk_fetch_ahead(const rtk_world *world, rtk_poser *poser, const rtk_object *const *keepers,
                     size_t count) {
    if (KEEPER < count && keepers[KEEPER])
        rtk_prefetch(rtk_record_of(keepers[KEEPER]), rtk_record_of(*keepers)->pool->block_size);
    if (POINTEES < count && keepers[POINTEES])
        fetch_pointees(world, keepers[POINTEES]);
    if (ENTITY < count && keepers[ENTITY])
        fetch_entity(world, keepers[ENTITY]);
    const rtk_pose *next = BUFFERS < count && keepers[BUFFERS] ? pose_of(keepers[BUFFERS]) : NULL;
    poser->sampler.next_pose = rtk_prefetcher_of(next ? next->local : NULL, next ? next->bytes : 0);
}
