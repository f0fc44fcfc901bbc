/* retake.load_model, and the figures that `retake inspect` gives for a model. */
#include "animation/model.h"
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"

#include <retake/io.h>

static int load_model(lua_State *L) {
    const char *path = rtkl_check_input_path(L, 1, "load_model: path");
    rtk_model *model = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_model_load(NULL, path, &model, &error), &model, &error);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text && *text ? text : NULL);
    lua_setfield(L, -2, key);
}

static void set_count(lua_State *L, const char *key, size_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, key);
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_index(lua_State *L, const char *key, int32_t index) {
    if (index != RTK_NO_INDEX)
        set_count(L, key, (size_t)index + 1);
}

typedef void describer(lua_State *L, const rtk_model_def *model, uint32_t index);

static void describe_node(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_text(L, "name", model->nodes[index].name);
    set_index(L, "parent", model->nodes[index].parent);
}

static void describe_mesh(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_mesh *mesh = &model->meshes[index];
    set_text(L, "name", mesh->name);
    set_index(L, "node", mesh->node);
    set_index(L, "skin", mesh->skin);
    set_index(L, "image", mesh->material.image);
    set_count(L, "vertices", mesh->vertex_count);
    set_count(L, "triangles", (mesh->indices ? mesh->index_count : mesh->vertex_count) / 3);
    set_count(L, "morph_targets", mesh->morph_count);
}

static void describe_skin(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_text(L, "name", model->skins[index].name);
    set_count(L, "joints", model->skins[index].joint_count);
}

static void describe_image(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_text(L, "name", model->images[index].name);
    set_text(L, "media_type", model->images[index].media_type);
    set_count(L, "bytes", model->images[index].size);
}

static void describe_camera(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_model_camera *camera = &model->cameras[index];
    set_text(L, "name", camera->name);
    set_index(L, "node", camera->node);
    if (camera->orthographic)
        set_number(L, "ortho_size", camera->ortho_size);
    else
        set_number(L, "fov", camera->fov);
}

static void describe_clip(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_text(L, "name", rtk_asset_name(model->clips[index]));
    set_number(L, "duration", rtk_clip_duration(model->clips[index]));
    set_count(L, "bytes", rtk_clip_bytes(model->clips[index]));
}

static void describe_warning(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_text(L, "text", model->warnings[index]);
}

static void set_list(lua_State *L, const char *key, const rtk_model_def *model, uint32_t count,
                     describer *describe) {
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        lua_newtable(L);
        describe(L, model, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static int summarize_model(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, &rtk_model_kind);
    const rtk_model_def *contents = rtk_model_contents(model);
    lua_newtable(L);
    set_count(L, "bytes", rtk_asset_bytes(model));
    set_list(L, "nodes", contents, contents->node_count, describe_node);
    set_list(L, "meshes", contents, contents->mesh_count, describe_mesh);
    set_list(L, "skins", contents, contents->skin_count, describe_skin);
    set_list(L, "images", contents, contents->image_count, describe_image);
    set_list(L, "cameras", contents, contents->camera_count, describe_camera);
    set_list(L, "clips", contents, contents->clip_count, describe_clip);
    set_list(L, "warnings", contents, contents->warning_count, describe_warning);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("load_model", load_model, "fun(path: string): retake.model",
                  "Reads a .gltf or .glb file: beside the calling script, or else from the "
                  "working folder."),
    {0},
};

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("summarize_model", summarize_model, "fun(model: retake.model): table",
                  "Names, counts and sizes, without a copy of any vertex."),
    {0},
};

void rtkl_open_import(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_add_functions(L, "internal", internal_functions);
}
