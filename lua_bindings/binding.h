/* What every binding uses. A binding checks its arguments, calls the core and pushes the result.
 *
 * Any of these may raise a Lua error, so hold nothing that needs freeing while calling them, and
 * never call them from the core except through rtkl_protect. Those marked are also for the
 * viewer, which is a module of its own. */
#ifndef RTKL_BINDING_H
#define RTKL_BINDING_H

#include "base/asset.h"
#include "world/store.h"

#include <lauxlib.h>
#include <lua.h>

#include <math.h>

/* ---- Errors ---- */

/* Raises at the script's own line, however deep in Retake's Lua half the call was made. */
_Noreturn void rtkl_error(lua_State *L, const char *format, ...) RTK_PRINTF(2);
/* The file of that script, or NULL if it has none. */
const char *rtkl_calling_file(lua_State *L);
/* Pushes the script's own "file:line" in a coroutine. False, with nothing pushed, if it has
 * none. */
bool rtkl_push_script_place(lua_State *L, lua_State *coroutine);
/* Keeps a coroutine's traceback for the error on top of the stack, which is raised next. */
void rtkl_keep_traceback(lua_State *L, lua_State *coroutine);
/* Raises the world's error, or the very value that a failed callback raised, unless RTK_OK. */
void rtkl_try(lua_State *L, rtk_world *world, rtk_status status);
/* Runs the function with `context` as its one argument, a light userdata. An error becomes a
 * status, and the world's error. This is how the core's callbacks enter Lua. */
rtk_status rtkl_protect(rtk_world *world, lua_CFunction function, void *context);

/* ---- Members: the methods, properties and functions that field tables do not give ---- */

typedef struct rtkl_member {
    const char *name;
    const char *type; /* As LuaLS writes it. A method's leaves out `self`. */
    const char *help;
    lua_CFunction call;
    lua_CFunction get; /* Self is at 1. */
    lua_CFunction set; /* Self is at 1 and the value at 3. It makes the property an option too. */
} rtkl_member;

/* clang-format off */
#define RTKL_FUNCTION(name, function, type, help) {(name), (type), (help), .call = (function)}
#define RTKL_PROPERTY(name, getter, setter, type, help) \
    {(name), (type), (help), .get = (getter), .set = (setter)}
/* clang-format on */

/* Each takes a static array that ends with {0}, or NULL just to declare the kind. Any file may add
 * to any kind. Options are applied in the order in which they were added. */
void rtkl_extend(lua_State *L, const rtk_kind *kind, const rtkl_member *members);
void rtkl_extend_asset(lua_State *L, const rtk_asset_kind *kind, const rtkl_member *members);
/* Adds to the module, or with a `group` to a table in it such as `retake.body`. */
void rtkl_add_functions(lua_State *L, const char *group, const rtkl_member *members);
/* Pushes such a table, which refuses unknown names. True if it has just been made. */
bool rtkl_push_group(lua_State *L, const char *group);
/* Names a static field table's options for the editor: "state" gives retake.StateOptions. */
void rtkl_declare_options(lua_State *L, const rtk_struct *options);

/* A field table, which may be NULL, as a list of { name, type, help, default, min, max, ... }. */
void rtkl_push_description(lua_State *L, const rtk_struct *table);

/* ---- Values ---- */

/* Objects need their world, which may otherwise be NULL. */
void rtkl_push_value(lua_State *L, rtk_world *world, rtk_value value);
void rtkl_push_vec3(lua_State *L, rtk_vec3 v);
void rtkl_push_quat(lua_State *L, rtk_quat q);
void rtkl_push_color(lua_State *L, rtk_color color);
/* A list of strings from "a|b", or nil from NULL. */
void rtkl_push_names(lua_State *L, const char *list);
/* A list of numbers. */
void rtkl_push_floats(lua_State *L, const float *numbers, size_t count);
/* False unless it is a vec3, quat or color userdata. */
bool rtkl_to_vector(lua_State *L, int index, rtk_value *out);

/* Arguments. `name` is for the message, such as "face: direction". Numbers must be finite. */
rtk_value rtkl_check_value(lua_State *L, int index, const char *name, const rtk_field *field);
const char *rtkl_check_text(lua_State *L, int index, const char *name);
rtk_vec3 rtkl_check_vec3(lua_State *L, int index, const char *name);
rtk_quat rtkl_check_quat(lua_State *L, int index, const char *name);

static inline double rtkl_check_number(lua_State *L, int index, const char *name) {
    static const rtk_field finite = {.name = "value", .type = RTK_FIELD_DOUBLE};
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    return isfinite(number) ? number : rtkl_check_value(L, index, name, &finite).number;
}

/* For messages: "number", "vec3", "entity", "clip". */
const char *rtkl_type_name(lua_State *L, int index);

/* ---- Assets ---- */

/* One userdata stands for an asset, and holds a reference. NULL pushes nil, and a host value the
 * Lua value that it wraps. */
void rtkl_push_asset(lua_State *L, const void *asset);
/* For a builder's result: raises the error unless RTK_OK, and otherwise pushes the asset, takes
 * over the caller's reference and returns 1. `asset` is the address of the pointer to it. */
int rtkl_push_built(lua_State *L, rtk_status status, const void *asset, const rtk_error *error);
const rtk_asset *rtkl_to_asset(lua_State *L, int index);
const void *rtkl_check_asset(lua_State *L, int index, const rtk_asset_kind *kind);

/* Wraps any Lua value, and pushes a userdata that keeps the two alive until a world or an asset
 * does. A function, called as a handler, gets the event's arguments. */
const rtk_host_value *rtkl_push_host_value(lua_State *L, int index);
const rtk_host_value *rtkl_check_function(lua_State *L, int index, const char *name);

/* ---- Objects ---- */

/* One userdata stands for an object, dead or alive, and keeps its world. 0 pushes nil. */
void rtkl_push_object(lua_State *L, rtk_world *world, rtk_id id);
/* The state of the living object at `index`, and its world. A NULL kind takes any. */
const void *rtkl_check_self(lua_State *L, int index, const rtk_kind *kind, rtk_world **world);
rtk_world *rtkl_check_world(lua_State *L, int index);
/* An argument that must be a living object of this world, of kinds such as "entity|group". */
rtk_id rtkl_check_object(lua_State *L, int index, const char *name, rtk_world *world,
                         const char *kinds);

/* `world:noun { ... }` is these two around the core's create call. The first reads the options at
 * `index` over the defaults in `def`, and refuses unknown ones. The second pushes the object, sets
 * the options that are properties but not in the definition, and returns 1; if one is refused, the
 * object is destroyed. */
void rtkl_read_options(lua_State *L, int index, rtk_world *world, const rtk_kind *kind, void *def);
int rtkl_push_created(lua_State *L, int index, rtk_world *world, rtk_id id);

/* ---- Setting a field of the table on top of the stack ---- */

static inline void rtkl_set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static inline void rtkl_set_flag(lua_State *L, const char *key, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, key);
}

static inline void rtkl_set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

#endif
