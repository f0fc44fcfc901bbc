#include "world/shared.h"

#include <string.h>

static bool names_shared_kind(const rtk_store *store, uint64_t word) {
    size_t pool = word % RTK_MAX_POOLS;
    return rtk_key_sort_of(word) == RTK_KEY_OBJECT && pool < store->pools.count &&
           store->pools.items[pool]->kind->flags & RTK_KIND_SHARED;
}

const rtk_id *rtk_next_shared_reference(rtk_reference_cursor *cursor) {
    const rtk_store *store = &rtk_record_of(cursor->object)->pool->world->store;
    for (; cursor->part < rtk_part_count(cursor->object); cursor->part++, cursor->word = 0) {
        rtk_part part = rtk_part_of(cursor->object, cursor->part);
        for (size_t i = cursor->word; i < part.size / sizeof(uint64_t); i++) {
            uint64_t word;
            memcpy(&word, (const char *)part.bytes + i * sizeof word, sizeof word);
            if (names_shared_kind(store, word) &&
                word != ((const rtk_object *)cursor->object)->id) {
                cursor->word = i + 1;
                return (const rtk_id *)part.bytes + i;
            }
        }
    }
    return NULL;
}

rtk_shared_walk rtk_shared_walk_begin(rtk_world *world) {
    world->store.walk++;
    return (rtk_shared_walk){world};
}

static bool follow_references(rtk_shared_walk *walk, const rtk_object *from) {
    rtk_world *world = walk->world;
    rtk_reference_cursor cursor = {from};
    for (const rtk_id *id; (id = rtk_next_shared_reference(&cursor));) {
        const rtk_object *object = rtk_lookup_any(world, *id);
        if (!object || object->owner || rtk_was_reached(world, object))
            continue;
        rtk_record_of(object)->walk = world->store.walk;
        rtk_record_of(object)->canonical = rtk_hash_word(rtk_record_of(from)->canonical,
                                                         (uint64_t)cursor.part << 32 | cursor.word);
        if (!rtk_array_push(&world->allocator, &walk->reached, object))
            return false;
    }
    return true;
}

bool rtk_shared_walk_from(rtk_shared_walk *walk, const rtk_object *holder) {
    size_t next = walk->reached.count;
    bool ok = follow_references(walk, holder);
    while (ok && next < walk->reached.count)
        ok = follow_references(walk, walk->reached.items[next++]);
    return ok;
}

rtk_status rtk_gather_only(rtk_world *world, const rtk_interest *interest) {
    world->store.interest = interest;
    rtk_status status = rtk_gather(world);
    world->store.interest = NULL;
    return status;
}
