/* `world:save` and its kin. */
#include "lua_bindings/data/data.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/module.h"
#include "lua_bindings/save/graph.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

#include <retake/io.h>
#include <retake/save.h>
#include <string.h>

static rtk_bytes check_bytes(lua_State *L, int index, const char *name) {
    rtk_bytes bytes;
    if (lua_type(L, index) != LUA_TSTRING)
        rtkl_error(L, "%s: expected a string, got %s", name, rtkl_type_name(L, index));
    bytes.data = (const uint8_t *)lua_tolstring(L, index, &bytes.size);
    return bytes;
}

static void try_as(lua_State *L, const rtk_world *world, rtk_status status, const char *name) {
    if (status != RTK_OK)
        rtkl_error(L, "%s: %s", name, rtk_world_error(world));
}

static int serialize(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_bytes save = {0};
    try_as(L, world, rtk_world_serialize(world, &save), "world: serialize");
    lua_pushlstring(L, (const char *)save.data, save.size);
    return 1;
}

static int deserialize(lua_State *L) {
    static const char name[] = "world: deserialize";
    rtk_world *world = rtkl_check_world(L, 1);
    try_as(L, world, rtk_world_deserialize(world, check_bytes(L, 2, name)), name);
    return 0;
}

static int name_value(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    const char *name = rtkl_check_text(L, 2, "world: name_value: name");
    lua_settop(L, 3);
    rtkl_fix_libraries(L);
    if (rtkl_sort_of(L, 3, world) != RTKL_OTHER || rtkl_cannot_rewind(L, 3))
        rtkl_error(L, "world: name_value: expected a host's userdata or a C function, got %s",
                   rtkl_cannot_rewind(L, 3) ? rtkl_cannot_rewind(L, 3) : rtkl_type_name(L, 3));
    if (rtk_setup_of(world)->is_over)
        rtkl_error(L, "world: name_value: a new process would lack '%s'; name it at set-up", name);
    rtkl_push_save_notes(L, world);
    luaL_getsubtable(L, -1, "named");
    if (lua_getfield(L, -1, name) != LUA_TNIL)
        rtkl_error(L, "world: name_value: the name '%s' is taken", name);
    lua_pushvalue(L, 3);
    lua_setfield(L, -3, name);
    return 0;
}

/* ---- Files. From inside a callback, these wait until the frame has ended. ---- */

typedef struct request {
    rtk_observer observer;
    rtk_world *world;
    bool is_load;
    char path[];
} request;

static rtk_status use_file(rtk_world *world, bool is_load, const char *path) {
    rtk_error error;
    rtk_status status =
        is_load ? rtk_world_load(NULL, world, path, &error) : rtk_world_save(world, path, &error);
    return status == RTK_OK ? RTK_OK : rtk_refuse(world, status, "%s", error.message);
}

static void free_request(rtk_observer *observer) {
    rtk_free(&((request *)observer)->world->allocator, observer);
}

/* A load settles the world, and so comes back here. Only the outer call may free a request. */
static void obey(rtk_observer *observer) {
    request *self = (request *)observer;
    rtk_world *world = self->world;
    for (const rtk_observer *each = world->observers; each; each = each->next) {
        if (each->world_ends == free_request && !each->settled)
            return;
    }
    rtk_error earlier = world->deferred;
    world->deferred.status = RTK_OK;
    observer->settled = NULL;
    rtk_status status = use_file(world, self->is_load, self->path);
    world->deferred = earlier;
    rtk_defer(world, status);
    rtk_stop_observing(world, observer);
    free_request(observer);
}

static int save_or_load(lua_State *L, rtk_world *world, bool is_load, const char *path) {
    if (!rtk_is_busy(world)) {
        if (use_file(world, is_load, path) != RTK_OK)
            rtkl_error(L, "%s", rtk_world_error(world));
        return 0;
    }
    request *self = rtk_allocate(&world->allocator, 1, sizeof *self + strlen(path) + 1);
    if (!self)
        rtkl_error(L, "out of memory");
    *self = (request){{.settled = obey, .world_ends = free_request}, world, is_load};
    memcpy(self->path, path, strlen(path) + 1);
    rtk_observe(world, &self->observer);
    return 0;
}

static int save(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    return save_or_load(L, world, false, rtkl_check_text(L, 2, "world: save: path"));
}

/* It looks where `save` writes, and so not beside the script. */
static int load(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    return save_or_load(L, world, true, rtkl_check_text(L, 2, "world: load: path"));
}

/* ---- Differences ---- */

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, *text ? text : NULL);
    lua_setfield(L, -2, key);
}

static int difference_to_string(lua_State *L) {
    static const char *const keys[] = {"object", "field", "here", "there"};
    const char *texts[RTK_COUNT(keys)];
    for (size_t i = 0; i < RTK_COUNT(keys); i++) {
        lua_getfield(L, 1, keys[i]);
        texts[i] = lua_tostring(L, -1);
    }
    if (texts[2] && texts[3])
        lua_pushfstring(L, "%s: %s is %s here, and %s in the other world", texts[0], texts[1],
                        texts[2], texts[3]);
    else
        lua_pushfstring(L, "%s: %s differs in the other world", texts[0], texts[1]);
    return 1;
}

static int difference(lua_State *L) {
    static const char name[] = "world: difference";
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_difference found;
    try_as(L, world, rtk_world_difference(world, check_bytes(L, 2, name), &found), name);
    if (!found.found) {
        lua_pushnil(L);
        return 1;
    }
    lua_newtable(L);
    set_text(L, "object", found.object);
    set_text(L, "field", found.field);
    set_text(L, "here", found.in_world);
    set_text(L, "there", found.in_image);
    lua_newtable(L);
    lua_pushcfunction(L, difference_to_string);
    lua_setfield(L, -2, "__tostring");
    lua_setmetatable(L, -2);
    return 1;
}

/* ---- Inspecting ---- */

static int push_info(lua_State *L) {
    const rtk_save_info *info = lua_touserdata(L, 1);
    lua_newtable(L);
    set_text(L, "release", info->release);
    const lua_Integer numbers[] = {info->version, info->tick, info->tick_rate};
    static const char *const keys[] = {"version", "tick", "tick_rate"};
    for (size_t i = 0; i < RTK_COUNT(keys); i++) {
        lua_pushinteger(L, numbers[i]);
        lua_setfield(L, -2, keys[i]);
    }
    lua_pushlstring(L, (const char *)info->script.data, info->script.size);
    lua_setfield(L, -2, "script");
    lua_newtable(L);
    for (size_t i = 0; i < info->kind_count; i++) {
        lua_pushinteger(L, (lua_Integer)info->kinds[i].count);
        lua_setfield(L, -2, info->kinds[i].name);
    }
    lua_setfield(L, -2, "objects");
    lua_newtable(L);
    for (size_t i = 0; i < info->asset_count; i++) {
        lua_newtable(L);
        set_text(L, "kind", info->assets[i].kind);
        set_text(L, "name", info->assets[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "assets");
    return 1;
}

static int describe_save(lua_State *L) {
    rtk_save_info *info = NULL;
    rtk_error error;
    if (rtk_save_info_create(NULL, check_bytes(L, 1, "save"), &info, &error) != RTK_OK)
        rtkl_error(L, "%s", error.message);
    lua_pushcfunction(L, push_info);
    lua_pushlightuserdata(L, info);
    int result = lua_pcall(L, 1, 1, 0);
    rtk_save_info_destroy(info);
    return result == LUA_OK ? 1 : lua_error(L);
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("save", save, "fun(path: string)",
                  "Writes the whole world to a file. In a callback, it waits for the frame's end."),
    RTKL_FUNCTION("load", load, "fun(path: string)",
                  "Makes the world what the saved one was. In a callback, it waits likewise."),
    RTKL_FUNCTION("serialize", serialize, "fun(): string",
                  "The whole world as the bytes of a save."),
    RTKL_FUNCTION("deserialize", deserialize, "fun(bytes: string)", "Loads a save from its bytes."),
    RTKL_FUNCTION(
        "name_value", name_value, "fun(name: string, value: any)",
        "Gives a host's userdata or C function, at set-up, the name by which saves know it."),
    RTKL_FUNCTION("difference", difference,
                  "fun(bytes: string): { object: string, field: string, here?: string, "
                  "there?: string }?",
                  "The first object and field in which a save differs, or nil. It prints as a "
                  "sentence."),
    {0},
};

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("describe_save", describe_save, "fun(bytes: string): table",
                  "What a save holds."),
    RTKL_FUNCTION("saved_functions", rtkl_list_saved_functions, "fun(section: string): table[]",
                  "The descriptions of the functions in a save's script section."),
    {0},
};

void rtkl_open_saves(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_add_functions(L, "internal", internal_functions);
}
