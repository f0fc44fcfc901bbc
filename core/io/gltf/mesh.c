/* Meshes: each primitive is read once, and becomes an rtk_mesh at every node that draws it. */
#include "io/gltf/reader.h"

#include <string.h>

typedef struct shape {
    rtk_gltf_primitive *primitives;
    uint32_t count;
    uint64_t bytes_per_use; /* What each node that draws it adds; the arrays are shared. */
} shape;

/* Not in the specification's schema, but where every exporter puts them. */
static uint64_t name_morph_targets(rtk_gltf *gltf, const json_t *json, shape *mesh) {
    const json_t *names = json_object_get(json_object_get(json, "extras"), "targetNames");
    uint32_t count = mesh->count ? mesh->primitives[0].mesh.morph_count : 0;
    uint64_t bytes = 0;
    for (uint32_t target = 0; target < count; target++) {
        const char *name =
            rtk_gltf_keep_text(gltf, json_string_value(json_array_get(names, target)));
        for (uint32_t i = 0; i < mesh->count; i++)
            mesh->primitives[i].targets[target].name = name;
        bytes += mesh->count * (sizeof(rtk_morph_target) + strlen(name));
    }
    return bytes;
}

static bool read_shape(rtk_gltf *gltf, const json_t *json, shape *out) {
    const json_t *list = rtk_gltf_array(gltf, json, "primitives");
    const char *name = rtk_gltf_name(gltf, json);
    rtk_extras extras = rtk_gltf_extras(gltf, json);
    size_t name_length = strlen(name);
    size_t target_count = json_array_size(json_object_get(json_array_get(list, 0), "targets"));
    rtk_gltf_require(gltf, json, "primitives");
    out->primitives = rtk_gltf_new(gltf, rtk_gltf_primitive, json_array_size(list));

    for (size_t i = 0; i < json_array_size(list) && rtk_gltf_ok(gltf); i++) {
        const json_t *item = rtk_gltf_item(gltf, list, i);
        rtk_gltf_primitive *primitive = &out->primitives[out->count];
        if (!rtk_gltf_read_primitive(gltf, item, out->count ? primitive - 1 : NULL, primitive))
            continue;
        if (primitive->mesh.morph_count != target_count)
            return rtk_gltf_fail(gltf, item, "targets", "has %u, but the first primitive has %zu",
                                 primitive->mesh.morph_count, target_count);
        const char *material_name = primitive->mesh.material.name;
        out->bytes_per_use +=
            sizeof(rtk_mesh) + name_length + (material_name ? strlen(material_name) : 0);
        rtk_gltf_limit(gltf, json, NULL, out->bytes_per_use, RTK_MAX_DECODED_BYTES, "bytes");
        primitive->mesh.name = name;
        primitive->mesh.extras = extras;
        out->count++;
    }
    if (rtk_gltf_ok(gltf))
        out->bytes_per_use += name_morph_targets(gltf, json, out);
    return rtk_gltf_ok(gltf);
}

static const shape *shape_at(rtk_gltf *gltf, const shape *shapes, uint32_t node) {
    static const shape nothing = {0};
    int32_t index = rtk_gltf_index(gltf, gltf->nodes[node].json, "mesh", "meshes");
    return index == RTK_NO_INDEX || !gltf->nodes[node].shown ? &nothing : &shapes[index];
}

static void place(rtk_gltf *gltf, const shape *drawn, uint32_t node, rtk_mesh *out) {
    const json_t *json = gltf->nodes[node].json;
    int32_t skin = rtk_gltf_index(gltf, json, "skin", "skins");
    for (uint32_t i = 0; i < drawn->count; i++) {
        rtk_mesh *mesh = &out[i];
        *mesh = drawn->primitives[i].mesh;
        mesh->node = (int32_t)node;
        if (skin == RTK_NO_INDEX || !mesh->joints) {
            mesh->joints = NULL;
            mesh->weights = NULL;
            continue;
        }
        mesh->skin = skin;
        uint32_t joint_count = gltf->draft->model.skins[skin].joint_count;
        if (drawn->primitives[i].largest_joint >= joint_count)
            rtk_gltf_fail(gltf, json, "skin", "its mesh uses joint %u, but skins[%d] has only %u",
                          drawn->primitives[i].largest_joint, skin, joint_count);
    }
}

bool rtk_gltf_read_meshes(rtk_gltf *gltf) {
    rtk_model_def *model = &gltf->draft->model;
    uint32_t shape_count = rtk_gltf_count(gltf, "meshes");
    shape *shapes = rtk_gltf_new(gltf, shape, shape_count);
    for (uint32_t i = 0; i < shape_count && rtk_gltf_ok(gltf); i++)
        read_shape(gltf, rtk_gltf_get(gltf, "meshes", i), &shapes[i]);

    size_t total = 0;
    for (uint32_t node = 0; node < model->node_count && rtk_gltf_ok(gltf); node++) {
        const shape *drawn = shape_at(gltf, shapes, node);
        rtk_gltf_charge(gltf, gltf->nodes[node].json, drawn->bytes_per_use);
        total += drawn->count;
    }
    rtk_mesh *meshes = rtk_gltf_new(gltf, rtk_mesh, total);
    for (uint32_t node = 0; node < model->node_count && rtk_gltf_ok(gltf); node++) {
        const shape *drawn = shape_at(gltf, shapes, node);
        place(gltf, drawn, node, meshes + model->mesh_count);
        rtk_gltf_read_instances(gltf, &gltf->nodes[node], meshes + model->mesh_count, drawn->count,
                                drawn->bytes_per_use);
        model->mesh_count += drawn->count;
    }
    model->meshes = meshes;
    return rtk_gltf_ok(gltf);
}
