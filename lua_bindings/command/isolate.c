/* Runs a function in a process of its own, under a watchdog. A hook alone would not do: `pcall`
 * swallows a hook's error, and no hook reaches a coroutine that is already running or C code. */
#include "lua_bindings/command/system.h"

#include "lua_bindings/task/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BODY = 1, SECONDS, ON_TIMEOUT };

static const double seconds_to_say_where = 0.5;

/* The child's alone, since a signal handler can be given nothing. */
static struct {
    lua_State *L;
    lua_State *volatile *task;
    FILE *result;
    int on_timeout;
} child;

/* Calls the function on top of the stack, and hands what it returns to the parent. */
static int report(lua_State *L) {
    int outcome = lua_pcall(L, 0, 1, 0);
    size_t length = 0;
    const char *text = lua_tolstring(L, -1, &length);
    if (text)
        fwrite(text, 1, length, outcome == LUA_OK ? child.result : stderr);
    bool is_written = fflush(child.result) == 0 && !ferror(child.result);
    fflush(NULL);
    return outcome == LUA_OK && is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void report_timeout(lua_State *L, lua_Debug *unused) {
    (void)unused;
    lua_sethook(L, NULL, 0, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, child.on_timeout);
    _Exit(report(L));
}

static void interrupt(int unused) {
    (void)unused;
    /* Lua makes this one call safe in a signal's handler. */
    lua_sethook(child.L, report_timeout, LUA_MASKCOUNT, 1);
    if (*child.task)
        lua_sethook(*child.task, report_timeout, LUA_MASKCOUNT, 1);
}

static int be_child(void *context) {
    lua_State *L = child.L = context;
    child.task = rtkl_running_coroutine(L);
    lua_pushvalue(L, ON_TIMEOUT);
    child.on_timeout = luaL_ref(L, LUA_REGISTRYINDEX);
    rtk_os_on_stop_request(interrupt);
    lua_pushvalue(L, BODY);
    int status = report(L);
    rtk_os_on_stop_request(NULL);
    /* Closing the state runs finalizers, and lets a leak checker see what is left. */
    lua_close(L);
    return status;
}

static void push_ending(lua_State *L, const rtk_os_process *process, double seconds) {
    bool in_time = rtk_os_process_ends_within(process, seconds);
    if (!in_time) {
        rtk_os_process_ask_to_stop(process);
        (void)rtk_os_process_ends_within(process, seconds_to_say_where);
        /* It may have stopped by now, but what it started has not. */
        rtk_os_process_kill(process);
    }
    rtk_os_ending ending = {EXIT_SUCCESS};
    rtk_os_process_wait(process, &ending);
    if (!in_time)
        lua_pushliteral(L, "timeout");
    else if (ending.killed_by)
        lua_pushfstring(L, "the process was killed: %s", ending.killed_by);
    else if (ending.code != EXIT_SUCCESS)
        lua_pushfstring(L, "the process exited with status %d", ending.code);
    else
        lua_pushliteral(L, "returned");
}

/* A loop that prints for a minute must not take the report down with it. */
static void push_and_close(lua_State *L, FILE *file, size_t most) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    rewind(file);
    size_t read;
    do {
        read = fread(luaL_prepbuffer(&buffer), 1, LUAL_BUFFERSIZE, file);
        luaL_addsize(&buffer, read);
    } while (read && luaL_bufflen(&buffer) < most);
    if (read)
        luaL_addstring(&buffer, "\n[the rest is cut]\n");
    fclose(file);
    luaL_pushresult(&buffer);
}

int rtkl_isolate(lua_State *L) {
    const size_t most_output = 1 << 20;
    luaL_checktype(L, BODY, LUA_TFUNCTION);
    double seconds = luaL_checknumber(L, SECONDS);
    luaL_checktype(L, ON_TIMEOUT, LUA_TFUNCTION);

    FILE *result = tmpfile(), *output = tmpfile();
    rtk_os_process process;
    child.result = result;
    if (!result || !output || !rtk_os_process_fork(&process, be_child, L, output))
        rtkl_error(L, "could not start a process: %s", strerror(errno));
    push_ending(L, &process, seconds);
    push_and_close(L, result, SIZE_MAX);
    push_and_close(L, output, most_output);
    return 3;
}
