#include "animation/posing/fetch_ahead.h"

#include "animation/posing/entity_pose.h"
#include "animation/posing/modifier.h"

enum { SOURCES_A_BATCH = 16, PAGE = 4096 };

static const rtk_pose *pose_of(const rtk_object *source) {
    return ((const rtk_pose_cache *)rtk_derived(source))->pose;
}

/* Their first lines are enough for most animators. A list that is empty may be NULL. */
static inline void fetch_lists(const rtk_object *animator) {
    const rtk_list *lists = rtk_lists_of(animator);
    const rtk_list *layers = &lists[RTK_ANIMATOR_LAYERS];
    if (layers->count)
        rtk_prefetch(layers->items, sizeof(rtk_layer));
    if (layers->count > 1)
        rtk_prefetch((const rtk_layer *)layers->items + 1, sizeof(rtk_layer));
    rtk_prefetch_line(lists[RTK_ANIMATOR_PARAMETERS].items);
    if (lists[RTK_ANIMATOR_MODIFIERS].count)
        rtk_prefetch_line(lists[RTK_ANIMATOR_MODIFIERS].items);
}

static void fetch_modifiers(const rtk_animator_data *animator) {
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        const void *modifier = rtk_modifier_at(animator, i);
        if (modifier)
            rtk_prefetch(&rtk_record_of(modifier)->pool, RTK_CACHE_LINE);
    }
}

static void fetch_record(const rtk_world *world, const rtk_object *source) {
    (void)world;
    rtk_prefetch(rtk_record_of(source), rtk_record_of(source)->pool->block_size);
}

static void fetch_pointees(const rtk_world *world, const rtk_object *source) {
    (void)world;
    rtk_prefetch_line(pose_of(source));
    if (rtk_kind_of(source) == &rtk_animator_kind)
        fetch_lists(source);
}

static void fetch_entity(const rtk_world *world, const rtk_object *source) {
    const rtk_entity_state *entity = (const void *)rtk_lookup_any(world, source->owner);
    if (entity) {
        rtk_prefetch_line(&rtk_record_of(entity)->pool);
        rtk_prefetch_line(&entity->def.model_key);
    }
    if (rtk_kind_of(source) == &rtk_animator_kind && rtk_modifier_count((const void *)source))
        fetch_modifiers((const void *)source);
}

/* Even a prefetch waits while the processor finds a page that it has forgotten. */
static void fetch_pages(const rtk_world *world, const rtk_object *source) {
    (void)world;
    const rtk_pose *pose = pose_of(source);
    for (size_t left = pose ? pose->bytes : 0; left; left -= left < PAGE ? left : PAGE)
        rtk_prefetch_line((const char *)pose->local + left - 1);
}

static RTK_ALWAYS_INLINE void fetch_each(void (*fetch)(const rtk_world *, const rtk_object *),
                                         const rtk_world *world, const rtk_object *const *sources,
                                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (sources[i])
            fetch(world, sources[i]);
    }
}

/* A pose is found through a chain of pointers. Each link is followed for a whole batch before the
 * next, so that the waits overlap. */
static void fetch_batch(const rtk_world *world, const rtk_object *const *sources, size_t count) {
    fetch_each(fetch_record, world, sources, count);
    fetch_each(fetch_pointees, world, sources, count);
    fetch_each(fetch_pages, world, sources, count);
    fetch_each(fetch_entity, world, sources, count);
}

void rtk_fetch_ahead(const rtk_world *world, rtk_poser *poser, const rtk_object *const *sources,
                     size_t index, size_t count) {
    size_t left = count - ++index;
    if (index % SOURCES_A_BATCH == 1)
        fetch_batch(world, sources + index, left < SOURCES_A_BATCH ? left : SOURCES_A_BATCH);
    const rtk_pose *next = left && sources[index] ? pose_of(sources[index]) : NULL;
    poser->sampler.next_local = next ? next->local : NULL;
    poser->next_matrices = next ? next->matrices : NULL;
}

void rtk_fetch_next_animators(const rtk_world *world, const rtk_animator_data *animator) {
    const rtk_record *next = rtk_record_of(animator)->links[RTK_BY_POOL].next;
    const rtk_record *after = next ? next->links[RTK_BY_POOL].next : NULL;
    if (!after || !after->alive)
        return;
    const rtk_object *entity = rtk_lookup_any(world, rtk_object_of(next)->owner);
    if (entity)
        rtk_prefetch(&rtk_record_of(entity)->links[RTK_BY_CHANGE], 3 * (size_t)RTK_CACHE_LINE);
    fetch_lists(rtk_object_of(after));
    /* A tick looks at every parameter, and a pose at few. */
    rtk_part parameters = rtk_part_of(rtk_object_of(after), 1 + RTK_ANIMATOR_PARAMETERS);
    if (parameters.size)
        rtk_prefetch(parameters.bytes, parameters.size);
    if (next->alive && rtk_modifier_count((const void *)rtk_object_of(next)))
        fetch_modifiers((const void *)rtk_object_of(next));
    if (after->links[RTK_BY_POOL].next)
        rtk_prefetch(after->links[RTK_BY_POOL].next, after->pool->block_size);
}

static void fetch_period(const rtk_world *world, const rtk_object *source) {
    (void)world;
    rtk_prefetch_line(&((const rtk_pose_cache *)rtk_derived(source))->updated_period);
}

static void fetch_place(const rtk_world *world, const rtk_object *source) {
    const rtk_entity_state *entity = (const void *)rtk_lookup_any(world, source->owner);
    if (entity) {
        rtk_prefetch_line(&rtk_record_of(entity)->pool);
        rtk_prefetch_line(&entity->def.position);
    }
}

void rtk_fetch_places(const rtk_world *world, const rtk_object *const *sources, size_t count) {
    fetch_each(fetch_period, world, sources, count);
    fetch_each(fetch_place, world, sources, count);
}
