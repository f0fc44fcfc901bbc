/* Reading muscles. */
#include "lua_bindings/animation/animator.h"
#include "lua_bindings/animation/model.h"
#include "lua_bindings/module.h"

#include <retake/humanoid.h>

int rtkl_push_muscles(lua_State *L, const rtk_pose *pose) {
    rtk_muscles muscles;
    rtk_error error;
    if (rtk_pose_muscles(pose, &muscles, &error) != RTK_OK)
        rtkl_error(L, "muscles: %s", error.message);
    lua_createtable(L, 0, RTK_MUSCLE_COUNT);
    for (uint32_t i = 0; i < RTK_MUSCLE_COUNT; i++) {
        lua_pushnumber(L, muscles.values[i]);
        lua_setfield(L, -2, rtk_muscle_describe(i).name);
    }
    return 1;
}

int rtkl_push_body(lua_State *L, const rtk_pose *pose) {
    rtk_muscles muscles;
    rtk_error error;
    if (rtk_pose_muscles(pose, &muscles, &error) != RTK_OK)
        rtkl_error(L, "body: %s", error.message);
    rtkl_push_vec3(L, muscles.position);
    rtkl_push_quat(L, muscles.rotation);
    return 2;
}

static const rtk_pose *check_pose_of_animator(lua_State *L) {
    rtk_world *world;
    const rtk_object *animator = rtkl_check_self(L, 1, animator_kind(), &world);
    const rtk_pose *pose;
    rtkl_try(L, world, rtk_entity_tick_pose(world, (rtk_entity){animator->owner}, &pose));
    return pose;
}

static int animator_muscles(lua_State *L) {
    return rtkl_push_muscles(L, check_pose_of_animator(L));
}

static int animator_body(lua_State *L) {
    return rtkl_push_body(L, check_pose_of_animator(L));
}

static int list_muscles(lua_State *L) {
    lua_createtable(L, RTK_MUSCLE_COUNT, 0);
    for (uint32_t i = 0; i < RTK_MUSCLE_COUNT; i++) {
        rtk_muscle_info info = rtk_muscle_describe(i);
        lua_createtable(L, 0, 4);
        lua_pushstring(L, info.name);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, info.bone);
        lua_setfield(L, -2, "bone");
        lua_pushnumber(L, info.least);
        lua_setfield(L, -2, "min");
        lua_pushnumber(L, info.most);
        lua_setfield(L, -2, "max");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int clip_humanoid(lua_State *L) {
    lua_pushboolean(L, rtk_clip_is_humanoid(rtkl_check_asset(L, 1, clip_kind())));
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "muscles", list_muscles, "fun(): table[]",
        "Every muscle: its `name`, its `bone`, and its limits `min` and `max` in degrees."),
    {0},
};

static const rtkl_member animator_members[] = {
    RTKL_FUNCTION("muscles", animator_muscles, "fun(): table<string, number>",
                  "Each muscle of a humanoid's pose: 0 in the T pose, -1 and 1 at its limits."),
    RTKL_FUNCTION("body", animator_body, "fun(): retake.Vec3, retake.Quat",
                  "A humanoid's centre of mass, in leg lengths, and its orientation."),
    {0},
};

static const rtkl_member clip_members[] = {
    RTKL_PROPERTY("humanoid", clip_humanoid, NULL, "boolean",
                  "Whether it is in muscles, and so plays on any avatar."),
    {0},
};

void rtkl_open_muscles(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend(L, animator_kind(), animator_members);
    rtkl_extend_asset(L, clip_kind(), clip_members);
}
