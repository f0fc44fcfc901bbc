/* Nodes: their names, rest transforms and hierarchy. */
#include "base/maths.h"
#include "io/gltf/weights.h"

#include <stdio.h>
#include <stdlib.h>

static rtk_transform read_transform(rtk_gltf *gltf, const json_t *json) {
    rtk_mat4 matrix = {{0}};
    rtk_transform rest = RTK_NO_TRANSFORM;
    if (rtk_gltf_floats(gltf, json, "matrix", matrix.m, 16))
        rest = rtk_mat4_to_transform(&matrix);
    if (!rtk_vec3_finite(rest.scale))
        rtk_gltf_fail(gltf, json, "matrix", "its scale is too large for a float");

    float v[4] = {0};
    if (rtk_gltf_floats(gltf, json, "translation", v, 3))
        rest.position = (rtk_vec3){v[0], v[1], v[2]};
    if (rtk_gltf_floats(gltf, json, "rotation", v, 4))
        rest.rotation = (rtk_quat){v[0], v[1], v[2], v[3]};
    if (rtk_gltf_floats(gltf, json, "scale", v, 3))
        rest.scale = (rtk_vec3){v[0], v[1], v[2]};
    return rest;
}

/* glTF gives every primitive of a mesh the same number of targets. */
static size_t morph_target_count(rtk_gltf *gltf, const json_t *mesh) {
    const json_t *first = rtk_gltf_item(gltf, rtk_gltf_array(gltf, mesh, "primitives"), 0);
    return json_array_size(rtk_gltf_array(gltf, first, "targets"));
}

static void read_morph_weights(rtk_gltf *gltf, const json_t *json, rtk_node *node, size_t *total) {
    const json_t *mesh = rtk_gltf_get(gltf, "meshes", rtk_gltf_index(gltf, json, "mesh", "meshes"));
    size_t count = morph_target_count(gltf, mesh);
    *total += count;
    if (!count ||
        !rtk_gltf_limit(gltf, mesh, NULL, count, RTK_MAX_MORPH_TARGETS, "morph targets") ||
        !rtk_gltf_limit(gltf, json, NULL, *total, RTK_MAX_MORPH_WEIGHTS, "morph weights in all"))
        return;
    float *weights = rtk_gltf_new(gltf, float, count);
    if (!weights)
        return;
    rtk_gltf_floats(gltf, rtk_gltf_has(json, "weights") ? json : mesh, "weights", weights, count);
    node->morph_weights = weights;
    node->morph_count = (uint32_t)count;
}

static void read_visibility(rtk_gltf *gltf, int32_t node) {
    if (!rtk_gltf_begin_optional(gltf))
        return;
    const json_t *json = rtk_gltf_extension(gltf, gltf->nodes[node].json, "KHR_node_visibility");
    if (rtk_gltf_has(json, "visible") && !rtk_gltf_flag(gltf, json, "visible"))
        gltf->nodes[node].kept->visibility_weight = rtk_gltf_add_weights(gltf, node, 1, 0);
    rtk_gltf_end_optional(gltf, "the node stays visible");
}

/* Clips name their nodes, so the name that the model would make up is needed already. */
static const char *read_name(rtk_gltf *gltf, const json_t *json, uint32_t index) {
    const char *name = rtk_gltf_name(gltf, json);
    if (name[0])
        return name;
    char numbered[sizeof "node_4294967295"];
    snprintf(numbered, sizeof numbered, "node_%u", index);
    return rtk_gltf_keep_text(gltf, numbered);
}

static bool adopt_children(rtk_gltf *gltf, rtk_node *nodes, int32_t parent) {
    const json_t *children = rtk_gltf_array(gltf, gltf->nodes[parent].json, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        int32_t child = rtk_gltf_index_at(gltf, children, i, "nodes");
        if (child == RTK_NO_INDEX)
            return false;
        if (nodes[child].parent != RTK_NO_INDEX && nodes[child].parent != parent)
            return rtk_gltf_fail(gltf, children, NULL, "nodes[%d] already has a parent, nodes[%d]",
                                 child, nodes[child].parent);
        nodes[child].parent = parent;
    }
    return rtk_gltf_ok(gltf);
}

/* With no scene to go by, every node is shown. */
static bool mark_scene_roots(rtk_gltf *gltf, uint32_t count) {
    int32_t chosen = rtk_gltf_index(gltf, gltf->root, "scene", "scenes");
    const json_t *scene = rtk_gltf_get(gltf, "scenes", chosen == RTK_NO_INDEX ? 0 : chosen);
    gltf->draft->model.extras =
        rtk_gltf_extras(gltf, rtk_gltf_has(scene, "extras") ? scene : gltf->root);
    const json_t *roots = rtk_gltf_array(gltf, scene, "nodes");
    for (uint32_t i = 0; i < count; i++)
        gltf->nodes[i].shown = !scene;
    for (size_t i = 0; i < json_array_size(roots); i++) {
        int32_t root = rtk_gltf_index_at(gltf, roots, i, "nodes");
        if (root != RTK_NO_INDEX)
            gltf->nodes[root].shown = true;
    }
    return rtk_gltf_ok(gltf);
}

/* Climbs from each node to one already seen, then hands `shown` back down. A climb that meets its
 * own trail has found a cycle. */
static bool walk_hierarchy(rtk_gltf *gltf, const rtk_node *nodes, uint32_t count) {
    uint32_t *climb_of = rtk_gltf_new(gltf, uint32_t, count);
    int32_t *trail = rtk_gltf_new(gltf, int32_t, count);
    if (!climb_of || !trail)
        return false;
    for (uint32_t climb = 1; climb <= count; climb++) {
        uint32_t length = 0;
        int32_t at = (int32_t)climb - 1;
        for (; at != RTK_NO_INDEX && !climb_of[at]; at = nodes[at].parent) {
            climb_of[at] = climb;
            trail[length++] = at;
        }
        if (at != RTK_NO_INDEX && climb_of[at] == climb)
            return rtk_gltf_fail(gltf, gltf->nodes[nodes[at].parent].json, "children",
                                 "a cycle: nodes[%d] is its own ancestor", at);
        bool shown = at != RTK_NO_INDEX && gltf->nodes[at].shown;
        while (length--)
            shown = gltf->nodes[trail[length]].shown |= shown;
    }
    return true;
}

typedef struct named_node {
    const char *name;
    uint32_t index;
} named_node;

static int by_name_then_index(const void *left, const void *right) {
    const named_node *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool count_namesakes(rtk_gltf *gltf, const rtk_node *nodes, uint32_t count) {
    named_node *sorted = rtk_gltf_new(gltf, named_node, count);
    if (!sorted)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (named_node){nodes[i].name, i};
    qsort(sorted, count, sizeof *sorted, by_name_then_index);
    for (uint32_t i = 1, occurrence = 0; i < count; i++) {
        occurrence = strcmp(sorted[i].name, sorted[i - 1].name) == 0 ? occurrence + 1 : 0;
        gltf->nodes[sorted[i].index].occurrence = occurrence;
    }
    return true;
}

bool rtk_gltf_read_nodes(rtk_gltf *gltf) {
    uint32_t count = rtk_gltf_count(gltf, "nodes");
    rtk_gltf_limit(gltf, NULL, "nodes", count, RTK_MAX_NODES, "nodes");
    rtk_node *nodes = rtk_gltf_new(gltf, rtk_node, count);
    gltf->nodes = rtk_gltf_new(gltf, rtk_gltf_node, count);

    size_t morph_weights = 0;
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++) {
        const json_t *json = gltf->nodes[i].json = rtk_gltf_get(gltf, "nodes", i);
        nodes[i] = rtk_node_default();
        nodes[i].name = read_name(gltf, json, i);
        nodes[i].rest = read_transform(gltf, json);
        nodes[i].extras = rtk_gltf_extras(gltf, json);
        read_morph_weights(gltf, json, &nodes[i], &morph_weights);
        gltf->nodes[i].kept = &nodes[i];
        gltf->nodes[i].morph_target_count = nodes[i].morph_count;
        read_visibility(gltf, (int32_t)i);
    }
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++)
        adopt_children(gltf, nodes, (int32_t)i);

    gltf->draft->model.nodes = nodes;
    gltf->draft->model.node_count = count;
    return rtk_gltf_ok(gltf) && mark_scene_roots(gltf, count) &&
           walk_hierarchy(gltf, nodes, count) && count_namesakes(gltf, nodes, count);
}
