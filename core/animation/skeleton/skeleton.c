#include "animation/skeleton/skeleton.h"

#include "base/error.h"
#include "base/maths.h"

enum { DEPTH_UNKNOWN = -1, DEPTH_PENDING = -2 };

static rtk_status refuse_cycle(const rtk_node *nodes, int32_t start, rtk_error *error) {
    rtk_error_set(error, RTK_INVALID, "nodes[%d]: a cycle of parents: '%s'", start + 1,
                  nodes[start].name);
    int32_t node = start;
    do {
        node = nodes[node].parent;
        rtk_error_append(error, " -> '%s'", nodes[node].name);
    } while (node != start);
    return RTK_INVALID;
}

/* Climbs from each node to one whose depth is known, then fills in the way it came. */
static rtk_status find_depths(const rtk_node *nodes, uint32_t count, int32_t *depths,
                              rtk_error *error) {
    for (uint32_t i = 0; i < count; i++)
        depths[i] = DEPTH_UNKNOWN;
    for (int32_t start = 0; start < (int32_t)count; start++) {
        int32_t top = start, climbed = 0;
        for (; top != RTK_NO_INDEX && depths[top] == DEPTH_UNKNOWN; top = nodes[top].parent) {
            depths[top] = DEPTH_PENDING;
            climbed++;
        }
        if (top != RTK_NO_INDEX && depths[top] == DEPTH_PENDING)
            return refuse_cycle(nodes, top, error);
        int32_t depth = climbed + (top == RTK_NO_INDEX ? -1 : depths[top]);
        for (int32_t node = start; node != top; node = nodes[node].parent)
            depths[node] = depth--;
    }
    return RTK_OK;
}

/* A counting sort. `starts` is count + 1 zeros. */
static bool order_by_depth(rtk_skeleton *self, rtk_arena *arena, const rtk_node *nodes,
                           const int32_t *depths, int32_t *starts) {
    uint32_t count = self->joint_count;
    uint16_t *joint_of_node = rtk_arena_new(arena, uint16_t, count);
    uint16_t *node_of_joint = rtk_arena_new(arena, uint16_t, count);
    uint16_t *parents = rtk_arena_new(arena, uint16_t, count);
    uint32_t *parent_offsets = rtk_arena_new(arena, uint32_t, self->layout.joints);
    if (!joint_of_node || !node_of_joint || !parents || !parent_offsets)
        return false;
    for (uint32_t node = 0; node < count; node++)
        starts[depths[node] + 1]++;
    for (uint32_t depth = 0; depth < count; depth++)
        starts[depth + 1] += starts[depth];
    for (uint32_t node = 0; node < count; node++) {
        joint_of_node[node] = (uint16_t)starts[depths[node]]++;
        node_of_joint[joint_of_node[node]] = (uint16_t)node;
    }
    for (uint32_t node = 0; node < count; node++) {
        if (nodes[node].parent == RTK_NO_INDEX)
            self->root_count++;
        else
            parents[joint_of_node[node]] = joint_of_node[nodes[node].parent];
    }
    for (uint32_t joint = 0; joint < count; joint++)
        parent_offsets[joint] =
            (joint < self->root_count ? joint : parents[joint]) * (uint32_t)sizeof(rtk_mat4);
    self->lineage = (rtk_lineage){parent_offsets, count ? self->root_count : 1};
    self->joint_of_node = joint_of_node;
    self->node_of_joint = node_of_joint;
    self->parents = parents;
    return true;
}

static rtk_pose_layout layout_for(const rtk_node *nodes, uint32_t count) {
    size_t morph_count = 0;
    for (uint32_t node = 0; node < count; node++)
        morph_count += nodes[node].morph_count;
    uint32_t joints = (uint32_t)rtk_align_up(count ? count : 1, RTK_LANES);
    uint32_t spare = 12 * joints + (uint32_t)rtk_align_up(morph_count, RTK_LANES);
    return (rtk_pose_layout){.joints = joints,
                             .positions = 4 * joints,
                             .scales = 8 * joints,
                             .morph_weights = 12 * joints,
                             .spare = spare,
                             .size = spare + RTK_LANES};
}

static bool make_rest_pose(rtk_skeleton *self, rtk_arena *arena, const rtk_node *nodes) {
    float *rest = rtk_arena_new(arena, float, self->layout.size);
    rtk_morph_span *morphs = rtk_arena_new(arena, rtk_morph_span, self->joint_count);
    if (!rest || !morphs)
        return false;
    uint32_t place = self->layout.morph_weights;
    for (uint32_t joint = 0; joint < self->joint_count; joint++) {
        const rtk_node *node = &nodes[self->node_of_joint[joint]];
        rtk_joint_set(self, rest, joint, &node->rest);
        morphs[joint] = (rtk_morph_span){place, node->morph_count};
        for (uint32_t i = 0; i < node->morph_count; i++)
            rest[place++] = node->morph_weights[i];
    }
    for (uint32_t joint = self->joint_count; joint < self->layout.joints; joint++)
        rtk_joint_set(self, rest, joint, &RTK_NO_TRANSFORM);
    self->rest = rest;
    self->morphs = morphs;
    return true;
}

static bool index_names(rtk_skeleton *self, const rtk_allocator *allocator, const rtk_node *nodes) {
    rtk_map seen = {0};
    bool ok = rtk_map_reserve(allocator, &seen, self->joint_count) &&
              rtk_map_reserve(allocator, &self->joints_by_key, self->joint_count);
    for (uint32_t node = 0; ok && node < self->joint_count; node++) {
        rtk_name name = rtk_name_of(nodes[node].name);
        uint32_t occurrence = (uint32_t)rtk_map_insert(allocator, &seen, name)->number++;
        rtk_map_insert(allocator, &self->joints_by_key, rtk_node_key(name, occurrence))->number =
            self->joint_of_node[node];
    }
    rtk_map_free(allocator, &seen);
    return ok;
}

rtk_status rtk_skeleton_build(rtk_skeleton *skeleton, rtk_arena *arena, const rtk_node *nodes,
                              uint32_t count, rtk_error *error) {
    *skeleton = (rtk_skeleton){.joint_count = count, .layout = layout_for(nodes, count)};
    int32_t *depths = rtk_allocate(&arena->allocator, 2 * (size_t)count + 1, sizeof *depths);
    if (!depths)
        return rtk_out_of_memory(error);
    rtk_status status = find_depths(nodes, count, depths, error);
    if (status == RTK_OK && !(order_by_depth(skeleton, arena, nodes, depths, depths + count) &&
                              make_rest_pose(skeleton, arena, nodes) &&
                              index_names(skeleton, &arena->allocator, nodes)))
        status = rtk_out_of_memory(error);
    rtk_free(&arena->allocator, depths);
    return status;
}

void rtk_skeleton_free(rtk_skeleton *skeleton, rtk_arena *arena) {
    rtk_map_free(&arena->allocator, &skeleton->joints_by_key);
}

rtk_transform rtk_joint_get(const rtk_skeleton *skeleton, const float *pose, uint32_t joint) {
    const float *r = pose + 4 * (size_t)joint;
    const float *p = r + skeleton->layout.positions, *s = r + skeleton->layout.scales;
    return (rtk_transform){{p[0], p[1], p[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
}

static void set_four(float *to, float x, float y, float z, float w) {
    to[0] = x;
    to[1] = y;
    to[2] = z;
    to[3] = w;
}

void rtk_joint_set(const rtk_skeleton *skeleton, float *pose, uint32_t joint,
                   const rtk_transform *local) {
    float *at = pose + 4 * (size_t)joint;
    rtk_vec3 p = local->position, s = local->scale;
    set_four(at, local->rotation.x, local->rotation.y, local->rotation.z, local->rotation.w);
    set_four(at + skeleton->layout.positions, p.x, p.y, p.z, 1);
    set_four(at + skeleton->layout.scales, s.x, s.y, s.z, 1);
}

void rtk_mask_set(const rtk_skeleton *skeleton, float *mask, uint32_t joint, float weight) {
    float *at = mask + 4 * (size_t)joint;
    set_four(at, weight, weight, weight, weight);
    set_four(at + skeleton->layout.positions, weight, weight, weight, weight);
    set_four(at + skeleton->layout.scales, weight, weight, weight, weight);
    rtk_morph_span morphs = skeleton->morphs[joint];
    for (uint32_t i = 0; i < morphs.count; i++)
        mask[morphs.place + i] = weight;
}

void rtk_skeleton_to_model(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                           const float *pose, rtk_mat4 *matrices) {
    kernels->to_model(&skeleton->layout, &skeleton->lineage, skeleton->layout.joints, pose,
                      matrices, NULL);
}
