/* `retake.load_model`. */
#include "lua_bindings/animation/clip_edits.h"
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"

#include <retake/io.h>

static const rtk_field option_fields[] = {
    RTK_DOUBLE(rtk_import_def, scale, "Multiplies every length.", .initial = {1},
               .flags = RTK_POSITIVE),
};

static const rtk_struct import_struct = {RTK_STRUCT("load_model", rtk_import_def, option_fields)};

/* The stack slots of the options that stand in for files, and of the last file given. */
enum { BYTES = 3, FILES, ANSWER };

static int look_up_file(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_replace(L, 2);
    if (lua_isfunction(L, 1))
        lua_call(L, 1, 1);
    else
        lua_gettable(L, 1);
    if (!lua_isnil(L, -1) && lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "`files` gave a %s, not a string", rtkl_type_name(L, -1));
    return 1;
}

/* The bytes stay on the stack until the next call, by when they have been copied. */
static rtk_status read_file(void *context, const char *path, rtk_bytes *out, rtk_error *error) {
    lua_State *L = context;
    lua_pushcfunction(L, look_up_file);
    lua_pushvalue(L, FILES);
    lua_pushlightuserdata(L, (void *)path);
    int status = lua_pcall(L, 2, 1, 0);
    lua_replace(L, ANSWER);
    if (status != LUA_OK)
        return rtk_fail(error, RTK_CALLBACK, "%s",
                        lua_type(L, ANSWER) == LUA_TSTRING ? lua_tostring(L, ANSWER)
                                                           : "`files` failed");
    if (lua_isnil(L, ANSWER))
        return rtk_fail(error, RTK_NOT_FOUND, "`files` has no such file");
    *out = (rtk_bytes){(const uint8_t *)lua_tostring(L, ANSWER), lua_rawlen(L, ANSWER)};
    return RTK_OK;
}

static void read_files_from_memory(rtkl_reader *reader, rtk_import_def *def) {
    lua_State *L = reader->L;
    if (rtkl_enter(reader, 2, "bytes")) {
        if (lua_type(L, -1) != LUA_TSTRING)
            rtkl_reader_expected(reader, -1, "a string");
        def->bytes = lua_tolstring(L, -1, &def->size);
        lua_copy(L, -1, BYTES);
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, 2, "files")) {
        if (!lua_istable(L, -1) && !lua_isfunction(L, -1))
            rtkl_reader_expected(reader, -1, "a table or a function");
        def->read_file = read_file;
        def->read_context = L;
        lua_copy(L, -1, FILES);
        rtkl_leave(reader);
    }
}

static int load_model(lua_State *L) {
    rtk_import_def def = rtk_import_default();
    lua_settop(L, ANSWER);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "load_model", 2);
    rtkl_read_struct(&reader, 2, &import_struct, &def, RTKL_KEYS("reduce", "bytes", "files"));
    if (rtkl_enter(&reader, 2, "reduce")) {
        def.reduce = rtkl_read_tolerance(&reader, -1);
        rtkl_leave(&reader);
    }
    read_files_from_memory(&reader, &def);
    def.path = (def.bytes ? rtkl_check_text : rtkl_check_input_path)(L, 1, "load_model: path");
    rtk_model *model = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_model_import(NULL, &def, &model, &error), &model, &error);
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "load_model", load_model,
        "fun(path: string, options?: retake.LoadModelOptions): retake.Model",
        "Reads a glTF, VRM, FBX, BVH or COLLADA file: beside the calling script, or else from the "
        "working folder."),
    {0},
};

void rtkl_open_import(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_declare_options(L, &import_struct);
}
