#include "rewind/reach.h"

/* A step of a whole walk costs about as much as looking at this many watched ids. */
enum { WHOLE_WALK_COST = 8 };

void rtk_reach_free(rtk_reach *self) {
    rtk_array_free(&self->world->allocator, &self->found);
    rtk_map_free(&self->world->allocator, &self->watched);
}

void rtk_reach_begin(rtk_reach *self, const rtk_map *ids_in_table) {
    self->world->store.walk++;
    self->found.count = 0;
    self->debt += self->added;
    bool is_whole = !self->is_current || self->debt > WHOLE_WALK_COST * ids_in_table->count;
    self->known = is_whole ? NULL : ids_in_table;
    self->is_current = false;
    if (is_whole) {
        rtk_map_clear(&self->watched);
        self->added = self->debt = 0;
    }
}

bool rtk_reach_watch(rtk_reach *self, rtk_id id) {
    if (rtk_map_find(&self->watched, id))
        return true;
    self->added += self->known || self->is_current;
    return rtk_map_insert(&self->world->allocator, &self->watched, id) != NULL;
}

static bool is_known(const rtk_reach *self, rtk_id id) {
    return self->known && rtk_map_find(self->known, id);
}

static bool visit(rtk_reach *self, rtk_id id) {
    const rtk_object *object = rtk_lookup_any(self->world, id);
    if (!object || !rtk_is_shared(object))
        return rtk_reach_watch(self, id);
    if (rtk_was_reached(self->world, object))
        return true;
    rtk_record_of(object)->walk = self->world->store.walk;
    self->added += self->known && !is_known(self, id);
    return rtk_array_push(&self->world->allocator, &self->found, object);
}

bool rtk_reach_from(rtk_reach *self, const rtk_object *holder) {
    rtk_reference_cursor cursor = {holder};
    for (const rtk_id *id; (id = rtk_next_shared_reference(&cursor));) {
        if (!is_known(self, *id) && !visit(self, *id))
            return false;
    }
    return true;
}

/* A visit to an id that is already watched leaves the map as it is. */
static bool visit_watched(rtk_reach *self) {
    for (size_t i = 0; i < self->watched.capacity; i++) {
        if (self->watched.entries[i].key && !visit(self, self->watched.entries[i].key))
            return false;
    }
    return true;
}

static bool visit_edited(rtk_reach *self, uint64_t revision) {
    const rtk_store *store = &self->world->store;
    for (size_t i = 0; i < store->pools.count; i++) {
        if (!(store->pools.items[i]->kind->flags & RTK_KIND_SHARED))
            continue;
        RTK_EACH_CHANGED (rtk_object, object, store->pools.items[i], revision) {
            if (is_known(self, object->id) && !visit(self, object->id))
                return false;
        }
    }
    return true;
}

bool rtk_reach_finish(rtk_reach *self, uint64_t revision) {
    bool ok = !self->known || (visit_watched(self) && visit_edited(self, revision));
    for (size_t i = 0; ok && i < self->found.count; i++)
        ok = rtk_reach_from(self, self->found.items[i]);
    return ok;
}
