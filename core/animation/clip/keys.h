/* A clip's keys, stored for sampling. Each track of a node is one of four sorts:
 *
 *   constant   one value, which binding writes into a copy of the rest pose;
 *   packed     16 bits a component, frame by frame, on times that all packed tracks share;
 *   quantized  a reduced clip's: as few bits as its tolerance allows, on shared times too;
 *   loose      its own float keys: steps, cubics, morph weights, and what packing would spoil. */
#ifndef RTK_ANIMATION_CLIP_KEYS_H
#define RTK_ANIMATION_CLIP_KEYS_H

#include "animation/clip/nodes.h"
#include "animation/clip/quantized_tracks.h"
#include "base/asset.h"

#include <retake/animation.h>

/* Which of a node's channels are constant. Most scales are 1, and those take no room. */
enum {
    RTK_STILL_POSITION = 1 << RTK_CHANNEL_POSITION,
    RTK_STILL_ROTATION = 1 << RTK_CHANNEL_ROTATION,
    RTK_STILL_SCALE = 1 << RTK_CHANNEL_SCALE,
    RTK_UNIT_SCALE = 1 << 3, /* In place of RTK_STILL_SCALE. */
};

/* What a track drives: a channel of one of the clip's nodes. */
typedef struct rtk_track_target {
    uint32_t node : 30;
    uint32_t channel : 2;
} rtk_track_target;

typedef struct rtk_clip_keys {
    rtk_asset asset;
    uint64_t blend_order; /* Where it stands among others in a blend; see rtk_pose_build. */

    /* Read these through rtk_clip_open_nodes. If they are compressed, only the first name is
     * here. */
    const uint64_t *node_keys;
    const char *node_names;
    const float *constants;
    const rtk_compressed_nodes *compressed_nodes;
    uint32_t node_count, moving_count;
    /* Of the tracks that move: packed rotations and vectors, the quantized, the loose. */
    const rtk_track_target *targets;
    uint32_t constant_count, rotation_count, vector_count, loose_count;
    uint32_t swift_count; /* See rtk_frame_pair. */

    const uint8_t *still_channels; /* By node. */
    rtk_frame_times frames;
    const uint16_t
        *packed; /* Each frame's rotations, then its vectors, as the kernels read them. */
    const float *ranges;
    const rtk_quantized_tracks *quantized; /* Or NULL. */
    const rtk_keys *loose;

    /* Tracks of the entity's properties and the controller's parameters, as they were given. */
    const rtk_clip_track *value_tracks;
    uint32_t value_track_count;
    /* A humanoid's, which follow them in the same list. */
    const rtk_clip_track *muscle_tracks;
    uint32_t muscle_track_count;
} rtk_clip_keys;

/* From checked tracks. A reduced clip gives `quantized`, which stands for the keys of its first
 * tracks, and any other gives NULL. The result is NULL when out of memory. */
rtk_clip_keys *rtk_clip_keys_create(const rtk_allocator *allocator, const char *name,
                                    const rtk_clip_track *tracks, uint32_t count,
                                    const rtk_quantized_tracks *quantized);

/* Only a reduced clip takes memory from the arena. False when it gets none. */
bool rtk_clip_open_nodes(const rtk_clip_keys *keys, rtk_arena *scratch, rtk_clip_nodes *out);

static inline size_t rtk_packed_frame_size(const rtk_clip_keys *keys) {
    return 4 * (size_t)keys->rotation_count + 3 * (size_t)keys->vector_count;
}

#endif
