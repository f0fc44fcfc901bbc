#include "animation/model/bounds.h"

#include "base/key.h"
#include "base/map.h"
#include "base/maths.h"

static const rtk_node_bounds empty = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY}};

static void include(rtk_node_bounds *bounds, rtk_vec3 low, rtk_vec3 high) {
    bounds->low = (rtk_vec3){rtk_minf(low.x, bounds->low.x), rtk_minf(low.y, bounds->low.y),
                             rtk_minf(low.z, bounds->low.z)};
    bounds->high = (rtk_vec3){rtk_maxf(high.x, bounds->high.x), rtk_maxf(high.y, bounds->high.y),
                              rtk_maxf(high.z, bounds->high.z)};
}

static void include_skinned(rtk_node_bounds *nodes, const rtk_mesh *mesh, const rtk_skin *skin) {
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        size_t first = vertex * RTK_JOINTS_PER_VERTEX, heaviest = first;
        for (size_t i = first + 1; i < first + RTK_JOINTS_PER_VERTEX; i++)
            heaviest = mesh->weights[i] > mesh->weights[heaviest] ? i : heaviest;
        uint16_t joint = mesh->joints[heaviest];
        if (joint >= skin->joint_count)
            continue;
        rtk_vec3 at = rtk_mat4_point(&skin->inverse_bind_matrices[joint], mesh->positions[vertex]);
        include(&nodes[skin->joints[joint]], at, at);
    }
}

static uint64_t shape_key(const rtk_mesh *mesh) {
    const uint64_t parts[] = {(uintptr_t)mesh->positions, (uintptr_t)mesh->joints,
                              (uintptr_t)mesh->weights, mesh->vertex_count, (uint64_t)mesh->skin};
    return rtk_hash_bytes(0, parts, sizeof parts) | 1;
}

/* A shape that is drawn at many nodes is measured once. `rigid` has room for each mesh's box. */
static bool measure(const rtk_allocator *allocator, const rtk_model_def *contents,
                    rtk_node_bounds *nodes, rtk_node_bounds *rigid) {
    rtk_map seen = {0};
    uint32_t i = 0;
    for (; i < contents->mesh_count; i++) {
        const rtk_mesh *mesh = &contents->meshes[i];
        rtk_map_entry *first = rtk_map_insert(allocator, &seen, shape_key(mesh));
        if (!first)
            break;
        if (!first->number) {
            first->number = i + 1;
            rigid[i] = empty;
            if (mesh->skin != RTK_NO_INDEX)
                include_skinned(nodes, mesh, &contents->skins[mesh->skin]);
            for (size_t j = 0; mesh->skin == RTK_NO_INDEX && j < mesh->vertex_count; j++)
                include(&rigid[i], mesh->positions[j], mesh->positions[j]);
        }
        include(&nodes[mesh->node], rigid[first->number - 1].low, rigid[first->number - 1].high);
    }
    rtk_map_free(allocator, &seen);
    return i == contents->mesh_count;
}

const rtk_node_bounds *rtk_measure_nodes(rtk_arena *arena, const rtk_model_def *contents) {
    rtk_node_bounds *nodes = rtk_arena_new(arena, rtk_node_bounds, contents->node_count);
    rtk_node_bounds *rigid = rtk_allocate(&arena->allocator, contents->mesh_count, sizeof *rigid);
    for (uint32_t i = 0; nodes && i < contents->node_count; i++)
        nodes[i] = empty;
    bool measured = nodes && rigid && measure(&arena->allocator, contents, nodes, rigid);
    rtk_free(&arena->allocator, rigid);
    return measured ? nodes : NULL;
}
