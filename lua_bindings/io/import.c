/* `retake.load_model`, and using the cameras in a file. */
#include "base/suggest.h"
#include "lua_bindings/animation/clip_edits.h"
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "world/entity.h"

#include <retake/camera.h>
#include <retake/io.h>

#include <string.h>

static const rtk_field option_fields[] = {
    RTK_DOUBLE(rtk_import_def, scale, "Multiplies every length.", .flags = RTK_POSITIVE),
};

static int load_model(lua_State *L) {
    static const rtk_struct options = {RTK_STRUCT("load_model", rtk_import_def, option_fields)};
    rtk_import_def def = rtk_import_default();
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "load_model", 2);
    rtkl_read_struct(&reader, 2, &options, &def, RTKL_KEYS("reduce"));
    if (rtkl_enter(&reader, 2, "reduce")) {
        def.reduce = rtkl_read_tolerance(&reader, -1);
        rtkl_leave(&reader);
    }
    def.path = rtkl_check_input_path(L, 1, "load_model: path");
    rtk_model *model = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_model_import(NULL, &def, &model, &error), &model, &error);
}

static uint32_t find_camera(lua_State *L, const rtk_model *model, const char *name) {
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; model && i < model->contents.camera_count; i++) {
        if (!strcmp(model->contents.cameras[i].name, name))
            return i;
        rtk_suggest(&suggestion, model->contents.cameras[i].name);
    }
    rtk_error error;
    rtk_error_set_unknown(&error, "camera", &suggestion);
    rtkl_error(L, "vcam: %s", error.message);
}

static int entity_vcam(lua_State *L) {
    static const rtk_field number = {.type = RTK_FIELD_INT, RTK_AT_LEAST(1)};
    rtk_world *world;
    const rtk_object *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    rtk_value model;
    rtkl_try(L, world, rtk_get(world, entity->id, "model", &model));
    uint32_t camera = 0;
    if (lua_type(L, 2) == LUA_TSTRING)
        camera = find_camera(L, model.asset, lua_tostring(L, 2));
    else if (!lua_isnoneornil(L, 2))
        camera = (uint32_t)rtkl_check_value(L, 2, "vcam: camera", &number).integer - 1;
    rtk_vcam vcam;
    rtkl_try(L, world, rtk_entity_vcam(world, (rtk_entity){entity->id}, camera, &vcam));
    rtkl_push_object(L, world, vcam.id);
    return 1;
}

static const rtkl_member entity_members[] = {
    RTKL_FUNCTION("vcam", entity_vcam, "fun(camera?: string|integer): retake.Vcam",
                  "A new vcam that rides on one of its model's cameras, with that lens."),
    {0},
};

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "load_model", load_model,
        "fun(path: string, options?: {scale?: number, reduce?: number|boolean}): retake.Model",
        "Reads a glTF, FBX, BVH or COLLADA file: beside the calling script, or else from the "
        "working folder."),
    {0},
};

void rtkl_open_import(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
}
