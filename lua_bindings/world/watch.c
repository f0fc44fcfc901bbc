/* Watching a world from Lua. Unlike a connection a watcher is not state, so tests and tools leave
 * the hash as it is, and go on through rewinds. */
#include "base/field.h"
#include "base/value.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"
#include "world/original.h"
#include "world/property.h"

#include <stdio.h>
#include <string.h>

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

/* For a path such as "position.x", `part` is the float's index. Otherwise it is -1. */
static bool find_animated(rtk_world *world, const rtk_original *original, rtk_property *property,
                          int *part) {
    char path[256];
    snprintf(path, sizeof path, "%s", rtk_text(world, original->path));
    size_t length = strlen(path);
    bool is_part = length > 2 && path[length - 2] == '.';
    if (is_part)
        path[length - 2] = '\0';
    if (rtk_property_find(world, original->object.owner, path, property) != RTK_OK)
        return false;
    rtk_type type = rtk_field_value_type(property->field);
    *part = is_part ? rtk_type_float_named(type, path[length - 1]) : -1;
    return !is_part || *part >= 0;
}

/* It recurses so that every present value is read before any is written. Two properties may share
 * their storage, as "position" and "position.x" do. */
static rtk_status swap_from(rtk_world *world, const rtk_original *original) {
    if (!original)
        return RTK_OK;
    const rtk_original *next = rtk_next(original, RTK_BY_OWNER);
    rtk_property property;
    int part;
    if (!find_animated(world, original, &property, &part))
        return swap_from(world, next);
    const void *object = rtk_lookup_any(world, property.object);
    rtk_value saved = rtk_value_load(world, &original->value);
    rtk_value value = rtk_property_get(world, object, &property);
    rtk_original *edited = rtk_edit(original);
    RTK_TRY(rtk_value_store(world, part < 0 ? value : rtk_number_value(value.floats[part]),
                            &edited->value));
    RTK_TRY(swap_from(world, next));
    if (part >= 0) {
        value = rtk_property_get(world, object, &property);
        value.floats[part] = (float)saved.number;
        saved = value;
    } else if (saved.type == RTK_TYPE_OBJECT && !rtk_alive(world, saved.object)) {
        saved = rtk_nil_value();
    }
    return rtk_property_set(world, object, &property, saved);
}

static int swap_originals(lua_State *L) {
    rtk_world *world;
    const rtk_object *object = rtkl_check_self(L, 1, NULL, &world);
    rtkl_try(L, world, swap_from(world, rtk_first_owned(world, object->id, &rtk_original_kind)));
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
