/* `pcall` and `xpcall` for tasks. These call a twin, and their frames can be built again. */
#include "lua_bindings/task/task.h"

/* A frame holds the message handler or nil, then `true`, and then the callee. */

static int finish(lua_State *L, int status, lua_KContext context) {
    (void)context;
    if (status != LUA_OK && status != LUA_YIELD) {
        lua_pushboolean(L, false);
        lua_replace(L, RTKL_PCALL_SLOTS);
    }
    return lua_gettop(L) - RTKL_PCALL_HANDLER;
}

static int call(lua_State *L) {
    int arguments = lua_gettop(L) - RTKL_PCALL_SLOTS - 1;
    int handler = lua_isnil(L, RTKL_PCALL_HANDLER) ? 0 : RTKL_PCALL_HANDLER;
    return finish(L, lua_pcallk(L, arguments, LUA_MULTRET, handler, 0, finish), 0);
}

/* The handler is at 1 and the callee at 2. */
static int call_twin(lua_State *L) {
    lua_pushvalue(L, 2);
    rtkl_to_twin(L);
    lua_replace(L, 2);
    lua_pushboolean(L, true);
    lua_insert(L, RTKL_PCALL_SLOTS);
    return call(L);
}

static int task_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushnil(L);
    lua_insert(L, 1);
    return call_twin(L);
}

static int task_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_remove(L, 2);
    lua_insert(L, 1);
    return call_twin(L);
}

static int reenter(lua_State *L) {
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushboolean(L, true);
    lua_pushvalue(L, lua_upvalueindex(2));
    return call(L);
}

static int reenter_pcall(lua_State *L) {
    lua_settop(L, 2);
    lua_pushcclosure(L, reenter, 2);
    return 1;
}

bool rtkl_is_task_pcall(lua_CFunction function) {
    return function == task_pcall || function == task_xpcall || function == reenter;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("task_pcall", task_pcall, "fun(callee: any, ...: any): boolean, any",
                  "`pcall`, for a task."),
    RTKL_FUNCTION("task_xpcall", task_xpcall,
                  "fun(callee: any, handler: function, ...: any): boolean, any",
                  "`xpcall`, for a task."),
    RTKL_FUNCTION("reenter_pcall", reenter_pcall,
                  "fun(handler: function?, callee: function): function",
                  "A function that stands where a task's `pcall` or `xpcall` stood."),
    {0},
};

void rtkl_open_task_pcall(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
