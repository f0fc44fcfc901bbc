/* `retake.load_model`. */
#include "lua_bindings/animation/clip_edits.h"
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/save/recipes.h"

#include <retake/io.h>

static const rtk_field option_fields[] = {
    RTK_DOUBLE(rtk_import_def, scale, "Multiplies every length.", .initial = {1},
               .flags = RTK_POSITIVE),
};

static const rtk_struct import_struct = {RTK_STRUCT("load_model", rtk_import_def, option_fields)};

/* The stack slots of the options that stand in for files, of the files given, and of the last. */
enum { BYTES = 3, FILES, GIVEN, ANSWER };

static int look_up_file(lua_State *L) {
    const char *path = lua_touserdata(L, 3);
    lua_pushvalue(L, 1);
    if (lua_isfunction(L, 1)) {
        lua_pushstring(L, path);
        lua_call(L, 1, 1);
    } else {
        lua_getfield(L, -1, path);
    }
    if (!lua_isnil(L, -1) && lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "`files` gave a %s, not a string", rtkl_type_name(L, -1));
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, path);
    return 1;
}

/* The bytes stay on the stack until the next call, by when they have been copied. */
static rtk_status read_file(void *context, const char *path, rtk_bytes *out, rtk_error *error) {
    lua_State *L = context;
    lua_pushcfunction(L, look_up_file);
    lua_pushvalue(L, FILES);
    lua_pushvalue(L, GIVEN);
    lua_pushlightuserdata(L, (void *)path);
    int status = lua_pcall(L, 3, 1, 0);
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
        lua_newtable(L);
        lua_replace(L, GIVEN);
    }
}

/* A save keeps the files that were read. `files` may be a whole pack, or a function whose variables
 * a load has not yet set. */
static void note_given_files(lua_State *L) {
    static const char *const keys[] = {"scale", "reduce", "bytes"};
    lua_pushvalue(L, 1);
    lua_newtable(L);
    for (size_t i = 0; i < RTK_COUNT(keys); i++) {
        lua_pushstring(L, keys[i]);
        lua_pushvalue(L, -1);
        lua_rawget(L, 2);
        lua_rawset(L, -3);
    }
    lua_pushvalue(L, GIVEN);
    lua_setfield(L, -2, "files");
    rtkl_note_recipe(L, "retake.load_model", 2);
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
    rtkl_push_built(L, rtk_model_import(NULL, &def, &model, &error), &model, &error);
    if (def.read_file)
        note_given_files(L);
    return 1;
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
