/* A script's own values as state: `data` tables, the locals of callbacks and the frames of tasks.
 *
 * They stay plain Lua values. Whenever the world is hashed, recorded or restored, each table and
 * function is mirrored by one object in a pool, so the core treats them as it does all other state.
 * An object owns the mirror of its own `data`. Every other mirror is shared (world/shared.h). */
#ifndef RTKL_DATA_DATA_H
#define RTKL_DATA_DATA_H

#include "lua_bindings/binding.h"

/* The `data` property of any kind of object. */
int rtkl_get_data(lua_State *L);
int rtkl_set_data(lua_State *L);

/* Pushes the `data` of a living object. */
void rtkl_push_data(lua_State *L, rtk_world *world, rtk_id owner);

/* Any Lua value, as state for an object whose kind has RTK_KIND_SHARES. All that the value reaches
 * then rewinds with that object. */
rtk_stored rtkl_mirror_value(lua_State *L, rtk_world *world, int index);
/* A table or a function comes back as the very one that was stored. */
void rtkl_push_mirrored(lua_State *L, rtk_world *world, const rtk_stored *value);

/* What a gather asks of the world's tasks. Each of these runs protected. */
typedef struct rtkl_task_hooks {
    /* It runs at the start of every gather. */
    void (*store)(lua_State *L, rtk_world *world);
    /* The string on top of the stack has a plus for each upvalue of the closure that rewinds. This
     * replaces it with one that also marks the upvalues which a task has to itself. A question
     * mark stands for one whose function is still running. */
    void (*mark_upvalues)(lua_State *L, rtk_world *world, int closure);
    /* Pushes "file:line" if the holder is the stack of a waiting task. */
    bool (*push_place)(lua_State *L, rtk_world *world, const rtk_object *holder);
} rtkl_task_hooks;

void rtkl_set_task_hooks(lua_State *L, rtk_world *world, const rtkl_task_hooks *hooks);

/* The world's `locals` option. */
bool rtkl_has_locals(const rtk_world *world);

/* What to call a value whose progress Lua hides, such as "a coroutine". NULL for any other. */
const char *rtkl_cannot_rewind(lua_State *L, int index);

#endif
