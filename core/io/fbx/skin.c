/* A geometry's skin. It has a cluster for each joint, which lists that joint's points. */
#include "io/fbx/geometry.h"
#include "io/influences.h"

typedef struct influences {
    uint16_t joints[RTK_JOINTS_PER_VERTEX];
    float weights[RTK_JOINTS_PER_VERTEX];
} influences;

/* A node of the file comes after its parent, though the added node between them comes later. */
static const rtk_mat4 *rest_matrices(rtk_fbx *fbx) {
    if (fbx->rest_matrices)
        return fbx->rest_matrices;
    rtk_mat4 *matrices = rtk_fbx_new(&fbx->document, rtk_mat4, fbx->placed.count);
    for (size_t i = 0; matrices && i < fbx->placed.count; i++) {
        const rtk_node *node = &fbx->nodes.items[i];
        int32_t parent = fbx->placed.items[i].parent;
        matrices[i] = rtk_mat4_from_transform(&node->rest);
        if (node->parent != parent) {
            rtk_mat4 unscaled = rtk_mat4_from_transform(&fbx->nodes.items[node->parent].rest);
            matrices[i] = rtk_mat4_mul(&unscaled, &matrices[i]);
        }
        if (parent != RTK_NO_INDEX)
            matrices[i] = rtk_mat4_mul(&matrices[parent], &matrices[i]);
    }
    return fbx->rest_matrices = matrices;
}

/* A cluster that has no matrix is bound where its joint and the mesh's node rest. */
static rtk_mat4 inverse_bind(rtk_fbx *fbx, const rtk_fbx_object *cluster, int32_t joint,
                             int32_t node) {
    rtk_fbx_numbers given = rtk_fbx_array(&fbx->document, cluster->record, "Transform");
    rtk_mat4 matrix = {{0}};
    for (size_t i = 0; i < given.count && i < RTK_COUNT(matrix.m); i++)
        matrix.m[i] = (float)given.items[i];
    const rtk_mat4 *rest = matrix.m[15] == 0 ? rest_matrices(fbx) : NULL;
    if (!rest)
        return matrix;
    matrix = rtk_mat4_inverse(&rest[joint]);
    return rtk_mat4_mul(&matrix, &rest[node]);
}

static void offer_cluster(rtk_fbx *fbx, const rtk_fbx_geometry *geometry,
                          const rtk_fbx_object *cluster, influences *points) {
    rtk_fbx_numbers indices = rtk_fbx_array(&fbx->document, cluster->record, "Indexes");
    rtk_fbx_numbers weights = rtk_fbx_array(&fbx->document, cluster->record, "Weights");
    rtk_fbx_spend(&fbx->document, indices.count + weights.count);
    for (size_t i = 0; i < indices.count && i < weights.count; i++) {
        if (!rtk_fbx_is_index(indices.items[i], geometry->point_count))
            continue;
        influences *point = &points[(size_t)indices.items[i]];
        rtk_offer_influence(point->joints, point->weights, geometry->skin.joint_count,
                            (float)weights.items[i]);
    }
}

static void spread_to_vertices(rtk_fbx *fbx, rtk_fbx_geometry *geometry, rtk_fbx_surface *surface,
                               const influences *points) {
    size_t total = (size_t)surface->mesh.vertex_count * RTK_JOINTS_PER_VERTEX;
    uint16_t *joints = rtk_fbx_new(&fbx->document, uint16_t, total);
    float *weights = rtk_fbx_new(&fbx->document, float, total);
    surface->mesh.joints = joints;
    surface->mesh.weights = weights;
    for (size_t at = 0; weights && at < total; at += RTK_JOINTS_PER_VERTEX) {
        influences own = points[surface->points[at / RTK_JOINTS_PER_VERTEX]];
        /* The first weight that a point is offered always takes the first place. */
        if (own.weights[0] == 0) {
            own.joints[0] = (uint16_t)geometry->skin.joint_count;
            geometry->has_loose_points = true;
        }
        rtk_normalize_influences(own.weights);
        memcpy(joints + at, own.joints, sizeof own.joints);
        memcpy(weights + at, own.weights, sizeof own.weights);
    }
}

static void warn_of_what_differs(rtk_fbx *fbx, const rtk_fbx_geometry *geometry,
                                 const rtk_fbx_object *skin, const char *name) {
    rtk_bytes type = rtk_fbx_text(rtk_fbx_child(skin->record, "SkinningType"), 0);
    if (rtk_fbx_is(type, "DualQuaternion") || rtk_fbx_is(type, "Blend"))
        rtk_fbx_warn(&fbx->document,
                     "mesh '%.100s': dual quaternions are left out, so it is skinned linearly",
                     name);
    if (rtk_fbx_count_parts(geometry->object, RTK_FBX_SKIN) > 1)
        rtk_fbx_warn(&fbx->document, "mesh '%.100s': all but its first skin is left out", name);
}

void rtk_fbx_read_skin(rtk_fbx *fbx, rtk_fbx_geometry *geometry, int32_t node) {
    rtk_fbx_document *document = &fbx->document;
    const rtk_fbx_object *skin = rtk_fbx_first_part(geometry->object, RTK_FBX_SKIN);
    size_t cluster_count = rtk_fbx_count_parts(skin, RTK_FBX_CLUSTER);
    if (!rtk_fbx_spend_on_search(document, skin) || !cluster_count ||
        !rtk_fbx_spend(document, 16 * cluster_count))
        return;
    if (cluster_count >= RTK_MAX_NODES)
        rtk_fbx_fail(document, RTK_LIMIT, skin->record->name.data,
                     "a skin's joints are past the limit of %d", RTK_MAX_NODES - 1);
    const char *name = fbx->nodes.items[node].name;
    warn_of_what_differs(fbx, geometry, skin, name);
    int32_t *joints = rtk_fbx_new(document, int32_t, cluster_count + 1);
    rtk_mat4 *binds = rtk_fbx_new(document, rtk_mat4, cluster_count + 1);
    influences *points = rtk_fbx_scratch(document, influences, geometry->point_count);
    if (!points)
        return;
    uint32_t *count = &geometry->skin.joint_count;
    geometry->skin = (rtk_skin){.joints = joints, .inverse_bind_matrices = binds};
    RTK_FBX_EACH_PART (link, skin, RTK_FBX_CLUSTER) {
        if (!rtk_fbx_spend_on_search(document, link->part))
            return;
        joints[*count] = rtk_fbx_node_of(rtk_fbx_first_part(link->part, RTK_FBX_MODEL));
        if (joints[*count] == RTK_NO_INDEX) {
            rtk_fbx_warn(document, "mesh '%.100s': weights that name no joint are left out", name);
            continue;
        }
        binds[*count] = inverse_bind(fbx, link->part, joints[*count], node);
        offer_cluster(fbx, geometry, link->part, points);
        ++*count;
    }
    for (uint32_t i = 0; *count && i < geometry->surface_count; i++)
        spread_to_vertices(fbx, geometry, &geometry->surfaces[i], points);
    binds[*count] = rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    *count += geometry->has_loose_points;
}
