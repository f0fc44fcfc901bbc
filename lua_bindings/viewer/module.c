/* retake.viewer_core. Its functions are described in scripts/retake/types/viewer_core.lua. */
#include "lua_bindings/viewer/canvas.h"
#include "lua_bindings/viewer/sound.h"

RTK_API int luaopen_retake_viewer_core(lua_State *L);

int luaopen_retake_viewer_core(lua_State *L) {
    static const luaL_Reg lifetime[] = {
        {"__gc", rtkv_canvas_close}, {"__close", rtkv_canvas_close}, {0}};
    luaL_newmetatable(L, RTKV_CANVAS);
    luaL_setfuncs(L, lifetime, 0);
    lua_newtable(L);
    luaL_setfuncs(L, rtkv_drawing_methods, 0);
    luaL_setfuncs(L, rtkv_picture_methods, 0);
    luaL_setfuncs(L, rtkv_window_methods, 0);
    lua_setfield(L, -2, "__index");

    lua_newtable(L);
    luaL_setfuncs(L, rtkv_system_functions, 0);
    rtkv_open_sounds(L);
    rtkv_open_mixer(L);
    lua_pushcfunction(L, rtkv_canvas_open);
    lua_setfield(L, -2, "open");
    return 1;
}
