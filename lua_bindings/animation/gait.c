/* `clip:gait`. */
#include "lua_bindings/animation/character.h"
#include "lua_bindings/animation/kinds.h"

#include <retake/character.h>

static void push_footfalls(lua_State *L, const rtk_gait_info *info) {
    lua_createtable(L, (int)info->footfall_count, 0);
    for (uint32_t i = 0; i < info->footfall_count; i++) {
        lua_createtable(L, 0, 3);
        lua_pushstring(L, info->footfalls[i].foot == RTK_LEFT_FOOT ? "left" : "right");
        lua_setfield(L, -2, "foot");
        lua_pushnumber(L, info->footfalls[i].down);
        lua_setfield(L, -2, "down");
        lua_pushnumber(L, info->footfalls[i].up);
        lua_setfield(L, -2, "up");
        lua_rawseti(L, -2, i + 1);
    }
}

static int clip_gait(lua_State *L) {
    const rtk_clip *clip = rtkl_check_asset(L, 1, clip_kind());
    const rtk_model *model = lua_isnoneornil(L, 2) ? NULL : rtkl_check_asset(L, 2, model_kind());
    rtk_gait *gait;
    rtk_error error;
    rtkl_push_built(L, rtk_gait_create(NULL, model, clip, &gait, &error), &gait, &error);
    rtk_gait_info info = rtk_gait_describe(gait);
    lua_createtable(L, 0, 4);
    lua_pushnumber(L, info.speed);
    lua_setfield(L, -2, "speed");
    rtkl_push_vec3(L, info.velocity);
    lua_setfield(L, -2, "velocity");
    lua_pushboolean(L, info.in_place);
    lua_setfield(L, -2, "in_place");
    push_footfalls(L, &info);
    lua_setfield(L, -2, "footfalls");
    return 1;
}

static const rtkl_member members[] = {
    RTKL_FUNCTION("gait", clip_gait, "fun(model: retake.Model?): retake.Gait",
                  "Finds its ground speed and its footfalls, on a humanoid or on its own rig."),
    {0},
};

void rtkl_open_gaits(lua_State *L) {
    rtkl_extend_asset(L, clip_kind(), members);
}
