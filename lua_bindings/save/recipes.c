/* Recipes. A loading process has not made the assets that the saved one made during play, so each
 * keeps the call that built it. */
#include "lua_bindings/save/recipes.h"

#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/userdata.h"

#include <ctype.h>
#include <string.h>

static const char recipes_key, builders_key, count_key;

void rtkl_push_recipes(lua_State *L) {
    rtkl_push_registry_table(L, &recipes_key, "k");
    rtkl_push_registry_table(L, &builders_key, NULL);
}

/* It is -1 until a world has begun to play. */
static lua_Integer recipe_count(lua_State *L) {
    lua_Integer count =
        lua_rawgetp(L, LUA_REGISTRYINDEX, &count_key) == LUA_TNIL ? -1 : lua_tointeger(L, -1);
    lua_pop(L, 1);
    return count;
}

lua_Integer rtkl_start_recipes(lua_State *L) {
    lua_Integer count = recipe_count(L) + 1;
    lua_pushinteger(L, count);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &count_key);
    return count;
}

/* The list on top of the stack takes the parts, and the set below it tells which it has. */
static void add_parts(lua_State *L, const rtk_asset *user) {
    for (size_t i = 0; i < user->uses.count; i++) {
        bool is_new = lua_rawgetp(L, -2, user->uses.items[i]) == LUA_TNIL;
        lua_pop(L, 1);
        if (!is_new)
            continue;
        lua_pushboolean(L, true);
        lua_rawsetp(L, -3, user->uses.items[i]);
        rtkl_push_asset_userdata(L, user->uses.items[i]);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
}

void rtkl_push_parts(lua_State *L, const rtk_asset *asset) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    lua_newtable(L);
    for (lua_Integer next = 1; asset; next++) {
        add_parts(L, asset);
        lua_rawgeti(L, -1, next);
        asset = rtkl_to_asset(L, -1);
        lua_pop(L, 1);
    }
    lua_remove(L, -2);
}

/* Only what has just been built is flagged, so no other thread can be reading it. */
static bool claim(const rtk_asset *asset) {
    bool is_new = asset && !asset->has_recipe && asset->kind != &rtk_host_value_kind &&
                  atomic_load(&((rtk_asset *)asset)->references) == 1;
    if (is_new)
        ((rtk_asset *)asset)->has_recipe = true;
    return is_new;
}

/* Adds to the set on top of the stack the parts that were built together with the asset. */
static void claim_parts(lua_State *L, const rtk_asset *asset) {
    for (size_t i = 0; i < asset->uses.count; i++) {
        if (!claim(asset->uses.items[i]))
            continue;
        claim_parts(L, asset->uses.items[i]);
        rtkl_push_asset_userdata(L, asset->uses.items[i]);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
}

/* Takes the builder's name, the asset and the arguments. */
static int note(lua_State *L) {
    int count = lua_gettop(L);
    const rtk_asset *asset = rtkl_to_asset(L, 2);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "retake.save.recipe");
    lua_call(L, 1, 1);
    lua_insert(L, 1);
    lua_createtable(L, 0, 5);
    lua_pushinteger(L, rtkl_start_recipes(L));
    lua_setfield(L, -2, "serial");
    lua_pushstring(L, rtkl_calling_file(L));
    lua_setfield(L, -2, "script");
    lua_newtable(L);
    claim_parts(L, asset);
    lua_setfield(L, -2, "own_parts");
    rtkl_push_parts(L, asset);
    lua_setfield(L, -2, "parts");
    lua_newtable(L);
    lua_getfield(L, -2, "parts");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        rtkl_push_asset(L, rtkl_to_asset(L, -1));
        lua_pushboolean(L, true);
        lua_rawset(L, -5);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
    lua_setfield(L, -2, "kept");
    rtkl_push_registry_table(L, &recipes_key, "k");
    lua_rotate(L, 2, 2);
    lua_call(L, count + 2, 0);
    return 0;
}

/* An asset with no recipe still works, so a failure here is left for a load to report. */
static void try_to_note(lua_State *L, int count) {
    lua_pushcfunction(L, note);
    lua_insert(L, -count - 1);
    if (lua_pcall(L, count, 0, 0) != LUA_OK)
        lua_pop(L, 1);
}

void rtkl_note_recipe(lua_State *L, const char *builder, int count) {
    int asset = lua_gettop(L) - count;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (recipe_count(L) >= 0 && claim(rtkl_to_asset(L, asset))) {
        lua_pushstring(L, builder);
        lua_pushvalue(L, asset);
        lua_rotate(L, asset + 1, 2);
        try_to_note(L, count + 2);
    }
    lua_settop(L, asset);
}

void rtkl_note_shorthand(lua_State *L, const char *kind, int index) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushstring(L, kind);
    lua_pushvalue(L, index);
    rtkl_note_recipe(L, "shorthand", 2);
}

static int build_shorthand(lua_State *L) {
    static const char *const kinds[] = {"spline", "polygon", "noise_profile", "mask", NULL};
    const char *kind = kinds[luaL_checkoption(L, 1, NULL, kinds)];
    lua_settop(L, 2);
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, NULL, kind);
    rtkl_push_asset(L, rtkl_read_short_asset(&reader, 2, kind));
    return 1;
}

/* ---- Builders ---- */

/* The first upvalue is the builder's own, so that it can run in this function's frame. */
enum { BUILDER = 2, NAME };

static int build(lua_State *L) {
    if (recipe_count(L) < 0)
        return lua_tocfunction(L, lua_upvalueindex(BUILDER))(L);
    int count = lua_gettop(L);
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    lua_pushvalue(L, lua_upvalueindex(BUILDER));
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    lua_call(L, count, LUA_MULTRET);
    int results = lua_gettop(L) - count;
    if (results) {
        luaL_checkstack(L, count + 1, NULL);
        lua_pushvalue(L, count + 1);
        for (int i = 1; i <= count; i++)
            lua_pushvalue(L, i);
        rtkl_note_recipe(L, lua_tostring(L, lua_upvalueindex(NAME)), count);
        lua_pop(L, 1);
    }
    return results;
}

/* Replaces a function of the table on top of the stack. */
static void wrap(lua_State *L, const char *owner, const char *name) {
    rtkl_push_registry_table(L, &builders_key, NULL);
    lua_getfield(L, -2, name);
    if (!lua_getupvalue(L, -1, 1))
        lua_pushnil(L);
    lua_insert(L, -2);
    lua_pushfstring(L, "%s.%s", owner, name);
    lua_pushvalue(L, -1);
    lua_insert(L, -4);
    lua_pushcclosure(L, build, NAME);
    lua_pushvalue(L, -1);
    lua_setfield(L, -5, name);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* "retake.BlendTree" is the type of a "blend tree". */
static bool returns_kind(const char *type, const char *kind) {
    static const char mark[] = "): retake.";
    const char *result = strstr(type, mark);
    if (!result)
        return false;
    for (result += strlen(mark); *kind; kind++) {
        if (isalnum((unsigned char)*kind) && tolower((unsigned char)*result++) != *kind)
            return false;
    }
    return !isalnum((unsigned char)*result);
}

static const rtkl_declaration *declaration_at(lua_State *L, int list, lua_Integer number) {
    lua_rawgeti(L, list, number);
    const rtkl_declaration *declaration = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return declaration;
}

static bool returns_asset(lua_State *L, int list, const rtkl_member *member) {
    const rtkl_declaration *each;
    if (!member->call || !strstr(member->type, "): retake."))
        return false;
    for (lua_Integer i = 1; (each = declaration_at(L, list, i)); i++) {
        if (each->asset_kind && returns_kind(member->type, each->asset_kind->name))
            return true;
    }
    return false;
}

static void wrap_declared(lua_State *L, int list, const rtkl_declaration *declared) {
    for (const rtkl_member *member = declared->members; member && member->name; member++) {
        if (declared->kind || declared->group || !returns_asset(L, list, member))
            continue;
        if (declared->asset_kind) {
            lua_rawgetp(L, LUA_REGISTRYINDEX, declared->asset_kind);
            lua_rawgeti(L, -1, RTKL_CLASS_MEMBERS);
        } else {
            rtkl_push_module(L);
        }
        wrap(L, declared->asset_kind ? declared->asset_kind->name : "retake", member->name);
        lua_settop(L, list);
    }
}

void rtkl_open_recipes(lua_State *L) {
    static const char *const slots[] = {"body", "aim", "noise", "extension"};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    rtkl_push_declarations(L);
    int list = lua_gettop(L);
    const rtkl_declaration *declared;
    for (lua_Integer i = 1; (declared = declaration_at(L, list, i)); i++)
        wrap_declared(L, list, declared);
    for (size_t i = 0; i < RTK_COUNT(slots); i++) {
        rtkl_push_group(L, slots[i]);
        for (lua_pushnil(L); lua_next(L, list + 1); lua_settop(L, list + 2)) {
            lua_pushvalue(L, list + 1);
            wrap(L, slots[i], lua_tostring(L, list + 2));
        }
        lua_settop(L, list);
    }
    rtkl_push_registry_table(L, &builders_key, NULL);
    lua_pushcfunction(L, build_shorthand);
    lua_setfield(L, -2, "shorthand");
    lua_settop(L, list - 1);
}
