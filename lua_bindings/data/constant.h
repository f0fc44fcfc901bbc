/* The read-only tables that `retake.constant` gives. */
#ifndef RTKL_DATA_CONSTANT_H
#define RTKL_DATA_CONSTANT_H

#include "lua_bindings/binding.h"

/* A constant looks empty to raw access. This pushes the hidden table that has its entries, which
 * the caller must not change. For any other value it pushes nothing and returns false. */
bool rtkl_push_constant_contents(lua_State *L, int index);
/* Puts that hidden table in the constant's place on the stack. Any other value stays. */
void rtkl_open_constant(lua_State *L, int index);
/* The reverse, for a value that is about to go back to a script. */
void rtkl_close_constant(lua_State *L, int index);

/* For a load. The stack has an empty table, the hidden one, and what `getmetatable` is to give.
 * This makes the first a constant, and pops the other two. */
void rtkl_make_constant(lua_State *L, uint64_t digest);

#endif
