#include "lua_bindings/io/path.h"

#include <errno.h>
#include <string.h>

/* A file that is there but cannot be read is for its reader to explain. */
static bool is_absent(const char *path) {
    rtk_os_file_info unused;
    return !rtk_os_path_describe(path, &unused) && (errno == ENOENT || errno == ENOTDIR);
}

const char *rtkl_check_input_path(lua_State *L, int index, const char *name) {
    const char *path = rtkl_check_text(L, index, name);
    if (!path[0])
        rtkl_error(L, "%s: is empty", name);
    const char *script = rtkl_calling_file(L);
    if (!script || rtk_os_path_is_absolute(path) || rtk_os_path_name(script) == script)
        return path;

    lua_pushlstring(L, script, (size_t)(rtk_os_path_name(script) - script));
    lua_pushstring(L, path);
    lua_concat(L, 2);
    const char *beside = lua_tostring(L, -1);
    if (!is_absent(beside))
        return beside;
    if (is_absent(path))
        rtkl_error(
            L, "%s: cannot open it: No such file beside the script (%s) or in the working folder",
            path, beside);
    return path;
}
