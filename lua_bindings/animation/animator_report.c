/* What a script can read of an animator. */
#include "lua_bindings/animation/animator.h"

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

static int state(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "state", 2);
    rtk_layer_info info;
    const char *layer = rtkl_read_layer_name(&call, 2);
    rtkl_try(L, call.world, rtk_animator_state(call.world, call.animator, layer, &info));
    lua_createtable(L, 0, 8);
    set_text(L, "name", info.current.name);
    set_number(L, "time", info.current.time);
    set_number(L, "normalized_time", info.current.normalized_time);
    set_number(L, "duration", info.current.duration);
    if (info.in_transition) {
        set_text(L, "next", info.next.name);
        set_number(L, "next_time", info.next.time);
        set_number(L, "next_normalized_time", info.next.normalized_time);
        set_number(L, "progress", info.progress);
    }
    return 1;
}

const rtkl_member rtkl_animator_reports[] = {
    RTKL_FUNCTION("state", state, "fun(layer?: string|integer): table",
                  "A layer's `name`, `time`, `normalized_time` and `duration`; in a transition "
                  "also `next`, `next_time`, `next_normalized_time` and `progress`."),
    {0},
};
