/* `retake.constant`: a read-only copy of a table, which is hashed once and never read again.
 *
 * Lua can only refuse a write to a key that is absent. So a script gets an empty table, called a
 * view here, whose metatable leads to the hidden copy. */
#include "lua_bindings/data/constant.h"

#include "lua_bindings/data/digest.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

#include <string.h>

enum { DIGEST_LEVELS = 2 };

static const char views_key; /* Its table has the view of each hidden copy. */

/* A save goes by these; see scripts/retake/save/constants.lua. The first two are items of a view's
 * metatable. The last is the registry's name for a weak set. */
enum { CONTENTS = 1, WHOLE };
static const char with_functions[] = "retake.constants with functions";

static int refuse_write(lua_State *L) {
    rtkl_error(L, "cannot set '%s': the table is a constant", luaL_tolstring(L, 2, NULL));
}

bool rtkl_push_constant_contents(lua_State *L, int index) {
    if (!lua_istable(L, index) || !lua_getmetatable(L, index))
        return false;
    lua_pushliteral(L, "__newindex");
    lua_rawget(L, -2);
    bool is_view = lua_tocfunction(L, -1) == refuse_write;
    lua_pop(L, 1);
    if (is_view)
        lua_rawgeti(L, -1, CONTENTS);
    lua_remove(L, is_view ? -2 : -1);
    return is_view;
}

void rtkl_open_constant(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (rtkl_push_constant_contents(L, index))
        lua_replace(L, index);
}

void rtkl_close_constant(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return;
    index = lua_absindex(L, index);
    rtkl_push_registry_table(L, &views_key, "k");
    lua_pushvalue(L, index);
    if (lua_rawget(L, -2) != LUA_TNIL)
        lua_copy(L, -1, index);
    lua_pop(L, 2);
}

/* The keys are weak, so a view lives for as long as its copy is in use. */
static void remember_view(lua_State *L, int view) {
    rtkl_push_registry_table(L, &views_key, "k");
    rtkl_push_constant_contents(L, view);
    lua_pushvalue(L, view);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static void push_contents(lua_State *L) {
    luaL_argexpected(L, rtkl_push_constant_contents(L, 1), 1, "constant");
}

static int view_length(lua_State *L) {
    push_contents(L);
    lua_len(L, -1);
    return 1;
}

static int view_next(lua_State *L) {
    lua_settop(L, 2);
    push_contents(L);
    lua_pushvalue(L, 2);
    return lua_next(L, 3) ? 2 : 0;
}

static int view_pairs(lua_State *L) {
    lua_pushcfunction(L, view_next);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/* ---- Making one ---- */

/* These are stack slots. The list has every table that was met, level by level. The maps have each
 * one's view, and its place in the list. */
enum { ORIGINAL = 1, ORIGINALS, VIEWS, PLACES };

/* Replaces the value on top of the stack with what the constant holds in its place. */
static void replace_with_view(lua_State *L) {
    uint64_t digest;
    if (!lua_istable(L, -1) || rtkl_is_fixed(L, -1, &digest))
        return;
    lua_pushvalue(L, -1);
    if (lua_rawget(L, VIEWS) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_Integer place = (lua_Integer)lua_rawlen(L, ORIGINALS) + 1;
        lua_pushvalue(L, -1);
        lua_rawseti(L, ORIGINALS, place);
        lua_pushinteger(L, place);
        lua_rawsetp(L, PLACES, lua_topointer(L, -2));
        lua_newtable(L);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, VIEWS);
    }
    lua_remove(L, -2);
}

/* The original's metamethods carry over, so an object keeps its methods and its operators. A
 * constant must not lose entries to the collector, or run the original's finalizer again. */
static void push_metamethods(lua_State *L, int original) {
    lua_createtable(L, WHOLE, 8);
    if (!lua_getmetatable(L, original))
        return;
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -5)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_pop(L, 1);
    lua_pushnil(L);
    lua_setfield(L, -2, "__mode");
    lua_pushnil(L);
    lua_setfield(L, -2, "__gc");
}

static void note_function(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, with_functions) == LUA_TNIL) {
        lua_pop(L, 1);
        rtkl_new_weak_table(L, "k");
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, with_functions);
    }
    lua_pushvalue(L, ORIGINAL);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static void push_copy(lua_State *L, int original) {
    lua_createtable(L, (int)lua_rawlen(L, original), 0);
    for (lua_pushnil(L); lua_next(L, original);) {
        if (lua_isfunction(L, -1))
            note_function(L);
        lua_pushvalue(L, -2);
        replace_with_view(L);
        lua_insert(L, -2);
        replace_with_view(L);
        lua_rawset(L, -4);
    }
    if (lua_getmetatable(L, original)) {
        lua_pop(L, 1);
        push_metamethods(L, original);
        lua_setmetatable(L, -2);
    }
}

/* Pops the hidden copy, and what `getmetatable` is to give in place of the view's own. */
static void make_view(lua_State *L, int view) {
    static const luaL_Reg metamethods[] = {
        {"__newindex", refuse_write}, {"__len", view_length}, {"__pairs", view_pairs}, {0}};
    int copy = lua_gettop(L) - 1;
    push_metamethods(L, copy);
    luaL_setfuncs(L, metamethods, 0);
    lua_insert(L, copy);
    lua_setfield(L, copy, "__metatable");
    lua_pushvalue(L, -1);
    lua_rawseti(L, copy, CONTENTS);
    lua_setfield(L, copy, "__index");
    lua_setmetatable(L, view);
    remember_view(L, view);
}

void rtkl_make_constant(lua_State *L, uint64_t digest) {
    int view = lua_gettop(L) - 2;
    make_view(L, view);
    rtkl_fix(L, view, digest);
}

/* `getmetatable` gives the original's, so a test of class works and the copy stays hidden. */
static void push_shown_metatable(lua_State *L, int original) {
    if (luaL_getmetafield(L, original, "__metatable") == LUA_TNIL && !lua_getmetatable(L, original))
        lua_pushboolean(L, false);
}

/* Pushes a table that was met, and then its view. False, with nothing pushed, past the last. */
static bool push_pair(lua_State *L, lua_Integer number, int base) {
    lua_settop(L, base);
    if (number > (lua_Integer)lua_rawlen(L, ORIGINALS))
        return false;
    lua_rawgeti(L, ORIGINALS, number);
    lua_pushvalue(L, -1);
    lua_rawget(L, VIEWS);
    return true;
}

typedef struct part {
    uint64_t digest; /* It sums the shortest ways to the table, and then takes in its contents. */
    size_t level;
} part;

/* The table on top of the stack adds its way to each table that it holds one level down. */
static void extend_ways(lua_State *L, part *parts, const part *parent) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        for (int side = -2; side <= -1; side++) { /* A key may be a table too. */
            if (!lua_istable(L, side))
                continue;
            lua_rawgetp(L, PLACES, lua_topointer(L, side));
            part *child =
                &parts[lua_tointeger(L, -1)]; /* Place 0 takes those of other constants. */
            lua_pop(L, 1);
            if (!child->level)
                child->level = parent->level + 1;
            if (child->level == parent->level + 1)
                child->digest +=
                    rtk_hash_word(rtk_hash_word(1, parent->digest), rtkl_digest(L, -2, 0));
        }
    }
}

/* Each part's digest also covers the whole, which a sum gives in any order and through cycles. */
static void fix_views(lua_State *L) {
    size_t size = (lua_rawlen(L, ORIGINALS) + 2) * sizeof(part);
    part *parts = memset(lua_newuserdatauv(L, size, 0), 0, size);
    int base = lua_gettop(L);
    uint64_t whole = 0;
    parts[1].level = 1;
    for (lua_Integer i = 1; push_pair(L, i, base); i++) {
        lua_pop(L, 1);
        extend_ways(L, parts, &parts[i]);
        parts[i].digest =
            rtk_hash_word(rtk_hash_word(0, parts[i].digest), rtkl_digest(L, -1, DIGEST_LEVELS));
        whole += parts[i].digest;
    }
    for (lua_Integer i = 1; push_pair(L, i, base); i++)
        rtkl_fix(L, -1, rtk_hash_word(rtk_hash_word(0, whole), parts[i].digest));
}

static int constant(lua_State *L) {
    if (!lua_istable(L, ORIGINAL))
        rtkl_error(L, "retake.constant: expected a table, got %s", rtkl_type_name(L, ORIGINAL));
    rtkl_fix_libraries(L);
    lua_settop(L, ORIGINAL);
    while (lua_gettop(L) < PLACES)
        lua_newtable(L);
    lua_pushvalue(L, ORIGINAL);
    replace_with_view(L);
    lua_replace(L, ORIGINAL);
    for (lua_Integer i = 1; push_pair(L, i, PLACES); i++) {
        push_copy(L, PLACES + 1);
        push_shown_metatable(L, PLACES + 1);
        make_view(L, PLACES + 2);
        lua_getmetatable(L, PLACES + 2);
        lua_pushvalue(L, ORIGINAL);
        lua_rawseti(L, -2, WHOLE);
    }
    fix_views(L);
    lua_settop(L, ORIGINAL);
    return 1;
}

static int leave_alone(lua_State *L) {
    luaL_argexpected(L, lua_istable(L, 1) || lua_isfunction(L, 1), 1, "table or function");
    rtkl_fix(L, 1, 0);
    return 0;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("constant", constant, "fun(table: table): table",
                  "A read-only copy of the table and of all tables in it. It costs a recorder "
                  "nothing."),
    {0},
};

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("leave_alone", leave_alone, "fun(value: table|function)",
                  "Keeps one of Retake's own values out of every world's `locals`."),
    {0},
};

void rtkl_open_constants(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_add_functions(L, "internal", internal_functions);
}
