/* A value is one rtk_stored. A table's is followed by its keys and values, and then by a nil;
 * or, if it has been met before, holds its number among the tables. */
#include "lua_bindings/data/pack.h"

#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/task/key_order.h"

#include <string.h>

typedef struct packer {
    lua_State *L;
    rtk_world *world;
    const char *subject;
    rtkl_pack_order order;
    int buffer, numbers; /* Stack slots. */
    size_t count;
    lua_Integer table_count;
    int depth;
    int keys[RTKL_DEEPEST_DATA + 1]; /* The stack slots of the path. */
} packer;

static _Noreturn void refuse(const packer *self, const char *reason) {
    char path[300] = "";
    for (int i = 0; i < self->depth; i++) {
        size_t used = strlen(path);
        bool is_name = lua_type(self->L, self->keys[i]) == LUA_TSTRING;
        snprintf(path + used, sizeof path - used, is_name ? ".%s" : "[%s]",
                 luaL_tolstring(self->L, self->keys[i], NULL));
        lua_pop(self->L, 1);
    }
    rtkl_error(self->L, "%s%s: %s", self->subject, path, reason);
}

static void put(packer *self, rtk_stored stored) {
    lua_State *L = self->L;
    size_t used = self->count * sizeof stored;
    if (self->count > (size_t)2 * RTKL_MOST_DATA_VALUES + (size_t)self->table_count)
        refuse(self, lua_pushfstring(L, "past the limit of %d values", RTKL_MOST_DATA_VALUES));
    if (lua_rawlen(L, self->buffer) < used + sizeof stored) {
        void *larger = lua_newuserdatauv(L, 2 * (used + sizeof stored), 0);
        if (used)
            memcpy(larger, lua_touserdata(L, self->buffer), used);
        lua_replace(L, self->buffer);
    }
    ((rtk_stored *)lua_touserdata(L, self->buffer))[self->count++] = stored;
}

static void pack(packer *self, int index);

/* Takes the key and the value from the top of the stack, and leaves the key. */
static void pack_entry(packer *self) {
    int key = lua_gettop(self->L) - 1;
    self->keys[self->depth++] = key;
    pack(self, key);
    pack(self, key + 1);
    self->depth--;
    lua_pop(self->L, 1);
}

/* Takes the table from the top of the stack. */
static void pack_entries(packer *self, int table) {
    lua_State *L = self->L;
    if (self->order == RTKL_ANY_ORDER) {
        for (lua_pushnil(L); lua_next(L, table);)
            pack_entry(self);
    } else {
        for (int i = 1, count = rtkl_push_ordered_keys(L, table); i <= count; i++) {
            lua_rawgeti(L, table + 1, i);
            lua_pushvalue(L, -1);
            lua_rawget(L, table);
            pack_entry(self);
            lua_pop(L, 1);
        }
    }
    lua_settop(L, table - 1);
}

static void pack(packer *self, int index) {
    lua_State *L = self->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    rtk_stored stored = rtkl_store_plain_value(L, self->world, index);
    if (stored.type == RTKL_DATA_MIRROR && !lua_istable(L, index))
        refuse(self,
               lua_pushfstring(L, "cannot be recorded: it is a %s", rtkl_type_name(L, index)));
    if (stored.type == RTKL_DATA_MIRROR) {
        lua_rawgetp(L, self->numbers, lua_topointer(L, index));
        stored.content[0] = (uint64_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    put(self, stored);
    if (stored.type != RTKL_DATA_MIRROR || stored.content[0])
        return;

    if (self->depth == RTKL_DEEPEST_DATA)
        refuse(self, lua_pushfstring(L, "tables are nested past the limit of %d", self->depth));
    lua_pushinteger(L, ++self->table_count);
    lua_rawsetp(L, self->numbers, lua_topointer(L, index));
    if (!rtkl_push_constant_contents(L, index))
        lua_pushvalue(L, index);
    pack_entries(self, lua_gettop(L));
    put(self, (rtk_stored){0});
}

rtk_bytes rtkl_pack(lua_State *L, rtk_world *world, int index, const char *subject,
                    rtkl_pack_order order) {
    packer self = {L, world, subject, order, lua_gettop(L), lua_gettop(L) + 1};
    index = lua_absindex(L, index);
    if (lua_istable(L, index))
        lua_newtable(L);
    pack(&self, index);
    lua_settop(L, self.buffer);
    return (rtk_bytes){lua_touserdata(L, -1), self.count * sizeof(rtk_stored)};
}

static bool is_sound(const rtk_world *world, const rtk_stored *value, uint64_t tables) {
    if (value->type == RTK_TYPE_TEXT)
        return rtk_text(world, value->content[0]);
    return value->type < RTKL_DATA_MIRROR ||
           (value->type == RTKL_DATA_MIRROR && value->content[0] <= tables);
}

bool rtkl_is_packed(const rtk_world *world, rtk_bytes packed) {
    const rtk_stored *values = (const void *)packed.data;
    size_t count = packed.size / sizeof *values, depth = 0, tables = 0;
    bool has_key[RTKL_DEEPEST_DATA + 1] = {0};
    for (size_t i = 0; i < count && is_sound(world, &values[i], tables); i++) {
        if (depth && !has_key[depth] && values[i].type == RTK_TYPE_NIL) {
            depth--;
        } else {
            has_key[depth] = !has_key[depth];
            if (values[i].type == RTKL_DATA_MIRROR && !values[i].content[0]) {
                if (depth == RTKL_DEEPEST_DATA)
                    return false;
                has_key[++depth] = false;
                tables++;
            }
        }
        if (!depth)
            return (i + 1) * sizeof *values == packed.size;
    }
    return false;
}

static const rtk_stored *unpack(lua_State *L, rtk_world *world, const rtk_stored *in, int tables) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (in->type != RTKL_DATA_MIRROR) {
        rtkl_push_mirrored(L, world, in);
    } else if (in->content[0]) {
        lua_rawgeti(L, tables, (lua_Integer)in->content[0]);
    } else {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, tables, (lua_Integer)lua_rawlen(L, tables) + 1);
        for (in++; in->type != RTK_TYPE_NIL; lua_rawset(L, -3))
            in = unpack(L, world, unpack(L, world, in, tables), tables);
    }
    return in + 1;
}

void rtkl_unpack(lua_State *L, rtk_world *world, rtk_bytes packed) {
    lua_newtable(L);
    unpack(L, world, (const void *)packed.data, lua_gettop(L));
    lua_remove(L, -2);
}
