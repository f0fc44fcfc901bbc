/* Gives the loading script's values their saved contents. All that those hold has been made. */
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/load.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"

static void push_final(const rtkl_load *self, const rtkl_saved *saved) {
    if (saved->tag == RTKL_TAG_NODE)
        rtkl_push_node(self, saved->node);
    else
        rtkl_push_saved(self->L, saved);
}

/* ---- Tables and variables ---- */

/* These two ask about the value on top of the stack, which a load would otherwise take away. */

static bool is_outside_time(const rtkl_load *self) {
    return lua_type(self->L, -1) == LUA_TUSERDATA && rtkl_has_locals(self->world) &&
           rtkl_is_outside_time(self->L, rtkl_data_of(self->L, self->world), -1);
}

static bool is_added_method(const rtkl_load *self) {
    lua_State *L = self->L;
    if (!self->is_edited || !lua_isfunction(L, -1) || rtkl_pair_of(self, lua_topointer(L, -1)) ||
        rtkl_sort_of(L, -1, self->world) != RTKL_CLOSURE)
        return false;
    rtkl_push_method(L, "is_added");
    lua_pushvalue(L, -3);
    lua_call(L, 2, 1);
    bool is_added = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_added;
}

/* The table is on top of the stack. */
static void replace_entries(const rtkl_load *self, const rtkl_saved *entries) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, -2);) {
        if (is_outside_time(self) || is_added_method(self)) {
            lua_pop(L, 1);
            continue;
        }
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, -4);
    }
    for (uint32_t i = 0; i < entries->count; i += 2) {
        push_final(self, &entries->items[i]);
        push_final(self, &entries->items[i + 1]);
        lua_rawset(L, -3);
    }
}

static void set_borrowed(lua_State *L, bool is_borrowed) {
    int table = lua_gettop(L);
    rtkl_push_borrowed_tables(L);
    lua_pushvalue(L, table);
    if (is_borrowed)
        rtkl_push_host_value(L, table);
    else
        lua_pushboolean(L, false);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* The saved world kept a weak table's entries. Here nothing holds them until the next hash or
 * recording, so a copy does. The table is on top of the stack, above the list of such copies. */
static void keep_weak_entries(lua_State *L) {
    int table = lua_gettop(L), kept = table - 1;
    if (luaL_getmetafield(L, table, "__mode") == LUA_TNIL)
        return;
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, -4)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_rawseti(L, kept, (lua_Integer)lua_rawlen(L, kept) + 1);
    lua_settop(L, table);
}

/* Even a new table gets its metatable only now, so that a refused save runs no finalizer. */
static void commit_table(const rtkl_load *self, const rtkl_node *node) {
    lua_State *L = self->L;
    rtkl_push_node(self, node);
    if (node->is_paired)
        replace_entries(self, &node->table.entries);
    if (node->table.metatable.tag == RTKL_TAG_NODE)
        push_final(self, &node->table.metatable);
    else
        lua_pushnil(L);
    lua_setmetatable(L, -2);
    keep_weak_entries(L);
    if (node->table.borrowed.tag == RTKL_TAG_INTEGER)
        set_borrowed(L, node->table.borrowed.integer == 1);
    lua_pop(L, 1);
}

static void commit_variable(const rtkl_load *self, const rtkl_node *node) {
    lua_State *L = self->L;
    rtkl_push_node(self, node);
    lua_getupvalue(L, -1, node->upvalue);
    if (!is_outside_time(self)) {
        push_final(self, &node->variable.value);
        lua_setupvalue(L, -3, node->upvalue);
    }
    lua_pop(L, 2);
}

/* A variable is written through the closure that has it now, so closures are joined later. A
 * constant copies metamethods, so it too waits for the tables. */
static void commit_nodes(rtkl_load *self) {
    rtkl_push_save_notes(self->L, self->world);
    lua_newtable(self->L);
    for (size_t i = 0; i < self->unfinished.count; i++) {
        const rtkl_node *node = self->unfinished.items[i];
        if (node->sort == RTKL_NODE_TABLE)
            commit_table(self, node);
        else if (node->sort == RTKL_NODE_VARIABLE)
            commit_variable(self, node);
    }
    lua_setfield(self->L, -2, "weak_entries");
    lua_pop(self->L, 1);
    for (size_t i = 0; i < self->unfinished.count; i++) {
        const rtkl_node *node = self->unfinished.items[i];
        if (node->sort == RTKL_NODE_CLOSURE)
            rtkl_commit_closure(self, node);
        else if (node->sort == RTKL_NODE_NEW_CONSTANT)
            rtkl_seal_constant(self, node);
    }
}

/* ---- Roots ---- */

/* An object gives up a table that the save has in another place. */
static void disown_moved_data(const rtkl_load *self) {
    lua_State *L = self->L;
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const rtkl_node *node = rtkl_pair_of(self, lua_topointer(L, -1));
        rtk_id owner = (rtk_id)lua_tointeger(L, -2);
        if (node && node->owner != owner)
            rtkl_disown_data(L, rtkl_data_of(L, self->world), owner);
    }
    lua_pop(L, 1);
}

static void commit_data(const rtkl_load *self) {
    lua_State *L = self->L;
    disown_moved_data(self);
    for (uint32_t i = 0; i < self->graph.data.count; i++, lua_pop(L, 1)) {
        const rtkl_saved *row = self->graph.data.items[i].items;
        rtk_id owner = rtkl_loaded_id(self, row[0].node);
        rtkl_data *data = rtkl_data_of(L, self->world);
        push_final(self, &row[1]);
        if (!rtk_alive(self->world, owner))
            rtkl_disown_data(L, data, owner);
        else if (rtkl_data_owner(data, lua_topointer(L, -1)) != owner)
            rtkl_adopt_data(L, data, owner);
    }
}

static void commit_stacks(const rtkl_load *self) {
    lua_State *L = self->L, *values = lua_newthread(L);
    for (uint32_t i = 0; i < self->graph.stacks.count; i++, lua_pop(L, 1)) {
        const rtkl_saved *row = self->graph.stacks.items[i].items;
        const rtk_object *holder = rtk_lookup_any(self->world, rtkl_loaded_id(self, row[0].node));
        int count = (int)row[1].count;
        if (lua_rawgeti(L, RTKL_STACKS, i + 1) == LUA_TNIL || !holder)
            continue;
        lua_settop(values, 0);
        rtkl_check_memory(L, lua_checkstack(values, count + 1));
        for (int place = 1; place <= count; place++) {
            lua_rawgeti(L, -1, place);
            lua_xmove(L, values, 1);
        }
        rtkl_set_task_hooks(L, self->world, &rtkl_hooks_of_tasks);
        rtkl_store_values(L, self->world, holder, values, count);
    }
    lua_pop(L, 1);
}

void rtkl_commit_values(rtkl_load *self) {
    commit_nodes(self);
    commit_data(self);
    commit_stacks(self);
    rtkl_push_method(self->L, "commit");
    lua_call(self->L, 1, 0);
}
