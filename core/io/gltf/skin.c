/* Skins, and the joints and weights of vertices. */
#include "io/gltf/reader.h"
#include "io/influences.h"

#include <stdio.h>

enum { MOST_INFLUENCE_SETS = 16 };

static const rtk_mat4 *read_inverse_binds(rtk_gltf *gltf, const json_t *json, uint32_t count) {
    static const char key[] = "inverseBindMatrices";
    rtk_gltf_accessor *accessor = rtk_gltf_accessor_of(gltf, json, key, "MAT4");
    if (accessor && accessor->count < count)
        rtk_gltf_fail(gltf, json, key, "%u matrices are too few for %u joints", accessor->count,
                      count);
    if (accessor)
        return (const rtk_mat4 *)rtk_gltf_decode_floats(gltf, accessor);

    /* In glTF, none means identities, not the rest pose. */
    rtk_mat4 *identities = rtk_gltf_new(gltf, rtk_mat4, count);
    for (uint32_t i = 0; identities && i < count; i++)
        identities[i] = (rtk_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    return identities;
}

static void read_skin(rtk_gltf *gltf, const json_t *json, rtk_skin *skin) {
    const json_t *list = rtk_gltf_array(gltf, json, "joints");
    uint32_t count = (uint32_t)json_array_size(list);
    if (!count)
        rtk_gltf_fail(gltf, json, "joints", "a skin needs at least one");
    rtk_gltf_limit(gltf, json, "joints", count, RTK_MAX_NODES, "joints");
    rtk_gltf_charge(gltf, json, count * sizeof(rtk_mat4));
    int32_t *joints = rtk_gltf_new(gltf, int32_t, count);
    for (uint32_t i = 0; joints && i < count; i++)
        joints[i] = rtk_gltf_index_at(gltf, list, i, "nodes");
    skin->name = rtk_gltf_name(gltf, json);
    skin->joints = joints;
    skin->joint_count = count;
    skin->inverse_bind_matrices = read_inverse_binds(gltf, json, count);
}

bool rtk_gltf_read_skins(rtk_gltf *gltf) {
    uint32_t count = rtk_gltf_count(gltf, "skins");
    rtk_skin *skins = rtk_gltf_new(gltf, rtk_skin, count);
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++)
        read_skin(gltf, rtk_gltf_get(gltf, "skins", i), &skins[i]);
    gltf->draft->model.skins = skins;
    gltf->draft->model.skin_count = count;
    return rtk_gltf_ok(gltf);
}

/* False once there are no more sets. */
static bool merge_set(rtk_gltf *gltf, rtk_gltf_primitive *primitive, int set, uint16_t *joints,
                      float *weights) {
    const json_t *attributes = primitive->attributes;
    const rtk_mesh *mesh = &primitive->mesh;
    size_t total = (size_t)mesh->vertex_count * RTK_JOINTS_PER_VERTEX;
    char joints_name[32], weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%d", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%d", set);
    if (!rtk_gltf_has(attributes, joints_name) || !rtk_gltf_require(gltf, attributes, weights_name))
        return false;
    const uint32_t *set_joints = rtk_gltf_decode_integers(
        gltf, rtk_gltf_attribute(gltf, attributes, joints_name, "VEC4", mesh));
    const float *set_weights = rtk_gltf_decode_floats(
        gltf, rtk_gltf_attribute(gltf, attributes, weights_name, "VEC4", mesh));
    if (!set_joints || !set_weights)
        return false;

    for (size_t i = 0; i < total; i++) {
        size_t vertex = i - i % RTK_JOINTS_PER_VERTEX;
        rtk_offer_influence(joints + vertex, weights + vertex, set_joints[i], set_weights[i]);
        /* Exporters leave rubbish in the joints that have no weight. */
        if (set_weights[i] > 0 && set_joints[i] > primitive->largest_joint)
            primitive->largest_joint = set_joints[i];
    }
    return true;
}

bool rtk_gltf_read_influences(rtk_gltf *gltf, rtk_gltf_primitive *primitive) {
    if (!rtk_gltf_has(primitive->attributes, "JOINTS_0"))
        return rtk_gltf_ok(gltf);
    size_t total = (size_t)primitive->mesh.vertex_count * RTK_JOINTS_PER_VERTEX;
    rtk_gltf_charge(gltf, primitive->attributes, total * (sizeof(uint16_t) + sizeof(float)));
    uint16_t *joints = rtk_gltf_new(gltf, uint16_t, total);
    float *weights = rtk_gltf_new(gltf, float, total);
    if (!joints || !weights)
        return false;
    for (int set = 0; set < MOST_INFLUENCE_SETS; set++) {
        if (!merge_set(gltf, primitive, set, joints, weights))
            break;
    }
    for (size_t i = 0; i < total; i += RTK_JOINTS_PER_VERTEX)
        rtk_normalize_influences(weights + i);
    primitive->mesh.joints = joints;
    primitive->mesh.weights = weights;
    return rtk_gltf_ok(gltf);
}
