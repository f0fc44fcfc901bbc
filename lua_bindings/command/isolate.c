/* Runs a function in a process of its own, under a watchdog. A hook alone would not do: `pcall`
 * swallows a hook's error, and no hook reaches a coroutine that is already running or C code. */
#include "lua_bindings/command/system.h"

#include "lua_bindings/task/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const double seconds_to_say_where = 0.5;

/* The child's alone, since a signal handler can be given nothing. */
static struct {
    lua_State *L;
    lua_State *volatile *task;
    FILE *result;
    const char *const *words;
} child;

/* Calls a function of the module, and hands what it returns to the parent. */
static int report(lua_State *L, const char *function) {
    int count = 0;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &child);
    lua_getfield(L, -1, function);
    for (; child.words[count + 1] && lua_checkstack(L, 1); count++)
        lua_pushstring(L, child.words[count + 1]);
    int outcome = lua_pcall(L, count, 1, 0);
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
    _Exit(report(L, "on_timeout"));
}

static void interrupt(int unused) {
    (void)unused;
    /* Lua makes this one call safe in a signal's handler. */
    lua_sethook(child.L, report_timeout, LUA_MASKCOUNT, 1);
    if (*child.task)
        lua_sethook(*child.task, report_timeout, LUA_MASKCOUNT, 1);
}

static void load_module(lua_State *L, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &child);
}

static int work(lua_State *L) {
    child.L = L;
    child.task = rtkl_running_coroutine(L);
    rtk_os_on_stop_request(interrupt);
    int status = report(L, "run");
    rtk_os_on_stop_request(NULL);
    return status;
}

int rtkl_work_in_isolation(lua_State *L, const char *const *words, FILE *result) {
    child.words = words;
    child.result = result;
    load_module(L, words[0]);
    return work(L);
}

static int work_in_copy(void *L) {
    int status = work(L);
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
    double seconds = luaL_checknumber(L, 1);
    child.words = rtkl_push_words(L, 2);
    /* Every copy of this process then has it ready. */
    load_module(L, child.words[0]);

    FILE *result = child.result = tmpfile(), *output = tmpfile();
    rtk_os_isolated_work job = {work_in_copy, L, child.words, output, result};
    rtk_os_process process;
    if (!result || !output || !rtk_os_process_isolate(&process, &job))
        rtkl_error(L, "could not start a process: %s", strerror(errno));
    push_ending(L, &process, seconds);
    push_and_close(L, result, SIZE_MAX);
    push_and_close(L, output, most_output);
    return 3;
}
