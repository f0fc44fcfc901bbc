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

static int load_model(lua_State *L) {
    rtk_import_def def = rtk_import_default();
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "load_model", 2);
    rtkl_read_struct(&reader, 2, &import_struct, &def, RTKL_KEYS("reduce"));
    if (rtkl_enter(&reader, 2, "reduce")) {
        def.reduce = rtkl_read_tolerance(&reader, -1);
        rtkl_leave(&reader);
    }
    def.path = rtkl_check_input_path(L, 1, "load_model: path");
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
