/* What the bindings lend to the viewer, which is a module of its own. They go through Lua's
 * registry, so that no library need export an inner name. */
#ifndef RTKL_LOANS_H
#define RTKL_LOANS_H

#include "lua_bindings/binding.h"

#define RTKL_LOANS_KEY "retake.loans"

typedef struct rtkl_loans {
    void (*error)(lua_State *L, const char *format, ...);
    void (*try)(lua_State *L, rtk_world *world, rtk_status status);
    void (*push_vec3)(lua_State *L, rtk_vec3 v);
    bool (*to_vector)(lua_State *L, int index, rtk_value *out);
    rtk_world *(*check_world)(lua_State *L, int index);
} rtkl_loans;

#endif
