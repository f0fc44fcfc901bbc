/* `pairs` and `next` for tasks. Lua's own order depends on addresses and on a table's past, so a
 * loop that was rewound halfway would go on with other keys. These use the order of `retake.pairs`.
 * Keys that have only an address, such as tables, come last, in the order of what they hold. */
#include "lua_bindings/task/key_order.h"

#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

typedef enum rank { NUMBER, STRING, BOOLEAN, OBJECT, UNORDERED } rank;

typedef struct key {
    rank rank;
    double number;
    int64_t integer; /* It tells apart the integers that round to the same `number`. */
    const char *text;
    size_t length;
    uint64_t digest;        /* Of an unordered key and its value. */
    int64_t newest, oldest; /* Of the objects that those two name. */
    lua_Integer place;
} key;

static key key_at(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER)
        return (key){NUMBER, lua_tonumber(L, index), lua_tointeger(L, index)};
    if (type == LUA_TSTRING)
        return (key){STRING, .text = lua_tostring(L, index), .length = lua_rawlen(L, index)};
    if (type == LUA_TBOOLEAN)
        return (key){BOOLEAN, .integer = lua_toboolean(L, index)};
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    return handle ? (key){OBJECT, .integer = (int64_t)(handle->id & RTK_KEY_PAYLOAD_MASK)}
                  : (key){UNORDERED};
}

/* An object's id differs in a replay, so a digest leaves it out. The order of ids does not. */
static void note_objects(lua_State *L, int index, int levels, key *self) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (levels && lua_istable(L, index)) {
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
            note_objects(L, lua_gettop(L), levels - 1, self);
    }
    key found = key_at(L, index);
    if (found.rank == OBJECT && found.integer > self->newest)
        self->newest = found.integer;
    if (found.rank == OBJECT && found.integer < self->oldest)
        self->oldest = found.integer;
}

/* Describes the key and the value on top of the stack. */
static key key_of_entry(lua_State *L) {
    enum { LEVELS = 3 };
    int value = lua_gettop(L);
    key self = key_at(L, value - 1);
    if (self.rank != UNORDERED)
        return self;
    self.oldest = INT64_MAX;
    for (int index = value - 1; index <= value; index++) {
        self.digest = rtk_hash_word(self.digest, rtkl_digest(L, index, LEVELS));
        note_objects(L, index, 1, &self);
    }
    return self;
}

static int compare_contents(const key *a, const key *b) {
    if (a->digest != b->digest)
        return a->digest < b->digest ? -1 : 1;
    if (a->newest != b->newest)
        return a->newest < b->newest ? -1 : 1;
    return (a->oldest > b->oldest) - (a->oldest < b->oldest);
}

static int compare_keys(const void *first, const void *second) {
    const key *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->rank == UNORDERED)
        return compare_contents(a, b);
    if (a->rank == STRING) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order ? order : (a->length > b->length) - (a->length < b->length);
    }
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->integer > b->integer) - (a->integer < b->integer);
}

/* ---- next ---- */

/* Every key is unordered, or the loop has passed those that are not. */
static int first_unordered(lua_State *L) {
    key least = {UNORDERED};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        key each = key_of_entry(L);
        if (each.rank == UNORDERED && (lua_isnil(L, 3) || compare_keys(&each, &least) < 0)) {
            least = each;
            lua_copy(L, -2, 3);
        }
    }
    lua_pushvalue(L, 3);
    return lua_rawget(L, 1) == LUA_TNIL ? 1 : 2;
}

/* The loop's body may have changed what the keys hold, so their order cannot be found again. */
static int end_after_unordered(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (key_at(L, -2).rank == UNORDERED && !lua_rawequal(L, -2, 2))
            rtkl_error(L, "next: keys such as tables have no repeatable order here; use `pairs`");
    }
    lua_pushnil(L);
    return 1;
}

static int ordered_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    bool is_first = lua_isnil(L, 2);
    key previous = key_at(L, 2), least = {UNORDERED};
    if (!is_first && previous.rank == UNORDERED)
        return end_after_unordered(L);
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        key each = key_at(L, -2);
        if (compare_keys(&each, &least) < 0 && (is_first || compare_keys(&each, &previous) > 0)) {
            least = each;
            lua_copy(L, -2, 3);
        }
    }
    if (least.rank == UNORDERED)
        return first_unordered(L);
    lua_pushvalue(L, 3);
    lua_rawget(L, 1);
    return 2;
}

static bool has_order(lua_State *L, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (key_at(L, -2).rank == UNORDERED) {
            lua_pop(L, 2);
            return false;
        }
    }
    return true;
}

bool rtkl_is_unordered_loop(lua_State *L, int iterator, int table) {
    return lua_tocfunction(L, iterator) == ordered_next && lua_istable(L, table) &&
           !has_order(L, table);
}

/* ---- pairs ---- */

/* A loop's state is a plain list, so that it rewinds: the table, a position, and the sorted
 * keys. */
enum { LOOP_TABLE = 1, LOOP_POSITION, LOOP_KEYS };

static int step_loop(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_rawgeti(L, 1, LOOP_TABLE);
    if (rtkl_push_constant_contents(L, 2))
        lua_replace(L, 2);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_rawgeti(L, 1, LOOP_POSITION);
    for (lua_Integer at = lua_tointeger(L, 3); lua_rawgeti(L, 1, at) != LUA_TNIL; at++) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 2) != LUA_TNIL) {
            lua_pushinteger(L, at + 1);
            lua_rawseti(L, 1, LOOP_POSITION);
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

int rtkl_push_ordered_keys(lua_State *L, int contents) {
    lua_newtable(L);
    int unsorted = lua_gettop(L), count = 0;
    for (lua_pushnil(L); lua_next(L, contents); lua_rawseti(L, unsorted, ++count))
        lua_copy(L, -2, -1);
    key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, unsorted, i + 1);
        lua_pushvalue(L, -1);
        lua_rawget(L, contents);
        keys[i] = key_of_entry(L);
        keys[i].place = i + 1;
        lua_pop(L, 2);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    for (int i = 1; i < count; i++) {
        if (keys[i].rank == UNORDERED && compare_keys(&keys[i - 1], &keys[i]) == 0)
            rtkl_error(L, "pairs: two keys look alike, so they have no repeatable order; give each "
                          "table a field of its own, such as an id, or keep a list");
    }

    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, unsorted, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, unsorted);
    lua_settop(L, unsorted);
    return count;
}

/* The loop holds a constant and not its contents, which a recorder would read on every tick. */
static void push_loop(lua_State *L, int table, int contents) {
    for (int i = rtkl_push_ordered_keys(L, contents); i > 0; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, LOOP_KEYS - 1 + i);
    }
    lua_pushvalue(L, table);
    lua_rawseti(L, -2, LOOP_TABLE);
    lua_pushinteger(L, LOOP_KEYS);
    lua_rawseti(L, -2, LOOP_POSITION);
}

static int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    bool is_constant = rtkl_push_constant_contents(L, 1);
    if (!is_constant && luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        /* Only an iterator that a twin has made rewinds with the task. */
        rtkl_to_twin(L);
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    if (is_constant || lua_istable(L, 1)) {
        lua_pushcfunction(L, step_loop);
        push_loop(L, 1, is_constant ? 2 : 1);
    } else {
        lua_pushcfunction(L, ordered_next);
        lua_pushvalue(L, 1);
    }
    lua_pushnil(L);
    return 3;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("ordered_next", ordered_next, "fun(map: table, key?: any): any, any",
                  "`next`, in an order that is the same in every run."),
    RTKL_FUNCTION("ordered_pairs", ordered_pairs, "fun(map: any): function, any, any",
                  "`pairs`, in an order that is the same in every run."),
    {0},
};

void rtkl_open_key_order(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
