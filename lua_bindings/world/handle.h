/* Properties through handles and through their nested structs. */
#ifndef RTKL_WORLD_HANDLE_H
#define RTKL_WORLD_HANDLE_H

#include "lua_bindings/binding.h"
#include "world/property.h"

extern const rtkl_member rtkl_object_members[];

/* As `__index` and `__newindex`: the name is at 2 and the new value at 3. `within` is the name of
 * the nested struct that holds the property, or NULL. */
int rtkl_get_property(lua_State *L, int handle, const rtk_property *property);
int rtkl_set_property(lua_State *L, int handle, const rtk_property *property, const char *within);

/* Pushes a live view of a nested struct, such as `cam.lens`. */
int rtkl_push_nested(lua_State *L, int handle, const rtk_property *property);
/* For such a view this pushes its object's handle, and its path, such as "lens.sensor". For any
 * other value it pushes nothing and gives false. */
bool rtkl_open_nested(lua_State *L, int index);
/* The reverse, which pushes the view. The object need not exist. False if there is no such path. */
bool rtkl_push_nested_at(lua_State *L, int handle, const char *path, size_t length);

/* Whether the name stays built in, whatever properties of its own an object has. */
bool rtkl_is_reserved(const rtk_kind *kind, const char *name);

int rtkl_destroy(lua_State *L);

/* Takes an object, the name of a method and a function. A handle that has cached the method keeps
 * the old one. */
int rtkl_replace_method(lua_State *L);

#endif
