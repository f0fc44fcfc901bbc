/* Copies a checked definition into a model. */
#include "animation/model/model.h"

#include "animation/model/spring_rig.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/suggest.h"

#include <stdio.h>

static void model_destroy(void *asset) {
    rtk_model *self = asset;
    if (!self->shares)
        rtk_skeleton_free(&self->skeleton, &self->asset.arena);
}

const rtk_asset_kind rtk_model_kind = {
    .name = "model", .size = sizeof(rtk_model), .destroy = model_destroy};

rtk_node rtk_node_default(void) {
    return (rtk_node){.parent = RTK_NO_INDEX, .rest = RTK_NO_TRANSFORM};
}

rtk_mesh rtk_mesh_default(void) {
    return (rtk_mesh){.skin = RTK_NO_INDEX,
                      .material = {.color = {1, 1, 1, 1}, .image = RTK_NO_INDEX}};
}

rtk_model_def rtk_model_default(void) {
    return (rtk_model_def){0};
}

/* Once an allocation has failed it goes on giving NULL, so callers check once, at the end. */
typedef struct copier {
    rtk_asset *asset;
    rtk_map copies;  /* By the original's address and size. */
    rtk_map digests; /* By the copy's address, since many meshes may share an array. */
    bool failed;
} copier;

static void digest(copier *self, const void *bytes, size_t size) {
    self->asset->digest = rtk_hash_bytes(self->asset->digest, bytes, size);
}

static void *copy_list(copier *self, const void *items, size_t count, size_t item_size) {
    void *copy = self->failed ? NULL : rtk_arena_copy(&self->asset->arena, items, count, item_size);
    self->failed = !copy;
    return copy;
}

static const char *copy_text(copier *self, const char *text) {
    return text && *text ? copy_list(self, text, strlen(text) + 1, 1) : "";
}

/* For arrays of plain numbers, which may be NULL and may be shared. */
static const void *copy_array(copier *self, const void *items, size_t count, size_t item_size) {
    if (!items)
        return NULL;
    uint64_t key = rtk_hash_word(rtk_hash_word(0, (uintptr_t)items), count * item_size) | 1;
    void *copy = rtk_map_get(&self->copies, key);
    if (!copy) {
        copy = copy_list(self, items, count, item_size);
        self->failed |= !rtk_map_put(&self->asset->arena.allocator, &self->copies, key, copy);
    }
    return copy;
}

/* NOLINTNEXTLINE(misc-no-recursion): the check has limited the depth */
static rtk_extras copy_extras(copier *self, rtk_extras given) {
    uint64_t key = rtk_hash_word(rtk_hash_word(1, (uintptr_t)given.items), given.count) | 1;
    rtk_extra *items = rtk_map_get(&self->copies, key);
    if (items || !given.items)
        return (rtk_extras){items, given.count};
    items = copy_list(self, given.items, given.count, sizeof *items);
    self->failed |= !rtk_map_put(&self->asset->arena.allocator, &self->copies, key, items);
    for (uint32_t i = 0; items && i < given.count; i++) {
        items[i].name = items[i].name ? copy_text(self, items[i].name) : NULL;
        if (items[i].value.type == RTK_TYPE_TEXT)
            items[i].value.text = copy_text(self, items[i].value.text);
        items[i].members = copy_extras(self, items[i].members);
    }
    return (rtk_extras){items, given.count};
}

/* Folds in an array that copy_array gave. */
static void digest_array(copier *self, const void *copy, size_t size) {
    uint64_t content = 0;
    if (copy && size) {
        rtk_map_entry *known =
            rtk_map_insert(&self->asset->arena.allocator, &self->digests, (uintptr_t)copy);
        self->failed |= !known;
        if (known && !known->number)
            known->number = rtk_hash_bytes(0, copy, size);
        content = known ? known->number : 0;
    }
    self->asset->digest = rtk_hash_word(self->asset->digest, content);
}

static void copy_node(copier *self, rtk_node *node, const rtk_node *given, uint32_t index) {
    char numbered[sizeof "node_4294967295"];
    snprintf(numbered, sizeof numbered, "node_%u", index);
    const char *name = given->name && *given->name ? given->name : numbered;
    node->name = copy_text(self, name);
    node->rest.rotation = rtk_quat_normalize(node->rest.rotation);
    node->extras = copy_extras(self, given->extras);
    node->morph_weights = NULL;
    if (node->morph_count) {
        float *weights = rtk_arena_new(&self->asset->arena, float, node->morph_count);
        self->failed |= !weights;
        if (weights && given->morph_weights) {
            memcpy(weights, given->morph_weights, given->morph_count * sizeof *weights);
            digest(self, weights, node->morph_count * sizeof *weights);
        }
        node->morph_weights = weights;
    }
    digest(self, name, strlen(name));
    digest(self, &node->parent, sizeof node->parent);
    digest(self, &node->rest, sizeof node->rest);
}

static rtk_status copy_nodes(copier *self, rtk_model_def *def, rtk_error *error) {
    rtk_node *nodes = copy_list(self, def->nodes, def->node_count, sizeof *nodes);
    if (!nodes)
        return rtk_out_of_memory(error);
    for (uint32_t i = 0; i < def->mesh_count; i++) {
        rtk_node *node = &nodes[def->meshes[i].node];
        if (node->morph_count < def->meshes[i].morph_count)
            node->morph_count = def->meshes[i].morph_count;
    }
    size_t morph_count = 0;
    for (uint32_t i = 0; i < def->node_count; i++)
        morph_count += nodes[i].morph_count;
    if (morph_count > RTK_MAX_MORPH_WEIGHTS)
        return rtk_fail(error, RTK_LIMIT, "%zu morph weights are past the limit of %d", morph_count,
                        RTK_MAX_MORPH_WEIGHTS);
    for (uint32_t i = 0; i < def->node_count; i++)
        copy_node(self, &nodes[i], &def->nodes[i], i);
    def->nodes = nodes;
    return self->failed ? rtk_out_of_memory(error) : RTK_OK;
}

/* A mesh collider is made from these, so they join the digest. What is only drawn does not. */
static void digest_triangles(copier *self, const rtk_mesh *mesh) {
    size_t count = mesh->vertex_count;
    digest(self, &mesh->node, sizeof mesh->node);
    digest(self, &mesh->skin, sizeof mesh->skin);
    digest_array(self, mesh->positions, count * sizeof *mesh->positions);
    digest_array(self, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    digest_array(self, mesh->joints, count * RTK_JOINTS_PER_VERTEX * sizeof *mesh->joints);
    digest_array(self, mesh->weights, count * RTK_JOINTS_PER_VERTEX * sizeof *mesh->weights);
}

static void copy_mesh(copier *self, rtk_mesh *mesh) {
    size_t count = mesh->vertex_count;
    bool skinned = mesh->skin != RTK_NO_INDEX;
    mesh->name = copy_text(self, mesh->name);
    mesh->material.name = copy_text(self, mesh->material.name);
    mesh->extras = copy_extras(self, mesh->extras);
    mesh->material.extras = copy_extras(self, mesh->material.extras);
    mesh->positions = copy_array(self, mesh->positions, count, sizeof(rtk_vec3));
    mesh->normals = copy_array(self, mesh->normals, count, sizeof(rtk_vec3));
    mesh->uvs = copy_array(self, mesh->uvs, count, sizeof(rtk_vec2));
    mesh->joints = copy_array(self, skinned ? mesh->joints : NULL, count,
                              RTK_JOINTS_PER_VERTEX * sizeof(uint16_t));
    mesh->weights = copy_array(self, skinned ? mesh->weights : NULL, count,
                               RTK_JOINTS_PER_VERTEX * sizeof(float));
    mesh->index_count = mesh->indices ? mesh->index_count : 0;
    mesh->indices = copy_array(self, mesh->indices, mesh->index_count, sizeof(uint32_t));
    rtk_morph_target *targets =
        copy_list(self, mesh->morph_targets, mesh->morph_count, sizeof *targets);
    for (uint32_t i = 0; targets && i < mesh->morph_count; i++) {
        targets[i].name = copy_text(self, targets[i].name);
        targets[i].positions = copy_array(self, targets[i].positions, count, sizeof(rtk_vec3));
        targets[i].normals = copy_array(self, targets[i].normals, count, sizeof(rtk_vec3));
    }
    mesh->morph_targets = targets;
    digest_triangles(self, mesh);
}

/* A joint that rests at zero scale has no inverse, and is bound where the model's origin is. */
static rtk_mat4 inverse_or_identity(const rtk_mat4 *matrix) {
    rtk_mat4 inverse = rtk_mat4_inverse(matrix);
    for (size_t i = 0; i < RTK_COUNT(inverse.m); i++) {
        if (!isfinite(inverse.m[i]))
            return rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    }
    return inverse;
}

static void copy_skin(copier *self, rtk_skin *skin, const rtk_skeleton *skeleton,
                      const rtk_mat4 *rest) {
    const rtk_mat4 *matrices =
        copy_array(self, skin->inverse_bind_matrices, skin->joint_count, sizeof *matrices);
    digest_array(self, matrices, skin->joint_count * sizeof *matrices);
    if (!skin->inverse_bind_matrices) {
        rtk_mat4 *inverses = rtk_arena_new(&self->asset->arena, rtk_mat4, skin->joint_count);
        self->failed |= !inverses;
        for (uint32_t i = 0; inverses && i < skin->joint_count; i++)
            inverses[i] = inverse_or_identity(&rest[skeleton->joint_of_node[skin->joints[i]]]);
        matrices = inverses;
    }
    digest(self, skin->joints, skin->joint_count * sizeof *skin->joints);
    skin->name = copy_text(self, skin->name);
    skin->joints = copy_array(self, skin->joints, skin->joint_count, sizeof *skin->joints);
    skin->inverse_bind_matrices = matrices;
}

static void copy_skins(copier *self, rtk_model_def *def, const rtk_skeleton *skeleton) {
    const rtk_allocator *allocator = &self->asset->arena.allocator;
    rtk_skin *skins = copy_list(self, def->skins, def->skin_count, sizeof *skins);
    rtk_mat4 *rest = rtk_allocate(allocator, skeleton->layout.joints, sizeof *rest);
    self->failed |= !rest;
    if (skins && rest) {
        rtk_skeleton_to_model(skeleton, rtk_fastest_kernels(), skeleton->rest, rest);
        for (uint32_t i = 0; i < def->skin_count; i++)
            copy_skin(self, &skins[i], skeleton, rest);
    }
    rtk_free(allocator, rest);
    def->skins = skins;
}

static void copy_scenery(copier *self, rtk_model_def *def) {
    rtk_mesh *meshes = copy_list(self, def->meshes, def->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; meshes && i < def->mesh_count; i++)
        copy_mesh(self, &meshes[i]);
    def->meshes = meshes;

    rtk_image *images = copy_list(self, def->images, def->image_count, sizeof *images);
    for (uint32_t i = 0; images && i < def->image_count; i++) {
        images[i].name = copy_text(self, images[i].name);
        images[i].media_type = copy_text(self, images[i].media_type);
        images[i].bytes = copy_array(self, images[i].bytes, images[i].size, 1);
    }
    def->images = images;

    rtk_model_camera *cameras = copy_list(self, def->cameras, def->camera_count, sizeof *cameras);
    for (uint32_t i = 0; cameras && i < def->camera_count; i++)
        cameras[i].name = copy_text(self, cameras[i].name);
    def->cameras = cameras;

    rtk_model_line *lines = copy_list(self, def->lines, def->line_count, sizeof *lines);
    for (uint32_t i = 0; lines && i < def->line_count; i++)
        lines[i].points = copy_array(self, lines[i].points, lines[i].point_count, sizeof(rtk_vec3));
    def->lines = lines;
}

static rtk_status fill(copier *self, rtk_model *model, rtk_error *error) {
    rtk_model_def *def = &model->contents;
    def->name = model->asset.name;
    RTK_TRY(copy_nodes(self, def, error));
    RTK_TRY(rtk_skeleton_build(&model->skeleton, &model->asset.arena, def->nodes, def->node_count,
                               error));
    if (def->springs)
        RTK_TRY(rtk_model_set_springs(model, def->springs, error));
    copy_skins(self, def, &model->skeleton);
    copy_scenery(self, def);
    def->extras = copy_extras(self, def->extras);

    for (uint32_t i = 0; i < def->clip_count; i++)
        self->failed |= !rtk_asset_use(&model->asset, def->clips[i]);
    def->clips = copy_list(self, def->clips, def->clip_count, sizeof(const rtk_clip *));

    const char **warnings = copy_list(self, def->warnings, def->warning_count, sizeof *warnings);
    for (uint32_t i = 0; warnings && i < def->warning_count; i++)
        warnings[i] = copy_text(self, warnings[i]);
    def->warnings = warnings;
    model->bounds = self->failed ? NULL : rtk_measure_nodes(&model->asset.arena, def);
    if (model->bounds)
        model->joint_sizes =
            rtk_measure_joints(&model->asset.arena, &model->skeleton, model->bounds);
    return model->joint_sizes ? RTK_OK : rtk_out_of_memory(error);
}

rtk_status rtk_model_build(const rtk_allocator *allocator, const rtk_model_def *def,
                           rtk_model **out, rtk_error *error) {
    rtk_model *model = rtk_asset_create(allocator, &rtk_model_kind, def->name);
    if (!model)
        return rtk_out_of_memory(error);
    model->contents = *def;
    copier self = {.asset = &model->asset};
    rtk_status status = fill(&self, model, error);
    rtk_map_free(allocator, &self.copies);
    rtk_map_free(allocator, &self.digests);
    if (status == RTK_OK)
        *out = model;
    else
        rtk_release(model);
    return status;
}

rtk_status rtk_model_create_rig(const rtk_allocator *allocator, const rtk_model *source,
                                rtk_model **out, rtk_error *error) {
    rtk_model_def def = {.nodes = source->contents.nodes,
                         .node_count = source->contents.node_count};
    return rtk_model_build(allocator, &def, out, error);
}

rtk_model *rtk_model_share(const rtk_allocator *allocator, const rtk_model *source) {
    rtk_model *model = rtk_asset_create(allocator, &rtk_model_kind, source->asset.name);
    if (!model || !rtk_asset_use(&model->asset, source)) {
        rtk_release(model);
        return NULL;
    }
    model->contents = source->contents;
    model->skeleton = source->skeleton;
    model->bounds = source->bounds;
    model->joint_sizes = source->joint_sizes;
    model->avatar = source->avatar;
    model->shares = true;
    return model;
}

const rtk_model_def *rtk_model_contents(const rtk_model *model) {
    return &model->contents;
}

const rtk_extra *rtk_extras_find(rtk_extras extras, const char *name) {
    for (uint32_t i = 0; name && i < extras.count; i++) {
        if (extras.items[i].name && strcmp(extras.items[i].name, name) == 0)
            return &extras.items[i];
    }
    return NULL;
}

int32_t rtk_model_find_node(const rtk_model *model, const char *name, uint32_t occurrence) {
    const rtk_map_entry *entry =
        rtk_map_find(&model->skeleton.joints_by_key, rtk_node_key(rtk_name_of(name), occurrence));
    return entry ? model->skeleton.node_of_joint[entry->number] : RTK_NO_INDEX;
}

rtk_status rtk_model_need_node(const rtk_model *model, const char *name, int32_t *node,
                               rtk_error *error) {
    *node = rtk_model_find_node(model, name, 0);
    if (*node != RTK_NO_INDEX)
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = name ? name : ""};
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        rtk_suggest(&suggestion, model->contents.nodes[i].name);
    return rtk_fail_unknown(error, "node", &suggestion);
}

const rtk_clip *rtk_model_find_clip(const rtk_model *model, const char *name) {
    for (uint32_t i = 0; name && i < model->contents.clip_count; i++) {
        if (strcmp(rtk_asset_name(model->contents.clips[i]), name) == 0)
            return model->contents.clips[i];
    }
    return NULL;
}
