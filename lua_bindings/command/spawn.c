/* As io.popen, but from a list of words, with no shell to interpret them. */
#include "lua_bindings/command/system.h"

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

const char **rtkl_push_words(lua_State *L, int first) {
    int count = lua_gettop(L) - first + 1;
    luaL_checkstring(L, first);
    const char **words = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *words, 0);
    for (int i = 0; i <= count; i++)
        words[i] = i < count ? luaL_checkstring(L, first + i) : NULL;
    return words;
}

int rtkl_spawn(lua_State *L) {
    static const char *const modes[] = {
        [RTK_OS_ITS_INPUT] = "w", [RTK_OS_ITS_OUTPUT_AND_ERRORS] = "r", NULL};
    rtk_os_pipe_end end = (rtk_os_pipe_end)luaL_checkoption(L, 1, NULL, modes);
    const char **words = rtkl_push_words(L, 2);
    piped_program *program = lua_newuserdatauv(L, sizeof *program, 0);
    *program = (piped_program){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);

    FILE *file;
    if (!rtk_os_process_spawn(&program->process, words, end, &file))
        return luaL_fileresult(L, false, NULL);
    program->stream = (luaL_Stream){file, close_pipe};
    return 1;
}
