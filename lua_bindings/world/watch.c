/* Watching a world from Lua. Unlike a connection a watcher is not state, so tests and tools leave
 * the hash as it is, and go on through rewinds. */
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"
#include "sequence/outlet.h"
#include "world/original.h"

typedef struct watcher {
    rtk_observer observer;
    rtk_world *world;
    rtk_frame frame;
    int64_t ticks; /* In this frame so far. */
    const char *calling;
} watcher;

enum { FUNCTIONS = 1 };

static int call_function(lua_State *L) {
    const watcher *self = lua_touserdata(L, 1);
    rtkl_push_world(L, self->world, RTKL_WORLD_ASSETS);
    lua_rawgetp(L, -1, self);
    lua_getiuservalue(L, -1, FUNCTIONS);
    if (lua_getfield(L, -1, self->calling) == LUA_TFUNCTION) {
        lua_pushnumber(L, self->frame.dt);
        lua_pushinteger(L, self->ticks);
        lua_call(L, 2, 0);
    }
    return 0;
}

static void call(watcher *self, const char *name) {
    self->calling = name;
    self->world->callback_depth++;
    rtk_defer(self->world, rtkl_protect(self->world, call_function, self));
    self->world->callback_depth--;
}

static void frame_begins(rtk_observer *observer, const rtk_frame *frame) {
    ((watcher *)observer)->frame = *frame;
    ((watcher *)observer)->ticks = 0;
}

static void tick_done(rtk_observer *observer, bool ends_frame) {
    (void)ends_frame;
    ((watcher *)observer)->ticks++;
    call((watcher *)observer, "tick");
}

static void frame_done(rtk_observer *observer) {
    call((watcher *)observer, "frame");
}

static int watch(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    rtkl_push_world(L, world, RTKL_WORLD_ASSETS);
    watcher *self = lua_newuserdatauv(L, sizeof *self, 1);
    *self = (watcher){
        {.frame_begins = frame_begins, .tick_done = tick_done, .frame_done = frame_done}, world};
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, FUNCTIONS);
    lua_rawsetp(L, -2, self);
    rtk_observe(world, &self->observer);
    return 0;
}

/* It recurses so that every present value is read before any is written. Two properties may share
 * their storage, as "position" and "position.x" do. */
static rtk_status swap_from(rtk_world *world, rtk_id object, uint32_t skipped) {
    uint32_t index = 0;
    RTK_EACH_OWNED (rtk_original, each, world, object, &rtk_original_kind) {
        rtk_outlet outlet;
        if (index++ < skipped ||
            rtk_outlet_find(world, object, rtk_text(world, each->path), &outlet) != RTK_OK)
            continue;
        rtk_value original = rtk_value_load(world, &each->value);
        rtk_original *edited = rtk_edit(each);
        RTK_TRY(rtk_value_store(world, rtk_outlet_read(world, &outlet), &edited->value));
        RTK_TRY(swap_from(world, object, index));
        return rtk_outlet_write(world, &outlet, original);
    }
    return RTK_OK;
}

static int swap_originals(lua_State *L) {
    rtk_world *world;
    const rtk_object *object = rtkl_check_self(L, 1, NULL, &world);
    rtkl_try(L, world, swap_from(world, object->id, 0));
    return 0;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "watch", watch,
        "fun(world: retake.World, functions: { tick?: function, frame?: function })",
        "Calls them after each tick and frame, with the frame's dt and its ticks so far."),
    RTKL_FUNCTION("replace_method", rtkl_replace_method,
                  "fun(object: any, name: string, method: function)",
                  "Replaces a method for all objects of that kind, so that a tool sees its calls."),
    RTKL_FUNCTION("swap_originals", swap_originals, "fun(object: any)",
                  "Exchanges the value of each animated property with the one that it had before."),
    {0},
};

void rtkl_open_watch(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
