/* For a host that embeds Lua 5.4: scripts make the world, and the host steps and reads it in C.
 *
 * This part is a library of its own, retake::lua. Link it in place of the other two, whose
 * functions it includes, and beside your own Lua, which it does not. */
#ifndef RETAKE_LUA_H
#define RETAKE_LUA_H

#include <retake/world.h>

RTK_BEGIN_DECLS

struct lua_State;

/* Makes `require "retake"` work in a state that has the standard libraries. `scripts` is the folder
 * that holds retake/init.lua, or NULL if package.path already finds it. May raise a Lua error. */
RTK_API void rtk_lua_open(struct lua_State *L, const char *scripts);
/* What that puts in package.preload, as "retake.core". */
RTK_API int luaopen_retake_core(struct lua_State *L);

/* Puts the functions of `retake.math` into the state's `math`, so that scripts give the same bits
 * on every machine. Call it before any script runs. It cannot reach `^`: see docs/determinism.md.
 * May raise a Lua error. */
RTK_API void rtk_lua_replace_math(struct lua_State *L);

/* These three never raise: a value of any other type gives NULL or 0. What they give belongs to
 * Lua, and is good for as long as the value is kept from the collector. */

/* A world, or the world of any object. NULL once a script has destroyed it; the host never does. */
RTK_API rtk_world *rtk_lua_to_world(struct lua_State *L, int index);
/* An object's id, whether or not it is alive. */
RTK_API rtk_id rtk_lua_to_object(struct lua_State *L, int index);
/* An asset of that kind, such as "model", or with NULL of any. */
RTK_API const void *rtk_lua_to_asset(struct lua_State *L, int index, const char *kind);

/* Pushes the value by which scripts know an object, or nil for 0. The world must be one that this
 * state made. May raise a Lua error. */
RTK_API void rtk_lua_push_object(struct lua_State *L, rtk_world *world, rtk_id object);

RTK_END_DECLS

#endif
