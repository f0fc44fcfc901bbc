/* `world.input`. */
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"

typedef rtk_status input_writer(rtk_world *world, const char *action, rtk_value value);

static int write_action(lua_State *L, input_writer *write) {
    rtk_world *world;
    rtkl_check_self(L, 1, &rtk_input_kind, &world);
    lua_settop(L, 3);
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, world, "input");
    reader.name = rtkl_check_text(L, 2, "input: action");
    rtkl_try(L, world, write(world, reader.name, rtkl_read_value(&reader, 3, NULL)));
    return 0;
}

static int input_set(lua_State *L) {
    return write_action(L, rtk_input_set);
}

static int input_add(lua_State *L) {
    return write_action(L, rtk_input_add);
}

static rtk_action read_action(lua_State *L) {
    rtk_world *world;
    rtkl_check_self(L, 1, &rtk_input_kind, &world);
    return rtk_input_read(world, rtkl_check_text(L, 2, "input: action"));
}

static int input_axis(lua_State *L) {
    rtkl_push_vec3(L, read_action(L).axis);
    return 1;
}

static int input_value(lua_State *L) {
    lua_pushnumber(L, read_action(L).value);
    return 1;
}

static int input_down(lua_State *L) {
    lua_pushboolean(L, read_action(L).down);
    return 1;
}

static int input_pressed(lua_State *L) {
    lua_pushboolean(L, read_action(L).pressed);
    return 1;
}

static int input_released(lua_State *L) {
    lua_pushboolean(L, read_action(L).released);
    return 1;
}

static int input_delta(lua_State *L) {
    rtkl_push_value(L, NULL, read_action(L).delta);
    return 1;
}

static const rtkl_member members[] = {
    RTKL_FUNCTION("set", input_set, "fun(action: string, value: boolean|number|retake.Vector)",
                  "Sets an action until it is set again."),
    RTKL_FUNCTION("add", input_add, "fun(action: string, delta: number|retake.Vector)",
                  "Adds to an action's delta, such as a mouse's travel."),
    RTKL_FUNCTION("axis", input_axis, "fun(action: string): retake.Vec3",
                  "Its value as a vector: +x right, +z forward."),
    RTKL_FUNCTION("value", input_value, "fun(action: string): number",
                  "Its value as a number: 0 or 1 for a boolean, the length of a vector."),
    RTKL_FUNCTION("down", input_down, "fun(action: string): boolean", "Whether it is not zero."),
    RTKL_FUNCTION("pressed", input_pressed, "fun(action: string): boolean",
                  "True for one tick, and one frame, each time it goes down."),
    RTKL_FUNCTION("released", input_released, "fun(action: string): boolean",
                  "True for one tick, and one frame, each time it comes up."),
    RTKL_FUNCTION(
        "delta", input_delta, "fun(action: string): any",
        "What was added since the last tick or frame: a number or a vec3, as it was added."),
    {0},
};

void rtkl_open_input(lua_State *L) {
    rtkl_extend(L, &rtk_input_kind, members);
}
