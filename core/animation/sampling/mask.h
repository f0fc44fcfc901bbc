/* A mask names nodes, so that it suits any model that has them. */
#ifndef RTK_ANIMATION_SAMPLING_MASK_H
#define RTK_ANIMATION_SAMPLING_MASK_H

#include "animation/model/model.h"

struct rtk_mask {
    rtk_asset asset;
    const rtk_mask_node *nodes;
    uint32_t node_count;
};

extern const rtk_asset_kind rtk_mask_kind;

/* Fills `weights`, which is the size of a pose. Fails for a node that the model lacks. */
rtk_status rtk_mask_bind(const rtk_mask *mask, const rtk_model *model, float *weights,
                         rtk_error *error);

#endif
