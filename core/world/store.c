/* The life of objects: pools, creation, removal and restoring. */
#include "world/store.h"

#include "base/field.h"
#include "world/events.h"
#include "world/property.h"

#include <string.h>

enum { FEWEST_BLOCKS = 4, MOST_BLOCKS = 256 };

static rtk_world *world_of(const void *object) {
    return rtk_record_of(object)->pool->world;
}

rtk_pool *rtk_require_pool(rtk_world *world, const rtk_kind *kind) {
    rtk_store *store = &world->store;
    rtk_pool *pool = rtk_pool_of(world, kind);
    if (pool)
        return pool;
    if (store->pools.count == RTK_MAX_POOLS) {
        rtk_error_set(&world->error, RTK_LIMIT, "past the limit of %d kinds of object",
                      RTK_MAX_POOLS);
        return NULL;
    }
    if (kind->system && !rtk_system_context(world, kind->system))
        return NULL;
    pool = rtk_allocate(&world->allocator, 1, sizeof *pool);
    if (!pool || !rtk_array_reserve(&world->allocator, &store->pools, store->pools.count + 1) ||
        !rtk_map_put(&world->allocator, &store->pools_by_kind, (uintptr_t)kind, pool)) {
        rtk_free(&world->allocator, pool);
        (void)rtk_out_of_memory(&world->error);
        return NULL;
    }
    *pool = (rtk_pool){.kind = kind, .world = world, .number = (uint32_t)store->pools.count};
    pool->arena.allocator = world->allocator;
    while (pool->list_count < RTK_MAX_LISTS && kind->lists[pool->list_count].item_size)
        pool->list_count++;
    pool->block_size = rtk_align_up(sizeof(rtk_record) + kind->size +
                                        pool->list_count * sizeof(rtk_list) + kind->derived_size,
                                    sizeof(uint64_t));
    store->pools.items[store->pools.count++] = pool;
    return pool;
}

static bool grow_pool(rtk_pool *pool) {
    size_t count = pool->capacity < FEWEST_BLOCKS ? FEWEST_BLOCKS : pool->capacity;
    if (count > MOST_BLOCKS)
        count = MOST_BLOCKS;
    char *blocks = rtk_arena_allocate(&pool->arena, count, pool->block_size);
    if (!blocks)
        return false;
    pool->capacity += count;
    while (count--) {
        rtk_record *record = (rtk_record *)(blocks + count * pool->block_size);
        record->pool = pool;
        record->next_unused = pool->free;
        pool->free = record;
    }
    return true;
}

static bool reserve_indexes(rtk_world *world) {
    return rtk_index_reserve(&world->allocator, &world->store.owners, 1) &&
           rtk_index_reserve(&world->allocator, &world->store.names, 1);
}

/* The object that `admit` will bring to life, zeroed, with all that can fail already done. */
static rtk_object *prepare(rtk_pool *pool) {
    rtk_world *world = pool->world;
    if ((!pool->free && !grow_pool(pool)) || !reserve_indexes(world) ||
        !rtk_id_table_reserve(&world->allocator, &world->store.objects, 1) || !pool->free) {
        (void)rtk_out_of_memory(&world->error);
        return NULL;
    }
    rtk_object *object = rtk_object_of(pool->free);
    memset(object, 0, pool->kind->size);
    memset(rtk_derived(object), 0, pool->kind->derived_size);
    for (unsigned list = 0; list < pool->list_count; list++)
        rtk_lists_of(object)[list].count = 0;
    return object;
}

/* Runs rtk_index_add or rtk_index_remove for its owner, who keeps the answer. */
static void file_by_owner(rtk_record *record,
                          const rtk_group *(*change)(rtk_index *, uint64_t, rtk_record *,
                                                     rtk_chain_role)) {
    rtk_world *world = record->pool->world;
    rtk_id id = rtk_object_of(record)->owner;
    const rtk_group *groups = change(&world->store.owners, id, record, RTK_BY_OWNER);
    const rtk_object *owner = rtk_lookup_any(world, id);
    if (owner)
        rtk_record_of(owner)->owned = groups;
}

static void admit(rtk_object *object) {
    rtk_record *record = rtk_record_of(object);
    rtk_pool *pool = record->pool;
    rtk_store *store = &pool->world->store;
    pool->free = record->next_unused;
    pool->count++;
    const rtk_object *owner = rtk_lookup_any(pool->world, object->owner);
    record->alive = true;
    record->unrecorded =
        pool->kind->flags & RTK_KIND_UNRECORDED || (owner && rtk_record_of(owner)->unrecorded);
    record->revision = ++store->revision;
    /* A restore may bring back what it owns first. */
    record->owned = rtk_map_get(&store->owners.groups, object->id);
    rtk_id_table_add(&store->objects, object->id, object);
    rtk_chain_insert(&pool->objects, record, RTK_BY_POOL);
    rtk_chain_append(&pool->changes, record, RTK_BY_CHANGE);
    file_by_owner(record, rtk_index_add);
    rtk_index_add(&store->names, object->name, record, RTK_BY_NAME);
}

static void *admit_as_new(const rtk_pool *pool, rtk_object *object, rtk_id owner) {
    object->id =
        rtk_key_make(RTK_KEY_OBJECT, ++pool->world->store.serial << RTK_POOL_BITS | pool->number);
    object->owner = owner;
    admit(object);
    return object;
}

static const char *name_in(const rtk_kind *kind, const void *def) {
    const rtk_field *field = rtk_field_find(kind->def, "name", strlen("name"));
    return field && def ? rtk_field_read(field, def).text : NULL;
}

void *rtk_create(rtk_world *world, const rtk_kind *kind, const void *def, rtk_id owner) {
    const char *name = name_in(kind, def);
    if (kind->def && rtk_def_check(world, kind->def, def) != RTK_OK) {
        if (name)
            rtk_error_prepend(&world->error, "%s '%s': ", kind->name, name);
        else
            rtk_error_prepend(&world->error, "%s: ", kind->name);
        return NULL;
    }
    if (owner && !rtk_require(world, owner, NULL))
        return NULL;
    rtk_pool *pool = rtk_require_pool(world, kind);
    rtk_object *object = pool ? prepare(pool) : NULL;
    if (!object || rtk_intern(world, name, &object->name) != RTK_OK)
        return NULL;
    if (kind->def &&
        rtk_def_store(world, kind->def, def, (char *)object + kind->def_offset) != RTK_OK)
        return NULL;
    return admit_as_new(pool, object, owner);
}

void *rtk_create_like(const void *object, rtk_id owner) {
    rtk_pool *pool = rtk_record_of(object)->pool;
    rtk_object *copy = prepare(pool);
    if (!copy)
        return NULL;
    memcpy(copy + 1, (const rtk_object *)object + 1, pool->kind->size - sizeof *copy);
    return admit_as_new(pool, copy, owner);
}

/* The record stays on its chains until the sweep, so that a walk can step on from it. */
void rtk_withdraw(const void *object) {
    rtk_record *record = rtk_record_of(object);
    rtk_world *world = world_of(object);
    RTK_NOTIFY(world, removed, observer, object)
    record->alive = false;
    record->pool->count--;
    record->next_unused = world->store.dead;
    world->store.dead = record;
    world->store.revision++;
    rtk_id_table_remove(&world->store.objects, rtk_object_of(record)->id);
}

/* Owners go last, so that each `destroy` still finds the owners of its object. */
void rtk_remove(const void *object) {
    rtk_world *world = world_of(object);
    const rtk_object *current = object;
    while (current && rtk_is_alive(object)) {
        const rtk_object *owned = rtk_next_descendant(current, current);
        if (owned) {
            current = owned;
            continue;
        }
        if (rtk_kind_of(current)->destroy)
            rtk_kind_of(current)->destroy(world, current);
        const rtk_object *sibling = current == object ? NULL : rtk_next(current, RTK_BY_OWNER);
        const rtk_object *owner = rtk_lookup_any(world, current->owner);
        if (rtk_is_alive(current))
            rtk_withdraw(current);
        current = sibling ? sibling : owner;
    }
}

void rtk_sweep(rtk_world *world) {
    rtk_store *store = &world->store;
    while (store->dead) {
        rtk_record *record = store->dead;
        rtk_pool *pool = record->pool;
        const rtk_object *object = rtk_object_of(record);
        store->dead = record->next_unused;
        if (pool->kind->forget)
            pool->kind->forget(world, object);
        rtk_chain_remove(&pool->objects, record, RTK_BY_POOL);
        rtk_chain_remove(&pool->changes, record, RTK_BY_CHANGE);
        file_by_owner(record, rtk_index_remove);
        rtk_index_remove(&store->names, object->name, record, RTK_BY_NAME);
        record->next_unused = pool->free;
        pool->free = record;
    }
}

void rtk_write(const void *object, const void *part, const void *value, size_t size) {
    if (memcmp(part, value, size) != 0) {
        rtk_edit(object);
        memcpy((void *)part, value, size);
    }
}

static void refile(const rtk_object *object, rtk_id owner, rtk_name name) {
    rtk_store *store = &world_of(object)->store;
    rtk_record *record = rtk_record_of(object);
    rtk_object *self = rtk_edit(object);
    if (self->owner != owner) {
        file_by_owner(record, rtk_index_remove);
        self->owner = owner;
        file_by_owner(record, rtk_index_add);
    }
    if (self->name != name) {
        rtk_index_remove(&store->names, self->name, record, RTK_BY_NAME);
        self->name = name;
        rtk_index_add(&store->names, name, record, RTK_BY_NAME);
    }
}

rtk_status rtk_refile(const void *object, rtk_id owner, rtk_name name) {
    if (!reserve_indexes(world_of(object)))
        return rtk_out_of_memory(&world_of(object)->error);
    refile(object, owner, name);
    return RTK_OK;
}

rtk_status rtk_set_owner(const void *object, rtk_id owner) {
    return rtk_refile(object, owner, ((const rtk_object *)object)->name);
}

rtk_status rtk_set_name(const void *object, const char *name) {
    const rtk_object *self = object;
    rtk_name key;
    RTK_TRY(rtk_intern(world_of(object), name, &key));
    return rtk_refile(self, self->owner, key);
}

rtk_status rtk_restore_object(rtk_world *world, const rtk_part *parts) {
    rtk_object header;
    memcpy(&header, parts[0].bytes, sizeof header);
    rtk_pool *pool = world->store.pools.items[header.id % RTK_MAX_POOLS];
    rtk_object *object = (rtk_object *)rtk_lookup_any(world, header.id);
    bool absent = !object;
    if (absent)
        object = prepare(pool);
    if (!object || !reserve_indexes(world))
        return rtk_out_of_memory(&world->error);
    const rtk_list_type *types = pool->kind->lists;
    for (unsigned list = 0; list < pool->list_count; list++)
        RTK_TRY(rtk_reserve_items(object, list, parts[1 + list].size / types[list].item_size));

    if (!absent)
        refile(object, header.owner, header.name);
    memcpy(object, parts[0].bytes, pool->kind->size);
    for (unsigned list = 0; list < pool->list_count; list++) {
        rtk_list *items = &rtk_lists_of(object)[list];
        items->count = (uint32_t)(parts[1 + list].size / types[list].item_size);
        if (items->count)
            memcpy(items->items, parts[1 + list].bytes, parts[1 + list].size);
    }
    if (absent)
        admit(object);
    rtk_mark_resources(world, object);
    return RTK_OK;
}

/* ---- Taking another world's objects ---- */

static size_t chain_length(const rtk_group *group) {
    size_t length = 0;
    for (; group; group = group->next)
        length++;
    return length;
}

static bool reserve_groups(const rtk_allocator *allocator, rtk_index *index,
                           const rtk_index *coming) {
    size_t needed = 1;
    for (size_t i = 0; i < coming->groups.capacity; i++) {
        if (coming->groups.entries[i].key)
            needed += chain_length(coming->groups.entries[i].pointer);
    }
    return rtk_index_reserve(allocator, index, needed);
}

static bool reserve_for(rtk_world *world, const rtk_store *coming) {
    rtk_store *store = &world->store;
    for (size_t i = 0; i < coming->pools.count; i++) {
        rtk_pool *pool = store->pools.items[i];
        while (pool->capacity < pool->count + coming->pools.items[i]->count) {
            if (!grow_pool(pool))
                return false;
        }
    }
    return rtk_id_table_reserve(&world->allocator, &store->objects, coming->objects.count + 1) &&
           reserve_groups(&world->allocator, &store->owners, &coming->owners) &&
           reserve_groups(&world->allocator, &store->names, &coming->names);
}

static void take_object(rtk_pool *pool, const rtk_object *source) {
    rtk_object *object = (rtk_object *)rtk_lookup_any(pool->world, source->id);
    bool is_absent = !object;
    if (is_absent)
        object = prepare(pool);
    else
        refile(object, source->owner, source->name);
    memcpy(object, source, pool->kind->size);
    for (unsigned list = 0; list < pool->list_count; list++) {
        rtk_list own = rtk_lists_of(object)[list];
        rtk_lists_of(object)[list] = rtk_lists_of(source)[list];
        rtk_lists_of(source)[list] = own;
    }
    if (is_absent)
        admit(object);
    rtk_mark_resources(pool->world, object);
}

rtk_status rtk_take_objects(rtk_world *world, rtk_world *from, bool (*stays)(const void *object),
                            bool (*comes)(const rtk_kind *kind)) {
    rtk_store *store = &world->store;
    rtk_sweep(world);
    if (!reserve_for(world, &from->store))
        return rtk_out_of_memory(&world->error);
    for (size_t i = 0; i < store->pools.count; i++) {
        RTK_EACH (rtk_object, object, world, store->pools.items[i]->kind) {
            if (!stays(object))
                rtk_withdraw(object);
        }
    }
    rtk_sweep(world);
    for (size_t i = 0; i < from->store.pools.count; i++) {
        if (!comes(from->store.pools.items[i]->kind))
            continue;
        RTK_EACH (rtk_object, source, from, from->store.pools.items[i]->kind)
            take_object(store->pools.items[i], source);
    }
    if (store->serial < from->store.serial)
        store->serial = from->store.serial;
    return RTK_OK;
}

void rtk_store_free(rtk_world *world) {
    rtk_store *store = &world->store;
    for (size_t i = 0; i < store->pools.count; i++) {
        RTK_EACH (rtk_object, object, world, store->pools.items[i]->kind)
            rtk_withdraw(object);
    }
    rtk_sweep(world);
    for (size_t i = 0; i < store->pools.count; i++) {
        rtk_pool *pool = store->pools.items[i];
        for (rtk_record *record = pool->free; record; record = record->next_unused) {
            for (unsigned list = 0; list < pool->list_count; list++)
                rtk_free(&world->allocator, rtk_lists_of(rtk_object_of(record))[list].items);
        }
        rtk_arena_free(&pool->arena);
        rtk_free(&world->allocator, pool);
    }
    rtk_array_free(&world->allocator, &store->pools);
    rtk_map_free(&world->allocator, &store->pools_by_kind);
    rtk_id_table_free(&world->allocator, &store->objects);
    rtk_index_free(&world->allocator, &store->owners);
    rtk_index_free(&world->allocator, &store->names);
}

rtk_status rtk_destroy(rtk_world *world, rtk_id object) {
    const rtk_object *found = rtk_lookup_any(world, object);
    if (found == &world->root->object)
        return rtk_refuse(world, RTK_INVALID, "a world is not destroyed as its objects are");
    if (found && rtk_kind_of(found)->flags & RTK_KIND_INSEPARABLE)
        return rtk_refuse(world, RTK_INVALID, "%s: is only destroyed with what it belongs to",
                          rtk_kind_of(found)->name);
    if (found)
        rtk_remove(found);
    return rtk_settle(world);
}
