#ifndef RTKL_TASK_KEY_ORDER_H
#define RTKL_TASK_KEY_ORDER_H

#include "lua_bindings/binding.h"

/* Pushes a list of the keys of the table at an absolute index, in an order that is the same in
 * every run, and returns their count. It raises an error if they have no such order. */
int rtkl_push_ordered_keys(lua_State *L, int contents);

#endif
