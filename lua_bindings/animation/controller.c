/* What a script can do with a controller. */
#include "lua_bindings/animation/controller.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/module.h"

#include <stdlib.h>
#include <string.h>

RTKL_STOCK_ASSET_KIND(controller_kind, "controller")

/* Two keys may mean one clip, and Lua's order must not decide between them. */
static int compare_overrides(const void *left, const void *right) {
    const rtk_clip_override *a = left, *b = right;
    if (!a->name != !b->name)
        return a->name ? -1 : 1;
    if (a->name)
        return strcmp(a->name, b->name);
    const rtk_asset *first = (const void *)a->clip, *second = (const void *)b->clip;
    return (first->digest > second->digest) - (first->digest < second->digest);
}

static rtk_clip_override *read_overrides(rtkl_reader *reader, uint32_t *count) {
    static const rtk_field clip = {.type = RTK_FIELD_ASSET, .refers_to = "clip"};
    lua_State *L = reader->L;
    if (!lua_istable(L, -1))
        rtkl_reader_expected(reader, -1, "a table");
    rtkl_open_constant(L, -1);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ++*count;
    rtk_clip_override *overrides = rtkl_scratch(reader, *count, sizeof *overrides);
    lua_pushnil(L);
    for (uint32_t i = 0; i < *count && lua_next(L, -2); i++) {
        rtk_clip_override *each = &overrides[i];
        if (lua_type(L, -2) == LUA_TSTRING)
            each->name = rtkl_read_text(reader, -2);
        else
            each->clip = rtkl_read_value(reader, -2, &clip).asset;
        rtkl_descend(reader, each->name ? each->name : rtk_asset_name(each->clip), 0);
        each->replacement = rtkl_read_value(reader, -1, &clip).asset;
        rtkl_leave(reader);
    }
    lua_pop(L, 1);
    qsort(overrides, *count, sizeof *overrides, compare_overrides);
    return overrides;
}

static const rtk_controller *check_controller(lua_State *L) {
    return rtkl_check_asset(L, 1, controller_kind());
}

static int controller_with(lua_State *L) {
    const rtk_controller *source = check_controller(L);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "controller", 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS("name", "clips"));
    const char *name = rtkl_read_text_at(&reader, 2, "name");
    const rtk_clip_override *overrides = NULL;
    uint32_t count = 0;
    if (rtkl_enter(&reader, 2, "clips")) {
        overrides = read_overrides(&reader, &count);
        rtkl_leave(&reader);
    }
    rtk_controller *derived;
    rtk_error error;
    if (rtk_controller_derive(NULL, source, name, overrides, count, &derived, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &derived, &error);
}

static int controller_graph(lua_State *L) {
    const rtk_controller *controller = check_controller(L);
    size_t length = rtk_controller_graph(controller, NULL, 0);
    luaL_Buffer buffer;
    rtk_controller_graph(controller, luaL_buffinitsize(L, &buffer, length + 1), length + 1);
    luaL_pushresultsize(&buffer, length);
    return 1;
}

static int controller_parameters(lua_State *L) {
    uint32_t count;
    const rtk_parameter_def *parameters = rtk_controller_parameters(check_controller(L), &count);
    lua_createtable(L, 0, (int)count);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushstring(L, rtkl_parameter_types[parameters[i].type]);
        lua_setfield(L, -2, parameters[i].name);
    }
    return 1;
}

static const rtkl_member members[] = {
    RTKL_PROPERTY("parameters", controller_parameters, NULL, "table<string, string>",
                  "Each parameter's type, by its name."),
    RTKL_FUNCTION("with", controller_with,
                  "fun(options: retake.ControllerChanges): retake.Controller",
                  "The same machines with other `clips`, keyed by the old ones or their names."),
    RTKL_FUNCTION("graph", controller_graph, "fun(): string",
                  "Its states and transitions, as text for Graphviz."),
    {0},
};

static const rtkl_member functions[] = {
    RTKL_FUNCTION("controller", rtkl_controller_new,
                  "fun(options: retake.ControllerOptions): retake.Controller",
                  "State machines, from `parameters`, `states`, `transitions` and `layers`."),
    {0},
};

void rtkl_open_controllers(lua_State *L) {
    rtkl_add_shorthand(L, &rtkl_mask_shorthand);
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, controller_kind(), members);
    rtkl_declare_options(L, layer_fields());
    rtkl_declare_options(L, state_fields());
    rtkl_declare_options(L, transition_fields());
}
