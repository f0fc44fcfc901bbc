/* A model's nodes as the pose path wants them. Every node is a joint, but joints are in order of
 * depth: parents come first, and neighbours seldom wait for each other. */
#ifndef RTK_ANIMATION_SKELETON_SKELETON_H
#define RTK_ANIMATION_SKELETON_SKELETON_H

#include "animation/kernels/kernels.h"
#include "base/key.h"
#include "base/map.h"
#include "base/memory.h"

#include <retake/animation.h>

typedef struct rtk_morph_span {
    uint32_t place, count; /* In floats of a pose. */
} rtk_morph_span;

typedef struct rtk_skeleton {
    uint32_t joint_count;
    uint32_t root_count; /* The first joints, which have no parent. */
    rtk_pose_layout layout;
    const uint16_t *joint_of_node, *node_of_joint;
    const uint16_t *parents; /* By joint, as are the next two. */
    const rtk_morph_span *morphs;
    const float *rest; /* A pose. */
    rtk_lineage lineage;
    rtk_map joints_by_key; /* From rtk_node_key. */
} rtk_skeleton;

/* How clips name a node without knowing its model. Never 0. */
static inline uint64_t rtk_node_key(rtk_name name, uint32_t occurrence) {
    return rtk_key_make(RTK_KEY_NAME, rtk_hash_word(name, occurrence));
}

/* From nodes that are checked but for cycles. Free it even if this fails. */
rtk_status rtk_skeleton_build(rtk_skeleton *skeleton, rtk_arena *arena, const rtk_node *nodes,
                              uint32_t count, rtk_error *error);
void rtk_skeleton_free(rtk_skeleton *skeleton, rtk_arena *arena);

rtk_transform rtk_joint_get(const rtk_skeleton *skeleton, const float *pose, uint32_t joint);
void rtk_joint_set(const rtk_skeleton *skeleton, float *pose, uint32_t joint,
                   const rtk_transform *local);
/* A mask is layout.size floats. This sets all of one joint's, its morph weights' included. */
void rtk_mask_set(const rtk_skeleton *skeleton, float *mask, uint32_t joint, float weight);

/* Writes layout.joints model-space matrices, by joint. */
void rtk_skeleton_to_model(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                           const float *pose, rtk_mat4 *matrices);

#endif
