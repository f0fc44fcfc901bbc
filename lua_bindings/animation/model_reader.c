/* Reads `retake.model { ... }` into a definition. Every index in Lua counts from 1. */
#include "base/maths.h"
#include "base/suggest.h"
#include "lua_bindings/animation/model.h"

typedef struct model_reader {
    rtkl_reader reader;
    rtk_model_def def;
    int node_numbers; /* The stack slot of a table from a name to the first node that has it. */
} model_reader;

/* Reads the table on top of the stack. */
typedef void item_reader(model_reader *self, void *item);

static const rtk_field float_field = {.type = RTK_FIELD_FLOAT};

/* A list under `key` of the table on top of the stack; NULL if there is none. */
static void *read_list(model_reader *self, const char *key, size_t item_size, item_reader *read,
                       uint32_t *count) {
    rtkl_reader *reader = &self->reader;
    if (!rtkl_enter(reader, -1, key))
        return NULL;
    uint32_t length = (uint32_t)rtkl_read_length(reader, -1);
    if (!length && (lua_pushnil(reader->L), lua_next(reader->L, -2)))
        rtkl_reader_error(reader, "expected a list, got a table of named entries");
    char *items = rtkl_scratch(reader, length, item_size);
    for (uint32_t i = 0; i < length; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        read(self, items + i * item_size);
        rtkl_leave(reader);
    }
    rtkl_leave(reader);
    *count = length;
    return items;
}

/* From 0. */
static uint32_t read_index(rtkl_reader *reader, uint32_t count) {
    static const rtk_field index = {.type = RTK_FIELD_INT};
    int64_t number = rtkl_read_value(reader, -1, &index).integer;
    if (number < 1 || number > count)
        rtkl_reader_error(reader, "%lld is not from 1 to %u", (long long)number, count);
    return (uint32_t)number - 1;
}

/* ---- Lists of numbers ---- */

static void read_float(model_reader *self, void *item) {
    *(float *)item = (float)rtkl_read_value(&self->reader, -1, &float_field).number;
}

static void read_group(rtkl_reader *reader, uint32_t width, bool may_be_short, float *out) {
    if (width <= 3) {
        rtk_field field = {.type = width == 2 ? RTK_FIELD_VEC2 : RTK_FIELD_VEC3};
        rtk_value vector = rtkl_read_value(reader, -1, &field);
        memcpy(out, vector.floats, width * sizeof *out);
        return;
    }
    size_t length = rtkl_read_length(reader, -1);
    if (length > width || (length < width && !may_be_short))
        rtkl_reader_error(reader, "expected %u numbers, got %zu", width, length);
    for (size_t i = 0; i < length; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        out[i] = (float)rtkl_read_value(reader, -1, &float_field).number;
        rtkl_leave(reader);
    }
}

/* Groups of `width` numbers, as one flat list or as a list of groups; NULL if there is none. A
 * `count` of UINT32_MAX is set, and any other must be met. */
static float *read_groups(rtkl_reader *reader, const char *key, uint32_t width, uint32_t *count) {
    if (!rtkl_enter(reader, -1, key))
        return NULL;
    size_t length = rtkl_read_length(reader, -1);
    bool flat = lua_rawgeti(reader->L, -1, 1) == LUA_TNUMBER;
    lua_pop(reader->L, 1);
    if (flat && length % width)
        rtkl_reader_error(reader, "%zu numbers do not make groups of %u", length, width);
    uint32_t groups = (uint32_t)(flat ? length / width : length);
    if (*count != UINT32_MAX && groups != *count)
        rtkl_reader_error(reader, "expected %u groups of %u numbers, got %u", *count, width,
                          groups);
    *count = groups;
    float *numbers = rtkl_scratch(reader, groups, width * sizeof *numbers);
    for (size_t i = 0; i < length; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        if (flat)
            numbers[i] = (float)rtkl_read_value(reader, -1, &float_field).number;
        else
            read_group(reader, width, width == RTK_JOINTS_PER_VERTEX, numbers + i * width);
        rtkl_leave(reader);
    }
    rtkl_leave(reader);
    return numbers;
}

/* ---- Nodes ---- */

static void read_node_reference(model_reader *self, void *item) {
    rtkl_reader *reader = &self->reader;
    lua_State *L = reader->L;
    if (lua_type(L, -1) == LUA_TNUMBER) {
        *(int32_t *)item = (int32_t)read_index(reader, self->def.node_count);
        return;
    }
    rtk_suggestion suggestion = {.wrong = rtkl_read_text(reader, -1)};
    if (lua_getfield(L, self->node_numbers, suggestion.wrong) == LUA_TNIL) {
        for (lua_pushnil(L); lua_next(L, self->node_numbers); lua_pop(L, 1))
            rtk_suggest(&suggestion, lua_tostring(L, -2));
        rtk_error error;
        rtk_error_set_unknown(&error, "node", &suggestion);
        rtkl_reader_error(reader, "%s", error.message);
    }
    *(int32_t *)item = (int32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
}

/* A first pass, since a parent may come after its child. */
static void number_node(model_reader *self, void *item) {
    (void)item;
    lua_State *L = self->reader.L;
    const char *name = rtkl_read_text_at(&self->reader, -1, "name");
    int number = (int)self->def.node_count++;
    name = name && *name ? lua_pushstring(L, name) : lua_pushfstring(L, "node_%d", number);
    if (lua_getfield(L, self->node_numbers, name) == LUA_TNIL) {
        lua_pushinteger(L, number);
        lua_setfield(L, self->node_numbers, name);
    }
    lua_pop(L, 2);
}

static const rtk_field rest_fields[] = {
    RTK_VEC3(rtk_transform, position, "At rest, in its parent's space."),
    RTK_QUAT(rtk_transform, rotation, "At rest, in its parent's space."),
    RTK_VEC3(rtk_transform, scale, "At rest.", .initial = {1, 1, 1}, .flags = RTK_UNIFORM),
};

const rtk_struct rtkl_node_struct = {RTK_STRUCT("node", rtk_transform, rest_fields)};

/* A node from `model.nodes` names its weight. Any other that is hidden gets a further one. */
static void read_visibility(rtkl_reader *reader, rtk_node *node) {
    static const rtk_field flag = {.type = RTK_FIELD_BOOL};
    if (rtkl_enter(reader, -1, "visibility_weight")) {
        node->visibility_weight = read_index(reader, node->morph_count) + 1;
        rtkl_leave(reader);
    }
    if (!rtkl_enter(reader, -1, "visible"))
        return;
    bool visible = rtkl_read_value(reader, -1, &flag).boolean;
    rtkl_leave(reader);
    if (visible && !node->visibility_weight)
        return;
    float *weights = rtkl_scratch(reader, node->morph_count + 1, sizeof *weights);
    if (node->morph_count)
        memcpy(weights, node->morph_weights, node->morph_count * sizeof *weights);
    if (!node->visibility_weight)
        node->visibility_weight = ++node->morph_count;
    weights[node->visibility_weight - 1] = visible ? 1 : 0;
    node->morph_weights = weights;
}

static void read_node(model_reader *self, void *item) {
    rtkl_reader *reader = &self->reader;
    rtk_node *node = item;
    *node = rtk_node_default();
    rtkl_read_struct(reader, -1, &rtkl_node_struct, &node->rest,
                     RTKL_KEYS("name", "parent", "morph_weights", "visible", "visibility_weight"));
    node->name = rtkl_read_text_at(reader, -1, "name");
    if (rtkl_enter(reader, -1, "parent")) {
        read_node_reference(self, &node->parent);
        rtkl_leave(reader);
    }
    node->morph_weights =
        read_list(self, "morph_weights", sizeof(float), read_float, &node->morph_count);
    read_visibility(reader, node);
}

/* ---- Skins and meshes ---- */

static void read_skin(model_reader *self, void *item) {
    rtkl_reader *reader = &self->reader;
    rtk_skin *skin = item;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS("name", "joints", "inverse_bind_matrices"));
    skin->name = rtkl_read_text_at(reader, -1, "name");
    skin->joints =
        read_list(self, "joints", sizeof(int32_t), read_node_reference, &skin->joint_count);
    skin->inverse_bind_matrices =
        (void *)read_groups(reader, "inverse_bind_matrices", 16, &skin->joint_count);
}

static void read_vertex_index(model_reader *self, void *item) {
    *(uint32_t *)item = read_index(&self->reader, INT32_MAX);
}

/* Groups may be short, so 0 stands for no joint wherever the weight is 0 too. */
static void read_influences(rtkl_reader *reader, rtk_mesh *mesh) {
    const float *numbers =
        read_groups(reader, "joints", RTK_JOINTS_PER_VERTEX, &mesh->vertex_count);
    mesh->weights = read_groups(reader, "weights", RTK_JOINTS_PER_VERTEX, &mesh->vertex_count);
    if (!numbers != !mesh->weights)
        rtkl_reader_error(reader, "joints and weights must be given together");
    if (!numbers)
        return;
    size_t count = (size_t)mesh->vertex_count * RTK_JOINTS_PER_VERTEX;
    uint16_t *joints = rtkl_scratch(reader, count, sizeof *joints);
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] == 0 && mesh->weights[i] == 0)
            continue;
        if (numbers[i] < 1 || numbers[i] > RTK_MAX_NODES || numbers[i] != floorf(numbers[i]))
            rtkl_reader_error(reader, "joints: vertex %zu: %g is no place in a skin, from 1",
                              i / RTK_JOINTS_PER_VERTEX + 1, numbers[i]);
        joints[i] = (uint16_t)(numbers[i] - 1);
    }
    mesh->joints = joints;
}

static void read_morph_targets(rtkl_reader *reader, rtk_mesh *mesh) {
    if (!rtkl_enter(reader, -1, "morph_targets"))
        return;
    mesh->morph_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_morph_target *targets = rtkl_scratch(reader, mesh->morph_count, sizeof *targets);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS("name", "positions", "normals"));
        targets[i].name = rtkl_read_text_at(reader, -1, "name");
        targets[i].positions = (void *)read_groups(reader, "positions", 3, &mesh->vertex_count);
        targets[i].normals = (void *)read_groups(reader, "normals", 3, &mesh->vertex_count);
        rtkl_leave(reader);
    }
    mesh->morph_targets = targets;
    rtkl_leave(reader);
}

const char *const rtkl_alpha_modes[] = {"color", "opaque", "mask", "blend", NULL};

static const rtk_field material_fields[] = {
    RTK_COLOR(rtk_material, color, "Its base colour.", .initial = {1, 1, 1, 1}),
    RTK_BOOL(rtk_material, double_sided, "Whether its back faces are drawn."),
    RTK_ENUM(rtk_material, alpha_mode, rtkl_alpha_modes, "How its alpha is drawn."),
    RTK_FLOAT(rtk_material, alpha_cutoff, "A mask has holes where its alpha is under this.",
              .initial = {0.5}),
};

const rtk_struct rtkl_mesh_struct = {RTK_STRUCT("mesh", rtk_material, material_fields)};

static void read_mesh(model_reader *self, void *item) {
    rtkl_reader *reader = &self->reader;
    rtk_mesh *mesh = item;
    *mesh = rtk_mesh_default();
    rtk_struct_defaults(&rtkl_mesh_struct, &mesh->material);
    mesh->material.image = RTK_NO_INDEX;
    rtkl_read_struct(reader, -1, &rtkl_mesh_struct, &mesh->material,
                     RTKL_KEYS("name", "node", "skin", "positions", "normals", "uvs", "indices",
                               "joints", "weights", "morph_targets"));
    mesh->name = rtkl_read_text_at(reader, -1, "name");
    if (rtkl_enter(reader, -1, "node")) {
        read_node_reference(self, &mesh->node);
        rtkl_leave(reader);
    }
    mesh->vertex_count = UINT32_MAX;
    mesh->positions = (void *)read_groups(reader, "positions", 3, &mesh->vertex_count);
    if (!mesh->positions)
        rtkl_reader_error(reader, "a mesh needs positions");
    mesh->normals = (void *)read_groups(reader, "normals", 3, &mesh->vertex_count);
    mesh->uvs = (void *)read_groups(reader, "uvs", 2, &mesh->vertex_count);
    mesh->indices =
        read_list(self, "indices", sizeof(uint32_t), read_vertex_index, &mesh->index_count);
    read_influences(reader, mesh);
    read_morph_targets(reader, mesh);
    if (rtkl_enter(reader, -1, "skin")) {
        mesh->skin = (int32_t)read_index(reader, self->def.skin_count);
        rtkl_leave(reader);
    } else if (mesh->joints) {
        mesh->skin = 0;
    }
}

static void read_clip(model_reader *self, void *item) {
    const void *clip = rtkl_to_asset(self->reader.L, -1);
    if (!rtk_asset_is(clip, clip_kind()))
        rtkl_reader_expected(&self->reader, -1, "a clip");
    *(const rtk_clip **)item = clip;
}

int rtkl_model_new(lua_State *L) {
    model_reader self = {.def = rtk_model_default()};
    rtk_model_def *def = &self.def;
    rtkl_reader_open_table(&self.reader, L, NULL, "model", 1);
    lua_newtable(L);
    self.node_numbers = lua_gettop(L);
    lua_pushvalue(L, 1);
    rtkl_read_struct(&self.reader, -1, NULL, NULL,
                     RTKL_KEYS("name", "nodes", "meshes", "skins", "clips"));
    def->name = rtkl_read_text_at(&self.reader, -1, "name");
    read_list(&self, "nodes", 1, number_node, &def->node_count);
    def->nodes = read_list(&self, "nodes", sizeof(rtk_node), read_node, &def->node_count);
    def->skins = read_list(&self, "skins", sizeof(rtk_skin), read_skin, &def->skin_count);
    def->meshes = read_list(&self, "meshes", sizeof(rtk_mesh), read_mesh, &def->mesh_count);
    def->clips = read_list(&self, "clips", sizeof(const rtk_clip *), read_clip, &def->clip_count);
    rtk_model *model;
    rtk_error error;
    if (rtk_model_create(NULL, def, &model, &error) != RTK_OK)
        rtkl_reader_error(&self.reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &model, &error);
}
