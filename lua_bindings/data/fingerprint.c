#include "lua_bindings/data/fingerprint.h"

#include "base/key.h"
#include "base/prefetch.h"

#include <lauxlib.h>
#include <string.h>

typedef struct array_slot {
    uint64_t value;
    uint8_t tag;
} array_slot;

typedef struct hash_slot {
    uint64_t value;
    uint8_t tag, key_tag;
    int next;
    uint64_t key;
} hash_slot;

typedef struct table_layout {
    const void *next_collectable;
    uint8_t tag, colour, flags, hash_size_log2;
    unsigned array_limit;
    const array_slot *array;
    const hash_slot *hash;
    const void *last_free, *metatable;
} table_layout;

/* With this flag, Lua keeps a hint for `#` in the limit. The size is then the next power of two. */
enum { LIMIT_IS_A_HINT = 1 << 7, TYPE_BITS = 0x0F };

static size_t array_size(const table_layout *table) {
    if (!(table->flags & LIMIT_IS_A_HINT) || !table->array_limit)
        return table->array_limit;
    size_t size = 1;
    while (size < table->array_limit)
        size *= 2;
    return size;
}

/* Lua leaves the value of a boolean unset, because its tag says it all. A pointer of 4 bytes leaves
 * half of it unset. */
static uint64_t fold(uint64_t hash, uint8_t tag, const uint64_t *value) {
    int type = tag & TYPE_BITS;
    uint64_t bits = type == LUA_TBOOLEAN ? 0 : type == LUA_TNUMBER ? *value : (uintptr_t)*value;
    return rtk_hash_word(hash + tag * UINT64_C(0xD6E8FEB86659FD93), bits);
}

/* The slots are summed, so that the processor can work on several at once. */
uint64_t rtkl_fingerprint(const void *address) {
    table_layout table;
    memcpy(&table, address, sizeof table);
    uint64_t sum = (uintptr_t)table.metatable;
    for (size_t i = 0, count = array_size(&table); i < count; i++) {
        const array_slot *slot = &table.array[i];
        if ((slot->tag & TYPE_BITS) != LUA_TNIL)
            sum += fold(i * UINT64_C(0xA0761D6478BD642F), slot->tag, &slot->value);
    }
    for (size_t i = 0, count = (size_t)1 << table.hash_size_log2; i < count; i++) {
        const hash_slot *slot = &table.hash[i];
        if ((slot->tag & TYPE_BITS) != LUA_TNIL)
            sum += fold(fold(0, slot->key_tag, &slot->key), slot->tag, &slot->value);
    }
    return sum ? sum : 1;
}

void rtkl_prefetch_slots(const void *address) {
    table_layout table;
    memcpy(&table, address, sizeof table);
    rtk_prefetch(table.hash, 2 * sizeof *table.hash);
    rtk_prefetch_line(table.array);
}

/* The sizes and the metatable are checked before any pointer is followed. */
bool rtkl_can_fingerprint(lua_State *L) {
    enum { ARRAY_SIZE = 8, LENGTH = ARRAY_SIZE - 1, KEY = -5, VALUE = 77 };
    lua_createtable(L, ARRAY_SIZE, 1);
    for (int i = 1; i <= LENGTH; i++) {
        lua_pushinteger(L, i);
        lua_rawseti(L, -2, i);
    }
    lua_pushinteger(L, VALUE);
    lua_rawseti(L, -2, KEY);
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
    bool has_length = lua_rawlen(L, -1) == LENGTH; /* This leaves a hint in the limit. */
    table_layout table;
    memcpy(&table, lua_topointer(L, -1), sizeof table);
    bool matches = has_length && table.metatable == lua_topointer(L, -1) &&
                   table.hash_size_log2 == 0 && table.array_limit <= ARRAY_SIZE &&
                   array_size(&table) == ARRAY_SIZE && table.array[0].value == 1 &&
                   table.array[1].value == 2 && table.array[1].tag == LUA_TNUMBER &&
                   table.hash->value == VALUE && table.hash->tag == LUA_TNUMBER &&
                   table.hash->key == (uint64_t)KEY && table.hash->key_tag == LUA_TNUMBER;
    lua_pop(L, 1);
    return matches;
}

/* ---- Closures ---- */

typedef struct closure_layout {
    const void *next_collectable;
    uint8_t tag, colour, upvalue_count;
    const void *next_grey, *prototype;
} closure_layout;

const void *rtkl_prototype_of(lua_State *L, int closure, bool can_read) {
    const void *address = lua_topointer(L, closure);
    if (can_read)
        memcpy((void *)&address, (const char *)address + offsetof(closure_layout, prototype),
               sizeof address);
    return address;
}

/* The first two closures are of one prototype, and all three share their upvalue. */
bool rtkl_can_read_prototypes(lua_State *L) {
    static const char probe[] = "local u local function make() return function() return u end end "
                                "return make(), make(), function() return u end";
    static const char answer_key;
    int top = lua_gettop(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &answer_key) == LUA_TNIL) {
        if (luaL_loadstring(L, probe) != LUA_OK)
            lua_error(L);
        lua_call(L, 0, 3);
        const void *first = rtkl_prototype_of(L, -3, true);
        lua_pushboolean(L, first == rtkl_prototype_of(L, -2, true) &&
                               first != rtkl_prototype_of(L, -1, true));
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &answer_key);
    }
    bool can_read = lua_toboolean(L, -1);
    lua_settop(L, top);
    return can_read;
}

/* A closed upvalue points to its own value, which no other layout would do by chance. */
bool rtkl_is_closed_upvalue(lua_State *L, int closure, int number) {
    typedef struct upvalue_layout {
        const void *next_collectable;
        uint8_t tag, colour, is_to_be_closed;
        const void *place;
        array_slot own_value;
    } upvalue_layout;
    const char *upvalue = lua_upvalueid(L, closure, number), *place;
    memcpy((void *)&place, upvalue + offsetof(upvalue_layout, place), sizeof place);
    return place == upvalue + offsetof(upvalue_layout, own_value);
}
