/* Runs a function in a process of its own, under a watchdog. A hook alone would not do: `pcall`
 * swallows a hook's error, and no hook reaches a coroutine that is already running or C code. */
#include "lua_bindings/command/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BODY = 1, SECONDS, ON_TIMEOUT };

static const double seconds_to_say_where = 0.5;

/* The child's alone, since a signal handler can be given nothing. */
static struct {
    lua_State *L;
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
    fflush(NULL);
    return outcome == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void report_timeout(lua_State *L, lua_Debug *unused) {
    (void)unused;
    lua_sethook(L, NULL, 0, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, child.on_timeout);
    _exit(report(L));
}

static void interrupt(int signal_number) {
    (void)signal_number;
    /* NOLINTNEXTLINE(bugprone-signal-handler): Lua makes this one call safe in a handler. */
    lua_sethook(child.L, report_timeout, LUA_MASKCOUNT, 1);
}

static _Noreturn void be_child(lua_State *L, FILE *result, FILE *output) {
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(output), STDERR_FILENO);
    child.L = L;
    child.result = result;
    lua_pushvalue(L, ON_TIMEOUT);
    child.on_timeout = luaL_ref(L, LUA_REGISTRYINDEX);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    lua_pushvalue(L, BODY);
    int status = report(L);
    signal(SIGTERM, SIG_DFL);
    /* Closing the state runs finalizers, and lets a leak checker see what is left. */
    lua_close(L);
    exit(status);
}

/* The child holds the pipe's other end until it exits. */
static bool ends_within(int lifeline, double seconds) {
    const double longest_wait = 3600;
    double deadline = rtkl_now() + seconds;
    for (;;) {
        double left = deadline - rtkl_now();
        if (left <= 0)
            return false;
        int milliseconds = (int)((left < longest_wait ? left : longest_wait) * 1000) + 1;
        if (poll(&(struct pollfd){.fd = lifeline, .events = POLLIN}, 1, milliseconds) > 0)
            return true;
    }
}

static void push_ending(lua_State *L, pid_t process, int lifeline, double seconds) {
    bool in_time = ends_within(lifeline, seconds);
    if (!in_time) {
        kill(process, SIGTERM);
        if (!ends_within(lifeline, seconds_to_say_where))
            kill(process, SIGKILL);
    }
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    if (!in_time)
        lua_pushliteral(L, "timeout");
    else if (WIFSIGNALED(status))
        lua_pushfstring(L, "the process was killed: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != EXIT_SUCCESS)
        lua_pushfstring(L, "the process exited with status %d", WEXITSTATUS(status));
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
    int lifeline[2];
    fflush(NULL);
    pid_t process = result && output && pipe(lifeline) == 0 ? fork() : -1;
    if (process < 0)
        rtkl_error(L, "could not start a process: %s", strerror(errno));
    if (process == 0) {
        close(lifeline[0]);
        fcntl(lifeline[1], F_SETFD, FD_CLOEXEC);
        be_child(L, result, output);
    }
    close(lifeline[1]);
    push_ending(L, process, lifeline[0], seconds);
    close(lifeline[0]);
    push_and_close(L, result, SIZE_MAX);
    push_and_close(L, output, most_output);
    return 3;
}
