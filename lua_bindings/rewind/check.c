/* What `retake run --check-rewind` is made of. */
#include "lua_bindings/module.h"

#include <retake/divergence.h>

static int start(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_try(L, world, rtk_rewind_check_start(world));
    return 0;
}

static void set_integer(lua_State *L, const char *key, int64_t value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, *text ? text : NULL);
    lua_setfield(L, -2, key);
}

static void set_place(lua_State *L, const rtk_host_value *callback) {
    rtkl_push_asset(L, callback);
    if (!lua_isfunction(L, -1) || lua_iscfunction(L, -1)) {
        lua_pop(L, 1);
        return;
    }
    lua_Debug function;
    lua_getinfo(L, ">S", &function);
    const char *file = function.source[0] == '@' ? function.source + 1 : function.short_src;
    lua_pushfstring(L, "%s:%d", file, function.linedefined);
    lua_setfield(L, -2, "place");
}

static int finish(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_rewind_report report;
    rtkl_try(L, world, rtk_rewind_check_finish(world, &report));
    lua_newtable(L);
    set_integer(L, "frames", report.frames);
    set_integer(L, "seeks", report.seeks);
    if (report.difference.found) {
        set_integer(L, "tick", report.tick);
        set_integer(L, "from_tick", report.from_tick);
        set_text(L, "object", report.difference.object);
        set_text(L, "field", report.difference.field);
        set_text(L, "first", report.difference.in_world);
        set_text(L, "replayed", report.difference.in_image);
        set_text(L, "caller", report.caller);
        set_place(L, report.callback);
        set_text(L, "failure", report.failure.status == RTK_OK ? "" : report.failure.message);
    }
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("start_rewind_check", start, "fun(world: retake.World)",
                  "Logs the world's every frame from now on."),
    RTKL_FUNCTION("finish_rewind_check", finish, "fun(world: retake.World): table",
                  "Replays them, and reports the first difference."),
    {0},
};

void rtkl_open_rewind_check(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
