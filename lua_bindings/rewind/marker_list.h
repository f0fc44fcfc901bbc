#ifndef RTKL_REWIND_MARKER_LIST_H
#define RTKL_REWIND_MARKER_LIST_H

#include "lua_bindings/binding.h"

#include <retake/rewind.h>

/* A list of { name, tick }, which also gives a tick by its name. */
void rtkl_push_markers(lua_State *L, const rtk_marker *markers, size_t count);

#endif
