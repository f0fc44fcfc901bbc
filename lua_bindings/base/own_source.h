/* Telling Retake's own Lua half from a script. binding.h has the rest of error.c. */
#ifndef RTKL_BASE_OWN_SOURCE_H
#define RTKL_BASE_OWN_SOURCE_H

#include <lua.h>
#include <stdbool.h>

/* Whether a chunk's name is that of one of Retake's own files. */
bool rtkl_is_own_source(lua_State *L, const char *source);

#endif
