#include "lua_bindings/module.h"

#include "lua_bindings/userdata.h"
#include "lua_bindings/viewer_api.h"

static const char module_key;
static const rtkl_viewer_api api = {rtkl_error, rtkl_try, rtkl_push_vec3, rtkl_to_vector,
                                    rtkl_check_world};

void rtkl_push_module(lua_State *L) {
    rtkl_push_registry_table(L, &module_key, NULL);
}

int luaopen_retake_core(lua_State *L) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &module_key) == LUA_TTABLE)
        return 1;

    lua_pushlightuserdata(L, (void *)&api);
    lua_setfield(L, LUA_REGISTRYINDEX, RTKL_VIEWER_API_KEY);
    rtkl_open_errors(L);
    rtkl_open_math(L);
    rtkl_open_vectors(L);
    rtkl_open_curves(L);
    rtkl_open_descriptions(L);

    rtkl_open_locals(L); /* Options are set in this order, and `locals` comes before `data`. */
    rtkl_open_world(L);
    rtkl_open_constants(L);
    rtkl_open_entities(L);
    rtkl_open_input(L);
    rtkl_open_fields(L);
    rtkl_open_watch(L);
    rtkl_open_tasks(L);

    rtkl_open_physics(L);
    rtkl_open_casts(L);

    rtkl_open_clips(L);
    rtkl_open_models(L);
    rtkl_open_poses(L);
    rtkl_open_avatars(L);
    rtkl_open_muscles(L);
    rtkl_open_blend_trees(L);
    rtkl_open_controllers(L);
    rtkl_open_animators(L);
    rtkl_open_characters(L);
    rtkl_open_entity_poses(L);
    rtkl_open_detail(L);
    rtkl_open_springs(L);
    rtkl_open_motion_matching(L);

    rtkl_open_recorders(L);
    rtkl_open_rewind_check(L);

    rtkl_open_cameras(L);

    rtkl_open_sequences(L);

    rtkl_open_files(L);
    rtkl_open_takes(L);
    rtkl_open_import(L);
    rtkl_open_export(L);
    rtkl_open_saves(L);
    rtkl_open_recipes(L);

    rtkl_push_module(L);
    lua_pushstring(L, rtk_version());
    lua_setfield(L, -2, "version");
    return 1;
}
