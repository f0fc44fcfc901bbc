/* The sorts of value that a script has, and where a search for its values starts. */
#ifndef RTKL_SAVE_VALUES_H
#define RTKL_SAVE_VALUES_H

#include "lua_bindings/binding.h"

typedef enum rtkl_sort {
    RTKL_PLAIN, /* Nil, a boolean, a number or a string. */
    RTKL_OBJECT,
    RTKL_VECTOR,
    RTKL_ASSET,
    RTKL_CONSTANT,
    RTKL_TABLE,
    RTKL_CLOSURE,
    RTKL_OTHER, /* A library, a C function, a host's userdata or the like, which is never read. */
} rtkl_sort;

static inline bool rtkl_is_plain(int type) {
    return type <= LUA_TSTRING && type != LUA_TLIGHTUSERDATA;
}

rtkl_sort rtkl_sort_of(lua_State *L, int index, const rtk_world *world);

/* Each of these pushes a list, and gives its length. */

/* The functions and payloads that an asset holds. */
int rtkl_push_values_within(lua_State *L, const rtk_asset *asset);
/* The values of a task's stack or result, which may include nil. */
int rtkl_push_task_values(lua_State *L, rtk_world *world, const rtk_object *holder);
/* What the world's objects hold: assets, callbacks, payloads, `data` and the values of tasks. */
int rtkl_push_world_roots(lua_State *L, rtk_world *world);
/* The modules and the globals. */
int rtkl_push_named_roots(lua_State *L);
/* The script's running functions, and their locals. */
int rtkl_push_running_roots(lua_State *L);

/* Calls the function with each of those last on top of the stack. This makes no Lua value. */
void rtkl_each_running(lua_State *L, void (*visit)(lua_State *L, void *context), void *context);

#endif
