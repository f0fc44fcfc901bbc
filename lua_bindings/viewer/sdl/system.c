/* What the viewer needs of the system, and Lua's own library lacks. */
#include "lua_bindings/viewer/host.h"

/* Editors often save by renaming a new file, so its identity counts too. */
static int stamp(lua_State *L) {
    rtk_os_file_info file;
    if (!rtk_os_path_describe(luaL_checkstring(L, 1), &file))
        return 0;
    lua_pushfstring(L, "%I.%I %I %I", (lua_Integer)file.seconds, (lua_Integer)file.nanoseconds,
                    (lua_Integer)file.size, (lua_Integer)file.identity);
    return 1;
}

static int process_id(lua_State *L) {
    lua_pushinteger(L, rtk_os_process_id());
    return 1;
}

typedef struct piped_program {
    luaL_Stream stream;
    rtk_os_process process;
} piped_program;

/* Returns what closing a file from io.popen returns. */
static int close_pipe(lua_State *L) {
    piped_program *program = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    fclose(program->stream.f);
    rtk_os_ending ending = {EXIT_FAILURE};
    rtk_os_process_wait(&program->process, &ending);
    if (ending.killed_by || ending.code != EXIT_SUCCESS)
        luaL_pushfail(L);
    else
        lua_pushboolean(L, true);
    lua_pushstring(L, ending.killed_by ? "signal" : "exit");
    lua_pushinteger(L, ending.code);
    return 3;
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

    FILE *file;
    if (!rtk_os_process_spawn(&program->process, words, &file))
        return luaL_fileresult(L, false, NULL);
    program->stream = (luaL_Stream){file, close_pipe};
    return 1;
}

const luaL_Reg rtkv_system_functions[] = {
    {"stamp", stamp},
    {"pipe_to", pipe_to},
    {"process_id", process_id},
    {0},
};
