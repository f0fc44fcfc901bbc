/* Assets in Lua, and Lua values as assets.
 *
 * The core never holds a Lua reference. A wrapped value hangs from its wrapper's userdata, and that
 * from the userdata of each asset that uses it and of each world that holds one. So Lua's collector
 * sees every cycle. */
#include "lua_bindings/base/collector.h"
#include "lua_bindings/userdata.h"

#include <string.h>

typedef struct asset_userdata {
    const void *tag;
    const rtk_asset *asset; /* NULL once collected. */
} asset_userdata;

enum { KEPT = 1 }; /* A wrapper's value, or the userdata of the wrappers that an asset uses. */

static const char asset_tag, proxies_key;

/* A weak table has each wrapped function under its host value's number. The numbers count up, so
 * the callbacks of a crowd are found side by side. */
static const char functions_key;
/* No two Lua states share a number, since a host can carry an asset from one to another. */
static atomic_llong last_number;

const rtk_asset *rtkl_to_asset(lua_State *L, int index) {
    const asset_userdata *userdata = rtkl_to_tagged(L, index, &asset_tag);
    return userdata ? userdata->asset : NULL;
}

const void *rtkl_check_asset(lua_State *L, int index, const rtk_asset_kind *kind) {
    const rtk_asset *asset = rtkl_to_asset(L, index);
    if (!asset || (kind && asset->kind != kind))
        rtkl_error(L, "expected %s, got %s%s", kind ? kind->name : "an asset",
                   rtkl_type_name(L, index),
                   index == 1 ? " (a method is called with a colon)" : "");
    return asset;
}

static int asset_index(lua_State *L) {
    const rtk_asset *asset = rtkl_check_asset(L, 1, NULL);
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(1));
    if (type == LUA_TLIGHTUSERDATA)
        return ((const rtkl_member *)lua_touserdata(L, -1))->get(L);
    if (type != LUA_TNIL)
        return 1;
    rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
    rtkl_suggest_members(L, lua_upvalueindex(1), &suggestion);
    rtk_error error;
    rtk_error_set_unknown(&error, "property", &suggestion);
    rtkl_error(L, "%s '%s': %s", asset->kind->name, asset->name, error.message);
}

static int asset_newindex(lua_State *L) {
    const rtk_asset *asset = rtkl_check_asset(L, 1, NULL);
    rtkl_error(L, "%s '%s': %s: an asset is immutable; make another from it", asset->kind->name,
               asset->name, luaL_tolstring(L, 2, NULL));
}

static int asset_tostring(lua_State *L) {
    const rtk_asset *asset = rtkl_check_asset(L, 1, NULL);
    lua_pushfstring(L, *asset->name ? "%s '%s'" : "%s", asset->kind->name, asset->name);
    return 1;
}

static int asset_gc(lua_State *L) {
    asset_userdata *userdata = lua_touserdata(L, 1);
    const rtk_host_value *value = (const void *)userdata->asset;
    /* The function may outlive its wrapper, and be wrapped again and again. */
    if (rtk_asset_is(value, &rtk_host_value_kind) && value->number &&
        lua_rawgetp(L, LUA_REGISTRYINDEX, &functions_key) == LUA_TTABLE) {
        lua_pushnil(L);
        lua_rawseti(L, -2, value->number);
    }
    rtk_release(userdata->asset);
    userdata->asset = NULL;
    return 0;
}

static int asset_name(lua_State *L) {
    const char *name = rtk_asset_name(rtkl_check_asset(L, 1, NULL));
    lua_pushstring(L, *name ? name : NULL);
    return 1;
}

static void push_asset_class(lua_State *L, const rtk_asset_kind *kind) {
    static const luaL_Reg metamethods[] = {{"__index", asset_index},
                                           {"__newindex", asset_newindex},
                                           {"__tostring", asset_tostring},
                                           {"__gc", asset_gc},
                                           {0}};
    static const rtkl_member common[] = {
        RTKL_PROPERTY("name", asset_name, NULL, "string?", "The name it was given."), {0}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, kind) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    rtkl_new_class(L, kind, kind->name, metamethods);
    rtkl_add_members(L, common);
}

void rtkl_extend_asset(lua_State *L, const rtk_asset_kind *kind, const rtkl_member *members) {
    push_asset_class(L, kind);
    rtkl_add_members(L, members);
    lua_pop(L, 1);
    rtkl_declare(L, (rtkl_declaration){.asset_kind = kind, .members = members});
}

/* Pushes the asset's userdata, or nil and returns false if it has none. */
static bool push_known(lua_State *L, const rtk_asset *asset) {
    luaL_checkstack(L, 8, NULL);
    rtkl_push_registry_table(L, &proxies_key, "v");
    bool known = lua_rawgetp(L, -1, asset) != LUA_TNIL;
    lua_remove(L, -2);
    return known;
}

void rtkl_push_asset_userdata(lua_State *L, const rtk_asset *asset) {
    if (push_known(L, asset))
        return;
    lua_pop(L, 1);
    asset_userdata *userdata = lua_newuserdatauv(L, sizeof *userdata, 1);
    *userdata = (asset_userdata){&asset_tag, NULL};
    push_asset_class(L, asset->kind);
    lua_setmetatable(L, -2);
    rtk_retain(asset);
    userdata->asset = asset;

    if (asset->has_host_values && asset->uses.count) {
        lua_newtable(L);
        for (size_t i = 0; i < asset->uses.count; i++) {
            if (asset->uses.items[i]->has_host_values) {
                rtkl_push_asset_userdata(L, asset->uses.items[i]);
                lua_rawsetp(L, -2, asset->uses.items[i]);
            }
        }
        lua_setiuservalue(L, -2, KEPT);
    }
    rtkl_push_registry_table(L, &proxies_key, "v");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, asset);
    lua_pop(L, 1);
}

void rtkl_push_asset(lua_State *L, const void *asset) {
    if (!asset) {
        lua_pushnil(L);
    } else if (!rtk_asset_is(asset, &rtk_host_value_kind)) {
        rtkl_push_asset_userdata(L, asset);
    } else if (push_known(L, asset)) {
        lua_getiuservalue(L, -1, KEPT);
        lua_remove(L, -2);
    }
}

static int push_argument(lua_State *L) {
    rtkl_push_asset_userdata(L, lua_touserdata(L, 1));
    return 1;
}

int rtkl_push_built(lua_State *L, rtk_status status, const void *asset, const rtk_error *error) {
    if (status != RTK_OK)
        rtkl_error(L, "%s", error->message);
    void *built;
    memcpy(&built, asset, sizeof built);
    lua_pushcfunction(L, push_argument);
    lua_pushlightuserdata(L, built);
    int result = lua_pcall(L, 1, 1, 0);
    size_t bytes = rtkl_weight_of(built);
    rtk_release(built);
    if (result != LUA_OK)
        return lua_error(L);
    rtkl_note_allocation(L, bytes);
    return 1;
}

/* ---- Lua values as assets ---- */

typedef struct handler_call {
    const rtk_host_value *function;
    rtk_world *world;
    const rtk_event *event;
} handler_call;

static int call_with_arguments(lua_State *L) {
    const handler_call *call = lua_touserdata(L, 1);
    rtkl_push_asset(L, call->function);
    for (uint32_t i = 0; i < call->event->argument_count; i++)
        rtkl_push_value(L, call->world, call->event->arguments[i]);
    lua_call(L, (int)call->event->argument_count, 0);
    return 0;
}

static rtk_status call_handler(void *context, rtk_world *world, const rtk_event *event) {
    if (event->argument_count == 1 && event->arguments[0].type == RTK_TYPE_NUMBER)
        return rtkl_call_with_number(world, context, event->arguments[0].number);
    return rtkl_protect(world, call_with_arguments, &(handler_call){context, world, event});
}

int rtkl_functions_reference(lua_State *L) {
    rtkl_push_registry_table(L, &functions_key, "v");
    lua_pop(L, 1);
    return rtkl_reference_of(L, &functions_key);
}

static void number_function(lua_State *L, int index, rtk_host_value *value) {
    value->number = atomic_fetch_add_explicit(&last_number, 1, memory_order_relaxed) + 1;
    rtkl_push_registry_table(L, &functions_key, "v");
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, value->number);
    lua_pop(L, 1);
}

const rtk_host_value *rtkl_push_host_value(lua_State *L, int index) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, 4, NULL);
    rtk_host_value_def def = {.call = lua_isfunction(L, index) ? call_handler : NULL};
    rtk_host_value *value = NULL;
    rtk_error error;
    rtkl_push_built(L, rtk_host_value_create(NULL, &def, &value, &error), &value, &error);
    value->def.context = value;
    if (def.call)
        number_function(L, index, value);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, KEPT);
    return value;
}

const rtk_host_value *rtkl_check_function(lua_State *L, int index, const char *name) {
    if (!lua_isfunction(L, index))
        rtkl_error(L, "%s: expected a function, got %s", name, rtkl_type_name(L, index));
    return rtkl_push_host_value(L, index);
}
