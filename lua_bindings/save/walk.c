#include "lua_bindings/save/walk.h"

#include "lua_bindings/data/constant.h"
#include "lua_bindings/userdata.h"

#include <string.h>

static bool leads_on(const rtkl_walk *self, int index) {
    int type = lua_type(self->L, index);
    return type == LUA_TUSERDATA ? rtkl_sort_of(self->L, index, self->world) > RTKL_VECTOR
                                 : !rtkl_is_plain(type);
}

static void enqueue(rtkl_walk *self, int index) {
    lua_State *L = self->L;
    index = lua_absindex(L, index);
    lua_pushvalue(L, index);
    if (lua_rawget(L, self->seen) == LUA_TNIL) {
        lua_pushvalue(L, index);
        lua_pushboolean(L, true);
        lua_rawset(L, self->seen);
        lua_pushvalue(L, index);
        lua_rawseti(L, self->queue, ++self->length);
    }
    lua_pop(L, 1);
}

/* Pops a list. */
static void enqueue_all(rtkl_walk *self) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (leads_on(self, -1))
            enqueue(self, -1);
    }
    lua_pop(L, 1);
}

/* Pops a value that the holder has under a name. */
static void follow_named(rtkl_walk *self, int holder, const char *name) {
    lua_State *L = self->L;
    if (leads_on(self, -1)) {
        enqueue(self, -1);
        if (self->link) {
            lua_pushstring(L, name);
            lua_insert(L, -2);
            self->link(self, holder);
            lua_pop(L, 1);
        }
    }
    lua_pop(L, 1);
}

static void open_table(rtkl_walk *self, int table) {
    lua_State *L = self->L;
    if (lua_getmetatable(L, table))
        follow_named(self, table, "(metatable)");
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (leads_on(self, -2))
            enqueue(self, -2);
        if (!leads_on(self, -1))
            continue;
        enqueue(self, -1);
        if (self->link)
            self->link(self, table);
    }
}

/* The upvalues that a twin has for itself come last. */
static void open_closure(rtkl_walk *self, int closure) {
    lua_State *L = self->L;
    const char *name;
    for (int number = 1; (name = lua_getupvalue(L, closure, number)); number++) {
        if (strncmp(name, "(task", strlen("(task")) == 0)
            return;
        if (strcmp(name, "_ENV") == 0)
            lua_pop(L, 1);
        else
            follow_named(self, closure, name);
    }
}

static void open_value(rtkl_walk *self, rtkl_sort sort, int value) {
    if (sort == RTKL_CLOSURE) {
        open_closure(self, value);
    } else if (sort == RTKL_ASSET) {
        rtkl_push_values_within(self->L, rtkl_to_asset(self->L, value));
        enqueue_all(self);
    } else if (sort == RTKL_TABLE) {
        open_table(self, value);
    } else if (rtkl_push_constant_contents(self->L, value)) {
        open_table(self, value + 1);
    }
}

void rtkl_walk_from(rtkl_walk *self) {
    lua_State *L = self->L;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_newtable(L);
    lua_insert(L, -2);
    self->queue = lua_gettop(L) - 1;
    self->length = 0;
    enqueue_all(self);
    for (int next = 1; next <= self->length; next++, lua_settop(L, self->queue)) {
        lua_rawgeti(L, self->queue, next);
        rtkl_sort sort = rtkl_sort_of(L, -1, self->world);
        if (self->meet(self, sort))
            open_value(self, sort, self->queue + 1);
    }
    lua_pop(L, 1);
}
