/* Numbers that stand for Lua values in the hash. They are the same in every process. */
#ifndef RTKL_DATA_DIGEST_H
#define RTKL_DATA_DIGEST_H

#include "lua_bindings/binding.h"

/* Of any value. Tables are opened to that many levels. A Lua function goes by its code and its
 * constants, so neither its file's path nor its line matters. */
uint64_t rtkl_digest(lua_State *L, int index, int levels);

/* Declares that the value has nothing to rewind, so that it is kept by reference and never read. */
void rtkl_fix(lua_State *L, int index, uint64_t digest);
bool rtkl_is_fixed(lua_State *L, int index, uint64_t *digest);
/* Fixes the globals, the standard libraries and Retake's own modules, as far as they are loaded. */
void rtkl_fix_libraries(lua_State *L);

#endif
