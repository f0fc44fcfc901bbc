/* `retake.world`: its life, its clock, timers, random numbers and the hash. */
#include "lua_bindings/base/collector.h"
#include "lua_bindings/data/data.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/bindings.h"
#include "lua_bindings/world/handle.h"
#include "world/entity.h"
#include "world/events.h"
#include "world/timer.h"

#include <inttypes.h>

static const char worlds_key;

/* ---- The world's side in Lua ---- */

static rtkl_world *home_of_observer(rtk_observer *observer) {
    return (rtkl_world *)((char *)observer - offsetof(rtkl_world, observer));
}

void rtkl_push_world(lua_State *L, const rtk_world *world, int slot) {
    rtkl_push_registry_table(L, &worlds_key, "v");
    if (lua_rawgetp(L, -1, world) == LUA_TNIL)
        rtkl_error(L, "the world has been collected");
    if (slot) {
        lua_getiuservalue(L, -1, slot);
        lua_remove(L, -2);
    }
    lua_remove(L, -2);
}

typedef struct holding {
    rtk_world *world;
    const rtk_asset *asset;
    bool held;
} holding;

static int keep_or_drop(lua_State *L) {
    const holding *change = lua_touserdata(L, 1);
    rtkl_push_world(L, change->world, RTKL_WORLD_ASSETS);
    if (change->held)
        rtkl_push_asset_userdata(L, change->asset);
    else
        lua_pushnil(L);
    lua_rawsetp(L, -2, change->asset);
    return 0;
}

static bool holds(rtk_observer *observer, const rtk_asset *asset, bool held) {
    rtk_world *world = home_of_observer(observer)->world;
    return rtkl_protect(world, keep_or_drop, &(holding){world, asset, held}) == RTK_OK;
}

rtkl_world *rtkl_home_of(const rtk_world *world) {
    for (rtk_observer *observer = world->observers; observer; observer = observer->next) {
        if (observer->holds == holds)
            return home_of_observer(observer);
    }
    return NULL;
}

static int world_gc(lua_State *L) {
    rtkl_world *home = lua_touserdata(L, 1);
    rtk_world_destroy(home->world);
    home->world = NULL;
    return 0;
}

static int world_destroy(lua_State *L) {
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    if (handle && handle->kind == &rtk_world_kind && !handle->home->world)
        return 0;
    rtk_world *world = rtkl_check_world(L, 1);
    if (rtk_is_busy(world))
        rtkl_error(L, "a world cannot be destroyed from inside its own callback");
    if (rtkl_to_handle(L, 2)) {
        rtk_warn(world, "world: destroy: frees the whole world; an object has its own destroy");
        rtkl_try(L, world, rtk_settle(world));
    }
    return world_gc(L);
}

static void give_table(lua_State *L, int slot, const char *mode) {
    rtkl_new_weak_table(L, mode);
    lua_setiuservalue(L, -2, slot);
}

static void print_warning(rtk_observer *observer, const char *message) {
    (void)observer;
    fprintf(stderr, "retake: warning: %s\n", message);
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

/* On Ctrl-C, `lua` sets a hook that raises an error at the next call. A world with no callbacks
 * would never make one. */
static void let_hooks_run(rtk_observer *observer) {
    const rtkl_world *home = home_of_observer(observer);
    if (lua_gethookmask(home->main_thread))
        rtk_defer(home->world, rtkl_protect(home->world, do_nothing, NULL));
}

static int world_new(lua_State *L) {
    rtk_world_def def = rtk_world_default();
    rtkl_read_options(L, 1, NULL, &rtk_world_kind, &def);
    rtkl_push_registry_table(L, &worlds_key, "v");
    rtkl_weigh_worlds(L, -1);
    lua_pop(L, 1);

    rtkl_world *home = lua_newuserdatauv(L, sizeof *home, RTKL_WORLD_VALUES);
    *home = (rtkl_world){{&rtkl_handle_tag, home, &rtk_world_kind},
                         {.frame_done = let_hooks_run, .holds = holds, .warned = print_warning}};
    rtkl_push_class(L, &rtk_world_kind);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -2, RTKL_HANDLE_WORLD);
    give_table(L, RTKL_WORLD_HANDLES, "v");
    give_table(L, RTKL_WORLD_ASSETS, NULL);
    give_table(L, RTKL_WORLD_DATA, NULL);
    give_table(L, RTKL_WORLD_FORMER_DATA, "v");
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    home->main_thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    home->functions = rtkl_functions_reference(L);
    home->vec3_class = rtkl_vec3_class_reference(L);

    rtk_error error;
    if (rtk_world_create(&def, &home->world, &error) != RTK_OK)
        rtkl_error(L, "%s", error.message);
    home->handle.id = rtk_world_id(home->world);
    rtk_observe(home->world, &home->observer);
    rtkl_install_saver(L, home->world);
    rtkl_push_registry_table(L, &worlds_key, "v");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, home->world);
    return rtkl_push_created(L, 1, home->world, home->handle.id);
}

/* ---- The clock ---- */

static int64_t check_integer(lua_State *L, int index, const char *name) {
    return rtkl_check_value(L, index, name, &(rtk_field){.type = RTK_FIELD_INT64}).integer;
}

static int world_step(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    int64_t frames = lua_isnoneornil(L, 2) ? 1 : check_integer(L, 2, "world: step");
    rtkl_try(L, world, rtk_world_step(world, frames));
    return 0;
}

static int world_run(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_try(L, world, rtk_world_run(world, rtkl_check_number(L, 2, "world: run: seconds")));
    return 0;
}

static int world_update(lua_State *L) {
    static const rtk_field any_length = {.type = RTK_FIELD_DOUBLE, .flags = RTK_ENDLESS};
    rtk_world *world = rtkl_check_world(L, 1);
    double dt = rtkl_check_value(L, 2, "world: update: dt", &any_length).number;
    rtkl_try(L, world, rtk_world_update(world, dt));
    return 0;
}

static int world_shift_origin(lua_State *L) {
    static const rtk_field point = {.type = RTK_FIELD_VEC3};
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_vec3 offset = rtkl_check_value(L, 2, "world: shift_origin: offset", &point).vec3;
    rtkl_try(L, world, rtk_world_shift_origin(world, offset));
    return 0;
}

static int start_timer(lua_State *L, const char *subject, bool repeats) {
    rtk_world *world;
    const rtk_object *owner = rtkl_check_self(L, 1, NULL, &world);
    lua_settop(L, 4);
    rtk_timer_def def = rtk_timer_default();
    if (!lua_isnil(L, 4))
        rtkl_read_options(L, 4, world, &rtk_timer_kind, &def);
    def.seconds = rtkl_check_number(L, 2, subject);
    def.handler = rtkl_check_function(L, 3, subject);
    def.repeats = repeats;
    rtk_id timer;
    rtkl_try(L, world, rtk_timer_create(world, owner->id, &def, &timer));
    if (!lua_isnil(L, 4))
        return rtkl_push_created(L, 4, world, timer);
    rtkl_push_object(L, world, timer);
    return 1;
}

static int after(lua_State *L) {
    return start_timer(L, "after", false);
}

static int every(lua_State *L) {
    return start_timer(L, "every", true);
}

static int world_random(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    int given = lua_gettop(L) - 1;
    if (given == 0) {
        lua_pushnumber(L, rtk_random(world));
        return 1;
    }
    int64_t low = given == 1 ? 1 : check_integer(L, 2, "world: random");
    int64_t high = check_integer(L, given == 1 ? 2 : 3, "world: random");
    if (given == 1 && high == 0) {
        low = INT64_MIN;
        high = INT64_MAX;
    }
    if (low > high)
        rtkl_error(L, "world: random: the interval from %" PRId64 " to %" PRId64 " is empty", low,
                   high);
    lua_pushinteger(L, rtk_random_integer(world, low, high));
    return 1;
}

/* ---- Finding and hashing ---- */

/* Dead objects are allowed: a rewind may bring them back. */
static rtk_id read_selected(rtkl_reader *reader) {
    const rtkl_handle *handle = rtkl_to_handle(reader->L, -1);
    if (handle && handle->home->world == reader->world)
        return handle->id;
    static const rtk_field any_object = {.type = RTK_FIELD_OBJECT, .flags = RTK_REQUIRED};
    return rtkl_read_value(reader, -1, &any_object).object;
}

static size_t count_keys(lua_State *L) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        count++;
    return count;
}

static const rtk_id *read_objects(rtkl_reader *reader, int table, const char *key, size_t *count) {
    if (!rtkl_enter(reader, table, key))
        return NULL;
    bool is_list = lua_istable(reader->L, -1);
    *count = is_list ? rtkl_read_length(reader, -1) : 1;
    if (is_list && count_keys(reader->L) > *count)
        rtk_warn(reader->world, "%s: is a list of objects, so its other keys are ignored", key);
    rtk_id *ids = rtkl_scratch(reader, *count, sizeof *ids);
    for (size_t i = 0; i < *count; i++) {
        if (is_list)
            rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        ids[i] = read_selected(reader);
        if (is_list)
            rtkl_leave(reader);
    }
    rtkl_leave(reader);
    return ids;
}

rtk_selection rtkl_read_selection(rtkl_reader *reader, int table) {
    rtk_selection selection = {0};
    selection.only = read_objects(reader, table, "only", &selection.only_count);
    selection.except = read_objects(reader, table, "except", &selection.except_count);
    return selection;
}

static int world_hash(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "world: hash", 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS("only", "except"));
    rtk_selection selection = rtkl_read_selection(&reader, 2);
    uint64_t hash = 0;
    rtkl_try(L, world, rtk_world_hash(world, &selection, &hash));
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    lua_pushstring(L, text);
    return 1;
}

/* A kind may be asked for before the world has any of it, so every declared kind counts. */
static const char *check_kind(lua_State *L, int index, const rtk_world *world,
                              const char *subject) {
    const char *name = rtkl_check_text(L, index, subject);
    for (size_t i = 0; i < world->store.pools.count; i++) {
        if (rtk_kind_answers_to(world->store.pools.items[i]->kind, name))
            return name;
    }
    rtk_suggestion suggestion = {.wrong = name};
    rtkl_push_declarations(L);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        const rtk_kind *kind = ((const rtkl_declaration *)lua_touserdata(L, -1))->kind;
        lua_pop(L, 1);
        if (kind && rtk_kind_answers_to(kind, name))
            return name;
        rtk_suggest(&suggestion, kind ? kind->name : NULL);
    }
    rtk_error error;
    rtk_error_set_unknown(&error, "kind", &suggestion);
    rtkl_error(L, "%s: %s", subject, error.message);
}

static int world_find(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    const char *path = rtkl_check_text(L, 2, "world: find");
    const char *kind = lua_isnoneornil(L, 3) ? NULL : check_kind(L, 3, world, "world: find");
    rtkl_push_object(L, world, rtk_find(world, path, kind));
    return 1;
}

static int push_objects(lua_State *L, rtk_world *world, const char *kind) {
    size_t count = rtk_objects(world, kind, NULL, 0);
    rtk_id *ids = lua_newuserdatauv(L, count * sizeof *ids, 0);
    size_t still = rtk_objects(world, kind, ids, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        rtkl_push_object(L, world, ids[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int world_entities(lua_State *L) {
    return push_objects(L, rtkl_check_world(L, 1), rtk_entity_kind.name);
}

static int world_objects(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    return push_objects(L, world, check_kind(L, 2, world, "world: objects"));
}

/* ---- Opening ---- */

static const rtkl_member functions[] = {
    RTKL_FUNCTION("world", world_new, "fun(options?: retake.WorldOptions): retake.World",
                  "A new, empty world."),
    {0},
};

const rtkl_member rtkl_gameplay_members[] = {
    RTKL_PROPERTY("data", rtkl_get_data, rtkl_set_data, "table",
                  "A plain table for the script's own state, recorded and hashed."),
    RTKL_FUNCTION(
        "after", after,
        "fun(seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer",
        "Calls the function once, later. The timer rewinds and dies with its owner."),
    RTKL_FUNCTION(
        "every", every,
        "fun(seconds: number, handler: function, options?: retake.TimerOptions): retake.Timer",
        "Calls the function again and again, without drift."),
    {0},
};

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("step", world_step, "fun(frames?: integer)", "Runs frames of one tick each."),
    RTKL_FUNCTION("run", world_run, "fun(seconds: number)",
                  "Steps for that many unscaled seconds."),
    RTKL_FUNCTION("update", world_update, "fun(dt: number)",
                  "One frame of a real loop: the ticks that have come due, then the frame stage."),
    RTKL_FUNCTION("shift_origin", world_shift_origin, "fun(offset: retake.Vec3|number[])",
                  "Makes that point the origin, and moves everything so that nothing is seen to."),
    RTKL_FUNCTION("random", world_random, "fun(m?: integer, n?: integer): number",
                  "As `math.random`, but seeded and recorded."),
    RTKL_FUNCTION("hash", world_hash, "fun(selection?: { only?: table, except?: table }): string",
                  "Equal for equal states, within one release."),
    RTKL_FUNCTION("find", world_find, "fun(path: string, kind?: string): any",
                  "The oldest object with that name or \"parent/child\" path, or nil."),
    RTKL_FUNCTION("entities", world_entities, "fun(): retake.Entity[]",
                  "All of them, oldest first."),
    RTKL_FUNCTION("objects", world_objects, "fun(kind: string): any[]",
                  "All objects of a kind, such as \"vcam\", oldest first."),
    RTKL_FUNCTION("destroy", world_destroy, "fun()", "Frees it now, not when it is collected."),
    {0},
};

static const rtkl_member connection_members[] = {
    RTKL_FUNCTION("disconnect", rtkl_destroy, "fun()", "Stops the calls."),
    {0},
};

static const rtkl_member timer_members[] = {
    RTKL_FUNCTION("cancel", rtkl_destroy, "fun()", "Stops it."),
    RTKL_FUNCTION("disconnect", rtkl_destroy, "fun()", "The same, as for a connection."),
    {0},
};

void rtkl_open_world(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, &rtk_world_kind, rtkl_gameplay_members);
    rtkl_push_class(L, &rtk_world_kind);
    lua_pushcfunction(L, world_gc);
    lua_setfield(L, -2, "__gc");
    lua_pop(L, 1);

    rtkl_extend(L, &rtk_timer_kind, timer_members);
    rtkl_extend(L, &rtk_connection_kind, connection_members);
    rtkl_extend(L, &rtk_tick_connection_kind, connection_members);
    rtkl_extend(L, &rtk_late_tick_connection_kind, connection_members);
    rtkl_extend(L, &rtk_frame_connection_kind, connection_members);
}
