#include "animation/posing/fetch_ahead.h"

#include "animation/posing/entity_pose.h"

/* A pose is found through a chain of pointers, and each link is followed one source after it was
 * asked for. These are how many sources ahead. */
enum { BUFFERS = 1, ENTITY, POINTEES, SOURCE };

static const rtk_pose *pose_of(const rtk_object *source) {
    return ((const rtk_pose_cache *)rtk_derived(source))->pose;
}

static void fetch_pointees(const rtk_world *world, const rtk_object *source) {
    rtk_prefetch_lookup(world, source->owner);
    rtk_prefetch_line(pose_of(source));
    if (rtk_kind_of(source) == &rtk_animator_kind && rtk_item_count(source, RTK_ANIMATOR_LAYERS)) {
        rtk_prefetch_line(rtk_items(source, RTK_ANIMATOR_PARAMETERS));
        rtk_prefetch(rtk_items(source, RTK_ANIMATOR_LAYERS), sizeof(rtk_layer));
    }
}

static void fetch_entity(const rtk_world *world, const rtk_object *source) {
    const rtk_entity_state *entity = (const void *)rtk_lookup_any(world, source->owner);
    if (entity) {
        rtk_prefetch_line(&rtk_record_of(entity)->pool);
        rtk_prefetch_line(&entity->def.model_key);
    }
}

void rtk_fetch_ahead(const rtk_world *world, rtk_poser *poser, const rtk_object *const *sources,
                     size_t count) {
    if (SOURCE < count && sources[SOURCE])
        rtk_prefetch(rtk_record_of(sources[SOURCE]), rtk_record_of(*sources)->pool->block_size);
    if (POINTEES < count && sources[POINTEES])
        fetch_pointees(world, sources[POINTEES]);
    if (ENTITY < count && sources[ENTITY])
        fetch_entity(world, sources[ENTITY]);
    const rtk_pose *next = BUFFERS < count && sources[BUFFERS] ? pose_of(sources[BUFFERS]) : NULL;
    poser->sampler.next_pose = rtk_prefetcher_of(next ? next->local : NULL, next ? next->bytes : 0);
}

void rtk_fetch_next_animators(const rtk_world *world, const rtk_animator_data *animator) {
    const rtk_record *next = rtk_record_of(animator)->links[RTK_BY_POOL].next;
    const rtk_record *after = next ? next->links[RTK_BY_POOL].next : NULL;
    if (!after || !after->alive)
        return;
    const rtk_object *entity = rtk_lookup_any(world, rtk_object_of(next)->owner);
    if (entity)
        rtk_prefetch(&rtk_record_of(entity)->links[RTK_BY_CHANGE], 3 * (size_t)RTK_CACHE_LINE);
    rtk_prefetch_lookup(world, rtk_object_of(after)->owner);
    rtk_prefetch(rtk_items(rtk_object_of(after), RTK_ANIMATOR_PARAMETERS), RTK_CACHE_LINE);
    rtk_prefetch(rtk_items(rtk_object_of(after), RTK_ANIMATOR_LAYERS), sizeof(rtk_layer));
    if (after->links[RTK_BY_POOL].next)
        rtk_prefetch(after->links[RTK_BY_POOL].next, after->pool->block_size);
}

void rtk_fetch_places_ahead(const rtk_world *world, const rtk_object *const *sources,
                            size_t count) {
    enum { PLACE = 8, LOOKUP = 16 };
    if (LOOKUP < count) {
        rtk_prefetch_lookup(world, sources[LOOKUP]->owner);
        rtk_prefetch_line(&((const rtk_pose_cache *)rtk_derived(sources[LOOKUP]))->updated_period);
    }
    const rtk_entity_state *entity =
        PLACE < count ? (const void *)rtk_lookup_any(world, sources[PLACE]->owner) : NULL;
    if (entity) {
        rtk_prefetch_line(&rtk_record_of(entity)->pool);
        rtk_prefetch_line(&entity->def.position);
    }
}
