#include "lua_bindings/command/system.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double rtkl_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int now(lua_State *L) {
    lua_pushnumber(L, rtkl_now());
    return 1;
}

/* "folder", "file" or nil, and whether the path itself is a link. */
static int kind_of(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct stat status;
    if (stat(path, &status) == 0)
        lua_pushstring(L, S_ISDIR(status.st_mode) ? "folder" : "file");
    else
        lua_pushnil(L);
    lua_pushboolean(L, lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
    return 2;
}

static int list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_newtable(L);
    DIR *folder = opendir(path);
    if (!folder)
        return luaL_fileresult(L, false, path);
    lua_Integer count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            lua_pushstring(L, entry->d_name);
            lua_rawseti(L, -2, ++count);
        }
    }
    closedir(folder);
    return 1;
}

static int make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, mkdir(path, 0777) == 0 || errno == EEXIST, path);
}

static int is_terminal(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    lua_pushboolean(L, stream->closef && isatty(fileno(stream->f)));
    return 1;
}

int rtkl_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"now", now},
        {"kind_of", kind_of},
        {"list", list},
        {"make_folder", make_folder},
        {"is_terminal", is_terminal},
        {"isolate", rtkl_isolate},
        {0},
    };
    luaL_newlib(L, functions);
    return 1;
}
