/* What a script can read of a model. Indices count from 1, and vertex data comes as flat lists. */
#include "lua_bindings/animation/model.h"

#include "base/suggest.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

#include <retake/nodes.h>

int32_t rtkl_check_node(lua_State *L, int index, const rtk_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model);
    if (lua_type(L, index) == LUA_TNUMBER) {
        lua_Integer number = lua_tointeger(L, index);
        if (number < 1 || number > contents->node_count)
            rtkl_error(L, "model '%s': node: %g is not from 1 to %u", rtk_asset_name(model),
                       lua_tonumber(L, index), contents->node_count);
        return (int32_t)number - 1;
    }
    const char *name = rtkl_check_text(L, index, "node");
    int32_t node;
    rtk_error error;
    if (rtk_model_resolve_node(model, name, &node, &error) != RTK_OK)
        rtkl_error(L, "model '%s': %s", rtk_asset_name(model), error.message);
    return node;
}

const rtk_clip *rtkl_read_clip_of(rtkl_reader *reader, int index, const rtk_model *model) {
    lua_State *L = reader->L;
    const rtk_model_def *contents = rtk_model_contents(model);
    const void *asset = rtkl_to_asset(L, index);
    if (rtk_asset_is(asset, clip_kind()))
        return asset;
    if (lua_isinteger(L, index)) {
        lua_Integer number = lua_tointeger(L, index);
        if (number < 1 || number > contents->clip_count)
            rtkl_reader_error(reader, "there is no clip %lld among %u", (long long)number,
                              contents->clip_count);
        return contents->clips[number - 1];
    }
    if (lua_type(L, index) != LUA_TSTRING)
        rtkl_reader_expected(reader, index, "a clip, or its name");
    rtk_suggestion suggestion = {.wrong = rtkl_read_text(reader, index)};
    const rtk_clip *clip = rtk_model_find_clip(model, suggestion.wrong);
    if (clip)
        return clip;
    for (uint32_t i = 0; i < contents->clip_count; i++)
        rtk_suggest(&suggestion, rtk_asset_name(contents->clips[i]));
    rtk_error error;
    rtk_error_set_unknown(&error, "clip", &suggestion);
    rtkl_reader_error(reader, "%s", error.message);
}

/* ---- Fields of the table on top of the stack; what is absent stays nil ---- */

static void set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, *text ? text : NULL);
    lua_setfield(L, -2, key);
}

static void set_value(lua_State *L, const char *key, rtk_value value) {
    rtkl_push_value(L, NULL, value);
    lua_setfield(L, -2, key);
}

static void set_index(lua_State *L, const char *key, int32_t index) {
    if (index != RTK_NO_INDEX)
        set_value(L, key, rtk_integer_value(index + 1));
}

static void set_floats(lua_State *L, const char *key, const void *floats, size_t count) {
    if (!floats)
        return;
    rtkl_push_floats(L, floats, count);
    lua_setfield(L, -2, key);
}

static void set_indices(lua_State *L, const char *key, const void *indices, size_t count,
                        size_t item_size) {
    if (!indices)
        return;
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_Integer index = item_size == sizeof(uint16_t) ? ((const uint16_t *)indices)[i]
                                                          : ((const uint32_t *)indices)[i];
        lua_pushinteger(L, index + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

/* NOLINTNEXTLINE(misc-no-recursion): a model limits the depth */
static void push_extras(lua_State *L, rtk_extras extras) {
    luaL_checkstack(L, LUA_MINSTACK, "extras");
    lua_newtable(L);
    /* Going backwards makes a name that repeats mean the first, as it does in C. */
    for (uint32_t number = extras.count; number > 0; number--) {
        const rtk_extra *extra = &extras.items[number - 1];
        if (extra->members.items)
            push_extras(L, extra->members);
        else
            rtkl_push_value(L, NULL, extra->value);
        if (extra->name)
            lua_setfield(L, -2, extra->name);
        else
            lua_rawseti(L, -2, number);
    }
}

static void set_extras(lua_State *L, const char *key, rtk_extras extras) {
    if (!extras.items)
        return;
    push_extras(L, extras);
    lua_setfield(L, -2, key);
}

/* ---- Lists ---- */

typedef void describer(lua_State *L, const rtk_model_def *model, uint32_t index);

static void describe_node(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_node *node = &model->nodes[index];
    set_text(L, "name", node->name);
    set_index(L, "parent", node->parent);
    set_value(L, "position", rtk_vec3_value(node->rest.position));
    set_value(L, "rotation", rtk_quat_value(node->rest.rotation));
    set_value(L, "scale", rtk_vec3_value(node->rest.scale));
    set_floats(L, "morph_weights", node->morph_weights, node->morph_count);
    uint32_t shown = node->visibility_weight;
    set_index(L, "visibility_weight", (int32_t)shown - 1);
    set_value(L, "visible", rtk_bool_value(!shown || node->morph_weights[shown - 1] >= 0.5F));
    set_extras(L, "extras", node->extras);
}

static void describe_mesh(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_mesh *mesh = &model->meshes[index];
    size_t count = mesh->vertex_count;
    set_text(L, "name", mesh->name);
    set_index(L, "node", mesh->node);
    set_index(L, "skin", mesh->skin);
    set_floats(L, "positions", mesh->positions, 3 * count);
    set_floats(L, "normals", mesh->normals, 3 * count);
    set_floats(L, "uvs", mesh->uvs, 2 * count);
    set_floats(L, "weights", mesh->weights, RTK_JOINTS_PER_VERTEX * count);
    set_indices(L, "joints", mesh->joints, RTK_JOINTS_PER_VERTEX * count, sizeof *mesh->joints);
    set_indices(L, "indices", mesh->indices, mesh->index_count, sizeof *mesh->indices);
    set_value(L, "color", rtk_color_value(mesh->material.color));
    set_value(L, "double_sided", rtk_bool_value(mesh->material.double_sided));
    set_text(L, "alpha_mode", rtkl_alpha_modes[mesh->material.alpha_mode]);
    if (mesh->material.alpha_mode == RTK_ALPHA_MASK)
        set_value(L, "alpha_cutoff", rtk_number_value(mesh->material.alpha_cutoff));
    set_index(L, "image", mesh->material.image);
    set_extras(L, "extras", mesh->extras);
    set_extras(L, "material_extras", mesh->material.extras);
    lua_createtable(L, (int)mesh->morph_count, 0);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        lua_newtable(L);
        set_text(L, "name", mesh->morph_targets[i].name);
        set_floats(L, "positions", mesh->morph_targets[i].positions, 3 * count);
        set_floats(L, "normals", mesh->morph_targets[i].normals, 3 * count);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "morph_targets");
}

static void describe_skin(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_skin *skin = &model->skins[index];
    set_text(L, "name", skin->name);
    set_indices(L, "joints", skin->joints, skin->joint_count, sizeof *skin->joints);
    lua_createtable(L, (int)skin->joint_count, 0);
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        rtkl_push_floats(L, skin->inverse_bind_matrices[i].m, 16);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "inverse_bind_matrices");
}

static void describe_image(lua_State *L, const rtk_model_def *model, uint32_t index) {
    const rtk_image *image = &model->images[index];
    set_text(L, "name", image->name);
    set_text(L, "media_type", image->media_type);
    lua_pushlstring(L, (const char *)image->bytes, image->size);
    lua_setfield(L, -2, "bytes");
}

static void set_camera(lua_State *L, const rtk_model_camera *camera) {
    set_text(L, "name", camera->name);
    set_index(L, "node", camera->node);
    set_text(L, "projection", camera->orthographic ? "orthographic" : "perspective");
    if (camera->orthographic)
        set_value(L, "ortho_size", rtk_number_value(camera->ortho_size));
    else
        set_value(L, "fov", rtk_number_value(camera->fov));
    if (camera->aspect > 0)
        set_value(L, "aspect", rtk_number_value(camera->aspect));
    set_value(L, "near", rtk_number_value(camera->near_plane));
    set_value(L, "far", rtk_number_value(camera->far_plane));
}

static void describe_camera(lua_State *L, const rtk_model_def *model, uint32_t index) {
    set_camera(L, &model->cameras[index]);
}

int rtkl_push_model_camera(lua_State *L, const rtk_model_camera *camera) {
    lua_newtable(L);
    set_camera(L, camera);
    return 1;
}

static const rtk_model_def *check_contents(lua_State *L) {
    return rtk_model_contents(rtkl_check_asset(L, 1, model_kind()));
}

/* Made once for each model, or a loop over `model.nodes[i]` would take quadratic time. */
static int push_list(lua_State *L, const char *cache_key, uint32_t count, describer *describe) {
    rtkl_push_registry_table(L, cache_key, "k");
    lua_pushvalue(L, 1);
    if (lua_rawget(L, -2) != LUA_TNIL)
        return 1;
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_newtable(L);
        describe(L, check_contents(L), i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
    return 1;
}

static const char nodes_key, meshes_key, skins_key, images_key, cameras_key;

static int model_nodes(lua_State *L) {
    return push_list(L, &nodes_key, check_contents(L)->node_count, describe_node);
}

static int model_meshes(lua_State *L) {
    return push_list(L, &meshes_key, check_contents(L)->mesh_count, describe_mesh);
}

static int model_skins(lua_State *L) {
    return push_list(L, &skins_key, check_contents(L)->skin_count, describe_skin);
}

static int model_images(lua_State *L) {
    return push_list(L, &images_key, check_contents(L)->image_count, describe_image);
}

static int model_cameras(lua_State *L) {
    return push_list(L, &cameras_key, check_contents(L)->camera_count, describe_camera);
}

static int model_clips(lua_State *L) {
    const rtk_model_def *model = check_contents(L);
    lua_createtable(L, (int)model->clip_count, (int)model->clip_count);
    /* Backwards, so that a name that repeats ends up meaning the first. */
    for (uint32_t number = model->clip_count; number > 0; number--) {
        const char *name = rtk_asset_name(model->clips[number - 1]);
        rtkl_push_asset(L, model->clips[number - 1]);
        if (*name) {
            lua_pushvalue(L, -1);
            lua_setfield(L, -3, name);
        }
        lua_rawseti(L, -2, number);
    }
    return 1;
}

static int model_clip(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    rtkl_reader reader;
    lua_settop(L, 2);
    rtkl_reader_open(&reader, L, NULL, "model");
    reader.name = rtk_asset_name(model);
    rtkl_push_asset(L, rtkl_read_clip_of(&reader, 2, model));
    return 1;
}

static int model_warnings(lua_State *L) {
    const rtk_model_def *model = check_contents(L);
    lua_createtable(L, (int)model->warning_count, 0);
    for (uint32_t i = 0; i < model->warning_count; i++) {
        lua_pushstring(L, model->warnings[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int model_extras(lua_State *L) {
    push_extras(L, check_contents(L)->extras);
    return 1;
}

static int model_bytes(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)rtk_asset_bytes(rtkl_check_asset(L, 1, model_kind())));
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("model", rtkl_model_new, "fun(options: retake.ModelOptions): retake.Model",
                  "A model from `nodes`, with any `meshes`, `skins` and `clips`."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_PROPERTY(
        "nodes", model_nodes, NULL, "table[]",
        "In the file's order: `name`, `parent` (an index into this list), and the rest `position`, `rotation`, `scale`, `visible` and `morph_weights`, and any `extras`."),
    RTKL_PROPERTY("clips", model_clips, NULL, "table<string|integer, retake.Clip>",
                  "Its clips, by number and by name."),
    RTKL_PROPERTY(
        "meshes", model_meshes, NULL, "table[]",
        "Each has `node`, `skin`, `color`, `image`, `alpha_mode`, `alpha_cutoff`, `morph_targets`, any `extras` and `material_extras`, and flat lists of `positions`, `normals`, `uvs`, `joints`, `weights` and `indices`. Indices count from 1."),
    RTKL_PROPERTY("skins", model_skins, NULL, "table[]",
                  "Each has `joints` (indices into `nodes`) and their `inverse_bind_matrices`."),
    RTKL_PROPERTY("images", model_images, NULL, "table[]",
                  "Each has a `media_type`, and its encoded `bytes` as a string."),
    RTKL_PROPERTY(
        "cameras", model_cameras, NULL, "table[]",
        "Each has `node`, `projection`, `fov` or `ortho_size`, `aspect`, `near` and `far`."),
    RTKL_PROPERTY("extras", model_extras, NULL, "table", "The custom data of its file's scene."),
    RTKL_PROPERTY("warnings", model_warnings, NULL, "string[]", "What its importer could not use."),
    RTKL_PROPERTY("bytes", model_bytes, NULL, "integer", "The memory it takes, without its clips."),
    RTKL_FUNCTION("clip", model_clip, "fun(name: string|integer): retake.Clip",
                  "As `clips[name]`, but an unknown name is an error that gives the nearest."),
    {0},
};

void rtkl_open_models(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, model_kind(), members);
    rtkl_extend_asset(L, model_kind(), rtkl_model_spline_members);
    rtkl_declare_options(L, &rtkl_node_struct);
    rtkl_declare_options(L, &rtkl_mesh_struct);
}
