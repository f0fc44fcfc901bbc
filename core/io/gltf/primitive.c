/* One primitive of a mesh: its vertices, triangles and morph targets. */
#include "io/gltf/reader.h"

#include <inttypes.h>
#include <stdio.h>

rtk_gltf_accessor *rtk_gltf_attribute(rtk_gltf *gltf, const json_t *attributes, const char *name,
                                      const char *type, const rtk_mesh *mesh) {
    rtk_gltf_accessor *accessor = rtk_gltf_accessor_of(gltf, attributes, name, type);
    if (!accessor || accessor->count == mesh->vertex_count)
        return accessor;
    rtk_gltf_fail(gltf, attributes, name, "has %u elements for %u vertices", accessor->count,
                  mesh->vertex_count);
    return NULL;
}

static const rtk_vec3 *read_vectors(rtk_gltf *gltf, const json_t *attributes, const char *name,
                                    const rtk_mesh *mesh) {
    rtk_gltf_accessor *accessor = rtk_gltf_attribute(gltf, attributes, name, "VEC3", mesh);
    return (const rtk_vec3 *)rtk_gltf_decode_floats(gltf, accessor);
}

static const rtk_vec2 *read_uvs(rtk_gltf *gltf, const json_t *attributes,
                                const rtk_gltf_material *material, const rtk_mesh *mesh) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", material ? material->uv_set : 0);
    const float *uvs =
        rtk_gltf_decode_floats(gltf, rtk_gltf_attribute(gltf, attributes, name, "VEC2", mesh));
    if (!uvs || !material || !material->moves_uvs)
        return (const rtk_vec2 *)uvs;

    rtk_gltf_charge(gltf, attributes, mesh->vertex_count * sizeof(rtk_vec2));
    rtk_vec2 *moved = rtk_gltf_new(gltf, rtk_vec2, mesh->vertex_count);
    const float *u = material->uv_rows[0], *v = material->uv_rows[1];
    for (uint32_t i = 0; moved && i < mesh->vertex_count; i++, uvs += 2)
        moved[i] =
            (rtk_vec2){u[0] * uvs[0] + u[1] * uvs[1] + u[2], v[0] * uvs[0] + v[1] * uvs[1] + v[2]};
    return moved;
}

/* Makes a list from a strip or a fan, with every triangle wound the same way. */
static void unroll(rtk_gltf *gltf, const json_t *json, bool fan, uint32_t count, rtk_mesh *mesh) {
    size_t triangles = count - 2;
    rtk_gltf_charge(gltf, json, triangles * 3 * sizeof(uint32_t));
    uint32_t *list = rtk_gltf_new(gltf, uint32_t, triangles * 3);
    for (uint32_t i = 0; list && i < triangles; i++) {
        const uint32_t of_strip[3] = {i, i + 1 + i % 2, i + 2 - i % 2},
                       of_fan[3] = {i + 1, i + 2, 0};
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t at = fan ? of_fan[corner] : of_strip[corner];
            list[(size_t)i * 3 + corner] = mesh->indices ? mesh->indices[at] : at;
        }
    }
    mesh->indices = list;
    mesh->index_count = (uint32_t)(triangles * 3);
}

static bool read_triangles(rtk_gltf *gltf, const json_t *json, uint64_t mode,
                           rtk_gltf_accessor *indices, rtk_mesh *mesh) {
    uint32_t count = indices ? indices->count : mesh->vertex_count;
    mesh->indices = rtk_gltf_decode_integers(gltf, indices);
    mesh->index_count = indices ? count : 0;
    if (indices && indices->largest_integer >= mesh->vertex_count)
        return rtk_gltf_fail(gltf, json, "indices", "index %u is past the %u vertices",
                             indices->largest_integer, mesh->vertex_count);
    if (count < 3 || (mode == RTK_GLTF_TRIANGLES && count % 3))
        return rtk_gltf_fail(gltf, json, NULL, "%u corners do not make whole triangles", count);
    if (mode != RTK_GLTF_TRIANGLES)
        unroll(gltf, json, mode == RTK_GLTF_TRIANGLE_FAN, count, mesh);
    return rtk_gltf_ok(gltf);
}

static void read_morph_targets(rtk_gltf *gltf, const json_t *json, rtk_gltf_primitive *primitive) {
    rtk_mesh *mesh = &primitive->mesh;
    const json_t *list = rtk_gltf_array(gltf, json, "targets");
    uint32_t count = (uint32_t)json_array_size(list);
    rtk_morph_target *targets = count ? rtk_gltf_new(gltf, rtk_morph_target, count) : NULL;
    for (uint32_t i = 0; targets && i < count; i++) {
        const json_t *target = rtk_gltf_item(gltf, list, i);
        targets[i].positions = read_vectors(gltf, target, "POSITION", mesh);
        targets[i].normals = read_vectors(gltf, target, "NORMAL", mesh);
    }
    mesh->morph_targets = primitive->targets = targets;
    mesh->morph_count = count;
}

/* With neither a view nor sparse values, every vertex would be at the origin. */
static bool has_data(const rtk_gltf_accessor *positions) {
    return positions && positions->count &&
           (positions->dense.first || positions->sparse_values.count);
}

static void read_vertices(rtk_gltf *gltf, const json_t *json, const rtk_gltf_accessor *positions,
                          const rtk_gltf_primitive *previous, rtk_gltf_primitive *out) {
    const json_t *attributes = rtk_gltf_object(gltf, json, "attributes");
    int32_t material = rtk_gltf_index(gltf, json, "material", "materials");
    *out = (rtk_gltf_primitive){.mesh = rtk_mesh_default(), .attributes = attributes};
    rtk_mesh *mesh = &out->mesh;
    const rtk_gltf_material *look = material == RTK_NO_INDEX ? NULL : &gltf->materials[material];
    if (look)
        mesh->material = look->material;
    mesh->vertex_count = positions->count;
    mesh->positions = read_vectors(gltf, attributes, "POSITION", mesh);
    mesh->normals = read_vectors(gltf, attributes, "NORMAL", mesh);
    mesh->uvs = read_uvs(gltf, attributes, look, mesh);
    read_morph_targets(gltf, json, out);

    /* Often a mesh has one set of vertices, and a primitive for each material. */
    if (previous && json_equal(previous->attributes, attributes)) {
        mesh->joints = previous->mesh.joints;
        mesh->weights = previous->mesh.weights;
        out->largest_joint = previous->largest_joint;
    } else {
        rtk_gltf_read_influences(gltf, out);
    }
}

/* A file's clips are of use without its meshes, so one that cannot be decoded is only a warning. */
static bool read_compressed(rtk_gltf *gltf, const json_t *json, const json_t *draco,
                            const rtk_gltf_accessor *positions, rtk_gltf_primitive *out) {
    if (!rtk_gltf_begin_optional(gltf))
        return false;
    rtk_gltf_accessor indices;
    if (rtk_gltf_decode_draco(gltf, draco, json_object_get(json, "attributes"), &indices)) {
        if (!has_data(positions))
            rtk_gltf_fail(gltf, draco, "attributes", "it has no positions");
        read_vertices(gltf, json, positions, NULL, out);
        read_triangles(gltf, json, RTK_GLTF_TRIANGLES, &indices, &out->mesh);
    }
    return rtk_gltf_end_optional(gltf, "the mesh is left out");
}

bool rtk_gltf_read_primitive(rtk_gltf *gltf, const json_t *json, const rtk_gltf_primitive *previous,
                             rtk_gltf_primitive *out) {
    const json_t *attributes = rtk_gltf_object(gltf, json, "attributes");
    uint64_t mode = rtk_gltf_size(gltf, json, "mode", RTK_GLTF_TRIANGLES);
    rtk_gltf_accessor *positions = rtk_gltf_accessor_of(gltf, attributes, "POSITION", "VEC3");
    if (!rtk_gltf_require(gltf, json, "attributes"))
        return false;
    if (mode > RTK_GLTF_TRIANGLE_FAN)
        return rtk_gltf_fail(gltf, json, "mode", "%" PRIu64 " is unknown", mode);
    /* Lines have a reader of their own. */
    if (mode > RTK_GLTF_POINTS && mode < RTK_GLTF_TRIANGLES)
        return false;
    /* A file may hold a plain copy as well, for readers that lack Draco. */
    if (mode != RTK_GLTF_POINTS && positions && !rtk_gltf_has(positions->json, "bufferView")) {
        const json_t *draco = rtk_gltf_extension(gltf, json, "KHR_draco_mesh_compression");
        if (draco)
            return read_compressed(gltf, json, draco, positions, out);
    }
    if (mode == RTK_GLTF_POINTS || !has_data(positions)) {
        rtk_gltf_warn(gltf, json, "left out, as it has no triangles");
        return false;
    }
    read_vertices(gltf, json, positions, previous, out);
    rtk_gltf_accessor *indices = rtk_gltf_accessor_of(gltf, json, "indices", "SCALAR");
    return read_triangles(gltf, json, mode, indices, &out->mesh);
}
