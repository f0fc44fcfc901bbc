/* Writes a script's values, which are nested lists. In Lua, a list is a table with `n` or a length,
 * and a table with `number` stands for that node. */
#include "lua_bindings/save/encoding.h"

#include <string.h>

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
        put(self, RTKL_TAG_FLOAT, bits, sizeof bits);
    else if (whole >= 0 && whole <= UINT8_MAX - RTKL_TAG_SMALL)
        put(self, RTKL_TAG_SMALL + (unsigned)whole, 0, 0);
    else
        put(self, RTKL_TAG_INTEGER, (uint64_t)whole, sizeof(int64_t));
}

static void put_value(encoder *self, int depth);

static void put_table(encoder *self, int depth) {
    lua_State *L = self->L;
    if (lua_getfield(L, -1, "number") != LUA_TNIL) {
        put(self, RTKL_TAG_NODE, (uint64_t)lua_tointeger(L, -1), sizeof(uint32_t));
        lua_pop(L, 1);
        return;
    }
    if (depth == RTKL_DEEPEST_LIST)
        rtkl_refuse_saved_values(L);
    lua_Integer count = lua_getfield(L, -2, "n") != LUA_TNIL ? lua_tointeger(L, -1)
                                                             : (lua_Integer)lua_rawlen(L, -3);
    lua_pop(L, 2);
    put(self, RTKL_TAG_LIST, (uint64_t)count, sizeof(uint32_t));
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
        put(self, RTKL_TAG_STRING, length, sizeof(uint32_t));
        memcpy(grow(self, length), text, length);
    } else if (type == LUA_TNIL) {
        put(self, RTKL_TAG_NIL, 0, 0);
    } else {
        put(self, lua_toboolean(self->L, -1) ? RTKL_TAG_TRUE : RTKL_TAG_FALSE, 0, 0);
    }
    lua_pop(self->L, 1);
}

static int encode_values(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checkstack(L, RTKL_CODING_SLOTS, NULL);
    lua_settop(L, BYTES_SLOT);
    lua_pushvalue(L, 1);
    encoder self = {L};
    put_value(&self, 0);
    lua_pushlstring(L, (const char *)self.bytes, self.size);
    return 1;
}

const rtkl_member rtkl_save_encoding_functions[] = {
    RTKL_FUNCTION("encode_values", encode_values, "fun(list: table): string",
                  "The bytes of a save's script values."),
    {0},
};
