/* The command's allocator for Lua. It keeps small blocks of one size side by side, in the order in
 * which they were made. So the closures and handles of a crowd lie in the order in which its
 * callbacks run, and making and freeing a vec3 takes a few instructions. */
#ifndef RTKL_COMMAND_HEAP_H
#define RTKL_COMMAND_HEAP_H

#include <lua.h>

/* The state must come from luaL_newstate. Free the result once the state is closed. */
void *rtkl_use_heap(lua_State *L);

#endif
