#include "animation/sampling/mask.h"

#include "animation/humanoid/body_parts.h"
#include "base/error.h"

const rtk_asset_kind rtk_mask_kind = {.name = "mask", .size = sizeof(rtk_mask)};

static rtk_status check_nodes(const rtk_mask_node *nodes, uint32_t count, rtk_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!nodes || !nodes[i].name)
            return rtk_fail(error, RTK_INVALID, "[%u]: it needs a node's name", i + 1);
        if (!(nodes[i].weight >= 0 && nodes[i].weight <= 1))
            return rtk_fail(error, RTK_INVALID, "%s: must be from 0 to 1, not %g", nodes[i].name,
                            nodes[i].weight);
    }
    return RTK_OK;
}

static bool keep_nodes(rtk_mask *mask, const rtk_mask_node *given, uint32_t count) {
    rtk_asset *asset = &mask->asset;
    rtk_mask_node *nodes = rtk_arena_new(&asset->arena, rtk_mask_node, count);
    for (uint32_t i = 0; nodes && i < count; i++) {
        nodes[i] = (rtk_mask_node){rtk_arena_text(&asset->arena, given[i].name), given[i].weight};
        if (!nodes[i].name)
            return false;
        asset->digest = rtk_hash_bytes(rtk_hash_word(asset->digest, rtk_name_of(nodes[i].name)),
                                       &nodes[i].weight, sizeof nodes[i].weight);
    }
    mask->nodes = nodes;
    mask->node_count = count;
    return nodes != NULL;
}

rtk_status rtk_mask_create(const rtk_allocator *allocator, const rtk_mask_node *nodes,
                           uint32_t count, rtk_mask **out, rtk_error *error) {
    RTK_TRY(check_nodes(nodes, count, error));
    rtk_mask *mask = rtk_asset_create(allocator, &rtk_mask_kind, NULL);
    if (!mask || !keep_nodes(mask, nodes, count)) {
        rtk_release(mask);
        return rtk_out_of_memory(error);
    }
    *out = mask;
    return RTK_OK;
}

rtk_status rtk_mask_bind(const rtk_mask *mask, const rtk_model *model, float *weights,
                         rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const float inherits = -1;
    for (uint32_t i = 0; i < skeleton->layout.size; i++)
        weights[i] = i < 4 * skeleton->joint_count ? inherits : 0;
    for (uint32_t i = 0; i < mask->node_count; i++) {
        if (rtk_is_body_part(model, mask->nodes[i].name)) {
            rtk_weigh_body_part(model->avatar, mask->nodes[i].name, mask->nodes[i].weight, weights);
            continue;
        }
        int32_t node;
        RTK_TRY(rtk_model_need_node(model, mask->nodes[i].name, &node, error));
        weights[4 * skeleton->joint_of_node[node]] = mask->nodes[i].weight;
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        float above = joint < skeleton->root_count ? 0 : weights[4 * skeleton->parents[joint]];
        float own = weights[4 * joint];
        rtk_mask_set(skeleton, weights, joint, own == inherits ? above : own);
    }
    return RTK_OK;
}
