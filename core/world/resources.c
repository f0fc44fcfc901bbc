#include "world/resources.h"

#include "base/value.h"
#include "world/store.h"

#include <string.h>

/* Collecting reads all state, so it waits until about as many bytes of resources have been
 * added. */
enum { FEWEST_BYTES_TO_COLLECT = 1 << 16 };

static rtk_resource *add_resource(rtk_world *world, uint64_t key, size_t length) {
    rtk_resources *resources = &world->resources;
    rtk_resource *added = rtk_allocate(&world->allocator, 1, sizeof *added + length + 1);
    if (!added || !rtk_map_put(&world->allocator, &resources->by_key, key, added)) {
        rtk_free(&world->allocator, added);
        return NULL;
    }
    added->key = key;
    added->length = length;
    added->first_used = resources->epoch;
    resources->bytes_since_collection += sizeof *added + length;
    return added;
}

/* A script must keep its own side of such an asset for as long as the world holds it. */
static bool has_script_side(const rtk_asset *asset) {
    return asset->has_host_values || asset->has_recipe;
}

static void drop_resource(rtk_world *world, rtk_resource *dropped) {
    if (dropped->asset) {
        if (has_script_side(dropped->asset))
            RTK_NOTIFY(world, holds, observer, dropped->asset, false)
        rtk_map_remove(&world->resources.by_asset, (uintptr_t)dropped->asset);
        rtk_release(dropped->asset);
    }
    rtk_map_remove(&world->resources.by_key, dropped->key);
    rtk_free(&world->allocator, dropped);
}

rtk_status rtk_intern_bytes(rtk_world *world, const char *text, size_t length, rtk_name *out) {
    rtk_name name = rtk_name_of_bytes(text, length);
    rtk_resource *known = rtk_map_get(&world->resources.by_key, name);
    if (!known) {
        known = add_resource(world, name, length);
        if (!known)
            return rtk_out_of_memory(&world->error);
        memcpy(known->text, text, length);
    } else if (known->length != length || memcmp(known->text, text, length) != 0) {
        return rtk_refuse(world, RTK_LIMIT, "'%.100s' and '%.100s' have the same 53-bit hash", text,
                          known->text);
    }
    known->last_used = world->resources.epoch;
    *out = name;
    return RTK_OK;
}

rtk_status rtk_intern(rtk_world *world, const char *text, rtk_name *out) {
    if (text)
        return rtk_intern_bytes(world, text, strlen(text), out);
    *out = 0;
    return RTK_OK;
}

const char *rtk_text(const rtk_world *world, rtk_name name) {
    const rtk_resource *known = rtk_map_get(&world->resources.by_key, name);
    return known ? known->text : NULL;
}

size_t rtk_text_length(const rtk_world *world, rtk_name name) {
    const rtk_resource *known = rtk_map_get(&world->resources.by_key, name);
    return known ? known->length : 0;
}

static bool observers_accept(rtk_world *world, const rtk_asset *asset) {
    for (rtk_observer *observer = world->observers; observer; observer = observer->next) {
        if (observer->holds && !observer->holds(observer, asset, true))
            return false;
    }
    return true;
}

static rtk_resource *add_asset(rtk_world *world, const rtk_asset *asset) {
    rtk_resources *resources = &world->resources;
    rtk_resource *added = add_resource(world, rtk_key_make(RTK_KEY_ASSET, ++resources->serial), 0);
    if (!added)
        return NULL;
    added->asset = asset;
    rtk_retain(asset);
    resources->bytes_since_collection += asset->arena.bytes;
    if (!rtk_map_put(&world->allocator, &resources->by_asset, (uintptr_t)asset, added) ||
        (has_script_side(asset) && !observers_accept(world, asset))) {
        drop_resource(world, added);
        return NULL;
    }
    return added;
}

rtk_status rtk_hold(rtk_world *world, const void *asset, rtk_asset_key *out) {
    if (!asset) {
        *out = 0;
        return RTK_OK;
    }
    rtk_resource *known = rtk_map_get(&world->resources.by_asset, (uintptr_t)asset);
    if (!known)
        known = add_asset(world, asset);
    if (!known)
        return rtk_out_of_memory(&world->error);
    known->last_used = world->resources.epoch;
    *out = known->key;
    return RTK_OK;
}

rtk_status rtk_value_store(rtk_world *world, rtk_value value, rtk_stored *out) {
    rtk_stored stored = {.type = value.type};
    if (value.type == RTK_TYPE_TEXT)
        RTK_TRY(rtk_intern(world, value.text, &stored.content[0]));
    else if (value.type == RTK_TYPE_ASSET)
        RTK_TRY(rtk_hold(world, value.asset, &stored.content[0]));
    else if (value.type == RTK_TYPE_BOOL)
        stored.content[0] = value.boolean;
    else if (rtk_type_floats(value.type))
        memcpy(stored.content, value.floats, rtk_type_floats(value.type) * sizeof(float));
    else if (value.type != RTK_TYPE_NIL)
        stored.content[0] = (uint64_t)value.integer;
    *out = stored;
    return RTK_OK;
}

rtk_value rtk_value_load(const rtk_world *world, const rtk_stored *stored) {
    if (stored->type == RTK_TYPE_TEXT)
        return rtk_text_value(rtk_text(world, stored->content[0]));
    if (stored->type == RTK_TYPE_ASSET)
        return rtk_asset_value(rtk_held(world, stored->content[0]));
    if (stored->type == RTK_TYPE_BOOL)
        return rtk_bool_value(stored->content[0] != 0);
    rtk_value value = {.type = (rtk_type)stored->type};
    memcpy(value.floats, stored->content, sizeof value.floats);
    return value;
}

void rtk_mark_resources(rtk_world *world, const void *object) {
    for (unsigned i = 0; i < rtk_part_count(object); i++) {
        rtk_part part = rtk_part_of(object, i);
        for (size_t at = 0; at + sizeof(uint64_t) <= part.size; at += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, (const char *)part.bytes + at, sizeof word);
            if (rtk_key_sort_of(word) < RTK_KEY_ASSET)
                continue;
            rtk_resource *named = rtk_map_get(&world->resources.by_key, word);
            if (named)
                named->last_used = world->resources.epoch;
        }
    }
}

/* An old snapshot keeps what it may name, and nothing that came after it. */
static bool is_needed(const rtk_world *world, const rtk_resource *held) {
    if (held->last_used == world->resources.epoch)
        return true;
    for (const rtk_observer *observer = world->observers; observer; observer = observer->next) {
        if (observer->keeps_epochs &&
            observer->keeps_epochs(observer, held->first_used, held->last_used))
            return true;
    }
    return false;
}

static void drop_unneeded(rtk_world *world) {
    const rtk_map *map = &world->resources.by_key;
    for (size_t i = 0; i < map->capacity; i++) {
        while (map->entries[i].key && !is_needed(world, map->entries[i].pointer))
            drop_resource(world, map->entries[i].pointer);
    }
}

void rtk_collect_resources(rtk_world *world) {
    rtk_resources *resources = &world->resources;
    resources->epoch++;
    size_t state_bytes = 0;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_pool *pool = world->store.pools.items[i];
        state_bytes += pool->count * pool->kind->size;
        RTK_EACH (rtk_object, object, world, pool->kind)
            rtk_mark_resources(world, object);
    }
    drop_unneeded(world);
    resources->bytes_since_collection = 0;
    resources->collect_at = state_bytes + resources->by_key.count * sizeof(rtk_resource);
}

void rtk_collect_resources_if_due(rtk_world *world) {
    const rtk_resources *resources = &world->resources;
    if (resources->bytes_since_collection > resources->collect_at + FEWEST_BYTES_TO_COLLECT)
        rtk_collect_resources(world);
}

void rtk_resources_free(rtk_world *world) {
    world->resources.epoch++;
    drop_unneeded(world);
    rtk_map_free(&world->allocator, &world->resources.by_key);
    rtk_map_free(&world->allocator, &world->resources.by_asset);
}
