/* The bytes of a script's values, which are nested lists. docs/save_format.md has the tags.
 * In Lua, a list is a table with `n` or a length, and a table with `number` stands for that node.
 */
#include "base/stream.h"
#include "lua_bindings/module.h"
#include "lua_bindings/save/save.h"

enum { NIL, FALSE_TAG, TRUE_TAG, INTEGER, FLOAT, STRING, NODE, LIST, SMALL };
enum { DEEPEST = 8, SLOTS_A_LEVEL = 4 };

static _Noreturn void refuse(lua_State *L) {
    rtkl_error(L, "the save's script values are malformed");
}

/* ---- Writing ---- */

/* The bytes grow in a userdata, which an error leaves to the collector. */
typedef struct encoder {
    lua_State *L;
    uint8_t *bytes;
    size_t size, room;
} encoder;

enum { BYTES_SLOT = 2 };

static uint8_t *grow(encoder *self, size_t size) {
    if (size > self->room - self->size) {
        self->room = 2 * (self->size + size);
        uint8_t *larger = lua_newuserdatauv(self->L, self->room, 0);
        if (self->size)
            memcpy(larger, self->bytes, self->size);
        self->bytes = larger;
        lua_replace(self->L, BYTES_SLOT);
    }
    self->size += size;
    return self->bytes + self->size - size;
}

static void put(encoder *self, unsigned tag, uint64_t word, size_t size) {
    uint8_t *out = grow(self, 1 + size);
    *out++ = (uint8_t)tag;
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(word >> 8 * i);
}

static void put_number(encoder *self) {
    lua_Integer whole = lua_tointeger(self->L, -1);
    double real = lua_tonumber(self->L, -1);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    if (!lua_isinteger(self->L, -1))
        put(self, FLOAT, bits, sizeof bits);
    else if (whole >= 0 && whole <= UINT8_MAX - SMALL)
        put(self, SMALL + (unsigned)whole, 0, 0);
    else
        put(self, INTEGER, (uint64_t)whole, sizeof(int64_t));
}

static void put_value(encoder *self, int depth);

static void put_table(encoder *self, int depth) {
    lua_State *L = self->L;
    if (lua_getfield(L, -1, "number") != LUA_TNIL) {
        put(self, NODE, (uint64_t)lua_tointeger(L, -1), sizeof(uint32_t));
        lua_pop(L, 1);
        return;
    }
    if (depth == DEEPEST)
        refuse(L);
    lua_Integer count = lua_getfield(L, -2, "n") != LUA_TNIL ? lua_tointeger(L, -1)
                                                             : (lua_Integer)lua_rawlen(L, -3);
    lua_pop(L, 2);
    put(self, LIST, (uint64_t)count, sizeof(uint32_t));
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        put_value(self, depth + 1);
    }
}

/* Takes it from the top of the stack. */
static void put_value(encoder *self, int depth) {
    int type = lua_type(self->L, -1);
    if (type == LUA_TTABLE) {
        put_table(self, depth);
    } else if (type == LUA_TNUMBER) {
        put_number(self);
    } else if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(self->L, -1, &length);
        put(self, STRING, length, sizeof(uint32_t));
        memcpy(grow(self, length), text, length);
    } else {
        put(self, type == LUA_TNIL ? NIL : lua_toboolean(self->L, -1) ? TRUE_TAG : FALSE_TAG, 0, 0);
    }
    lua_pop(self->L, 1);
}

static int encode_values(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checkstack(L, DEEPEST * SLOTS_A_LEVEL, NULL);
    lua_settop(L, BYTES_SLOT);
    lua_pushvalue(L, 1);
    encoder self = {L};
    put_value(&self, 0);
    lua_pushlstring(L, (const char *)self.bytes, self.size);
    return 1;
}

/* ---- Reading ---- */

enum { NODES_SLOT = 2, MOST_NODE_FIELDS = 8 };

static void push_node(lua_State *L, lua_Integer number) {
    if (lua_rawgeti(L, NODES_SLOT, number) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_createtable(L, 0, MOST_NODE_FIELDS);
    lua_pushinteger(L, number);
    lua_setfield(L, -2, "number");
    lua_pushvalue(L, -1);
    lua_rawseti(L, NODES_SLOT, number);
}

static void push_next(lua_State *L, rtk_source *in, int depth);

static void push_list(lua_State *L, rtk_source *in, int depth) {
    uint64_t count = rtk_source_fixed(in, sizeof(uint32_t));
    if (depth == DEEPEST || count > rtk_source_left(in) || count > INT32_MAX)
        refuse(L);
    lua_createtable(L, (int)count, 1);
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, "n");
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
        push_next(L, in, depth + 1);
        lua_rawseti(L, -2, i);
    }
}

static void push_next(lua_State *L, rtk_source *in, int depth) {
    uint64_t tag = rtk_source_fixed(in, 1);
    if (tag >= SMALL) {
        lua_pushinteger(L, (lua_Integer)(tag - SMALL));
    } else if (tag == LIST) {
        push_list(L, in, depth);
    } else if (tag == NODE) {
        push_node(L, (lua_Integer)rtk_source_fixed(in, sizeof(uint32_t)));
    } else if (tag == STRING) {
        rtk_bytes text = rtk_source_bytes(in, rtk_source_fixed(in, sizeof(uint32_t)));
        lua_pushlstring(L, (const char *)text.data, text.size);
    } else if (tag == INTEGER) {
        lua_pushinteger(L, (lua_Integer)rtk_source_fixed(in, sizeof(int64_t)));
    } else if (tag == FLOAT) {
        uint64_t bits = rtk_source_fixed(in, sizeof bits);
        double real;
        memcpy(&real, &bits, sizeof real);
        lua_pushnumber(L, real);
    } else if (tag == NIL) {
        lua_pushnil(L);
    } else {
        lua_pushboolean(L, tag == TRUE_TAG);
    }
    if (in->has_failed)
        refuse(L);
}

static int decode_values(lua_State *L) {
    size_t size;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 1, &size);
    luaL_checkstack(L, DEEPEST * SLOTS_A_LEVEL, NULL);
    lua_settop(L, 1);
    lua_newtable(L);
    rtk_source in = {bytes, bytes + size};
    if (rtk_source_fixed(&in, 1) != LIST)
        refuse(L);
    push_list(L, &in, 0);
    if (in.has_failed || rtk_source_left(&in))
        refuse(L);
    lua_insert(L, NODES_SLOT);
    return 2;
}

const rtkl_member rtkl_save_encoding_functions[] = {
    RTKL_FUNCTION("encode_values", encode_values, "fun(list: table): string",
                  "The bytes of a save's script values."),
    RTKL_FUNCTION("decode_values", decode_values, "fun(bytes: string): table, table",
                  "Those values, and the table that stands for each node that they mention."),
    {0},
};
