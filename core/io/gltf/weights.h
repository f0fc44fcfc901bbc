/* A node's weights: those of its morph targets, and after them its visibility and its lens. A clip
 * has one track for all of them, so the channels that move some are gathered and merged. */
#ifndef RTK_IO_GLTF_WEIGHTS_H
#define RTK_IO_GLTF_WEIGHTS_H

#include "io/gltf/reader.h"

typedef struct rtk_gltf_weight_channel {
    uint32_t first; /* The keys are for this weight and those that follow it. */
    rtk_keys keys;
    struct rtk_gltf_weight_channel *next;
} rtk_gltf_weight_channel;

/* Gives the node more weights. Returns the number of the first, from 1, or 0 on failure. */
uint32_t rtk_gltf_add_weights(rtk_gltf *gltf, int32_t node, uint32_t count, float rest);
/* Makes the keys of a track from a list of channels. The weights that none moves stay at rest. */
rtk_keys rtk_gltf_merge_weights(rtk_gltf *gltf, int32_t node,
                                const rtk_gltf_weight_channel *channels);

#endif
