/* Which id each saved object gets.
 *
 * One from the set-up takes the id of its counterpart, so that the program's own handles stay good.
 * The rest keep their distance from the end of the set-up. That keeps their order, on which
 * behaviour may depend, and in the world that made the save it gives them their old ids. */
#include "save/loading.h"

static const rtk_kind *kind_of(const rtk_loading *self, const rtk_saved_object *saved) {
    return self->layouts[saved->kind] ? self->layouts[saved->kind]->kind : NULL;
}

static rtk_id id_for(const rtk_loading *self, const rtk_kind *kind, uint64_t serial) {
    return rtk_key_make(RTK_KEY_OBJECT,
                        serial << RTK_POOL_BITS | rtk_pool_of(self->world, kind)->number);
}

/* Every world has one each of these, with the same ids. */
static const rtk_object *fixed_object(const rtk_loading *self, const rtk_kind *kind) {
    bool is_fixed =
        kind == &rtk_world_kind || kind == &rtk_frame_clock_kind || kind == &rtk_input_kind;
    return is_fixed ? rtk_first(self->world, kind) : NULL;
}

static bool invert(const rtk_allocator *allocator, const rtk_map *marks, rtk_map *out) {
    if (!rtk_map_reserve(allocator, out, marks->count))
        return false;
    for (size_t i = 0; i < marks->capacity; i++) {
        if (marks->entries[i].key)
            rtk_map_insert(NULL, out, marks->entries[i].number)->number = marks->entries[i].key;
    }
    return true;
}

/* What a load leaves in the world must not share its id with what the load brings. */
static bool is_in_the_way(const rtk_loading *self, const rtk_saved_object *saved, rtk_id id) {
    const rtk_object *present = rtk_lookup_any(self->world, id);
    return present && saved->presence != RTK_SAVED_OUTSIDE && rtk_record_of(present)->unrecorded;
}

/* Gives false if an id is in the way. */
static bool number_from(rtk_loading *self, const rtk_map *ids_by_mark, uint64_t base) {
    const rtk_directory *saved = &self->saved;
    rtk_id *ids = self->index.objects.items;
    uint64_t *highest = &self->scratch->store.serial;
    *highest = self->world->store.serial;
    for (uint32_t i = 0; i < saved->object_count; i++) {
        const rtk_saved_object *object = &saved->objects[i];
        const rtk_kind *kind = kind_of(self, object);
        const rtk_map_entry *counterpart = rtk_map_find(ids_by_mark, object->mark);
        ids[i] = 0;
        if (kind && fixed_object(self, kind)) {
            ids[i] = fixed_object(self, kind)->id;
        } else if (counterpart && rtk_kind_of_id(self->world, counterpart->number) == kind &&
                   !is_in_the_way(self, object, counterpart->number)) {
            ids[i] = counterpart->number;
        } else if (kind && object->serial > saved->setup_serial) {
            uint64_t serial = base + (object->serial - saved->setup_serial);
            *highest = serial > *highest ? serial : *highest;
            ids[i] = id_for(self, kind, serial);
            if (is_in_the_way(self, object, ids[i]))
                return false;
        }
    }
    /* These were made at a set-up that has since been edited. */
    for (uint32_t i = 0; i < saved->object_count; i++) {
        const rtk_kind *kind = kind_of(self, &saved->objects[i]);
        if (!ids[i] && kind)
            ids[i] = id_for(self, kind, ++*highest);
    }
    return true;
}

static rtk_status choose_for_load(rtk_loading *self) {
    rtk_world *world = self->world;
    rtk_map ids_by_mark = {0};
    rtk_status status = rtk_mark_setup(world);
    if (status == RTK_OK && !invert(&world->allocator, &self->setup->marks, &ids_by_mark))
        status = rtk_out_of_memory(&world->error);
    if (status == RTK_OK && !number_from(self, &ids_by_mark, self->setup->serial))
        number_from(self, &ids_by_mark, world->store.serial);
    if (status == RTK_OK && self->scratch->store.serial > 2 * RTK_HIGHEST_SAVED_SERIAL)
        status = rtk_refuse(world, RTK_LIMIT, "the save's ids are past the limit");
    rtk_map_free(&world->allocator, &ids_by_mark);
    return status;
}

rtk_status rtk_choose_ids(rtk_loading *self) {
    uint32_t count = self->saved.object_count;
    if (!rtk_array_reserve(&self->world->allocator, &self->index.objects, count))
        return rtk_out_of_memory(&self->world->error);
    self->index.objects.count = count;
    if (self->is_for_real)
        return choose_for_load(self);
    for (uint32_t i = 0; i < count; i++) {
        const rtk_kind *kind = kind_of(self, &self->saved.objects[i]);
        const rtk_object *fixed = kind ? fixed_object(self, kind) : NULL;
        rtk_id id = kind ? id_for(self, kind, self->saved.objects[i].serial) : 0;
        self->index.objects.items[i] = fixed ? fixed->id : id;
    }
    return RTK_OK;
}
