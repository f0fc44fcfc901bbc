/* Setting `properties`, which entities and vcams share. */
#ifndef RTKL_WORLD_DECLARATIONS_H
#define RTKL_WORLD_DECLARATIONS_H

#include "lua_bindings/binding.h"

typedef rtk_status rtkl_declarer(rtk_world *world, rtk_id object, const char *name,
                                 rtk_value value);

/* Declares each entry of the table at 3 on the object. */
int rtkl_declare_properties(lua_State *L, rtk_world *world, const rtk_object *object,
                            rtkl_declarer *declare);

#endif
