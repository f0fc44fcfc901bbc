#include "physics/watch.h"

#include <stdlib.h>

/* A watch that holds more entities than this looks them up in a map. */
enum { MOST_TO_SCAN = 32 };

typedef struct watch_cache {
    rtk_map inside;
    uint64_t revision; /* The watch had this one when the map was filled. */
    bool is_awake;
} watch_cache;

static watch_cache *cache_of(const void *watch) {
    return rtk_derived(watch);
}

static void forget_watch(rtk_world *world, const void *watch) {
    rtk_map_free(&world->allocator, &cache_of(watch)->inside);
}

const rtk_kind rtk_watch_kind = {
    .name = "trigger",
    .owned_by = "entity",
    .flags = RTK_KIND_TRANSIENT,
    .system = &rtk_physics_system,
    .size = sizeof(rtk_object),
    .lists = {[RTK_INSIDE] = RTK_LIST_OF("inside", rtk_id, RTK_FIELD_OBJECT)},
    .derived_size = sizeof(watch_cache),
    .forget = forget_watch,
};

/* ---- Who is inside ---- */

/* The map only saves time, so a watch goes without it when memory is short. */
static bool update_map(const rtk_world *world, const rtk_object *watch) {
    watch_cache *cache = cache_of(watch);
    if (cache->revision == rtk_revision(watch))
        return true;
    if (cache->inside.count)
        rtk_map_clear(&cache->inside);
    const rtk_id *inside = rtk_items(watch, RTK_INSIDE);
    for (uint32_t i = 0; i < rtk_item_count(watch, RTK_INSIDE); i++) {
        if (!rtk_map_insert(&world->allocator, &cache->inside, inside[i]))
            return false;
    }
    cache->revision = rtk_revision(watch);
    return true;
}

bool rtk_watch_holds(const rtk_world *world, const rtk_object *watch, rtk_id entity) {
    uint32_t count = rtk_item_count(watch, RTK_INSIDE);
    if (count > MOST_TO_SCAN && update_map(world, watch))
        return rtk_map_find(&cache_of(watch)->inside, entity) != NULL;
    const rtk_id *inside = rtk_items(watch, RTK_INSIDE);
    for (uint32_t i = 0; i < count; i++) {
        if (inside[i] == entity)
            return true;
    }
    return false;
}

/* ---- Sleeping and waking ---- */

bool rtk_wake_watch(rtk_broad_phase *broad_phase, const rtk_object *watch) {
    if (!watch || cache_of(watch)->is_awake)
        return true;
    if (!rtk_array_push(&broad_phase->world->allocator, &broad_phase->awake, watch->id))
        return false;
    cache_of(watch)->is_awake = true;
    return true;
}

static int oldest_first(const void *first, const void *second) {
    rtk_id a = *(const rtk_id *)first, b = *(const rtk_id *)second;
    return (a > b) - (a < b);
}

void rtk_visit_watches(rtk_broad_phase *broad_phase,
                       void (*visit)(rtk_world *world, const rtk_object *watch)) {
    rtk_id *awake = broad_phase->awake.items;
    size_t count = broad_phase->awake.count, kept = 0;
    if (count > broad_phase->sorted_awake)
        qsort(awake, count, sizeof *awake, oldest_first);
    for (size_t i = 0; i < count; i++) {
        const rtk_object *watch = rtk_lookup(broad_phase->world, awake[i], &rtk_watch_kind);
        /* A watch that a rewind has taken away and brought back is listed twice. */
        if (!watch || (i && awake[i] == awake[i - 1]))
            continue;
        bool runs = rtk_runs(broad_phase->world, watch);
        if (runs)
            visit(broad_phase->world, watch);
        cache_of(watch)->is_awake = !runs || rtk_item_count(watch, RTK_INSIDE) > 0;
        if (cache_of(watch)->is_awake)
            awake[kept++] = awake[i];
    }
    broad_phase->awake.count = broad_phase->sorted_awake = kept;
}
