#include "support/test.h"

#include <retake/lua.h>
#include <retake/retake.h>

#include <lauxlib.h>
#include <lualib.h>

/* With what the script returns on its stack. */
static lua_State *state_after(const char *script) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    rtk_lua_open(L, RETAKE_SOURCE_DIR "/scripts");
    ck_assert_int_eq(lua_gettop(L), 0);
    ck_assert(!luaL_dostring(L, "retake = require 'retake'; world = retake.world()"));
    ck_assert_msg(!luaL_dostring(L, script), "%s", lua_tostring(L, -1));
    return L;
}

START_TEST(objects_cross_both_ways) {
    lua_State *L = state_after("return world, world:spawn { name = 'hero' }");
    rtk_world *world = rtk_lua_to_world(L, 1);
    ck_assert_ptr_nonnull(world);
    ck_assert_ptr_eq(rtk_lua_to_world(L, 2), world);
    ck_assert_uint_eq(rtk_lua_to_object(L, 1), rtk_world_id(world));
    ck_assert_uint_eq(rtk_lua_to_object(L, -1), rtk_find(world, "hero", NULL));
    rtk_lua_push_object(L, world, rtk_find(world, "hero", NULL));
    ck_assert(lua_rawequal(L, 2, 3));
    rtk_lua_push_object(L, world, 0);
    ck_assert(lua_isnil(L, 4));
    lua_close(L);
}
END_TEST

START_TEST(other_values_give_nothing) {
    lua_State *L = state_after("return nil, 1, 'world', {}, io.stdout, retake.vec3(1, 2, 3)");
    for (int index = 1; index <= 7; index++) {
        ck_assert_ptr_null(rtk_lua_to_world(L, index));
        ck_assert_uint_eq(rtk_lua_to_object(L, index), 0);
        ck_assert_ptr_null(rtk_lua_to_asset(L, index, NULL));
    }
    lua_close(L);
}
END_TEST

START_TEST(an_asset_is_given_only_as_its_kind) {
    lua_State *L = state_after("return retake.model { name = 'door', nodes = { { name = 'a' } } }");
    ck_assert_str_eq(rtk_asset_name(rtk_lua_to_asset(L, 1, "model")), "door");
    ck_assert_ptr_eq(rtk_lua_to_asset(L, 1, NULL), rtk_lua_to_asset(L, 1, "model"));
    ck_assert_ptr_null(rtk_lua_to_asset(L, 1, "clip"));
    lua_close(L);
}
END_TEST

START_TEST(a_destroyed_world_is_null) {
    lua_State *L = state_after("local hero = world:spawn {}; world:destroy(); return world, hero");
    ck_assert_ptr_null(rtk_lua_to_world(L, 1));
    ck_assert_ptr_null(rtk_lua_to_world(L, 2));
    lua_close(L);
}
END_TEST

START_TEST(a_scripts_error_reaches_the_host_as_a_status) {
    lua_State *L =
        state_after("world:after(0.5, function() error 'no such door' end) return world");
    rtk_world *world = rtk_lua_to_world(L, 1);
    ck_assert_int_eq(rtk_world_run(world, 1), RTK_CALLBACK);
    assert_contains(rtk_world_error(world), ":1: no such door");
    ck_assert_int_eq(lua_gettop(L), 1);
    assert_ok(rtk_world_step(world, 1));
    lua_close(L);
}
END_TEST

START_TEST(a_seek_from_c_rewinds_the_scripts_data) {
    lua_State *L = state_after("world.data.ticks = 0\n"
                               "world:on('tick', function() world.data.ticks = world.tick end)\n"
                               "return world:recorder {}");
    rtk_world *world = rtk_lua_to_world(L, 1);
    assert_ok(rtk_world_step(world, 20));
    assert_ok(rtk_recorder_seek(world, (rtk_recorder){rtk_lua_to_object(L, 1)}, rtk_at_tick(7)));
    ck_assert(!luaL_dostring(L, "return world.data.ticks"));
    ck_assert_int_eq(lua_tointeger(L, -1), 7);
    lua_close(L);
}
END_TEST

START_TEST(a_task_hears_the_hosts_event_again_after_a_seek_from_c) {
    lua_State *L = state_after("local guard = world:spawn { events = { 'damaged' } }\n"
                               "guard:task(function()\n"
                               "  local health = 100\n"
                               "  while health > 0 do\n"
                               "    health = health - retake.wait_for(guard, 'damaged')\n"
                               "    world.data.health = health\n"
                               "  end\n"
                               "  error 'the guard fell'\n"
                               "end)\n"
                               "return guard, world:recorder {}");
    rtk_world *world = rtk_lua_to_world(L, 1);
    rtk_id guard = rtk_lua_to_object(L, 1);
    rtk_value blow = rtk_integer_value(40);
    for (int i = 0; i < 2; i++) {
        assert_ok(rtk_event_emit(world, guard, "damaged", &blow, 1));
        assert_ok(rtk_world_step(world, 10));
    }
    ck_assert_int_eq(rtk_event_emit(world, guard, "damaged", &blow, 1), RTK_CALLBACK);
    assert_contains(rtk_world_error(world), ":8: the guard fell");

    assert_ok(rtk_recorder_seek(world, (rtk_recorder){rtk_lua_to_object(L, 2)}, rtk_at_tick(5)));
    blow = rtk_integer_value(1);
    assert_ok(rtk_event_emit(world, guard, "damaged", &blow, 1));
    ck_assert_int_eq(lua_gettop(L), 2);
    ck_assert(!luaL_dostring(L, "return world.data.health"));
    ck_assert_int_eq(lua_tointeger(L, -1), 100 - 40 - 1);
    lua_close(L);
}
END_TEST

TEST_MAIN(objects_cross_both_ways, other_values_give_nothing, an_asset_is_given_only_as_its_kind,
          a_destroyed_world_is_null, a_scripts_error_reaches_the_host_as_a_status,
          a_seek_from_c_rewinds_the_scripts_data,
          a_task_hears_the_hosts_event_again_after_a_seek_from_c)
