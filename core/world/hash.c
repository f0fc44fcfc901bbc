#include "world/hash.h"

#include "world/shared.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT_OUT = 0, NOT_YET_KNOWN = 1 };

typedef enum listing { UNLISTED, ONLY, EXCEPT } listing;

static rtk_status list_objects(rtk_world *world, rtk_map *listed, const rtk_id *ids, size_t count,
                               listing as) {
    for (size_t i = 0; i < count; i++) {
        if (!rtk_kind_of_id(world, ids[i]))
            return rtk_refuse(world, RTK_INVALID, "the selection names no object of this world");
        rtk_map_entry *entry = rtk_map_insert(&world->allocator, listed, ids[i]);
        if (!entry)
            return rtk_out_of_memory(&world->error);
        entry->number = as;
    }
    return RTK_OK;
}

/* The nearest of its owners that is listed decides. */
static bool is_selected(const rtk_world *world, const rtk_object *object, const rtk_map *listed,
                        bool has_only) {
    uint32_t flags = rtk_kind_of(object)->flags;
    if (flags & RTK_KIND_UNHASHED || rtk_record_of(object)->unrecorded ||
        (has_only && flags & RTK_KIND_SCHEDULE))
        return false;
    for (; object && listed->count; object = rtk_lookup_any(world, object->owner)) {
        const rtk_map_entry *entry = rtk_map_find(listed, object->id);
        if (entry)
            return entry->number == ONLY;
    }
    return !has_only;
}

static uint64_t canonical_id(const rtk_world *world, rtk_id id) {
    const rtk_object *object = rtk_lookup_any(world, id);
    if (!object)
        return 0;
    rtk_record *record = rtk_record_of(object);
    const rtk_kind *kind = record->pool->kind;
    if (record->canonical == LEFT_OUT)
        return rtk_hash_word(rtk_hash_word(0, rtk_name_of(kind->name)), object->name);
    if (record->canonical == NOT_YET_KNOWN) {
        record->canonical = rtk_name_of(kind->name);
        uint64_t hash = rtk_hash_word(record->canonical, canonical_id(world, object->owner));
        rtk_part identity = {object + 1, kind->identity_size};
        for (size_t i = 0; i < rtk_word_count(identity); i++)
            hash = rtk_hash_word(hash, rtk_canonical_word(world, identity, i));
        record->canonical = hash;
    }
    return record->canonical;
}

uint64_t rtk_canonical_word(const rtk_world *world, rtk_part part, size_t index) {
    const char *bytes = (const char *)part.bytes + index * sizeof(uint64_t);
    size_t left = part.size - index * sizeof(uint64_t);
    uint64_t word = 0;
    if (left >= sizeof word)
        memcpy(&word, bytes, sizeof word);
    else
        memcpy(&word, bytes, left);
    if (rtk_key_sort_of(word) == RTK_KEY_OBJECT)
        return canonical_id(world, word);
    const rtk_asset *asset = rtk_key_sort_of(word) == RTK_KEY_ASSET ? rtk_held(world, word) : NULL;
    return asset ? asset->digest : word;
}

static void rank_objects(const rtk_world *world, const rtk_map *listed, bool has_only) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        uint64_t of_kind = rtk_hash_word(0, rtk_name_of(kind->name));
        uint64_t rank = 0;
        RTK_EACH (rtk_object, object, world, kind) {
            uint64_t *canonical = &rtk_record_of(object)->canonical;
            if (rtk_is_shared(object) || !is_selected(world, object, listed, has_only))
                *canonical = LEFT_OUT;
            else
                *canonical = kind->identity_size ? NOT_YET_KNOWN : rtk_hash_word(of_kind, ++rank);
        }
    }
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (!kind->identity_size)
            continue;
        RTK_EACH (rtk_object, object, world, kind)
            canonical_id(world, object->id);
    }
}

/* A holder's id may depend on when it was gathered, but its owner's does not. */
static int compare_holders(const void *a, const void *b) {
    const rtk_object *first = *(const rtk_object *const *)a,
                     *second = *(const rtk_object *const *)b;
    uint64_t one = rtk_record_of(first)->canonical, other = rtk_record_of(second)->canonical;
    if (one != other)
        return one < other ? -1 : 1;
    return (first->owner > second->owner) - (first->owner < second->owner);
}

/* A shared object is known by the first way to it from a selected holder. */
static rtk_status name_shared_objects(rtk_world *world) {
    RTK_ARRAY(const rtk_object *) holders = {0};
    bool ok = true;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (!(kind->flags & RTK_KIND_SHARES))
            continue;
        RTK_EACH (rtk_object, object, world, kind) {
            if (rtk_record_of(object)->canonical != LEFT_OUT)
                ok = ok && rtk_array_push(&world->allocator, &holders, object);
        }
    }
    if (holders.count)
        qsort((void *)holders.items, holders.count, sizeof(void *), compare_holders);
    rtk_shared_walk walk = rtk_shared_walk_begin(world);
    for (size_t i = 0; ok && i < holders.count; i++)
        ok = rtk_shared_walk_from(&walk, holders.items[i]);
    rtk_array_free(&world->allocator, &walk.reached);
    rtk_array_free(&world->allocator, &holders);
    return ok ? RTK_OK : rtk_out_of_memory(&world->error);
}

rtk_status rtk_canonicalize(rtk_world *world, const rtk_selection *selection) {
    RTK_TRY(rtk_gather(world));
    rtk_selection chosen = selection ? *selection : (rtk_selection){0};
    rtk_map listed = {0};
    rtk_status status = list_objects(world, &listed, chosen.only, chosen.only_count, ONLY);
    if (status == RTK_OK)
        status = list_objects(world, &listed, chosen.except, chosen.except_count, EXCEPT);
    if (status == RTK_OK)
        rank_objects(world, &listed, chosen.only != NULL);
    rtk_map_free(&world->allocator, &listed);
    return status == RTK_OK ? name_shared_objects(world) : status;
}

static uint64_t hash_object(const rtk_world *world, const void *object) {
    uint64_t hash = 0;
    for (unsigned i = 0; i < rtk_part_count(object); i++) {
        rtk_part part = rtk_part_of(object, i);
        hash = rtk_hash_word(hash, part.size);
        for (size_t word = 0; word < rtk_word_count(part); word++)
            hash = rtk_hash_word(hash, rtk_canonical_word(world, part, word));
    }
    return hash;
}

/* Each object's hash covers its canonical id, so a sum loses nothing and needs no order. */
rtk_status rtk_world_hash(rtk_world *world, const rtk_selection *selection, uint64_t *out) {
    RTK_TRY(rtk_canonicalize(world, selection));
    uint64_t sum = 0;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            if (rtk_record_of(object)->canonical != LEFT_OUT)
                sum += hash_object(world, object);
        }
    }
    *out = sum;
    return RTK_OK;
}
