/* Refuses a model definition that anything later could trip over. */
#include "animation/clip/clip.h"
#include "animation/model/model.h"
#include "base/error.h"
#include "base/maths.h"

typedef struct checker {
    const rtk_allocator *allocator;
    const rtk_model_def *def;
    rtk_map seen; /* Arrays that have passed: a shape drawn at many nodes is checked once. */
    rtk_error *error;
} checker;

static bool is_first_sight(checker *self, const void *array, uint64_t size, uint64_t rule) {
    uint64_t key = rtk_hash_word(rtk_hash_word(rtk_hash_word(0, (uintptr_t)array), size), rule);
    rtk_map_entry *entry = rtk_map_insert(self->allocator, &self->seen, key | 1);
    return !entry || entry->number++ == 0;
}

static rtk_status check_present(const void *list, size_t count, const char *what,
                                rtk_error *error) {
    return list || !count ? RTK_OK : rtk_fail(error, RTK_INVALID, "%s: the list is missing", what);
}

static rtk_status check_index(int32_t index, uint32_t count, bool optional, const char *what,
                              rtk_error *error) {
    if ((uint32_t)index < count || (optional && index == RTK_NO_INDEX))
        return RTK_OK;
    return rtk_fail(error, RTK_INVALID, "%s: there is no number %lld among %u", what, index + 1LL,
                    count);
}

static rtk_status check_finite(const void *floats, size_t size, const char *what,
                               rtk_error *error) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float number;
        memcpy(&number, (const char *)floats + at, sizeof number);
        if (!isfinite(number))
            return rtk_fail(error, RTK_INVALID, "%s: a number is NaN or infinite", what);
    }
    return RTK_OK;
}

/* It may be NULL. */
static rtk_status check_array(checker *self, const void *array, size_t count, size_t item_size,
                              const char *what) {
    if (!array || !is_first_sight(self, array, count * item_size, 0))
        return RTK_OK;
    return check_finite(array, count * item_size, what, self->error);
}

static rtk_status check_morph_count(uint32_t count, rtk_error *error) {
    if (count <= RTK_MAX_MORPH_TARGETS)
        return RTK_OK;
    return rtk_fail(error, RTK_LIMIT, "%u morph targets are past the limit of %d", count,
                    RTK_MAX_MORPH_TARGETS);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static rtk_status check_extras(checker *self, rtk_extras extras, unsigned depth) {
    RTK_TRY(check_present(extras.items, extras.count, "extras", self->error));
    if (!extras.items || !is_first_sight(self, extras.items, extras.count, UINT64_MAX - depth))
        return RTK_OK;
    if (depth == RTK_MAX_NESTING)
        return rtk_fail(self->error, RTK_LIMIT, "extras: nesting is past the limit of %d deep",
                        RTK_MAX_NESTING);
    for (uint32_t i = 0; i < extras.count; i++) {
        if ((unsigned)extras.items[i].value.type > RTK_TYPE_TEXT)
            return rtk_fail(self->error, RTK_INVALID, "extras[%u]: it must be plain data", i + 1);
        RTK_TRY(check_extras(self, extras.items[i].members, depth + 1));
    }
    return RTK_OK;
}

static rtk_status check_node(checker *self, const rtk_node *node) {
    rtk_error *error = self->error;
    RTK_TRY(check_extras(self, node->extras, 0));
    RTK_TRY(check_index(node->parent, self->def->node_count, true, "parent", error));
    RTK_TRY(check_finite(&node->rest.position, sizeof(rtk_vec3), "position", error));
    RTK_TRY(check_finite(&node->rest.rotation, sizeof(rtk_quat), "rotation", error));
    RTK_TRY(check_finite(&node->rest.scale, sizeof(rtk_vec3), "scale", error));
    RTK_TRY(check_morph_count(node->morph_count, error));
    if (node->visibility_weight)
        RTK_TRY(check_index((int32_t)(node->visibility_weight - 1), node->morph_count, false,
                            "visibility_weight", error));
    return check_array(self, node->morph_weights, node->morph_count, sizeof(float),
                       "morph_weights");
}

static rtk_status check_skin(checker *self, const rtk_skin *skin) {
    if (skin->joint_count > RTK_MAX_NODES)
        return rtk_fail(self->error, RTK_LIMIT, "%u joints are past the limit of %d",
                        skin->joint_count, RTK_MAX_NODES);
    RTK_TRY(check_present(skin->joints, skin->joint_count, "joints", self->error));
    for (uint32_t i = 0; i < skin->joint_count; i++)
        RTK_TRY_AT(check_index(skin->joints[i], self->def->node_count, false, "node", self->error),
                   self->error, "joints[%u]: ", i + 1);
    return check_array(self, skin->inverse_bind_matrices, skin->joint_count, sizeof(rtk_mat4),
                       "inverse_bind_matrices");
}

static rtk_status check_triangles(checker *self, const rtk_mesh *mesh) {
    uint32_t corners = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (corners % 3)
        return rtk_fail(self->error, RTK_INVALID, "%u %s do not make whole triangles", corners,
                        mesh->indices ? "indices" : "vertices with no indices");
    if (!mesh->indices || !is_first_sight(self, mesh->indices, corners, mesh->vertex_count + 1ULL))
        return RTK_OK;
    for (uint32_t i = 0; i < corners; i++) {
        if (mesh->indices[i] >= mesh->vertex_count)
            return rtk_fail(self->error, RTK_INVALID,
                            "indices[%u]: there is no vertex %llu among %u", i + 1,
                            mesh->indices[i] + 1ULL, mesh->vertex_count);
    }
    return RTK_OK;
}

static rtk_status check_influences(checker *self, const rtk_mesh *mesh) {
    size_t count = (size_t)mesh->vertex_count * RTK_JOINTS_PER_VERTEX;
    RTK_TRY(check_present(mesh->joints, count, "joints", self->error));
    RTK_TRY(check_present(mesh->weights, count, "weights", self->error));
    RTK_TRY(check_array(self, mesh->weights, count, sizeof(float), "weights"));
    uint32_t joint_count = self->def->skins[mesh->skin].joint_count;
    if (!is_first_sight(self, mesh->joints, count, joint_count + 1ULL))
        return RTK_OK;
    for (size_t i = 0; i < count; i++) {
        if (mesh->joints[i] >= joint_count)
            return rtk_fail(self->error, RTK_INVALID,
                            "joints: vertex %zu names joint %d of a skin that has %u",
                            i / RTK_JOINTS_PER_VERTEX + 1, mesh->joints[i] + 1, joint_count);
    }
    return RTK_OK;
}

static rtk_status check_morph_target(checker *self, const rtk_morph_target *target, size_t count) {
    RTK_TRY(check_array(self, target->positions, count, sizeof(rtk_vec3), "positions"));
    return check_array(self, target->normals, count, sizeof(rtk_vec3), "normals");
}

static rtk_status check_mesh(checker *self, const rtk_mesh *mesh) {
    rtk_error *error = self->error;
    size_t count = mesh->vertex_count;
    RTK_TRY(check_index(mesh->node, self->def->node_count, false, "node", error));
    RTK_TRY(check_index(mesh->skin, self->def->skin_count, true, "skin", error));
    RTK_TRY(check_index(mesh->material.image, self->def->image_count, true, "image", error));
    RTK_TRY(check_finite(&mesh->material.color, sizeof(rtk_color), "color", error));
    RTK_TRY(check_finite(&mesh->material.alpha_cutoff, sizeof(float), "alpha_cutoff", error));
    if ((unsigned)mesh->material.alpha_mode > RTK_ALPHA_BLEND)
        return rtk_fail(error, RTK_INVALID, "alpha_mode: it is unknown");
    RTK_TRY(check_present(mesh->positions, count, "positions", error));
    RTK_TRY(check_array(self, mesh->positions, count, sizeof(rtk_vec3), "positions"));
    RTK_TRY(check_array(self, mesh->normals, count, sizeof(rtk_vec3), "normals"));
    RTK_TRY(check_array(self, mesh->uvs, count, sizeof(rtk_vec2), "uvs"));
    RTK_TRY(check_triangles(self, mesh));
    RTK_TRY(check_extras(self, mesh->extras, 0));
    RTK_TRY(check_extras(self, mesh->material.extras, 0));
    if (mesh->skin != RTK_NO_INDEX)
        RTK_TRY(check_influences(self, mesh));
    RTK_TRY(check_morph_count(mesh->morph_count, error));
    RTK_TRY(check_present(mesh->morph_targets, mesh->morph_count, "morph_targets", error));
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        RTK_TRY_AT(check_morph_target(self, &mesh->morph_targets[i], count), error,
                   "morph_targets[%u]: ", i + 1);
    return RTK_OK;
}

static rtk_status check_image(checker *self, const rtk_image *image) {
    return check_present(image->bytes, image->size, "bytes", self->error);
}

static rtk_status check_camera(checker *self, const rtk_model_camera *camera) {
    rtk_error *error = self->error;
    RTK_TRY(check_index(camera->node, self->def->node_count, false, "node", error));
    RTK_TRY(check_finite(&camera->fov, sizeof(float), "fov", error));
    RTK_TRY(check_finite(&camera->ortho_size, sizeof(float), "ortho_size", error));
    RTK_TRY(check_finite(&camera->aspect, sizeof(float), "aspect", error));
    RTK_TRY(check_finite(&camera->near_plane, sizeof(float), "near", error));
    uint64_t last_weight = camera->lens_weights + (RTK_LENS_WEIGHT_COUNT - 1ULL);
    if (camera->lens_weights && last_weight > self->def->nodes[camera->node].morph_count)
        return rtk_fail(error, RTK_INVALID, "lens_weights: its node has too few weights");
    if (!camera->orthographic && !(camera->fov > 0 && camera->fov < 180))
        return rtk_fail(error, RTK_INVALID, "fov: %g is not between 0 and 180", camera->fov);
    if (!(camera->far_plane > camera->near_plane))
        return rtk_fail(error, RTK_INVALID, "far: %g is not beyond near, %g", camera->far_plane,
                        camera->near_plane);
    return RTK_OK;
}

static rtk_status check_line(checker *self, const rtk_model_line *line) {
    RTK_TRY(check_index(line->node, self->def->node_count, false, "node", self->error));
    if (!line->points || line->point_count < 2)
        return rtk_fail(self->error, RTK_INVALID, "points: a line needs at least two");
    return check_array(self, line->points, line->point_count, sizeof(rtk_vec3), "points");
}

static rtk_status check_clip(checker *self, const rtk_clip *const *clip) {
    return rtk_asset_is(*clip, &rtk_clip_kind) ? RTK_OK
                                               : rtk_fail(self->error, RTK_INVALID, "not a clip");
}

#define CHECK_LIST(self, list, count, check)                                                       \
    RTK_TRY(check_present((self)->def->list, (count), #list, (self)->error));                      \
    for (uint32_t i = 0; i < (count); i++)                                                         \
    RTK_TRY_AT(check((self), &(self)->def->list[i]), (self)->error, #list "[%u]: ", i + 1)

static rtk_status check_lists(checker *self) {
    const rtk_model_def *def = self->def;
    CHECK_LIST(self, nodes, def->node_count, check_node);
    CHECK_LIST(self, skins, def->skin_count, check_skin);
    CHECK_LIST(self, images, def->image_count, check_image);
    CHECK_LIST(self, meshes, def->mesh_count, check_mesh);
    CHECK_LIST(self, cameras, def->camera_count, check_camera);
    CHECK_LIST(self, lines, def->line_count, check_line);
    CHECK_LIST(self, clips, def->clip_count, check_clip);
    RTK_TRY(check_extras(self, def->extras, 0));
    return check_present(def->warnings, def->warning_count, "warnings", self->error);
}

rtk_status rtk_model_check(const rtk_allocator *allocator, const rtk_model_def *def,
                           rtk_error *error) {
    if (def->node_count > RTK_MAX_NODES)
        return rtk_fail(error, RTK_LIMIT, "%u nodes are past the limit of %d joints",
                        def->node_count, RTK_MAX_NODES);
    checker self = {.allocator = allocator, .def = def, .error = error};
    rtk_status status = check_lists(&self);
    rtk_map_free(allocator, &self.seen);
    return status;
}
