#include "world/ancestry.h"

typedef struct remembered {
    rtk_ancestry ancestry;
    bool is_current; /* If an entity's is, so is its parent's. */
} remembered;

typedef struct memory {
    rtk_map places; /* It gives an entity's place in `entries`. */
    RTK_ARRAY(remembered) entries;
    uint64_t revision; /* The store had this one when the entries were last checked. */
} memory;

typedef struct cache {
    rtk_observer observer;
    memory placed, shown;
    const rtk_driver *shown_driver;
    bool shown_in_tick;
} cache;

typedef rtk_transform local_reader(const rtk_world *world, const rtk_entity_state *entity);

/* ---- Forgetting ---- */

static void forget_all(memory *self) {
    if (self->entries.count)
        rtk_map_clear(&self->places);
    self->entries.count = 0;
}

/* A rewind can take a parent away, or bring it back, without touching its children. */
static void restored(rtk_observer *observer) {
    forget_all(&((cache *)observer)->placed);
    forget_all(&((cache *)observer)->shown);
}

static void open_cache(rtk_world *world, void *context) {
    cache *self = context;
    self->observer.restored = restored;
    rtk_observe(world, &self->observer);
}

static void free_memory(const rtk_world *world, memory *self) {
    rtk_map_free(&world->allocator, &self->places);
    rtk_array_free(&world->allocator, &self->entries);
}

static void destroy_cache(rtk_world *world, void *context) {
    free_memory(world, &((cache *)context)->placed);
    free_memory(world, &((cache *)context)->shown);
}

static const rtk_system ancestry_system = {
    .context_size = sizeof(cache), .open = open_cache, .destroy = destroy_cache};

static remembered *find_current(const memory *self, const rtk_entity_state *entity) {
    const rtk_map_entry *place = self ? rtk_map_find(&self->places, entity->object.id) : NULL;
    remembered *entry = place ? &self->entries.items[place->number] : NULL;
    return entry && entry->is_current ? entry : NULL;
}

static void forget_subtree(const rtk_world *world, memory *self, const rtk_entity_state *top) {
    for (const rtk_entity_state *at = top; at;) {
        remembered *entry = find_current(self, at);
        const rtk_entity_state *next = NULL;
        if (entry) {
            entry->is_current = false;
            next = rtk_first_owned(world, at->object.id, &rtk_entity_kind);
        }
        for (; !next && at && at != top; at = rtk_entity_parent(world, at))
            next = rtk_next(at, RTK_BY_OWNER);
        at = next;
    }
}

/* Only what lies below a change is forgotten, so a script may write and read each link in turn. */
static void forget_changed(const rtk_world *world, memory *self) {
    const rtk_pool *pool = rtk_pool_of(world, &rtk_entity_kind);
    if (self->entries.count > 2 * pool->count)
        forget_all(self);
    if (self->entries.count) {
        RTK_EACH_CHANGED (rtk_entity_state, entity, pool, self->revision)
            forget_subtree(world, self, entity);
    }
    self->revision = world->store.revision;
}

/* ---- Working it out ---- */

rtk_transform rtk_ancestry_apply(const rtk_ancestry *self, rtk_transform inside) {
    rtk_transform result = rtk_transform_mul(&self->axes, &inside);
    result.position = rtk_mat4_point(&self->matrix, inside.position);
    return result;
}

static bool remember(const rtk_world *world, memory *self, rtk_id id, rtk_ancestry ancestry) {
    rtk_map_entry *place = rtk_map_find(&self->places, id);
    if (!place) {
        if (!rtk_array_reserve(&world->allocator, &self->entries, self->entries.count + 1))
            return false;
        place = rtk_map_insert(&world->allocator, &self->places, id);
        if (!place)
            return false;
        place->number = self->entries.count++;
    }
    self->entries.items[place->number] = (remembered){ancestry, true};
    return true;
}

/* `known` is NULL where nothing may be remembered. It recurses once for each stretch of the chain,
 * which keeps the stack small. */
static rtk_ancestry work_out(const rtk_world *world, memory *known, const rtk_entity_state *entity,
                             local_reader *local_of) {
    enum { STRETCH = 64 };
    const rtk_entity_state *path[STRETCH];
    size_t count = 0;
    for (; entity && count < STRETCH && !find_current(known, entity);
         entity = rtk_entity_parent(world, entity))
        path[count++] = entity;
    const remembered *above = entity ? find_current(known, entity) : NULL;
    rtk_ancestry result = {rtk_mat4_from_transform(&RTK_NO_TRANSFORM), RTK_NO_TRANSFORM};
    if (entity)
        result = above ? above->ancestry : work_out(world, known, entity, local_of);
    bool remembers = known && (!entity || find_current(known, entity));
    while (count--) {
        rtk_transform local = local_of(world, path[count]);
        rtk_mat4 matrix = rtk_mat4_from_transform(&local);
        result = (rtk_ancestry){rtk_mat4_mul(&result.matrix, &matrix),
                                rtk_ancestry_apply(&result, local), result.depth + 1,
                                result.warps + (uint32_t)path[count]->warps};
        remembers = remembers && remember(world, known, path[count]->object.id, result);
    }
    return result;
}

/* Threads that build poses share the world, so they work without the cache. */
static cache *cache_of(const rtk_world *world) {
    return world->parallel.is_running ? NULL
                                      : rtk_system_context((rtk_world *)world, &ancestry_system);
}

static rtk_transform simulated(const rtk_world *world, const rtk_entity_state *entity) {
    (void)world;
    return rtk_entity_local(entity);
}

rtk_ancestry rtk_ancestry_placed(const rtk_world *world, const rtk_entity_state *entity) {
    cache *self = cache_of(world);
    if (self)
        forget_changed(world, &self->placed);
    return work_out(world, self ? &self->placed : NULL, entity, simulated);
}

/* What is drawn also depends on the clock and on poses, so any change makes it stale. */
rtk_ancestry rtk_ancestry_shown(const rtk_world *world, const rtk_entity_state *entity) {
    if (!world->driver && (!world->root->def.interpolate || world->in_tick))
        return rtk_ancestry_placed(world, entity);
    cache *self = cache_of(world);
    if (self && (self->shown.revision != world->store.revision ||
                 self->shown_driver != world->driver || self->shown_in_tick != world->in_tick)) {
        forget_all(&self->shown);
        self->shown.revision = world->store.revision;
        self->shown_driver = world->driver;
        self->shown_in_tick = world->in_tick;
    }
    return work_out(world, self ? &self->shown : NULL, entity, rtk_entity_drawn_local);
}
