/* Lua's collector sees a model or a world as a few bytes, and so would let hundreds of dropped ones
 * pile up. These functions tell it what they really take. */
#ifndef RTKL_BASE_COLLECTOR_H
#define RTKL_BASE_COLLECTOR_H

#include "lua_bindings/binding.h"

/* Gives the bytes that would be freed with the asset. */
size_t rtkl_weight_of(const rtk_asset *asset);
/* These two may run a full collection. */
void rtkl_note_allocation(lua_State *L, size_t bytes);
/* A world grows after it is made, so the table of worlds is weighed before another is added. */
void rtkl_weigh_worlds(lua_State *L, int worlds);

#endif
