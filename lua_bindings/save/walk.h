/* A walk through all that some of a script's values reach, nearest first. */
#ifndef RTKL_SAVE_WALK_H
#define RTKL_SAVE_WALK_H

#include "lua_bindings/save/values.h"

typedef struct rtkl_walk rtkl_walk;

/* Both functions leave the stack as it was. Neither hears of plain values, objects or vectors. */
struct rtkl_walk {
    lua_State *L;
    const rtk_world *world;
    int seen; /* The stack slot of the set of values that have been met. */

    /* The value on top of the stack is met for the first time. True to look inside it. */
    bool (*meet)(rtkl_walk *self, rtkl_sort sort);
    /* The table or closure at `holder` has the value on top of the stack, under the key or the
     * upvalue's name that lies below it. A metatable's key is "(metatable)". This may be NULL. */
    void (*link)(rtkl_walk *self, int holder);

    int queue, length; /* These are the walk's own. */
};

/* Takes the list of roots from the top of the stack. */
void rtkl_walk_from(rtkl_walk *self);

#endif
