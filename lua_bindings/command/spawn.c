/* As io.popen, but from a list of words, with no shell to interpret them. */
#include "lua_bindings/command/system.h"

typedef struct piped_program {
    luaL_Stream stream;
    rtk_os_process process;
    luaL_Stream *input; /* With two pipes this is the other, and each userdata keeps the other. */
} piped_program;

/* Returns what closing a file from io.popen returns. */
static int close_pipe(lua_State *L) {
    piped_program *program = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    /* A program that reads to the end would never finish. */
    if (program->input && program->input->closef) {
        program->input->closef = NULL;
        fclose(program->input->f);
    }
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

static int close_input(lua_State *L) {
    const piped_program *program = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    return luaL_fileresult(L, fclose(program->stream.f) == 0, NULL);
}

const char **rtkl_push_words(lua_State *L, int first) {
    int count = lua_gettop(L) - first + 1;
    luaL_checkstring(L, first);
    const char **words = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *words, 0);
    for (int i = 0; i <= count; i++)
        words[i] = i < count ? luaL_checkstring(L, first + i) : NULL;
    return words;
}

/* It counts as closed until it has a function to close it. */
static piped_program *push_pipe(lua_State *L) {
    piped_program *program = lua_newuserdatauv(L, sizeof *program, 1);
    *program = (piped_program){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);
    return program;
}

/* Pushes the input that goes with the output on top of the stack. */
static luaL_Stream *push_input(lua_State *L, piped_program *output) {
    output->input = &push_pipe(L)->stream;
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -3, 1);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, 1);
    return output->input;
}

int rtkl_spawn(lua_State *L) {
    enum { READ, WRITE, BOTH };
    static const char *const modes[] = {[READ] = "r", [WRITE] = "w", [BOTH] = "rw", NULL};
    int mode = luaL_checkoption(L, 1, NULL, modes);
    const char **words = rtkl_push_words(L, 2);
    piped_program *first = push_pipe(L);
    luaL_Stream *input = mode == BOTH ? push_input(L, first) : &first->stream;
    if (!rtk_os_process_spawn(&first->process, words, mode == READ ? NULL : &input->f,
                              mode == WRITE ? NULL : &first->stream.f))
        return luaL_fileresult(L, false, NULL);
    input->closef = close_input;
    first->stream.closef = close_pipe;
    return mode == BOTH ? 2 : 1;
}
