#include "physics/mesh.h"

#include <retake/pose.h>

/* `matrices` is the node's alone, or one for each joint of the skin. */
static rtk_vec3 corner_of(const rtk_mesh *mesh, const rtk_mat4 *matrices, uint32_t index) {
    size_t vertex = mesh->indices ? mesh->indices[index] : index;
    if (mesh->skin == RTK_NO_INDEX)
        return rtk_mat4_point(matrices, mesh->positions[vertex]);
    rtk_vec3 sum = RTK_ZERO;
    for (size_t i = vertex * RTK_JOINTS_PER_VERTEX; i < (vertex + 1) * RTK_JOINTS_PER_VERTEX; i++) {
        if (mesh->weights[i] != 0)
            sum = rtk_vec3_add_scaled(
                sum, rtk_mat4_point(&matrices[mesh->joints[i]], mesh->positions[vertex]),
                mesh->weights[i]);
    }
    return sum;
}

static bool is_mirrored(const rtk_mat4 *matrix) {
    rtk_vec3 scale = rtk_mat4_to_transform(matrix).scale;
    return (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
}

static bool add_triangles(const rtk_allocator *allocator, rtk_collision_mesh *self,
                          const rtk_pose *rest, const rtk_mesh *mesh) {
    const rtk_skin *skin =
        mesh->skin == RTK_NO_INDEX ? NULL : &rtk_model_contents(self->model)->skins[mesh->skin];
    rtk_mat4 *matrices = rtk_allocate(allocator, skin ? skin->joint_count : 1, sizeof *matrices);
    if (!matrices)
        return false;
    if (skin)
        rtk_pose_skin_matrices(rest, skin, NULL, matrices);
    else
        *matrices = rtk_pose_matrix(rest, mesh->node);
    uint32_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    /* A mirrored node turns its faces over, and an inside is told by the way that they face. */
    bool turned = !skin && is_mirrored(matrices), fits = true;
    for (uint32_t first = 0; fits && count - first >= 3; first += 3) {
        rtk_triangle triangle;
        bool finite = true;
        for (uint32_t i = 0; i < 3; i++) {
            triangle.corners[i] = corner_of(mesh, matrices, first + (turned ? 2 - i : i));
            finite = finite && rtk_vec3_finite(triangle.corners[i]);
        }
        fits = !finite || rtk_array_push(allocator, &self->triangles, triangle);
    }
    rtk_free(allocator, matrices);
    return fits;
}

static rtk_bounds bounds_of(const rtk_triangle *triangle) {
    rtk_bounds bounds = rtk_bounds_around(dvec_from(triangle->corners[0]), DVEC_ZERO);
    for (int i = 1; i < 3; i++)
        bounds =
            rtk_bounds_join(bounds, rtk_bounds_around(dvec_from(triangle->corners[i]), DVEC_ZERO));
    return bounds;
}

static bool build(const rtk_allocator *allocator, rtk_collision_mesh *self) {
    const rtk_model_def *contents = rtk_model_contents(self->model);
    rtk_pose *rest;
    if (rtk_pose_create(allocator, self->model, &rest, NULL) != RTK_OK)
        return false;
    bool fits = true;
    for (uint32_t i = 0; fits && i < contents->mesh_count; i++)
        fits = add_triangles(allocator, self, rest, &contents->meshes[i]);
    rtk_pose_destroy(rest);
    for (size_t i = 0; fits && i < self->triangles.count; i++) {
        const rtk_triangle *triangle = &self->triangles.items[i];
        fits = rtk_tree_insert(allocator, &self->tree, bounds_of(triangle), triangle);
    }
    return fits;
}

rtk_collision_mesh *rtk_collision_mesh_use(const rtk_allocator *allocator, rtk_map *meshes,
                                           const rtk_model *model) {
    rtk_collision_mesh *self = rtk_map_get(meshes, (uintptr_t)model);
    if (self) {
        self->users++;
        return self;
    }
    self = rtk_allocate(allocator, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (rtk_collision_mesh){model, 1};
    rtk_retain(model);
    if (build(allocator, self) && rtk_map_put(allocator, meshes, (uintptr_t)model, self))
        return self;
    rtk_collision_mesh_drop(allocator, meshes, self);
    return NULL;
}

void rtk_collision_mesh_drop(const rtk_allocator *allocator, rtk_map *meshes,
                             rtk_collision_mesh *mesh) {
    if (!mesh || --mesh->users)
        return;
    if (rtk_map_get(meshes, (uintptr_t)mesh->model))
        rtk_map_remove(meshes, (uintptr_t)mesh->model);
    rtk_release(mesh->model);
    rtk_array_free(allocator, &mesh->triangles);
    rtk_array_free(allocator, &mesh->tree.nodes);
    rtk_free(allocator, mesh);
}
