/* retake.load_model. */
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"

#include <retake/io.h>

static int load_model(lua_State *L) {
    const char *path = rtkl_check_input_path(L, 1, "load_model: path");
    rtk_model *model = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_model_load(NULL, path, &model, &error), &model, &error);
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("load_model", load_model, "fun(path: string): retake.Model",
                  "Reads a .gltf or .glb file: beside the calling script, or else from the "
                  "working folder."),
    {0},
};

void rtkl_open_import(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
}
