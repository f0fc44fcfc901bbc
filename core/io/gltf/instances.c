/* EXT_mesh_gpu_instancing. A few copies are merged into one mesh, so that the file keeps its nodes.
 * A forest gets a node for each copy instead, and those share one mesh's arrays. Either way,
 * whatever draws a model or collides with it needs to know nothing of instances. */
#include "base/maths.h"
#include "io/gltf/reader.h"

#include <string.h>

/* These are for a whole file, since a few bytes can ask for any number of copies. */
#define CHEAP_MERGED_BYTES (UINT64_C(1) << 25)
#define MOST_MERGED_BYTES (UINT64_C(1) << 27)

typedef rtk_gltf_instances instances;

static const float *read_attribute(rtk_gltf *gltf, const json_t *attributes, const char *name,
                                   const char *type, uint32_t *count) {
    rtk_gltf_accessor *accessor = rtk_gltf_accessor_of(gltf, attributes, name, type);
    if (accessor && *count && accessor->count != *count)
        rtk_gltf_fail(gltf, attributes, name, "has %u elements for %u instances", accessor->count,
                      *count);
    if (!accessor || !accessor->count || !rtk_gltf_ok(gltf))
        return NULL;
    *count = accessor->count;
    return rtk_gltf_decode_floats(gltf, accessor);
}

static uint32_t corners_of(const rtk_mesh *mesh) {
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

static uint64_t bytes_of_copy(const rtk_mesh *mesh) {
    uint64_t per_vertex = 2 * sizeof(rtk_vec3) * (1 + (uint64_t)mesh->morph_count);
    return (per_vertex + sizeof(rtk_vec2)) * mesh->vertex_count +
           sizeof(uint32_t) * (uint64_t)corners_of(mesh);
}

static instances read_instances(rtk_gltf *gltf, const json_t *extension) {
    const json_t *attributes = rtk_gltf_object(gltf, extension, "attributes");
    uint32_t count = 0;
    const float *positions = read_attribute(gltf, attributes, "TRANSLATION", "VEC3", &count);
    const float *rotations = read_attribute(gltf, attributes, "ROTATION", "VEC4", &count);
    const float *scales = read_attribute(gltf, attributes, "SCALE", "VEC3", &count);
    if (!rtk_gltf_charge(gltf, extension, count * sizeof(rtk_transform)))
        return (instances){0};
    rtk_transform *places = rtk_gltf_new(gltf, rtk_transform, count);
    for (size_t i = 0; places && i < count; i++) {
        places[i] = RTK_NO_TRANSFORM;
        if (positions)
            memcpy(&places[i].position, positions + 3 * i, sizeof(rtk_vec3));
        if (rotations)
            memcpy(&places[i].rotation, rotations + 4 * i, sizeof(rtk_quat));
        if (scales)
            memcpy(&places[i].scale, scales + 3 * i, sizeof(rtk_vec3));
        places[i].rotation = rtk_quat_normalize(places[i].rotation);
    }
    return (instances){places, places ? count : 0};
}

static bool mirrors(const rtk_transform *place) {
    return (place->scale.x < 0) ^ (place->scale.y < 0) ^ (place->scale.z < 0);
}

/* A normal scales by the cofactors. Its morph offsets keep their proportion to it. */
static rtk_vec3 turn_normal(const rtk_transform *place, rtk_vec3 offset, rtk_vec3 normal) {
    rtk_vec3 s = place->scale, cofactors = {s.y * s.z, s.z * s.x, s.x * s.y};
    float length = rtk_vec3_length(rtk_vec3_mul(normal, cofactors));
    if (isnormal(length))
        offset =
            rtk_vec3_scale(rtk_vec3_mul(offset, cofactors), (mirrors(place) ? -1.0F : 1) / length);
    return rtk_quat_rotate(place->rotation, offset);
}

typedef enum meaning { POINTS, OFFSETS, NORMALS } meaning;

static const rtk_vec3 *merge_vectors(rtk_gltf *gltf, instances all, const rtk_mesh *mesh,
                                     const rtk_vec3 *vectors, meaning what) {
    if (!vectors || (what == NORMALS && !mesh->normals))
        return NULL;
    size_t total = (size_t)all.count * mesh->vertex_count;
    rtk_vec3 *merged = rtk_gltf_new(gltf, rtk_vec3, total), *next = merged;
    for (uint32_t copy = 0; merged && copy < all.count; copy++) {
        rtk_transform place = all.places[copy];
        if (what == OFFSETS)
            place.position = RTK_ZERO;
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            *next++ = what == NORMALS ? turn_normal(&place, vectors[i], mesh->normals[i])
                                      : rtk_transform_point(&place, vectors[i]);
    }
    return merged;
}

/* A mirrored copy is wound the other way, so that its front faces stay outside. */
static const uint32_t *merge_triangles(rtk_gltf *gltf, instances all, const rtk_mesh *mesh) {
    size_t corners = corners_of(mesh), total = all.count * corners;
    uint32_t *merged = rtk_gltf_new(gltf, uint32_t, total), *next = merged;
    for (uint32_t copy = 0; merged && copy < all.count; copy++) {
        bool reversed = mirrors(&all.places[copy]);
        for (uint32_t i = 0; i < corners; i++) {
            uint32_t corner = reversed ? i - i % 3 + 2 - i % 3 : i;
            *next++ = copy * mesh->vertex_count + (mesh->indices ? mesh->indices[corner] : corner);
        }
    }
    return merged;
}

static rtk_mesh merge(rtk_gltf *gltf, instances all, const rtk_mesh *mesh) {
    rtk_mesh merged = *mesh;
    merged.vertex_count = all.count * mesh->vertex_count;
    merged.index_count = all.count * corners_of(mesh);
    merged.indices = merge_triangles(gltf, all, mesh);
    merged.positions = merge_vectors(gltf, all, mesh, mesh->positions, POINTS);
    merged.normals = merge_vectors(gltf, all, mesh, mesh->normals, NORMALS);
    rtk_vec2 *uvs = mesh->uvs ? rtk_gltf_new(gltf, rtk_vec2, merged.vertex_count) : NULL;
    for (size_t copy = 0; uvs && copy < all.count; copy++)
        memcpy(uvs + copy * mesh->vertex_count, mesh->uvs, mesh->vertex_count * sizeof *uvs);
    merged.uvs = uvs;
    rtk_morph_target *targets = rtk_gltf_new(gltf, rtk_morph_target, mesh->morph_count);
    for (uint32_t i = 0; targets && i < mesh->morph_count; i++) {
        targets[i] = mesh->morph_targets[i];
        targets[i].positions = merge_vectors(gltf, all, mesh, targets[i].positions, OFFSETS);
        targets[i].normals = merge_vectors(gltf, all, mesh, targets[i].normals, NORMALS);
    }
    merged.morph_targets = targets;
    return merged;
}

static void merge_all(rtk_gltf *gltf, const json_t *extension, instances all, uint64_t bytes_each,
                      rtk_mesh *meshes, uint32_t count) {
    uint64_t room = (MOST_MERGED_BYTES - gltf->merged_bytes) / bytes_each;
    if (!rtk_gltf_limit(gltf, extension, NULL, all.count, room, "instances") ||
        !rtk_gltf_charge(gltf, extension, all.count * bytes_each))
        return;
    gltf->merged_bytes += all.count * bytes_each;
    for (uint32_t i = 0; i < count; i++)
        meshes[i] = merge(gltf, all, &meshes[i]);
}

void rtk_gltf_read_instances(rtk_gltf *gltf, rtk_gltf_node *node, rtk_mesh *meshes, uint32_t count,
                             uint64_t bytes_per_use) {
    if (!count || !rtk_gltf_begin_optional(gltf))
        return;
    const json_t *extension = rtk_gltf_extension(gltf, node->json, "EXT_mesh_gpu_instancing");
    uint64_t bytes_each = sizeof(rtk_transform);
    for (uint32_t i = 0; extension && i < count; i++) {
        bytes_each += bytes_of_copy(&meshes[i]);
        if (meshes[i].skin != RTK_NO_INDEX)
            rtk_gltf_fail(gltf, extension, NULL, "a skinned mesh cannot have instances");
    }
    instances all = extension ? read_instances(gltf, extension) : (instances){0};
    bool is_cheap = gltf->merged_bytes < CHEAP_MERGED_BYTES &&
                    all.count <= (CHEAP_MERGED_BYTES - gltf->merged_bytes) / bytes_each;
    /* Morph weights belong to a node, so copies at other nodes would not follow them. */
    bool can_spread =
        !meshes->morph_count &&
        all.count <= RTK_MAX_NODES - gltf->draft->model.node_count - gltf->instance_nodes;
    if (all.count && (is_cheap || !can_spread)) {
        merge_all(gltf, extension, all, bytes_each, meshes, count);
    } else if (all.count && rtk_gltf_charge(gltf, extension, all.count * bytes_per_use)) {
        node->instances = all;
        gltf->instance_nodes += all.count;
    }
    rtk_gltf_end_optional(gltf, "the mesh is drawn only once");
}

bool rtk_gltf_spread_instances(rtk_gltf *gltf) {
    rtk_model_def *model = &gltf->draft->model;
    if (!gltf->instance_nodes)
        return true;
    size_t mesh_count = model->mesh_count;
    for (uint32_t i = 0; i < model->mesh_count; i++)
        mesh_count += gltf->nodes[model->meshes[i].node].instances.count;
    rtk_node *nodes = rtk_gltf_new(gltf, rtk_node, model->node_count + gltf->instance_nodes);
    rtk_mesh *meshes = rtk_gltf_new(gltf, rtk_mesh, mesh_count), *next = meshes;
    if (!nodes || !meshes)
        return false;
    memcpy(nodes, model->nodes, model->node_count * sizeof *nodes);

    int32_t first_copy = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const rtk_mesh *mesh = &model->meshes[i];
        instances all = gltf->nodes[mesh->node].instances;
        /* A node's meshes are next to each other, and share its copies. */
        if (!i || mesh[-1].node != mesh->node) {
            first_copy = (int32_t)model->node_count;
            for (uint32_t copy = 0; copy < all.count; copy++)
                nodes[model->node_count++] =
                    (rtk_node){.parent = mesh->node, .rest = all.places[copy]};
        }
        if (!all.count)
            *next++ = *mesh;
        for (uint32_t copy = 0; copy < all.count; copy++, next++) {
            *next = *mesh;
            next->node = first_copy + (int32_t)copy;
        }
    }
    model->nodes = nodes;
    model->meshes = meshes;
    model->mesh_count = (uint32_t)(next - meshes);
    return true;
}
