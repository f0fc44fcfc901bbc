/* `data` tables. They are plain Lua tables, mirrored in a pool whenever the world is hashed,
 * recorded or restored: one object for each table, owned by the first table or object to reach it.
 * So history, hashes and selections treat them as they do all other state. */
#ifndef RTKL_DATA_DATA_H
#define RTKL_DATA_DATA_H

#include "lua_bindings/binding.h"

/* The `data` property of any kind of object. */
int rtkl_get_data(lua_State *L);
int rtkl_set_data(lua_State *L);

/* Pushes the `data` of a living object. */
void rtkl_push_data(lua_State *L, rtk_world *world, rtk_id owner);

#endif
