#include "world/setup.h"

#include "world/save_index.h"

static void destroy(rtk_world *world, void *context) {
    rtk_world_setup *self = context;
    for (size_t i = 0; i < self->named.count; i++) {
        rtk_free(&world->allocator, self->named.items[i].name);
        rtk_release(self->named.items[i].asset);
    }
    rtk_array_free(&world->allocator, &self->named);
    rtk_array_free(&world->allocator, &self->objects);
    rtk_map_free(&world->allocator, &self->marks);
    rtk_map_free(&world->allocator, &self->digests);
    rtk_free(&world->allocator, self->last_save);
}

static const rtk_system setup_system = {.context_size = sizeof(rtk_world_setup),
                                        .destroy = destroy};

rtk_world_setup *rtk_setup_of(rtk_world *world) {
    return rtk_system_context(world, &setup_system);
}

rtk_status rtk_note_setup(rtk_world *world) {
    rtk_world_setup *self = rtk_setup_of(world);
    if (!self || self->is_over)
        return self ? RTK_OK : RTK_NO_MEMORY;
    if (!rtk_array_reserve(&world->allocator, &self->objects, world->store.objects.count))
        return rtk_out_of_memory(&world->error);
    self->serial = world->store.serial;
    self->objects.count = 0;
    rtk_map_free(&world->allocator, &self->marks);
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (kind->flags & RTK_KIND_SHARED)
            continue;
        RTK_EACH (rtk_object, each, world, kind)
            self->objects.items[self->objects.count++] =
                (rtk_setup_object){each->id, each->owner, each->name};
    }
    return RTK_OK;
}

bool rtk_add_digests(const rtk_allocator *allocator, const rtk_asset *asset, rtk_map *digests) {
    if (rtk_map_find(digests, asset->digest | 1))
        return true;
    rtk_asset_list within = {0};
    rtk_map listed = {0};
    bool ok = rtk_list_assets(allocator, asset, &within, &listed) &&
              rtk_map_reserve(allocator, digests, digests->count + within.count);
    for (size_t i = 0; ok && i < within.count; i++)
        rtk_map_insert(NULL, digests, within.items[i]->digest | 1);
    rtk_array_free(allocator, &within);
    rtk_map_free(allocator, &listed);
    return ok;
}

bool rtk_setup_has_asset(const rtk_world_setup *self, const rtk_asset *asset) {
    return !self->is_over || rtk_asset_is_stock(asset) ||
           rtk_map_find(&self->digests, asset->digest | 1);
}

static bool note_asset(void *context, const rtk_object *user, const rtk_asset *asset) {
    const rtk_world *world = rtk_record_of(user)->pool->world;
    return rtk_add_digests(&world->allocator, asset, context);
}

rtk_status rtk_end_setup(rtk_world *world) {
    RTK_TRY(rtk_note_setup(world));
    rtk_world_setup *self = rtk_setup_of(world);
    if (self->is_over)
        return RTK_OK;
    if (self->script)
        RTK_TRY(self->script->end_setup(world));
    else if (!rtk_each_used_asset(world, note_asset, &self->digests))
        return rtk_out_of_memory(&world->error);
    self->is_over = true;
    return RTK_OK;
}

/* ---- Marks ---- */

static uint64_t nonzero(uint64_t hash) {
    return hash ? hash : 1;
}

/* An object's own part of its mark ranks it among its owner's others. */
static bool mark_within_owners(rtk_world *world, const rtk_world_setup *self, rtk_map *marks) {
    rtk_map counts = {0};
    bool ok = rtk_map_reserve(&world->allocator, marks, self->objects.count) &&
              rtk_map_reserve(&world->allocator, &counts, self->objects.count);
    for (size_t i = 0; ok && i < self->objects.count; i++) {
        const rtk_setup_object *each = &self->objects.items[i];
        rtk_name kind = rtk_name_of(rtk_kind_of_id(world, each->id)->name);
        uint64_t label = rtk_hash_word(rtk_hash_word(0, kind), each->name);
        uint64_t rank =
            rtk_map_insert(NULL, &counts, nonzero(rtk_hash_word(label, each->owner)))->number++;
        rtk_map_insert(NULL, marks, each->id)->number = rtk_hash_word(label, rank);
    }
    rtk_map_free(&world->allocator, &counts);
    return ok;
}

/* An owner may be younger than what it owns, so each object waits until its owner is done. */
static bool add_owners(rtk_world *world, const rtk_world_setup *self, rtk_map *marks) {
    rtk_map waiting = {0};
    RTK_ARRAY(const rtk_setup_object *) chain = {0};
    bool ok = rtk_map_reserve(&world->allocator, &waiting, self->objects.count) &&
              rtk_array_reserve(&world->allocator, &chain, self->objects.count);
    for (size_t i = 0; ok && i < self->objects.count; i++)
        rtk_map_put(NULL, &waiting, self->objects.items[i].id, &self->objects.items[i]);
    for (size_t i = 0; ok && i < self->objects.count; i++) {
        const rtk_setup_object *each;
        for (rtk_id id = self->objects.items[i].id; (each = rtk_map_get(&waiting, id));
             id = each->owner) {
            chain.items[chain.count++] = each;
            rtk_map_remove(&waiting, id);
        }
        while (chain.count) {
            each = chain.items[--chain.count];
            const rtk_map_entry *owner = rtk_map_find(marks, each->owner);
            rtk_map_entry *own = rtk_map_find(marks, each->id);
            own->number = nonzero(rtk_hash_word(own->number, owner ? ~owner->number : 0));
        }
    }
    rtk_map_free(&world->allocator, &waiting);
    rtk_array_free(&world->allocator, &chain);
    return ok;
}

rtk_status rtk_mark_setup(rtk_world *world) {
    RTK_TRY(rtk_note_setup(world));
    rtk_world_setup *self = rtk_setup_of(world);
    if (self->marks.count ||
        (mark_within_owners(world, self, &self->marks) && add_owners(world, self, &self->marks)))
        return RTK_OK;
    rtk_map_free(&world->allocator, &self->marks);
    return rtk_out_of_memory(&world->error);
}
