/* From mirrors back to their values: the same tables and closures, so that a script's aliases stay
 * good.
 *
 * The core restores every shared mirror, and this writes back those that a covered holder reaches.
 * A table that has since passed to objects that are left out is theirs now. If it has changed, the
 * covered holder gets a copy of it as it was. */
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"
#include "world/shared.h"

typedef struct restoring {
    lua_State *L;
    rtkl_data *data;
    rtk_world *world;
    const rtk_interest *covered;
    int copies; /* The stack slot of the copies, by the id of the table that each stands in for. */
    bool has_copies;
} restoring;

/* ---- Choosing ---- */

static void note_restored(const restoring *self, const rtkl_mirror *mirror) {
    rtkl_link_mirror(self->L, self->data, mirror);
    rtkl_cache_of(mirror)->fingerprint = 0;
    rtkl_cache_of(mirror)->is_leaf = false;
    rtkl_cache_of(mirror)->restored_in = self->data->walk;
}

static bool was_restored(const restoring *self, const rtkl_mirror *mirror) {
    return rtkl_cache_of(mirror)->restored_in == self->data->walk;
}

static void reach(const restoring *self, const rtkl_mirror *mirror) {
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (cache->walk == self->data->walk || mirror->unread)
        return;
    cache->walk = self->data->walk;
    RTKL_APPEND(self->L, self->data, &self->data->reached, mirror);
}

static void follow(const restoring *self, rtk_id id) {
    const rtkl_mirror *mirror = rtkl_find_mirror(self->world, id);
    if (mirror && !mirror->object.owner)
        reach(self, mirror);
}

static void follow_holder(void *context, const rtk_object *holder) {
    const restoring *self = context;
    if (!rtk_is_of_interest(self->covered, holder))
        return;
    if (rtk_kind_of(holder) == &rtkl_mirror_kind) {
        reach(self, (const rtkl_mirror *)holder);
        return;
    }
    rtk_reference_cursor cursor = {holder};
    for (const rtk_id *id; (id = rtk_next_shared_reference(&cursor));)
        follow(self, *id);
}

static bool is_left_out(const restoring *self, rtk_id id) {
    const rtk_object *object = rtk_lookup_any(self->world, id);
    return object && !rtk_is_of_interest(self->covered, object);
}

/* An object's `data` goes back with it, unless it has since passed to objects that are left out. */
static void reach_own_data(const restoring *self, const rtkl_mirror *mirror) {
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    rtk_id present_owner = rtkl_data_owner(self->data, cache->address);
    if (present_owner == mirror->object.owner)
        cache->is_spared = false;
    else if (is_left_out(self, present_owner))
        cache->is_spared = true;
    reach(self, mirror);
}

/* Lists in `reached` what the covered holders reach. */
static void choose(restoring *self) {
    rtkl_data *data = self->data;
    const rtk_pool *slices = rtk_pool_of(self->world, &rtkl_slice_kind);
    const rtk_pool *mirrors = rtk_pool_of(self->world, &rtkl_mirror_kind);
    RTK_EACH_CHANGED (rtkl_slice, slice, slices, data->revision) {
        const rtkl_mirror *mirror = rtkl_find_mirror(self->world, slice->mirror);
        if (mirror)
            note_restored(self, mirror);
    }
    RTK_EACH_CHANGED (rtkl_mirror, mirror, mirrors, data->revision) {
        note_restored(self, mirror);
        if (mirror->object.owner)
            reach_own_data(self, mirror);
    }
    rtkl_each_holder(data, follow_holder, self);
    for (size_t i = 0; i < data->reached.count; i++) {
        const rtkl_mirror *mirror = data->reached.items[i];
        if (rtkl_cache_of(mirror)->is_leaf)
            continue;
        rtkl_entry_cursor cursor = rtkl_entries_of(self->world, mirror);
        for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
            if (entry->key.type == RTKL_DATA_MIRROR)
                follow(self, entry->key.content);
            if (entry->value.type == RTKL_DATA_MIRROR)
                follow(self, entry->value.content[0]);
        }
    }
}

/* ---- Copies ---- */

static bool has_copy(const restoring *self, rtk_id id) {
    if (!self->has_copies || rtk_key_sort_of(id) != RTK_KEY_OBJECT)
        return false;
    bool found = lua_rawgeti(self->L, self->copies, (lua_Integer)id) != LUA_TNIL;
    lua_pop(self->L, 1);
    return found;
}

static bool must_be_written(const restoring *self, const rtkl_mirror *mirror) {
    if (was_restored(self, mirror) || !self->has_copies)
        return was_restored(self, mirror);
    rtkl_entry_cursor cursor = rtkl_entries_of(self->world, mirror);
    for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
        if (has_copy(self, entry->key.content) || has_copy(self, entry->value.content[0]))
            return true;
    }
    return false;
}

/* A table that holds a copy differs too. Children come later in the list, so they go first. */
static void make_copies(restoring *self) {
    for (bool made_one = true; made_one;) {
        made_one = false;
        for (size_t i = self->data->reached.count; i-- > 0;) {
            const rtkl_mirror *mirror = self->data->reached.items[i];
            rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
            if (!cache->is_spared || has_copy(self, mirror->object.id))
                continue;
            /* It must stay spared as the rewind goes on, though a covered object now holds it. */
            cache->lent_in = self->data->rewind;
            if (mirror->form != RTKL_FORM_TABLE || !must_be_written(self, mirror))
                continue;
            lua_newtable(self->L);
            lua_rawseti(self->L, self->copies, (lua_Integer)mirror->object.id);
            made_one = self->has_copies = true;
        }
    }
}

static void push_restored(const restoring *self, const rtk_stored *value) {
    if (value->type == RTKL_DATA_MIRROR && has_copy(self, value->content[0]))
        lua_rawgeti(self->L, self->copies, (lua_Integer)value->content[0]);
    else
        rtkl_push_mirrored(self->L, self->world, value);
}

static void give_copies(void *context, const rtk_object *holder) {
    const restoring *self = context;
    if (rtk_kind_of(holder) == &rtkl_mirror_kind || !rtk_is_of_interest(self->covered, holder))
        return;
    rtk_reference_cursor cursor = {holder};
    for (const rtk_id *id; (id = rtk_next_shared_reference(&cursor));) {
        if (!has_copy(self, *id))
            continue;
        lua_rawgeti(self->L, self->copies, (lua_Integer)*id);
        rtk_write(holder, id, &rtkl_mirror_of(self->L, self->data, -1)->object.id, sizeof *id);
        lua_pop(self->L, 1);
    }
}

/* ---- Writing. These work on the value on top of the stack. ---- */

static void empty(const restoring *self) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, -2);) {
        if (rtkl_is_outside_time(L, self->data, -1)) {
            lua_pop(L, 1);
            continue;
        }
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, -4);
    }
    lua_pushnil(L);
    lua_setmetatable(L, -2);
}

static void write_table(const restoring *self, const rtkl_mirror *mirror) {
    lua_State *L = self->L;
    int table = lua_gettop(L);
    empty(self);
    rtkl_entry_cursor cursor = rtkl_entries_of(self->world, mirror);
    for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
        if (entry->key.type == RTKL_DATA_METATABLE) {
            push_restored(self, &entry->value);
            lua_setmetatable(L, table);
        } else {
            push_restored(self, &(rtk_stored){{entry->key.content}, entry->key.type});
            push_restored(self, &entry->value);
            lua_rawset(L, table);
        }
    }
}

static void write_function(const restoring *self, const rtkl_mirror *mirror) {
    lua_State *L = self->L;
    int closure = lua_gettop(L);
    rtkl_entry_cursor cursor = rtkl_entries_of(self->world, mirror);
    for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
        int number = (int)entry->key.order;
        if (lua_getupvalue(L, closure, number) && !rtkl_is_outside_time(L, self->data, -1)) {
            push_restored(self, &entry->value);
            lua_setupvalue(L, closure, number);
        }
        lua_settop(L, closure);
    }
}

static void write_back(const restoring *self, const rtkl_mirror *mirror) {
    rtk_id id = mirror->object.id;
    if (!has_copy(self, id) && (rtkl_cache_of(mirror)->is_spared || !must_be_written(self, mirror)))
        return;
    push_restored(self, &(rtk_stored){{id}, RTKL_DATA_MIRROR});
    if (mirror->form == RTKL_FORM_TABLE)
        write_table(self, mirror);
    else if (mirror->form == RTKL_FORM_FUNCTION)
        write_function(self, mirror);
    rtk_id owner = mirror->object.owner;
    if (rtk_alive(self->world, owner) &&
        rtkl_data_owner(self->data, lua_topointer(self->L, -1)) != owner)
        rtkl_adopt_data(self->L, self->data, owner);
    lua_pop(self->L, 1);
}

/* ---- Objects whose `data` has no mirror ---- */

static void readopt_returned(lua_State *L, rtkl_data *data) {
    rtkl_push_world(L, data->world, RTKL_WORLD_FORMER_DATA);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer owner = lua_tointeger(L, -2);
        if (!rtk_alive(data->world, (rtk_id)owner))
            continue;
        if (!rtkl_data_owner(data, lua_topointer(L, -1)))
            rtkl_adopt_data(L, data, (rtk_id)owner);
        lua_pushnil(L);
        lua_rawseti(L, -4, owner);
    }
    lua_pop(L, 1);
}

/* Such `data` was empty. If its present table was somebody else's, the object gives it up, unless
 * it is left out. */
static void empty_unmirrored(const restoring *self) {
    lua_State *L = self->L;
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        rtk_id owner = (rtk_id)lua_tointeger(L, -2);
        if (rtk_first_owned(self->world, owner, &rtkl_mirror_kind) || is_left_out(self, owner))
            continue;
        if (rtkl_find_mirror(self->world, rtkl_mirror_id(L, self->data, -1)))
            rtkl_disown_data(L, self->data, owner);
        else
            empty(self);
    }
    lua_pop(L, 1);
}

static int restore(lua_State *L) {
    restoring *self = lua_touserdata(L, 1);
    rtkl_data *data = self->data;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_newtable(L);
    self->L = L;
    self->copies = lua_gettop(L);
    data->walk++;
    data->reached.count = 0;
    data->callbacks_changed = true;
    readopt_returned(L, data);
    rtkl_list_owners(L, data);
    rtkl_list_callback_owners(L, data);

    choose(self);
    make_copies(self);
    for (size_t i = 0; i < data->reached.count; i++)
        write_back(self, data->reached.items[i]);
    if (self->has_copies)
        rtkl_each_holder(data, give_copies, self);
    empty_unmirrored(self);
    return 0;
}

void rtkl_restore_data(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    restoring self = {.data = data, .world = data->world, .covered = data->world->store.interest};
    rtk_defer(data->world, rtkl_protect(data->world, restore, &self));
}
