/* The functions of the bindings that the viewer, a module of its own, calls. They go through Lua's
 * registry, so that no library need export an inner name. */
#ifndef RTKL_VIEWER_API_H
#define RTKL_VIEWER_API_H

#include "lua_bindings/binding.h"

#define RTKL_VIEWER_API_KEY "retake.viewer_api"

typedef struct rtkl_viewer_api {
    void (*error)(lua_State *L, const char *format, ...);
    void (*try)(lua_State *L, rtk_world *world, rtk_status status);
    void (*push_vec3)(lua_State *L, rtk_vec3 v);
    bool (*to_vector)(lua_State *L, int index, rtk_value *out);
    rtk_world *(*check_world)(lua_State *L, int index);
} rtkl_viewer_api;

#endif
