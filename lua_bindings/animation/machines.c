/* What the viewer's animator panel reads: a controller's outline, and each change of state. */
#include "lua_bindings/animation/animator.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"

#include <math.h>
#include <retake/machines.h>

RTKL_STOCK_ASSET_KIND(controller_kind, "controller")

static void set_index(lua_State *L, const char *key, int32_t index) {
    if (index != RTK_NO_INDEX) {
        lua_pushinteger(L, index + 1);
        lua_setfield(L, -2, key);
    }
}

/* ---- The outline ---- */

static void push_state(lua_State *L, const rtk_state_outline *state) {
    lua_createtable(L, 0, 4);
    rtkl_set_text(L, "name", state->name);
    rtkl_set_text(L, "path", state->path);
    set_index(L, "parent", state->parent);
    set_index(L, "default", state->default_state);
}

static void push_transition(lua_State *L, const rtk_transition_outline *transition) {
    const rtk_transition_def *def = transition->def;
    lua_createtable(L, 0, 8);
    set_index(L, "source", transition->source);
    set_index(L, "target", transition->target);
    rtkl_set_flag(L, "from_any", transition->from_any);
    rtkl_set_flag(L, "from_entry", transition->from_entry);
    rtkl_set_flag(L, "exits", transition->exits);
    rtkl_set_flag(L, "active", transition->active);
    rtkl_set_text(L, "when", def->when);
    if (def->exit_time >= 0)
        rtkl_set_number(L, "exit_time", def->exit_time);
    if (def->earliest != 0 || def->latest != 0)
        rtkl_set_number(L, "earliest", def->earliest);
    if (def->latest > 0 && isfinite(def->latest))
        rtkl_set_number(L, "latest", def->latest);
}

static int outline_controller(lua_State *L) {
    const rtk_controller *controller = rtkl_check_asset(L, 1, controller_kind());
    lua_createtable(L, 0, 3);
    lua_newtable(L);
    rtk_state_outline state;
    for (uint32_t i = 0; rtk_controller_state(controller, i, &state); i++) {
        push_state(L, &state);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "states");
    lua_newtable(L);
    rtk_transition_outline transition;
    for (uint32_t i = 0; rtk_controller_transition(controller, i, &transition); i++) {
        push_transition(L, &transition);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "transitions");
    lua_newtable(L);
    for (uint32_t i = 0; rtk_controller_machine(controller, i) != RTK_NO_INDEX; i++) {
        lua_pushinteger(L, rtk_controller_machine(controller, i) + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "machines");
    return 1;
}

static int parameter_names(lua_State *L) {
    rtk_world *world;
    const void *animator = rtkl_check_self(L, 1, animator_kind(), &world);
    const rtk_dynamic_properties *parameters = animator_kind()->dynamic;
    lua_newtable(L);
    for (size_t i = 0; parameters->name_at(world, animator, i); i++) {
        lua_pushstring(L, parameters->name_at(world, animator, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* ---- Watching ---- */

/* Its address is the key of the watcher's table among a world's assets. */
static const char watcher_key;

typedef struct report {
    rtk_world *world;
    const rtk_state_change *change;
} report;

static int push_watcher_field(lua_State *L, const rtk_world *world, const char *key) {
    rtkl_push_world(L, world, RTKL_WORLD_ASSETS);
    lua_rawgetp(L, -1, &watcher_key);
    return lua_getfield(L, -1, key);
}

static void set_inputs(lua_State *L, const rtk_state_change *change) {
    lua_createtable(L, 0, (int)change->parameter_count);
    for (uint32_t i = 0; i < change->parameter_count; i++) {
        const rtk_parameter_value *each = &change->parameters[i];
        if (each->type == RTK_PARAMETER_FLOAT || each->type == RTK_PARAMETER_INT)
            rtkl_set_number(L, each->name, each->value);
        else
            rtkl_set_flag(L, each->name, each->value != 0);
    }
    lua_setfield(L, -2, "parameters");
    lua_newtable(L);
    for (uint32_t i = 0; i < change->open_window_count; i++)
        rtkl_set_flag(L, change->open_windows[i], true);
    lua_setfield(L, -2, "open_windows");
}

static int append_change(lua_State *L) {
    const report *self = lua_touserdata(L, 1);
    const rtk_state_change *change = self->change;
    if (push_watcher_field(L, self->world, "changes") != LUA_TTABLE)
        return 0;
    lua_createtable(L, 0, 12);
    rtkl_push_object(L, self->world, change->animator.id);
    lua_setfield(L, -2, "animator");
    rtkl_set_text(L, "layer", change->layer);
    rtkl_set_text(L, "from", change->from);
    rtkl_set_text(L, "to", change->to);
    set_index(L, "transition", change->transition);
    rtkl_set_number(L, "cycles", change->cycles);
    rtkl_set_number(L, "seconds", change->seconds);
    rtkl_set_flag(L, "interrupts", change->interrupts);
    set_inputs(L, change);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    return 0;
}

static int call_before_tick(lua_State *L) {
    if (push_watcher_field(L, lua_touserdata(L, 1), "before_tick") == LUA_TFUNCTION)
        lua_call(L, 0, 0);
    return 0;
}

static void enter_lua(rtk_world *world, lua_CFunction function, void *context) {
    world->callback_depth++;
    rtk_defer(world, rtkl_protect(world, function, context));
    world->callback_depth--;
}

static void state_changes(void *world, const rtk_state_change *change) {
    enter_lua(world, append_change, &(report){world, change});
}

static void before_tick(void *world) {
    enter_lua(world, call_before_tick, world);
}

static int watch_animators(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    rtkl_push_world(L, world, RTKL_WORLD_ASSETS);
    lua_pushvalue(L, 2);
    lua_rawsetp(L, -2, &watcher_key);
    rtk_animator_watcher watcher = {before_tick, state_changes, world};
    rtkl_try(L, world, rtk_watch_animators(world, &watcher));
    return 0;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("outline_controller", outline_controller,
                  "fun(controller: retake.Controller): table",
                  "Its `states`, its `transitions`, and its layers' outermost `machines`."),
    RTKL_FUNCTION("parameter_names", parameter_names, "fun(animator: retake.Animator): string[]",
                  "The names of its parameters, with those that it has without a controller."),
    RTKL_FUNCTION(
        "watch_animators", watch_animators,
        "fun(world: retake.World, watcher: { changes?: table[], before_tick?: function })",
        "Appends each change of state to `changes`, and calls `before_tick` just before "
        "the animators advance."),
    {0},
};

void rtkl_open_machines(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
