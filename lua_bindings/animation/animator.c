/* `world:animator`, and the calls that steer one. */
#include "lua_bindings/animation/animator.h"

#include "lua_bindings/animation/controller.h"
#include "lua_bindings/module.h"

#include <math.h>
#include <string.h>

RTKL_STOCK_KIND(parameters_kind, "parameters")

static const rtk_field seconds_field = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};

void rtkl_open_animator_call(rtkl_animator_call *call, lua_State *L, const char *method,
                             int arguments) {
    const rtk_object *self = rtkl_check_self(L, 1, animator_kind(), &call->world);
    call->animator.id = self->id;
    lua_settop(L, arguments);
    rtkl_reader_open(&call->reader, L, call->world, "animator");
    call->reader.name = rtk_text(call->world, self->name);
    rtkl_descend(&call->reader, method, 0);
}

static uint32_t count_layers(const rtkl_animator_call *call) {
    uint32_t count = 0;
    while (rtk_animator_layer_name(call->world, call->animator, count))
        count++;
    return count;
}

const char *rtkl_read_layer_name(rtkl_animator_call *call, int index) {
    lua_State *L = call->reader.L;
    if (lua_type(L, index) != LUA_TNUMBER)
        return lua_isnil(L, index) ? NULL : rtkl_read_text(&call->reader, index);
    lua_Integer number = lua_tointeger(L, index);
    const char *name = NULL;
    if (number >= 1 && number <= RTK_MAX_LAYERS)
        name = rtk_animator_layer_name(call->world, call->animator, (uint32_t)number - 1);
    if (!name)
        rtkl_reader_error(&call->reader, "there is no layer %g; they are from 1 to %u",
                          lua_tonumber(L, index), count_layers(call));
    return name;
}

static int finish(rtkl_animator_call *call, rtk_status status) {
    rtkl_try(call->reader.L, call->world, status);
    return 0;
}

static int animator_new(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_animator_def def = rtk_animator_default();
    rtkl_read_options(L, 2, world, animator_kind(), &def);
    rtk_animator animator;
    rtkl_try(L, world, rtk_animator_create(world, &def, &animator));
    return rtkl_push_created(L, 2, world, animator.id);
}

/* ---- Parameters ---- */

/* Seconds that are given bare, or as the one option in a table. */
static double read_seconds(rtkl_reader *reader, int index, const char *key, double otherwise) {
    static const rtk_field endless = {.type = RTK_FIELD_DOUBLE, .flags = RTK_ENDLESS};
    if (lua_isnil(reader->L, index))
        return otherwise;
    if (!lua_istable(reader->L, index))
        return rtkl_read_value(reader, index, &endless).number;
    rtkl_read_struct(reader, index, NULL, NULL, RTKL_KEYS(key));
    if (!rtkl_enter(reader, index, key))
        return otherwise;
    double seconds = rtkl_read_value(reader, -1, &endless).number;
    rtkl_leave(reader);
    return seconds;
}

/* Most calls of a running game give a name and a finite float, and nothing in those needs
 * reading. */
static bool set_plain_number(lua_State *L) {
    if (lua_gettop(L) != 3 || lua_type(L, 2) != LUA_TSTRING || lua_type(L, 3) != LUA_TNUMBER ||
        lua_isinteger(L, 3))
        return false;
    size_t length;
    const char *name = lua_tolstring(L, 2, &length);
    double number = lua_tonumber(L, 3);
    if (!isfinite(number) || strlen(name) != length)
        return false;
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, animator_kind(), &world);
    rtkl_try(L, world,
             rtk_animator_set(world, (rtk_animator){self->id}, name, rtk_number_value(number)));
    return true;
}

static int set(lua_State *L) {
    if (set_plain_number(L))
        return 0;
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "set", 4);
    const char *name = rtkl_read_text(&call.reader, 2);
    double damping = read_seconds(&call.reader, 4, "damping", 0);
    call.reader.path[0].key = name;
    if (damping != 0)
        return finish(&call, rtk_animator_set_damped(call.world, call.animator, name,
                                                     rtkl_read_number(&call.reader, 3), damping));
    rtk_value value = rtkl_read_value(&call.reader, 3, NULL);
    return finish(&call, rtk_animator_set(call.world, call.animator, name, value));
}

static int get(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "get", 2);
    rtk_value value;
    finish(&call,
           rtk_animator_get(call.world, call.animator, rtkl_read_text(&call.reader, 2), &value));
    rtkl_push_value(L, call.world, value);
    return 1;
}

static int trigger(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "trigger", 3);
    const char *name = rtkl_read_text(&call.reader, 2);
    double expires = read_seconds(&call.reader, 3, "expires", INFINITY);
    return finish(&call, rtk_animator_trigger(call.world, call.animator, name, expires));
}

static int reset_trigger(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "reset_trigger", 2);
    const char *name = rtkl_read_text(&call.reader, 2);
    return finish(&call, rtk_animator_reset_trigger(call.world, call.animator, name));
}

/* ---- Playing ---- */

static void read_play_options(rtkl_animator_call *call, int index, rtk_play_def *def) {
    rtkl_reader *reader = &call->reader;
    if (lua_isnil(reader->L, index))
        return;
    rtkl_read_struct(reader, index, NULL, NULL,
                     RTKL_KEYS("layer", "time", "fade", "blend", "sync"));
    def->blend = rtkl_read_transition_blend(reader, index);
    if (rtkl_enter(reader, index, "layer")) {
        def->layer = rtkl_read_layer_name(call, -1);
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "time")) {
        def->time = rtkl_read_value(reader, -1, &seconds_field).number;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "sync")) {
        def->sync = rtkl_read_value(reader, -1, &(rtk_field){.type = RTK_FIELD_BOOL}).boolean;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "fade")) {
        def->fade = rtkl_read_value(reader, -1, &seconds_field).number;
        rtkl_leave(reader);
    }
}

/* `seconds, options`, where either may be left out. */
static void read_timing(rtkl_animator_call *call, int index, rtk_play_def *def) {
    lua_State *L = call->reader.L;
    if (!lua_istable(L, index) && !lua_isnil(L, index))
        def->fade = rtkl_check_number(L, index, "seconds");
    read_play_options(call, lua_istable(L, index) ? index : index + 1, def);
}

static rtk_play_def read_play(rtkl_animator_call *call, lua_State *L, const char *method,
                              double fade) {
    rtkl_open_animator_call(call, L, method, 4);
    rtk_play_def def = rtk_play_default();
    if (lua_type(L, 2) == LUA_TSTRING)
        def.state = rtkl_read_text(&call->reader, 2);
    else if (!(def.motion = rtkl_to_asset(L, 2)))
        rtkl_reader_expected(&call->reader, 2, "a state's name, a clip or a blend tree");
    def.fade = fade;
    read_timing(call, 3, &def);
    return def;
}

static int play(lua_State *L) {
    rtkl_animator_call call;
    rtk_play_def def = read_play(&call, L, "play", 0);
    return finish(&call, rtk_animator_play(call.world, call.animator, &def));
}

static int crossfade(lua_State *L) {
    rtkl_animator_call call;
    rtk_play_def def = read_play(&call, L, "crossfade", 0.25);
    return finish(&call, rtk_animator_play(call.world, call.animator, &def));
}

static int queue(lua_State *L) {
    rtkl_animator_call call;
    rtk_play_def def = read_play(&call, L, "queue", 0);
    return finish(&call, rtk_animator_queue(call.world, call.animator, &def));
}

static int stop(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "stop", 3);
    rtk_play_def def = rtk_play_default();
    read_timing(&call, 2, &def);
    return finish(&call, rtk_animator_play(call.world, call.animator, &def));
}

/* ---- Layers ---- */

static int add_layer(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "add_layer", 2);
    if (lua_isnil(L, 2))
        lua_newtable(L);
    else
        lua_pushvalue(L, 2);
    rtk_layer_def def = rtkl_read_layer(&call.reader);
    lua_pushinteger(L, count_layers(&call) + 1);
    finish(&call, rtk_animator_add_layer(call.world, call.animator, &def));
    return 1;
}

static int set_layer_weight(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "set_layer_weight", 3);
    const char *layer = rtkl_read_layer_name(&call, 2);
    double weight = rtkl_check_number(L, 3, "set_layer_weight: weight");
    return finish(&call, rtk_animator_set_layer_weight(call.world, call.animator, layer, weight));
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("animator", animator_new, "fun(options: retake.AnimatorOptions): retake.Animator",
                  "Animates an entity, with a controller or without."),
    {0},
};

#define PLAYABLE "string|retake.Clip|retake.BlendTree|retake.MotionDatabase"
#define PLAY_OPTIONS "options?: retake.CrossfadeOptions"

static const rtkl_member members[] = {
    RTKL_FUNCTION("set", set,
                  "fun(name: string, value: number|boolean, options?: { damping: number })",
                  "Sets a parameter. With `damping`, a float moves to the value over time."),
    RTKL_FUNCTION("get", get, "fun(name: string): any", "A parameter's value."),
    RTKL_FUNCTION("trigger", trigger, "fun(name: string, options?: { expires: number })",
                  "Sets a trigger, until a transition uses it or `expires` seconds have passed."),
    RTKL_FUNCTION("reset_trigger", reset_trigger, "fun(name: string)", "Clears a trigger."),
    RTKL_FUNCTION("play", play, "fun(what: " PLAYABLE ", " PLAY_OPTIONS ")",
                  "Cuts to a state or a motion. What is playing goes on, unless `time` is given."),
    RTKL_FUNCTION("crossfade", crossfade,
                  "fun(what: " PLAYABLE ", seconds?: number, " PLAY_OPTIONS ")",
                  "The same, fading over some seconds: 0.25 by default."),
    RTKL_FUNCTION("queue", queue, "fun(what: " PLAYABLE ", seconds?: number, " PLAY_OPTIONS ")",
                  "Plays it once what is playing, and all queued before it, has ended a cycle."),
    RTKL_FUNCTION("stop", stop, "fun(seconds?: number, " PLAY_OPTIONS ")",
                  "Cuts or fades a layer to nothing, so that what lies beneath it shows."),
    RTKL_FUNCTION("add_layer", add_layer, "fun(options?: retake.LayerOptions): integer",
                  "A layer on top, with a `name`, `mode`, `mask` and `weight`. Gives its number."),
    RTKL_FUNCTION("set_layer_weight", set_layer_weight,
                  "fun(layer: string|integer, weight: number)",
                  "How much of a layer shows, from 0 to 1."),
    {0},
};

void rtkl_open_animators(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, animator_kind(), members);
    rtkl_extend(L, animator_kind(), rtkl_animator_reports);
    rtkl_extend(L, parameters_kind(), NULL);
    rtkl_open_pose_editors(L);
    rtkl_open_machines(L);
}
