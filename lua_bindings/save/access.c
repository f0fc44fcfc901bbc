/* What a helper may ask of a world that is being saved or loaded. The class retake.save.Access in
 * scripts/retake/save/init.lua describes each function. */
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/format.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

#include <string.h>

static rtk_save_index *index_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static rtk_world *world_of(lua_State *L) {
    return index_of(L)->world;
}

/* ---- Values ---- */

static int classify(lua_State *L) {
    static const char *const names[] = {
        [RTKL_PLAIN] = "plain",     [RTKL_OBJECT] = "object",     [RTKL_VECTOR] = "vector",
        [RTKL_ASSET] = "asset",     [RTKL_CONSTANT] = "constant", [RTKL_TABLE] = "table",
        [RTKL_CLOSURE] = "closure", [RTKL_OTHER] = "other"};
    rtkl_sort sort = rtkl_sort_of(L, 1, world_of(L));
    lua_pushstring(L, names[sort]);
    uint64_t digest;
    if (sort != RTKL_CONSTANT || !rtkl_is_fixed(L, 1, &digest))
        return 1;
    lua_pushinteger(L, (lua_Integer)digest);
    return 2;
}

static int is_state(lua_State *L) {
    rtk_world *world = world_of(L);
    lua_pushboolean(L, rtkl_home_of(world)->data &&
                           rtkl_find_mirror(world, rtkl_mirror_id(L, rtkl_data_of(L, world), 1)));
    return 1;
}

static int cannot_rewind(lua_State *L) {
    lua_pushstring(L, rtkl_cannot_rewind(L, 1));
    return 1;
}

static int prototype_of(lua_State *L) {
    if (!lua_isfunction(L, 1) || lua_iscfunction(L, 1))
        return 0;
    bool can_read = lua_toboolean(L, lua_upvalueindex(2));
    lua_pushlightuserdata(L, (void *)rtkl_prototype_of(L, 1, can_read));
    return 1;
}

static int owner_of(lua_State *L) {
    const rtkl_data *data = rtkl_home_of(world_of(L))->data;
    rtkl_push_object(L, world_of(L), data ? rtkl_data_owner(data, lua_topointer(L, 1)) : 0);
    return 1;
}

static int world_roots(lua_State *L) {
    rtkl_push_world_roots(L, world_of(L));
    return 1;
}

static int script_roots(lua_State *L) {
    rtkl_push_named_roots(L);
    rtkl_push_running_roots(L);
    return 2;
}

static int standard_values(lua_State *L) {
    rtkl_push_standard_values(L);
    return 1;
}

/* ---- Assets ---- */

rtk_saved_asset *rtkl_saved_asset(lua_State *L, const rtk_save_index *index, lua_Integer number) {
    if (number < 1 || (uint64_t)number > index->assets.count)
        rtkl_refuse_saved_values(L);
    return &index->assets.items[number - 1];
}

static int setup_has(lua_State *L) {
    lua_pushboolean(L,
                    rtk_setup_has_asset(rtk_setup_of(world_of(L)), rtkl_check_asset(L, 1, NULL)));
    return 1;
}

static int values_within(lua_State *L) {
    rtkl_push_values_within(L, rtkl_check_asset(L, 1, NULL));
    return 1;
}

static int parts_of(lua_State *L) {
    rtkl_push_parts(L, rtkl_check_asset(L, 1, NULL));
    return 1;
}

static int offer(lua_State *L) {
    rtkl_check_memory(L, rtk_offer_asset(index_of(L), rtkl_check_asset(L, 1, NULL)));
    return 0;
}

static int match(lua_State *L) {
    rtk_saved_asset *saved = rtkl_saved_asset(L, index_of(L), lua_tointeger(L, 1));
    uint32_t number = (uint32_t)lua_tointeger(L, 1);
    if (rtkl_to_asset(L, 2))
        saved->hint = rtkl_to_asset(L, 2);
    const rtk_asset *found = rtk_match_asset(index_of(L), number, lua_toboolean(L, 3));
    rtkl_push_asset(L, found);
    if (found)
        return 1;
    rtk_refuse_missing_asset(index_of(L), number);
    lua_pushstring(L, rtk_world_error(world_of(L)));
    return 2;
}

/* Most callbacks stay where they are, and so need no new wrapper. */
static const void *wrap_value(lua_State *L, int index, const rtk_asset *hint) {
    if (lua_isfunction(L, index) && hint && hint->kind == &rtk_host_value_kind) {
        rtkl_push_asset(L, hint);
        if (lua_rawequal(L, index, -1))
            return hint;
    }
    return rtkl_push_host_value(L, index);
}

/* The world holds it at once, since nothing else may keep it until the load is done. */
void rtkl_provide_asset(lua_State *L, const rtk_save_index *index, rtk_saved_asset *saved) {
    int value = lua_gettop(L);
    const void *asset = strcmp(saved->kind, rtk_host_value_kind.name) == 0
                            ? wrap_value(L, value, saved->hint)
                            : rtkl_to_asset(L, value);
    if (!asset)
        rtkl_refuse_saved_values(L);
    rtk_asset_key key;
    rtkl_try(L, index->world, rtk_hold(index->world, asset, &key));
    saved->asset = asset;
    lua_settop(L, value - 1);
}

/* ---- The access ---- */

/* Pushes each class's table of members, by the name of its kind. */
static void push_classes(lua_State *L) {
    lua_newtable(L);
    int classes = lua_gettop(L);
    rtkl_push_declarations(L);
    for (lua_Integer i = 1; lua_rawgeti(L, classes + 1, i) != LUA_TNIL; i++) {
        const rtkl_declaration *each = lua_touserdata(L, -1);
        const void *kind = each->kind ? (const void *)each->kind : each->asset_kind;
        if (kind && lua_rawgetp(L, LUA_REGISTRYINDEX, kind) == LUA_TTABLE) {
            lua_rawgeti(L, -1, RTKL_CLASS_MEMBERS);
            lua_setfield(L, classes, each->kind ? each->kind->name : each->asset_kind->name);
        }
        lua_settop(L, classes + 1);
    }
    lua_settop(L, classes);
}

void rtkl_push_save_access(lua_State *L, rtk_save_index *index) {
    static const luaL_Reg functions[] = {{"classify", classify},
                                         {"is_state", is_state},
                                         {"cannot_rewind", cannot_rewind},
                                         {"prototype_of", prototype_of},
                                         {"owner_of", owner_of},
                                         {"world_roots", world_roots},
                                         {"script_roots", script_roots},
                                         {"standard_values", standard_values},
                                         {"search", rtkl_survey_values},
                                         {"setup_has", setup_has},
                                         {"values_within", values_within},
                                         {"parts_of", parts_of},
                                         {"offer", offer},
                                         {"match", match},
                                         {0}};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    int access = lua_gettop(L);
    lua_pushlightuserdata(L, index);
    lua_pushboolean(L, rtkl_can_read_prototypes(L));
    luaL_setfuncs(L, functions, 2);
    rtkl_push_recipes(L);
    lua_setfield(L, access, "builders");
    lua_setfield(L, access, "recipes");
    rtkl_push_save_notes(L, index->world);
    lua_setfield(L, access, "notes");
    push_classes(L);
    lua_setfield(L, access, "classes");
    rtkl_set_flag(L, "locals", rtkl_has_locals(index->world));
}
