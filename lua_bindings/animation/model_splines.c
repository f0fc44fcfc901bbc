/* A model's lines, as splines. */
#include "base/suggest.h"
#include "lua_bindings/animation/model.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "world/entity.h"

#include <retake/camera.h>
#include <retake/nodes.h>

static const char *name_of(const rtk_model_def *contents, uint32_t line) {
    return contents->nodes[contents->lines[line].node].name;
}

static int push_spline(lua_State *L, const rtk_model *model, uint32_t line,
                       const rtk_mat4 *placement) {
    rtk_spline *spline = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_model_spline(NULL, model, line, placement, &spline, &error),
                           &spline, &error);
}

static uint32_t check_line(lua_State *L, int index, const rtk_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model);
    if (!contents->line_count)
        rtkl_error(L, "model '%s': spline: it has no lines; in Blender, export with Loose Edges",
                   contents->name);
    if (lua_type(L, index) == LUA_TNUMBER) {
        lua_Integer number = lua_tointeger(L, index);
        if (number < 1 || number > contents->line_count)
            rtkl_error(L, "model '%s': spline: %g is not from 1 to %u", contents->name,
                       lua_tonumber(L, index), contents->line_count);
        return (uint32_t)number - 1;
    }
    rtk_suggestion suggestion = {.wrong = rtkl_check_text(L, index, "spline")};
    for (uint32_t i = 0; i < contents->line_count; i++) {
        if (strcmp(name_of(contents, i), suggestion.wrong) == 0)
            return i;
        rtk_suggest(&suggestion, name_of(contents, i));
    }
    rtk_error error;
    rtk_error_set_unknown(&error, "spline", &suggestion);
    rtkl_error(L, "model '%s': %s", contents->name, error.message);
}

static int model_spline(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    uint32_t line = check_line(L, 2, model);
    if (lua_isnoneornil(L, 3))
        return push_spline(L, model, line, NULL);
    rtk_world *world;
    const rtk_entity_state *entity = rtkl_check_self(L, 3, &rtk_entity_kind, &world);
    rtk_mat4 placement;
    rtkl_try(L, world, rtk_entity_matrix(world, (rtk_entity){entity->object.id}, &placement));
    return push_spline(L, model, line, &placement);
}

static int model_splines(lua_State *L) {
    static const char cache_key;
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    const rtk_model_def *contents = rtk_model_contents(model);
    rtkl_push_registry_table(L, &cache_key, "k");
    lua_pushvalue(L, 1);
    if (lua_rawget(L, -2) != LUA_TNIL)
        return 1;
    lua_createtable(L, (int)contents->line_count, 0);
    /* It goes backwards, so that a name that repeats ends up meaning the first. */
    for (uint32_t number = contents->line_count; number > 0; number--) {
        push_spline(L, model, number - 1, NULL);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name_of(contents, number - 1));
        lua_rawseti(L, -2, number);
    }
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
    return 1;
}

const rtkl_member rtkl_model_spline_members[] = {
    RTKL_PROPERTY("splines", model_splines, NULL, "table<string|integer, retake.Spline>",
                  "Its curves in model space, by number and by the name of their node."),
    RTKL_FUNCTION("spline", model_spline,
                  "fun(name: string|integer, entity?: retake.Entity): retake.Spline",
                  "One of `splines`. With an entity, it lies where that entity would draw it now."),
    {0},
};
