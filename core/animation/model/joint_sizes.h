/* How much of a model each joint carries, which says what a far pose can do without. */
#ifndef RTK_ANIMATION_MODEL_JOINT_SIZES_H
#define RTK_ANIMATION_MODEL_JOINT_SIZES_H

#include "animation/model/bounds.h"
#include "animation/skeleton/skeleton.h"

/* Gives, for each joint, the farthest that any joint of its depth or deeper reaches at rest, with
 * the joints and the vertices that it carries. The sizes never rise. NULL when out of memory. */
const float *rtk_measure_joints(rtk_arena *arena, const rtk_skeleton *skeleton,
                                const rtk_node_bounds *bounds);

/* The first joints are posed: the roots, and all down to the last depth with one of this size. */
static inline uint32_t rtk_joints_to_pose(const rtk_skeleton *skeleton, const float *sizes,
                                          float joint_size) {
    uint32_t low = skeleton->root_count, high = skeleton->joint_count;
    while (joint_size > 0 && low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sizes[middle] < joint_size)
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

#endif
