#ifndef RTKL_REWIND_INCLUDE_H
#define RTKL_REWIND_INCLUDE_H

#include "lua_bindings/binding.h"

/* `recorder:include { record =, restore = }`, and the same for a world. */
int rtkl_recorder_include(lua_State *L);
int rtkl_world_include(lua_State *L);

#endif
