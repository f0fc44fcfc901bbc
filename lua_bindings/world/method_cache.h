/* Lua finds a method in an `__index` table several times as fast as it calls an `__index` function,
 * but a property needs the function, which is told the handle. So a handle whose methods are called
 * often gets a metatable and a table of its own. That table holds the methods that it has used, and
 * passes every other key on with the handle. */
#ifndef RTKL_WORLD_METHOD_CACHE_H
#define RTKL_WORLD_METHOD_CACHE_H

#include "lua_bindings/userdata.h"

/* These are for an `__index` function of a class, with the handle at 1 and the key at 2. */

/* The method on top of the stack stays there. It must be one that no property can take over. */
void rtkl_cache_method(lua_State *L, rtkl_handle *handle, lua_CFunction index_by_cache);
/* `index_by_cache` starts with this, which puts the handle in place of its table. */
void rtkl_swap_cache_for_handle(lua_State *L);

#endif
