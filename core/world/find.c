/* Finding objects: by id, kind and owner. */
#include "world/store.h"

#include <stdio.h>
#include <string.h>

const rtk_kind *rtk_kind_of_id(const rtk_world *world, rtk_id id) {
    size_t pool = id % RTK_MAX_POOLS;
    bool known = rtk_key_sort_of(id) == RTK_KEY_OBJECT && pool < world->store.pools.count;
    return known ? world->store.pools.items[pool]->kind : NULL;
}

const char *rtk_kind_name(const rtk_world *world, rtk_id object) {
    const rtk_kind *kind = rtk_kind_of_id(world, object);
    return kind ? kind->name : NULL;
}

bool rtk_kind_answers_to(const rtk_kind *kind, const char *name) {
    return strcmp(kind->name, name) == 0 || (kind->family && strcmp(kind->family, name) == 0);
}

bool rtk_alive(const rtk_world *world, rtk_id object) {
    return rtk_lookup_any(world, object) != NULL;
}

void rtk_explain_absence(rtk_world *world, rtk_id id, const rtk_kind *kind) {
    const rtk_object *object = rtk_lookup_any(world, id);
    const rtk_kind *actual = rtk_kind_of_id(world, id);
    if (!actual)
        rtk_error_set(&world->error, RTK_INVALID, "expected %s, got no object of this world",
                      kind ? kind->name : "an object");
    else if (kind && actual != kind)
        rtk_error_set(&world->error, RTK_INVALID, "expected %s, got %s", kind->name,
                      object ? rtk_label_of(object).text : actual->name);
    else
        rtk_error_set(&world->error, RTK_DEAD, "the %s has been destroyed", actual->name);
}

rtk_label rtk_label_of(const void *object) {
    const rtk_object *self = object;
    const rtk_world *world = rtk_record_of(object)->pool->world;
    const rtk_object *owner = rtk_lookup_any(world, self->owner);
    const char *kind = rtk_kind_of(object)->name;
    rtk_label label;
    if (self->name)
        snprintf(label.text, sizeof label.text, "%s '%.100s'", kind, rtk_text(world, self->name));
    else if (owner && owner->name)
        snprintf(label.text, sizeof label.text, "%s of %s '%.100s'", kind, rtk_kind_of(owner)->name,
                 rtk_text(world, owner->name));
    else
        snprintf(label.text, sizeof label.text, "%s", kind);
    return label;
}

const void *rtk_first(const rtk_world *world, const rtk_kind *kind) {
    const rtk_pool *pool = rtk_pool_of(world, kind);
    return pool ? rtk_living_from(pool->objects.first, RTK_BY_POOL) : NULL;
}

/* What a rewind has taken away may still own objects. */
static inline const rtk_group *groups_of(const rtk_world *world, rtk_id owner) {
    const rtk_object *object = rtk_lookup_any(world, owner);
    return object ? rtk_record_of(object)->owned : rtk_map_get(&world->store.owners.groups, owner);
}

const void *rtk_first_owned(const rtk_world *world, rtk_id owner, const rtk_kind *kind) {
    /* In a large world the owner's groups are seldom in the cache, and many pools are empty. */
    const rtk_pool *pool = rtk_pool_of(world, kind);
    if (!pool || !pool->count)
        return NULL;
    for (const rtk_group *group = groups_of(world, owner); group; group = group->next) {
        if (group->pool == pool)
            return rtk_living_from(group->chain.first, RTK_BY_OWNER);
    }
    return NULL;
}

static const rtk_object *first_owned_from_pool(const rtk_world *world, rtk_id owner,
                                               uint32_t pool_number) {
    for (const rtk_group *group = groups_of(world, owner); group; group = group->next) {
        if (group->pool->number < pool_number)
            continue;
        const rtk_object *first = rtk_living_from(group->chain.first, RTK_BY_OWNER);
        if (first)
            return first;
    }
    return NULL;
}

const rtk_object *rtk_next_descendant(const void *top, const void *current) {
    const rtk_world *world = rtk_record_of(top)->pool->world;
    const rtk_object *at = current;
    const rtk_object *next = first_owned_from_pool(world, at->id, 0);
    for (; !next && at && at != top; at = rtk_lookup_any(world, at->owner)) {
        next = rtk_next(at, RTK_BY_OWNER);
        if (!next)
            next = first_owned_from_pool(world, at->owner, rtk_record_of(at)->pool->number + 1);
    }
    return next;
}

size_t rtk_objects(const rtk_world *world, const char *kind, rtk_id *out, size_t capacity) {
    /* A family may span pools, whose walks are merged. */
    const rtk_object *walks[RTK_MAX_POOLS];
    size_t walk_count = 0, total = 0;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_pool *pool = world->store.pools.items[i];
        if (pool->count && rtk_kind_answers_to(pool->kind, kind)) {
            walks[walk_count++] = rtk_first(world, pool->kind);
            total += pool->count;
        }
    }
    for (size_t written = 0; written < capacity && walk_count; written++) {
        size_t oldest = 0;
        for (size_t i = 1; i < walk_count; i++) {
            if (walks[i]->id < walks[oldest]->id)
                oldest = i;
        }
        out[written] = walks[oldest]->id;
        walks[oldest] = rtk_next(walks[oldest], RTK_BY_POOL);
        if (!walks[oldest])
            walks[oldest] = walks[--walk_count];
    }
    return total;
}
