#include "lua_bindings/data/digest.h"

#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/userdata.h"

#include <string.h>

static const char fixed_key;

/* ---- Fixed values ---- */

void rtkl_fix(lua_State *L, int index, uint64_t digest) {
    index = lua_absindex(L, index);
    rtkl_push_registry_table(L, &fixed_key, "k");
    lua_pushvalue(L, index);
    lua_pushinteger(L, (lua_Integer)digest);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

bool rtkl_is_fixed(lua_State *L, int index, uint64_t *digest) {
    index = lua_absindex(L, index);
    rtkl_push_registry_table(L, &fixed_key, "k");
    lua_pushvalue(L, index);
    bool is_fixed = lua_rawget(L, -2) != LUA_TNIL;
    *digest = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return is_fixed;
}

static bool is_library(const char *name) {
    static const char *const standard[] = {"_G",      "coroutine", "debug", "io",   "math",   "os",
                                           "package", "string",    "table", "utf8", "retake", NULL};
    return rtk_index_of(standard, name) >= 0 || strncmp(name, "retake.", strlen("retake.")) == 0;
}

/* Of several names the least wins, so that the order of `lua_next` does not matter. */
static void fix_by_name(lua_State *L) {
    uint64_t named = rtk_name_of(lua_tostring(L, -2)), known;
    if (!rtkl_is_fixed(L, -1, &known) || named < known)
        rtkl_fix(L, -1, named);
}

/* The globals also hold the script's own tables and functions, which are not fixed. */
static void fix_members(lua_State *L, bool are_globals) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        bool belongs =
            are_globals ? lua_iscfunction(L, -1) : lua_istable(L, -1) || lua_isfunction(L, -1);
        if (belongs && lua_type(L, -2) == LUA_TSTRING)
            fix_by_name(L);
    }
}

void rtkl_fix_libraries(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !is_library(lua_tostring(L, -2)))
            continue;
        if (lua_istable(L, -1))
            fix_members(L, strcmp(lua_tostring(L, -2), "_G") == 0);
        if (lua_istable(L, -1) || lua_isfunction(L, -1))
            fix_by_name(L);
    }
    lua_pop(L, 1);
}

/* ---- Functions ---- */

/* A stripped dump starts with a header, the number of upvalues and an empty name. */
enum { DUMP_HEADER = 17 + sizeof(lua_Integer) + sizeof(lua_Number) };
/* The tags of the constants that have more bytes. */
enum { INTEGER = 0x03, FLOAT = 0x13, SHORT_STRING = 0x04, LONG_STRING = 0x14 };

typedef struct dump {
    luaL_Buffer buffer;
    bool is_open;
} dump;

/* The buffer takes a stack slot, which has to wait until `lua_dump` has found the function. */
static int add_to_dump(lua_State *L, const void *bytes, size_t size, void *context) {
    dump *self = context;
    if (!self->is_open)
        luaL_buffinit(L, &self->buffer);
    self->is_open = true;
    luaL_addlstring(&self->buffer, bytes, size);
    return 0;
}

/* A size has seven bits to a byte, and its last byte has the top bit set. */
static size_t read_size(const uint8_t *bytes, size_t length, size_t *at) {
    size_t size = 0;
    for (bool is_last = false; !is_last && *at < length; ++*at) {
        size = size << 7 | (bytes[*at] & 0x7F);
        is_last = bytes[*at] & 0x80;
    }
    return size;
}

static uint64_t digest_dump(const uint8_t *bytes, size_t length) {
    size_t at = DUMP_HEADER;
    read_size(bytes, length, &at); /* These two are its first line and its last. */
    read_size(bytes, length, &at);
    size_t start = at;
    at += 3; /* These are its parameters, its varargs and its registers. */
    size_t instructions = read_size(bytes, length, &at);
    at += instructions * sizeof(uint32_t);
    for (size_t left = read_size(bytes, length, &at); left && at < length; left--) {
        uint8_t tag = bytes[at++];
        if (tag == SHORT_STRING || tag == LONG_STRING) {
            size_t size = read_size(bytes, length, &at);
            at += size - 1;
        } else if (tag == INTEGER || tag == FLOAT) {
            at += tag == INTEGER ? sizeof(lua_Integer) : sizeof(lua_Number);
        }
    }
    return rtk_hash_bytes(LUA_TFUNCTION, bytes + start, (at < length ? at : length) - start);
}

static uint64_t digest_code(lua_State *L, int index) {
    dump code;
    code.is_open = false;
    lua_pushvalue(L, index);
    lua_dump(L, add_to_dump, &code, true);
    if (!code.is_open)
        rtkl_error(L, "a function could not be dumped");
    luaL_pushresult(&code.buffer);
    uint64_t digest = digest_dump((const uint8_t *)lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_pop(L, 2);
    return digest;
}

/* A dump is slow, so one closure of each prototype remembers the digest. While that closure lives,
 * no other prototype can have the address. */
static uint64_t digest_function(lua_State *L, int index) {
    static const char closures_key, digests_key;
    if (lua_iscfunction(L, index))
        return LUA_TFUNCTION;
    const void *prototype = rtkl_prototype_of(L, index, rtkl_can_read_prototypes(L));
    int closures = lua_gettop(L) + 1, digests = closures + 1;
    rtkl_push_registry_table(L, &closures_key, "v");
    rtkl_push_registry_table(L, &digests_key, "k");
    lua_rawgetp(L, closures, prototype);
    if (lua_rawget(L, digests) == LUA_TNIL) {
        lua_pushinteger(L, (lua_Integer)digest_code(L, index));
        lua_pushvalue(L, index);
        lua_pushvalue(L, -2);
        lua_rawset(L, digests);
        lua_pushvalue(L, index);
        lua_rawsetp(L, closures, prototype);
    }
    uint64_t digest = (uint64_t)lua_tointeger(L, -1);
    lua_settop(L, closures - 1);
    return digest;
}

/* ---- Any value ---- */

static uint64_t digest_table(lua_State *L, int index, int levels) {
    uint64_t sum = LUA_TTABLE;
    if (!levels)
        return sum;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        sum +=
            rtk_hash_word(rtk_hash_word(0, rtkl_digest(L, -2, 0)), rtkl_digest(L, -1, levels - 1));
    return sum;
}

/* An object's id differs in a replay, so it goes by its kind alone. */
static uint64_t digest_userdata(lua_State *L, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    const rtk_asset *asset = rtkl_to_asset(L, index);
    rtk_value vector;
    if (rtkl_to_vector(L, index, &vector))
        return rtk_hash_bytes(vector.type, vector.floats, sizeof vector.floats);
    if (handle)
        return rtk_name_of(handle->kind->name);
    return asset ? asset->digest : LUA_TUSERDATA;
}

uint64_t rtkl_digest(lua_State *L, int index, int levels) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    index = lua_absindex(L, index);
    uint64_t digest;
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
        return rtk_hash_word(LUA_TBOOLEAN, (uint64_t)lua_toboolean(L, index) << 8);
    case LUA_TNUMBER: {
        if (lua_isinteger(L, index))
            return rtk_hash_word(INTEGER, (uint64_t)lua_tointeger(L, index));
        double number = lua_tonumber(L, index);
        return rtk_hash_bytes(FLOAT, &number, sizeof number);
    }
    case LUA_TSTRING:
        return rtk_name_of_bytes(lua_tostring(L, index), lua_rawlen(L, index));
    case LUA_TTABLE:
        return rtkl_is_fixed(L, index, &digest) ? digest : digest_table(L, index, levels);
    case LUA_TFUNCTION:
        return rtkl_is_fixed(L, index, &digest) ? digest : digest_function(L, index);
    case LUA_TUSERDATA:
        return digest_userdata(L, index);
    default:
        return (uint64_t)lua_type(L, index);
    }
}
