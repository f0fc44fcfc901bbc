#include "rewind/tracker.h"

#include "rewind/inclusion.h"
#include "world/shared.h"

#include <stdlib.h>

void rtk_tracker_open(rtk_tracker *self, rtk_world *world, rtk_tracker **list, rtk_blocks *blocks,
                      const rtk_coverage *scope) {
    *self =
        (rtk_tracker){.world = world, .scope = scope, .coder.blocks = blocks, .reach.world = world};
    self->oldest = (rtk_age){UINT64_MAX, UINT64_MAX};
    self->suspects_all = true;
    self->link = list;
    self->next = *list;
    if (self->next)
        self->next->link = &self->next;
    *list = self;
}

void rtk_tracker_close(rtk_tracker *self) {
    if (!self->world)
        return;
    *self->link = self->next;
    if (self->next)
        self->next->link = self->link;
    rtk_coder_free(&self->coder);
    rtk_reach_free(&self->reach);
    rtk_map_free(&self->world->allocator, &self->slots);
    rtk_array_free(&self->world->allocator, &self->suspects);
    self->world = NULL;
}

void rtk_tracker_reset(rtk_tracker *self) {
    rtk_table_clear(self->coder.blocks, &self->coder.table);
    rtk_coder_restart(&self->coder);
    rtk_map_clear(&self->slots);
    self->first_empty = self->suspects.count = 0;
    self->suspects_all = true;
    self->shared_revision = 0;
    self->reach.is_current = false;
}

/* ---- Suspects ---- */

static bool suspect(rtk_tracker *self, rtk_id id) {
    return rtk_array_push(&self->world->allocator, &self->suspects, id);
}

/* Where the list would be longer than the table, or cannot grow, it is dropped for a flag. */
static void suspect_in_passing(rtk_tracker *self, rtk_id id) {
    if (self->scope || self->suspects_all)
        return;
    if (self->suspects.count > 4 * rtk_slot_count(&self->coder.table) || !suspect(self, id))
        self->suspects_all = true;
}

void rtk_tracker_note_removal(rtk_tracker *self, rtk_id id) {
    if (!rtk_map_find(&self->slots, id))
        return;
    suspect_in_passing(self, id);
    if (self->reach.is_current)
        self->reach.is_current = rtk_reach_watch(&self->reach, id);
}

/* Every scope has the world's own object, which says where the origin was. */
static bool is_in_scope(const rtk_tracker *self, const rtk_object *object) {
    if (!self->scope || object == &self->world->root->object ||
        rtk_kind_of(object) == &rtk_inclusion_kind)
        return true;
    if (rtk_is_shared(object))
        return rtk_was_reached(self->world, object);
    return !(rtk_kind_of(object)->flags & RTK_KIND_SCHEDULE) &&
           rtk_covers(self->world, self->scope, object);
}

/* The walk of a scope has already dealt with the shared objects that it reached. */
static bool was_walked(const rtk_tracker *self, rtk_id id) {
    const rtk_object *object = self->scope ? rtk_lookup_any(self->world, id) : NULL;
    return object && rtk_is_shared(object) && rtk_was_reached(self->world, object);
}

static bool suspect_table(rtk_tracker *self) {
    for (size_t slot = 0; slot < rtk_slot_count(&self->coder.table); slot++) {
        const rtk_copy *copy = rtk_table_get(&self->coder.table, slot);
        rtk_id id = copy ? rtk_copy_object(copy)->id : 0;
        if (id && !was_walked(self, id) && !suspect(self, id))
            return false;
    }
    return true;
}

static bool suspect_watched(rtk_tracker *self) {
    const rtk_map *watched = &self->reach.watched;
    for (size_t i = 0; i < watched->capacity; i++) {
        rtk_id id = watched->entries[i].key;
        if (id && rtk_map_find(&self->slots, id) && !was_walked(self, id) && !suspect(self, id))
            return false;
    }
    return true;
}

static bool suspect_edited(rtk_tracker *self, const rtk_pool *pool, uint64_t revision) {
    if (pool && pool->kind->flags & RTK_KIND_UNRECORDED)
        return true;
    RTK_EACH_CHANGED (rtk_object, object, pool, revision) {
        if (!rtk_record_of(object)->unrecorded && !suspect(self, object->id))
            return false;
    }
    return true;
}

static bool suspect_scope(rtk_tracker *self) {
    const rtk_map *listed = self->scope->living;
    for (size_t i = 0; i < listed->capacity; i++) {
        const rtk_map_entry *entry = &listed->entries[i];
        const rtk_object *top = entry->key ? rtk_lookup_any(self->world, entry->key) : NULL;
        for (const rtk_object *each = top; each && entry->number;
             each = rtk_next_descendant(top, each)) {
            if (!suspect(self, each->id) || !rtk_reach_watch(&self->reach, each->id))
                return false;
            if (rtk_is_holder(each) && is_in_scope(self, each) &&
                !rtk_reach_from(&self->reach, each))
                return false;
        }
    }
    return suspect(self, rtk_world_id(self->world)) &&
           suspect_edited(self, rtk_pool_of(self->world, &rtk_inclusion_kind), 0);
}

/* Objects move in and out of a scope without being edited, so all are always suspect. Shared
 * objects may be many, so those that the table has as they are stay off the list. */
static bool add_suspects_of_scope(rtk_tracker *self) {
    rtk_reach *reach = &self->reach;
    self->suspects.count = 0;
    rtk_reach_begin(reach, &self->slots);
    bool ok = suspect_scope(self) && rtk_reach_finish(reach, self->shared_revision);
    for (size_t i = 0; ok && i < reach->found.count; i++) {
        const rtk_object *object = reach->found.items[i];
        if (rtk_revision(object) > self->shared_revision || !rtk_map_find(&self->slots, object->id))
            ok = suspect(self, object->id);
    }
    return ok && (reach->known ? suspect_watched(self) : suspect_table(self));
}

static bool add_suspects(rtk_tracker *self) {
    const rtk_store *store = &self->world->store;
    if (self->scope)
        return add_suspects_of_scope(self);
    if (self->suspects_all) {
        self->suspects.count = self->revision = 0;
        if (!suspect_table(self))
            return false;
    }
    for (size_t i = 0; i < store->pools.count; i++) {
        if (!suspect_edited(self, store->pools.items[i], self->revision))
            return false;
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    rtk_id first = *(const rtk_id *)a, second = *(const rtk_id *)b;
    return (first > second) - (first < second);
}

bool rtk_tracker_list_suspects(rtk_tracker *self) {
    self->reach.is_current = false;
    self->suspects_all = !add_suspects(self);
    if (self->suspects_all)
        return false;
    self->revision = self->world->store.revision;
    rtk_id *ids = self->suspects.items;
    size_t kept = 0;
    if (self->suspects.count)
        qsort(ids, self->suspects.count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < self->suspects.count; i++) {
        if (!kept || ids[kept - 1] != ids[i])
            ids[kept++] = ids[i];
    }
    self->suspects.count = kept;
    return true;
}

/* ---- From the world to the table ---- */

static void vacate(rtk_tracker *self, rtk_id id, size_t slot) {
    rtk_map_remove(&self->slots, id);
    if (slot < self->first_empty)
        self->first_empty = slot;
}

static bool occupy(rtk_tracker *self, rtk_id id, size_t slot) {
    rtk_map_entry *entry = rtk_map_insert(&self->world->allocator, &self->slots, id);
    if (entry)
        entry->number = slot;
    return entry != NULL;
}

static bool capture_object(rtk_tracker *self, const rtk_object *object, rtk_buffer *delta) {
    const rtk_map_entry *entry = rtk_map_find(&self->slots, object->id);
    if (entry)
        return rtk_encode_object(&self->coder, entry->number, object, delta);
    self->first_empty = rtk_table_next_empty(&self->coder.table, self->first_empty);
    return occupy(self, object->id, self->first_empty) &&
           rtk_encode_object(&self->coder, self->first_empty, object, delta);
}

static bool capture_suspect(rtk_tracker *self, rtk_id id, rtk_buffer *delta) {
    const rtk_object *object = rtk_lookup_any(self->world, id);
    if (object && is_in_scope(self, object))
        return capture_object(self, object, delta);
    const rtk_map_entry *entry = rtk_map_find(&self->slots, id);
    if (!entry)
        return true;
    size_t slot = entry->number;
    vacate(self, id, slot);
    return rtk_encode_removal(&self->coder, slot, delta);
}

/* Recording mostly waits for memory, so the copies of a few objects are fetched together. */
enum { BATCH = 16 };

typedef struct batch {
    const rtk_object *objects[BATCH];
    size_t slots[BATCH];
    size_t count;
} batch;

static bool encode_batch(rtk_tracker *self, batch *waiting, rtk_buffer *delta) {
    for (size_t i = 0; i < waiting->count; i++) {
        if (!rtk_encode_object(&self->coder, waiting->slots[i], waiting->objects[i], delta))
            return false;
    }
    waiting->count = 0;
    return true;
}

static bool capture_soon(rtk_tracker *self, const rtk_object *object, batch *waiting,
                         rtk_buffer *delta) {
    const rtk_map_entry *entry = rtk_map_find(&self->slots, object->id);
    if (!entry)
        return rtk_record_of(object)->unrecorded || capture_object(self, object, delta);
    rtk_coder_prefetch(&self->coder, entry->number, object);
    waiting->objects[waiting->count] = object;
    waiting->slots[waiting->count++] = entry->number;
    return waiting->count < BATCH || encode_batch(self, waiting, delta);
}

/* The path of every tick: it goes straight down the chains of changes, and lists nothing. */
static bool capture_edited(rtk_tracker *self, rtk_buffer *delta) {
    const rtk_store *store = &self->world->store;
    batch waiting = {.count = 0};
    for (size_t i = 0; i < store->pools.count; i++) {
        RTK_EACH_CHANGED (rtk_object, object, store->pools.items[i], self->revision) {
            if (!capture_soon(self, object, &waiting, delta))
                return false;
        }
    }
    return encode_batch(self, &waiting, delta);
}

bool rtk_tracker_capture(rtk_tracker *self, rtk_buffer *delta) {
    bool lists_all = self->scope || self->suspects_all;
    bool ok = !lists_all || add_suspects(self);
    for (size_t i = 0; ok && i < self->suspects.count; i++)
        ok = capture_suspect(self, self->suspects.items[i], delta);
    if (!ok || (!lists_all && !capture_edited(self, delta))) {
        rtk_tracker_reset(self);
        return false;
    }
    self->suspects.count = 0;
    self->suspects_all = false;
    self->reach.is_current = self->scope != NULL;
    self->newest = rtk_age_of(self->world);
    self->revision = self->shared_revision = self->world->store.revision;
    return true;
}

/* ---- Following the table ---- */

static rtk_id id_in(const rtk_table *table, size_t slot) {
    const rtk_copy *copy = rtk_table_get(table, slot);
    return copy ? rtk_copy_object(copy)->id : 0;
}

bool rtk_tracker_reindex(rtk_tracker *self, const rtk_table *before) {
    const rtk_table *now = &self->coder.table;
    self->shared_revision = 0;
    self->reach.is_current = false;
    for (size_t slot = 0; (slot = rtk_table_next_difference(before, now, slot)) != SIZE_MAX;
         slot++) {
        rtk_id old = id_in(before, slot), id = id_in(now, slot);
        if (id)
            suspect_in_passing(self, id);
        if (old == id)
            continue;
        const rtk_map_entry *entry = old ? rtk_map_find(&self->slots, old) : NULL;
        if (entry && entry->number == slot) {
            suspect_in_passing(self, old);
            vacate(self, old, slot);
        }
        if (!id && slot < self->first_empty)
            self->first_empty = slot;
        if (id && !occupy(self, id, slot)) {
            rtk_tracker_reset(self);
            return false;
        }
    }
    return true;
}
