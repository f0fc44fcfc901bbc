#ifndef RTKL_REWIND_INCLUDE_H
#define RTKL_REWIND_INCLUDE_H

#include "lua_bindings/binding.h"

/* `recorder:include { record =, restore = }`. */
int rtkl_include(lua_State *L);

#endif
