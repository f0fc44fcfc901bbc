/* `world:export`. */
#include "lua_bindings/module.h"
#include "lua_bindings/sequence/bindings.h"
#include "world/world.h"

#include <retake/io.h>

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { USUAL_SECONDS = 10 };

static int close_exporter(lua_State *L) {
    rtk_exporter **exporter = lua_touserdata(L, 1);
    rtk_exporter_destroy(*exporter);
    *exporter = NULL;
    return 0;
}

static void check(lua_State *L, rtk_status status, const rtk_error *error) {
    if (status != RTK_OK)
        rtkl_error(L, "export: %s", error->message);
}

/* It is destroyed when the call ends, by an error or not. */
static rtk_exporter *push_exporter(lua_State *L, rtk_world *world, const rtk_exporter_def *def) {
    rtk_exporter **exporter = lua_newuserdatauv(L, sizeof(rtk_exporter *), 0);
    *exporter = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_exporter);
    lua_setfield(L, -2, "__close");
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    rtk_error error;
    check(L, rtk_exporter_create_with(NULL, world, def, exporter, &error), &error);
    return *exporter;
}

/* Runs one frame, and gives the seconds so far; or is false at the end. */
static bool call_step(lua_State *L, int step, double *time) {
    lua_pushvalue(L, step);
    lua_call(L, 0, 1);
    bool more = lua_toboolean(L, -1);
    if (more)
        *time = rtkl_check_number(L, lua_gettop(L), "export: what step returns");
    lua_pop(L, 1);
    return more;
}

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), count = strlen(ending);
    bool matches = length >= count;
    for (size_t i = 0; matches && i < count; i++)
        matches = tolower((unsigned char)path[length - count + i]) == ending[i];
    return matches;
}

static rtk_exporter_def read_def(rtkl_reader *reader, int options, const char *path) {
    static const rtk_field fields[] = {RTK_BOOL(rtk_exporter_def, shots, "")};
    static const rtk_struct table = {RTK_STRUCT("export", rtk_exporter_def, fields)};
    rtk_exporter_def def = rtk_exporter_default();
    rtkl_read_struct(reader, options, &table, &def, RTKL_KEYS("seconds", "step", "rate"));
    if (rtkl_enter(reader, options, "rate")) {
        def.rate = rtkl_read_frame_rate(reader);
        rtkl_leave(reader);
    }
    if (ends_with(path, ".srt"))
        def.format = RTK_EXPORT_SRT;
    if (ends_with(path, ".otio"))
        def.format = RTK_EXPORT_OTIO;
    return def;
}

static void push_warnings(lua_State *L, const rtk_exporter *exporter) {
    lua_newtable(L);
    for (size_t i = 0; rtk_exporter_warning(exporter, i); i++) {
        lua_pushstring(L, rtk_exporter_warning(exporter, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int world_export(lua_State *L) {
    static const rtk_field not_negative = {.type = RTK_FIELD_DOUBLE, RTK_RANGE(0, 1e5)};
    rtk_world *world = rtkl_check_world(L, 1);
    const char *path = rtkl_check_text(L, 2, "export: path");
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "export", 3);
    rtk_exporter_def def = read_def(&reader, 3, path);
    int step = lua_getfield(L, 3, "step") == LUA_TNIL ? 0 : lua_gettop(L);
    if (step && !lua_isfunction(L, step))
        rtkl_error(L, "export: step: expected a function, got %s", rtkl_type_name(L, step));
    double seconds = step ? INFINITY : USUAL_SECONDS;
    if (rtkl_enter(&reader, 3, "seconds")) {
        seconds = rtkl_read_value(&reader, -1, &not_negative).number;
        rtkl_leave(&reader);
    }
    rtk_value rate;
    rtkl_try(L, world, rtk_get(world, rtk_world_id(world), "tick_rate", &rate));

    rtk_exporter *exporter = push_exporter(L, world, &def);
    rtk_error error;
    double time = 0, dt = 1 / (double)rate.integer;
    check(L, rtk_exporter_capture(exporter, time, &error), &error);
    while (time + dt / 2 < seconds) {
        if (!step) {
            rtkl_try(L, world, rtk_world_step(world, 1));
            time += dt;
        } else if (!call_step(L, step, &time)) {
            break;
        }
        rtkl_check_world(L, 1);
        check(L, rtk_exporter_capture(exporter, time, &error), &error);
    }
    rtkl_check_world(L, 1);
    check(L, rtk_exporter_save(exporter, path, &error), &error);
    lua_pushnumber(L, time);
    push_warnings(L, exporter);
    return 2;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION(
        "export", world_export,
        "fun(path: string, options?: {seconds?: number, shots?: boolean, rate?: number|string, step?: fun(): number?}): number, string[]",
        "Steps the world and saves its scene as a .glb, its subtitles as an .srt, or its cuts as an .otio; gives "
        "the seconds baked, and warnings. A `step` runs each frame itself and returns the seconds so far, or nil."),
    {0},
};

void rtkl_open_export(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
}
