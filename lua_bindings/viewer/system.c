/* What the viewer needs of the system, and Lua's own library lacks. */
#include "lua_bindings/viewer/canvas.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Editors often save by renaming a new file, so the inode counts too. */
static int stamp(lua_State *L) {
    struct stat file;
    if (stat(luaL_checkstring(L, 1), &file) != 0)
        return 0;
    lua_pushfstring(L, "%I.%I %I %I", (lua_Integer)file.st_mtim.tv_sec,
                    (lua_Integer)file.st_mtim.tv_nsec, (lua_Integer)file.st_size,
                    (lua_Integer)file.st_ino);
    return 1;
}

static int process_id(lua_State *L) {
    lua_pushinteger(L, getpid());
    return 1;
}

typedef struct piped_program {
    luaL_Stream stream;
    pid_t process;
} piped_program;

static int close_pipe(lua_State *L) {
    piped_program *program = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    fclose(program->stream.f);
    int status = -1;
    while (waitpid(program->process, &status, 0) < 0 && errno == EINTR)
        continue;
    errno = 0;
    return luaL_execresult(L, status);
}

/* Gives 0, or why it did not start. */
static int spawn_reader(pid_t *process, char *const *words, int input) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!failure)
        failure = posix_spawnp(process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* As io.popen for writing, but from a list of words, with no shell to interpret them. */
static int pipe_to(lua_State *L) {
    int count = lua_gettop(L);
    const char **words = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *words, 0);
    words[0] = luaL_checkstring(L, 1);
    for (int i = 1; i <= count; i++)
        words[i] = i < count ? luaL_checkstring(L, i + 1) : NULL;
    piped_program *program = lua_newuserdatauv(L, sizeof *program, 0);
    *program = (piped_program){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);

    int ends[2];
    if (pipe(ends) != 0)
        return luaL_fileresult(L, false, NULL);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    FILE *file = fdopen(ends[1], "w");
    int failure = file ? spawn_reader(&program->process, (char *const *)words, ends[0]) : errno;
    close(ends[0]);
    if (failure) {
        (void)(file ? fclose(file) : close(ends[1]));
        errno = failure;
        return luaL_fileresult(L, false, NULL);
    }
    /* If the program ends early, a write must fail and not kill us. */
    signal(SIGPIPE, SIG_IGN);
    program->stream = (luaL_Stream){file, close_pipe};
    return 1;
}

const luaL_Reg rtkv_system_functions[] = {
    {"stamp", stamp},
    {"pipe_to", pipe_to},
    {"process_id", process_id},
    {0},
};
