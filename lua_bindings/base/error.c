/* Errors on their way from the core to a script, and from a script's callback back through it. */
#include "lua_bindings/base/own_source.h"

#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

static const char library_key, traceback_key;

/* The chunk names of Retake's Lua half all start with the same folder. On Windows, `require` may
 * end that folder with either separator. */
bool rtkl_is_own_source(lua_State *L, const char *source) {
    size_t length = 0;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &library_key);
    const char *folder = lua_tolstring(L, -1, &length);
    bool inside = folder && length && strncmp(source, folder, length - 1) == 0 &&
                  (source[length - 1] == folder[length - 1] || source[length - 1] == '\\');
    lua_pop(L, 1);
    return inside;
}

static bool find_script_frame(lua_State *L, lua_State *coroutine, lua_Debug *frame) {
    for (int level = 1; lua_getstack(coroutine, level, frame); level++) {
        lua_getinfo(coroutine, "Sl", frame);
        if (frame->currentline > 0 && !rtkl_is_own_source(L, frame->source))
            return true;
    }
    return false;
}

const char *rtkl_calling_file(lua_State *L) {
    lua_Debug frame;
    return find_script_frame(L, L, &frame) && frame.source[0] == '@' ? frame.source + 1 : NULL;
}

/* Unlike luaL_where, this never shortens the file's name. */
bool rtkl_push_script_place(lua_State *L, lua_State *coroutine) {
    lua_Debug frame;
    if (!find_script_frame(L, coroutine, &frame))
        return false;
    const char *file = frame.source[0] == '@' ? frame.source + 1 : frame.short_src;
    lua_pushfstring(L, "%s:%d", file, frame.currentline);
    return true;
}

static void push_script_line(lua_State *L) {
    if (rtkl_push_script_place(L, L)) {
        lua_pushliteral(L, ": ");
        lua_concat(L, 2);
    } else {
        lua_pushliteral(L, "");
    }
}

static _Noreturn void raise_at_script(lua_State *L, const char *message) {
    luaL_checkstack(L, 3, NULL);
    push_script_line(L);
    lua_pushstring(L, message);
    lua_concat(L, 2);
    lua_error(L);
    abort(); /* lua_error does not return, but is not declared so. */
}

void rtkl_error(lua_State *L, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    raise_at_script(L, message);
}

static const char *message_of(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index)
                                             : "a callback raised a value that is not a string";
}

void rtkl_try(lua_State *L, rtk_world *world, rtk_status status) {
    if (status == RTK_OK)
        return;
    const char *message = rtk_world_error(world);
    if (status == RTK_CALLBACK) {
        rtkl_push_world(L, world, RTKL_WORLD_FAILURE);
        if (strncmp(message_of(L, -1), message, strlen(message)) == 0)
            lua_error(L);
    }
    rtkl_error(L, "%s", message);
}

/* The stack of a failed callback is gone by the time its error is raised again, so its traceback is
 * kept aside. The error itself stays as it was raised. */
static int note_traceback(lua_State *L) {
    rtkl_push_registry_table(L, &traceback_key, NULL);
    lua_pushstring(L, message_of(L, 1));
    lua_setfield(L, 2, "message");
    lua_pushvalue(L, 1);
    lua_getfield(L, 2, "coroutine_error");
    if (!lua_rawequal(L, -1, -2) || lua_getfield(L, 2, "coroutine_traceback") != LUA_TSTRING)
        luaL_traceback(L, L, NULL, 1);
    lua_setfield(L, 2, "traceback");
    lua_pushnil(L);
    lua_setfield(L, 2, "coroutine_error");
    lua_settop(L, 1);
    return 1;
}

void rtkl_keep_traceback(lua_State *L, lua_State *coroutine) {
    rtkl_push_registry_table(L, &traceback_key, NULL);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "coroutine_error");
    luaL_traceback(L, coroutine, NULL, 0);
    lua_setfield(L, -2, "coroutine_traceback");
    lua_pop(L, 1);
}

static int keep_failure(lua_State *L) {
    rtkl_push_world(L, lua_touserdata(L, 2), 0);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, RTKL_WORLD_FAILURE);
    return 0;
}

/* The caller pushes a function and its argument between `begin_call` and `end_call`. */
typedef struct protected_call {
    lua_State *L;
    int top;
} protected_call;

static rtk_status refuse_call(rtk_world *world, const rtkl_world *home) {
    return home
               ? rtk_out_of_memory(&world->error)
               : rtk_world_fail(world, "a Lua callback was given to a world that Lua did not make");
}

/* Callbacks run on the main thread: the coroutine that made one may be long dead. */
static inline bool begin_call(const rtkl_world *home, protected_call *out) {
    enum { ROOM_FOR_A_CALL = 16 };
    if (!home || !lua_checkstack(home->main_thread, ROOM_FOR_A_CALL))
        return false;
    *out = (protected_call){home->main_thread, lua_gettop(home->main_thread)};
    lua_pushcfunction(out->L, note_traceback);
    return true;
}

/* The error is on top of the stack. */
static RTK_NO_INLINE rtk_status fail_call(lua_State *L, rtk_world *world) {
    rtk_status status = rtk_world_fail(world, message_of(L, -1));
    if (world->deferred.status == RTK_OK) {
        lua_pushcfunction(L, keep_failure);
        lua_insert(L, -2);
        lua_pushlightuserdata(L, world);
        lua_pcall(L, 2, 0, 0);
    }
    return status;
}

static inline rtk_status end_call(rtk_world *world, protected_call call) {
    int handler = world->deferred.status == RTK_OK ? call.top + 1 : 0;
    rtk_status status =
        lua_pcall(call.L, 1, 0, handler) == LUA_OK ? RTK_OK : fail_call(call.L, world);
    lua_settop(call.L, call.top);
    return status;
}

rtk_status rtkl_protect(rtk_world *world, lua_CFunction function, void *context) {
    const rtkl_world *home = rtkl_home_of(world);
    protected_call call;
    if (!begin_call(home, &call))
        return refuse_call(world, home);
    lua_pushcfunction(call.L, function);
    lua_pushlightuserdata(call.L, context);
    return end_call(world, call);
}

rtk_status rtkl_call_with_number(rtk_world *world, const rtk_host_value *function, double number) {
    const rtkl_world *home = rtkl_home_of(world);
    protected_call call;
    if (!begin_call(home, &call))
        return refuse_call(world, home);
    lua_rawgeti(call.L, LUA_REGISTRYINDEX, home->functions);
    lua_rawgeti(call.L, -1, function->number);
    lua_pushnumber(call.L, number);
    return end_call(world, call);
}

static int traceback(lua_State *L) {
    lua_settop(L, 1);
    rtkl_push_registry_table(L, &traceback_key, NULL);
    bool noted = lua_getfield(L, 2, "message") == LUA_TSTRING &&
                 strcmp(lua_tostring(L, -1), message_of(L, 1)) == 0;
    if (noted)
        lua_getfield(L, 2, "traceback");
    else
        luaL_traceback(L, L, NULL, 2);
    return 1;
}

static int fail(lua_State *L) {
    raise_at_script(L, luaL_checkstring(L, 1));
}

static int where(lua_State *L) {
    push_script_line(L);
    return 1;
}

static int set_library(lua_State *L) {
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &library_key);
    return 0;
}

static int suggest(lua_State *L) {
    rtk_suggestion suggestion = {.wrong = luaL_checkstring(L, 2)};
    luaL_checktype(L, 3, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, 3); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            rtk_suggest(&suggestion, lua_tostring(L, -2));
    }
    rtk_error error;
    rtk_error_set_unknown(&error, luaL_checkstring(L, 1), &suggestion);
    lua_pushstring(L, error.message);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("fail", fail, "fun(message: string)", "Raises at the script's own line."),
    RTKL_FUNCTION("where", where, "fun(): string", "The script's own line, as \"file:line: \"."),
    RTKL_FUNCTION("unknown", suggest, "fun(what: string, name: string, valid: table): string",
                  "The message for a wrong name, with the nearest of the table's keys."),
    RTKL_FUNCTION("traceback", traceback, "fun(failure: any): string",
                  "In a message handler: where the error was first raised, callbacks included."),
    RTKL_FUNCTION("set_library", set_library, "fun(prefix: string)",
                  "Says which chunk names are Retake's own, for errors to skip."),
    {0},
};

void rtkl_open_errors(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
