/* What other bindings share with the world's. */
#ifndef RTKL_WORLD_BINDINGS_H
#define RTKL_WORLD_BINDINGS_H

#include "lua_bindings/reader.h"

/* `data`, `after` and `every`, for the kinds that carry gameplay. */
extern const rtkl_member rtkl_gameplay_members[];

/* A table's `only` and `except`: each an object or a list of them, alive or not. */
rtk_selection rtkl_read_selection(rtkl_reader *reader, int table);

void rtkl_open_own_events(lua_State *L);
void rtkl_open_drawing(lua_State *L);

#endif
