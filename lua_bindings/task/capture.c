/* Reads a waiting task's frames through the debug interface, and refuses those that could not be
 * built again. scripts/retake/task/rewrite.lua describes the frame of a twin. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/data/data.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

enum { FUNCTION, SITE, VARARGS, REGISTERS, HEADER_SIZE };

static const char borrowed_key;
static const char site_prefix[] = "(site) ", roles_prefix[] = "(task)";

/* ---- Tables that a task only borrows ----
 *
 * In `log[#log + 1] = retake.wait()` a register holds `log`, and yet the table is the script's.
 * Upvalues and globals do not rewind unless the world asks for it, so neither must this one. */

void rtkl_push_borrowed_tables(lua_State *L) {
    rtkl_push_registry_table(L, &borrowed_key, "k");
}

static bool has_value(lua_State *L, int table, int value) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_rawequal(L, -1, value)) {
            lua_pop(L, 2);
            return true;
        }
    }
    return false;
}

/* One character for each upvalue of the twin on top of the stack: '+' for a local of a task. */
static const char *upvalue_roles(lua_State *L, int count) {
    const char *name = lua_getupvalue(L, -1, count);
    if (!name)
        return "";
    lua_pop(L, 1);
    return strncmp(name, roles_prefix, strlen(roles_prefix)) == 0 ? name + strlen(roles_prefix)
                                                                  : "";
}

static bool is_outer_variable(lua_State *L, int table) {
    int top = lua_gettop(L);
    lua_pushglobaltable(L);
    bool found = has_value(L, top + 1, table);
    lua_Debug frame;
    for (int level = 1; !found && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "fu", &frame);
        const char *roles = upvalue_roles(L, frame.nups);
        for (int i = 0; !found && roles[i]; i++) {
            lua_getupvalue(L, -1, i + 1);
            found = roles[i] != '+' && lua_rawequal(L, -1, table);
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    return found;
}

/* The first wait that meets a table decides, so the search is made only once. */
static void classify_table(lua_State *L, int table) {
    rtkl_push_registry_table(L, &borrowed_key, "k");
    lua_pushvalue(L, table);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pushvalue(L, table);
        if (is_outer_variable(L, table))
            rtkl_push_host_value(L, table);
        else
            lua_pushboolean(L, false);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
}

const rtk_host_value *rtkl_borrowed_table(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return NULL;
    index = lua_absindex(L, index);
    rtkl_push_registry_table(L, &borrowed_key, "k");
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    const rtk_host_value *borrowed = (const void *)rtkl_to_asset(L, -1);
    lua_pop(L, 2);
    return borrowed;
}

/* ---- Frames ---- */

static _Noreturn void refuse(lua_State *L, const char *where) {
    rtkl_error(L, "a task cannot wait %s, because a rewind could not bring it back", where);
}

/* The function at that level is no twin. Only a twin calls twins, so the cause may lie below it. */
static _Noreturn void refuse_frame(lua_State *L, int level) {
    lua_Debug frame;
    for (; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "nSlf", &frame);
        if (strcmp(frame.namewhat, "metamethod") == 0)
            refuse(L, "in a metamethod");
        if (*frame.what == 'C' && !rtkl_is_task_pcall(lua_tocfunction(L, -1)))
            refuse(L, lua_pushfstring(L, "inside '%s'", frame.name ? frame.name : "a C function"));
        if (*frame.what != 'C' && frame.currentline < 0)
            refuse(L, "in a function that was stripped of its debug information");
        lua_pop(L, 1);
    }
    refuse(L, "in a function that is past the limit of registers, upvalues or calls");
}

/* Pushes the frame's locals from `first` on, in steps of 1 or -1, and gives their count. */
static int push_locals(lua_State *L, const lua_Debug *frame, int first, int step) {
    for (int count = 0;; count++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        if (!lua_getlocal(L, frame, first + step * count))
            return count;
    }
}

static void set_count(lua_State *L, int index, int count) {
    lua_pushinteger(L, count);
    lua_replace(L, index);
}

/* Each of these pushes one frame after its function. `hidden` is the number of slots at the top of
 * the frame that belong to its callee. */

static void push_pcall_frame(lua_State *L, const lua_Debug *frame, int hidden) {
    lua_pop(L, 1);
    rtkl_push_task_runtime(L, "pcall");
    lua_pushinteger(L, 0);
    lua_pushinteger(L, 0);
    lua_pushinteger(L, 1);
    int first = lua_gettop(L) + 1;
    if (push_locals(L, frame, RTKL_PCALL_HANDLER, 1) - hidden != RTKL_PCALL_SLOTS)
        refuse(L, "in a metamethod");
    lua_settop(L, first);
}

/* Gives the number of slots that this frame takes from its caller's. */
static int push_twin_frame(lua_State *L, const lua_Debug *frame, int level, int hidden) {
    int header = lua_gettop(L);
    const char *name = lua_getlocal(L, frame, 1);
    if (!name || strncmp(name, site_prefix, strlen(site_prefix)) != 0)
        refuse_frame(L, level);
    lua_settop(L, header + HEADER_SIZE - 1);
    int varargs = push_locals(L, frame, -1, -1);
    int registers = push_locals(L, frame, 2, 1) - hidden;
    /* Lua calls a metamethod from the very top of the frame, where no call of its own can be. */
    if (!lua_isinteger(L, header + SITE) ||
        registers >= strtol(name + strlen(site_prefix), NULL, 10))
        refuse(L, "in a metamethod");
    lua_pop(L, hidden);
    set_count(L, header + VARARGS, varargs);
    set_count(L, header + REGISTERS, registers);
    return frame->isvararg ? 1 + frame->nparams + varargs : 0;
}

static void check_values(lua_State *L, int first) {
    int last = lua_gettop(L);
    rtkl_push_task_runtime(L, "originals");
    for (int i = first; i <= last; i++) {
        int type = lua_type(L, i);
        if (type == LUA_TTABLE)
            classify_table(L, i);
        if (type == LUA_TUSERDATA && luaL_testudata(L, i, LUA_FILEHANDLE))
            refuse(L, "while it holds a file");
        if (type != LUA_TFUNCTION && type != LUA_TTHREAD)
            continue;
        const char *what = rtkl_cannot_rewind(L, i);
        if (what)
            refuse(L, lua_pushfstring(L, "while it holds %s", what));
        if (i < last && rtkl_is_unordered_loop(L, i, i + 1))
            refuse(L, "in a loop over keys that have no repeatable order, such as tables");
        lua_pushvalue(L, i);
        if (lua_rawget(L, last + 1) != LUA_TNIL)
            lua_copy(L, -1, i);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void rtkl_push_frames(lua_State *L) {
    int first = lua_gettop(L) + 1, hidden = 0;
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "fu", &frame);
        if (rtkl_is_task_pcall(lua_tocfunction(L, -1))) {
            push_pcall_frame(L, &frame, hidden);
            hidden = 0;
        } else {
            hidden = push_twin_frame(L, &frame, level, hidden);
        }
    }
    if (!lua_isyieldable(L))
        refuse(L, "in a metamethod or in an error handler");
    check_values(L, first);
}
