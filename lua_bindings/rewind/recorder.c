/* `world:recorder` and `world:snapshot`. */
#include "lua_bindings/module.h"
#include "lua_bindings/rewind/include.h"
#include "lua_bindings/rewind/marker_list.h"
#include "lua_bindings/stock.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/bindings.h"
#include "world/events.h"

#include <retake/rollback.h>

RTKL_STOCK_KIND(recorder_kind, "recorder")
RTKL_STOCK_KIND(inclusion_kind, "inclusion")
RTKL_STOCK_KIND(host_state_kind, "host_state")
RTKL_STOCK_KIND(snapshot_kind, "snapshot")

static rtk_recorder check_recorder(lua_State *L, rtk_world **world) {
    const rtk_object *self = rtkl_check_self(L, 1, recorder_kind(), world);
    return (rtk_recorder){self->id};
}

static int world_recorder(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "recorder", 2);
    rtk_recorder_def def = rtk_recorder_default();
    rtkl_read_struct(&reader, 2, recorder_kind()->def, &def,
                     RTKL_KEYS("only", "except", "speed", "rewindable"));
    rtk_selection selection = rtkl_read_selection(&reader, 2);
    rtk_recorder recorder;
    rtkl_try(L, world, rtk_recorder_create(world, &def, &selection, &recorder));
    return rtkl_push_created(L, 2, world, recorder.id);
}

/* ---- Points ---- */

static rtk_point read_point(rtkl_reader *reader, int index) {
    static const rtk_field tick = {.type = RTK_FIELD_INT64};
    static const rtk_field ago = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    static const char expected[] = "a marker's name, { tick = n } or { ago = seconds }";
    index = lua_absindex(reader->L, index);
    if (lua_type(reader->L, index) == LUA_TSTRING)
        return rtk_at_marker(rtkl_read_text(reader, index));
    if (!lua_istable(reader->L, index))
        rtkl_reader_expected(reader, index, expected);
    /* With `name`, an entry of `markers` is a point too. */
    rtkl_read_struct(reader, index, NULL, NULL, RTKL_KEYS("tick", "ago", "marker", "name"));
    rtk_point point = {RTK_POINT_DEFAULT};
    int given = 0;
    if (rtkl_enter(reader, index, "tick")) {
        point = rtk_at_tick(rtkl_read_value(reader, -1, &tick).integer);
        given++;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "ago")) {
        point = rtk_ago(rtkl_read_value(reader, -1, &ago).number);
        given++;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "marker")) {
        point = rtk_at_marker(rtkl_read_text(reader, -1));
        given++;
        rtkl_leave(reader);
    }
    if (given != 1)
        rtkl_reader_error(reader, "expected one of %s", expected);
    return point;
}

static int mark(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtkl_try(L, world, rtk_recorder_mark(world, self, rtkl_check_text(L, 2, "recorder: mark")));
    return 0;
}

/* A list, in which a name also finds its tick. */
void rtkl_push_markers(lua_State *L, const rtk_marker *markers, size_t count) {
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, 0, 1);
    lua_createtable(L, 0, (int)count);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, markers[i].tick);
        lua_setfield(L, -2, markers[i].name);
        lua_createtable(L, 0, 2);
        lua_pushstring(L, markers[i].name);
        lua_setfield(L, -2, "name");
        lua_pushinteger(L, markers[i].tick);
        lua_setfield(L, -2, "tick");
        lua_rawseti(L, -4, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static int get_markers(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    size_t count = rtk_recorder_markers(world, self, NULL, 0);
    rtk_marker *markers = lua_newuserdatauv(L, count * sizeof *markers, 0);
    rtk_recorder_markers(world, self, markers, count);
    rtkl_push_markers(L, markers, count);
    return 1;
}

/* ---- Moving in time ---- */

static int seek(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    lua_settop(L, 2);
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, world, "recorder: seek");
    rtkl_try(L, world, rtk_recorder_seek(world, self, read_point(&reader, 2)));
    return 0;
}

static const rtk_field playback_fields[] = {
    RTK_DOUBLE(rtk_playback_def, speed, "Seconds of history a second.", RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_playback_def, hold, "Whether it waits at the end."),
};

static rtk_playback_def read_playback(lua_State *L, rtk_world *world, const char *subject) {
    static const rtk_struct table = {RTK_STRUCT("playback", rtk_playback_def, playback_fields)};
    rtk_playback_def def = rtk_playback_default();
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, subject, 2);
    rtkl_read_struct(&reader, 2, &table, &def, RTKL_KEYS("from", "to"));
    if (rtkl_enter(&reader, 2, "from")) {
        def.from = read_point(&reader, -1);
        rtkl_leave(&reader);
    }
    if (rtkl_enter(&reader, 2, "to")) {
        def.to = read_point(&reader, -1);
        rtkl_leave(&reader);
    }
    return def;
}

static int start_rewind(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtk_playback_def def = read_playback(L, world, "recorder: rewind");
    rtkl_try(L, world, rtk_recorder_rewind(world, self, &def));
    return 0;
}

static int play(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtk_playback_def def = read_playback(L, world, "recorder: play");
    rtkl_try(L, world, rtk_recorder_play(world, self, &def));
    return 0;
}

static int resume(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtkl_try(L, world, rtk_recorder_resume(world, self));
    return 0;
}

/* ---- What it covers ---- */

/* It may be dead: a rewind can bring it back. */
static rtk_id check_covered(lua_State *L, rtk_world *world, const char *name) {
    const rtkl_handle *handle = rtkl_to_handle(L, 2);
    return handle && handle->home->world == world ? handle->id
                                                  : rtkl_check_object(L, 2, name, world, NULL);
}

static int add(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtkl_try(L, world, rtk_recorder_add(world, self, check_covered(L, world, "recorder: add")));
    return 0;
}

static int take_out(lua_State *L) {
    rtk_world *world;
    rtk_recorder self = check_recorder(L, &world);
    rtk_id object = check_covered(L, world, "recorder: remove");
    rtkl_try(L, world, rtk_recorder_remove(world, self, object));
    return 0;
}

/* ---- Snapshots ---- */

static int world_snapshot(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    if (lua_type(L, 2) == LUA_TSTRING ||
        (lua_istable(L, 2) && (lua_getfield(L, 2, "only") || lua_getfield(L, 2, "except"))))
        rtk_warn(world,
                 "world: snapshot: ignores its argument, and keeps the whole world in memory");
    rtk_snapshot snapshot;
    rtkl_try(L, world, rtk_snapshot_create(world, &snapshot));
    rtkl_push_object(L, world, snapshot.id);
    return 1;
}

static int save(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, snapshot_kind(), &world);
    if (!lua_isnoneornil(L, 2))
        rtkl_error(L, "snapshot: save: takes no argument, since a snapshot stays in memory and "
                      "writes no file");
    rtkl_try(L, world, rtk_snapshot_save(world, (rtk_snapshot){self->id}));
    return 0;
}

static int restore(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, snapshot_kind(), &world);
    if (!lua_isnoneornil(L, 2))
        rtkl_error(L, "snapshot: restore: takes no argument, since a snapshot stays in memory and "
                      "reads no file");
    rtkl_try(L, world, rtk_snapshot_restore(world, (rtk_snapshot){self->id}));
    return 0;
}

static int end_resimulation(lua_State *L) {
    rtk_world_end_resimulation(rtkl_check_world(L, 1));
    return 0;
}

/* ---- Opening ---- */

#define POINT "string|{ tick?: integer, ago?: number }"
#define OWN_STATE "{ record: (fun(): any), restore: fun(value: any), name?: string }"
#define PLAYBACK                                                                                   \
    "fun(options?: { from?: " POINT ", to?: " POINT ", speed?: number, hold?: boolean })"

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("recorder", world_recorder,
                  "fun(options?: retake.RecorderOptions|{ only?: table, except?: table }): "
                  "retake.Recorder",
                  "Records the world now and after every tick, until it is destroyed."),
    RTKL_FUNCTION("snapshot", world_snapshot, "fun(): retake.Snapshot",
                  "Saves the world as it is, in memory."),
    RTKL_FUNCTION(
        "include", rtkl_world_include, "fun(state: " OWN_STATE "): retake.HostState",
        "Makes state of the script's own part of the hash, snapshots, saves and history."),
    RTKL_FUNCTION(
        "end_resimulation", end_resimulation, "fun()",
        "Makes the ticks from here on count as new, as after going back to a checkpoint."),
    {0},
};

static const rtkl_member recorder_members[] = {
    RTKL_FUNCTION("mark", mark, "fun(name: string)", "Names the world's tick."),
    RTKL_PROPERTY("markers", get_markers, NULL, "{ name: string, tick: integer }[]",
                  "Earliest first. `markers[name]` is that marker's tick."),
    RTKL_FUNCTION("seek", seek, "fun(point: " POINT ")",
                  "Makes what it covers exactly as it was then."),
    RTKL_FUNCTION("rewind", start_rewind, PLAYBACK,
                  "Goes backwards as the world is stepped, then goes on from there."),
    RTKL_FUNCTION("play", play, PLAYBACK,
                  "Shows history without simulating, then returns to the present."),
    RTKL_FUNCTION("resume", resume, "fun()",
                  "Ends a rewind where it is, or a play by returning to the present."),
    RTKL_FUNCTION("add", add, "fun(object: any)", "Covers it, and all that belongs to it."),
    RTKL_FUNCTION("remove", take_out, "fun(object: any)",
                  "Leaves it out, with all that belongs to it."),
    RTKL_FUNCTION("include", rtkl_recorder_include, "fun(state: " OWN_STATE "): retake.Inclusion",
                  "Records and restores state of the script's own."),
    {0},
};

static const rtkl_member snapshot_members[] = {
    RTKL_FUNCTION("save", save, "fun()", "Replaces it with the world as it is."),
    RTKL_FUNCTION("restore", restore, "fun()", "Makes the world exactly as it was saved."),
    {0},
};

void rtkl_open_recorders(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, recorder_kind(), recorder_members);
    rtkl_extend(L, inclusion_kind(), NULL);
    rtkl_extend(L, host_state_kind(), NULL);
    rtkl_extend(L, snapshot_kind(), snapshot_members);
}
