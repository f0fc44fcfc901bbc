/* Finding the nearest of many points, with exactly the answer that trying them all would give.
 *
 * The points are sorted into a k-d tree, and stored eight to a block. Each level above holds the
 * bounding boxes of the blocks below, again eight to a block, so one kernel call tests them all. */
#ifndef RTK_ANIMATION_MATCHING_SEARCH_H
#define RTK_ANIMATION_MATCHING_SEARCH_H

#include "animation/kernels/distances.h"
#include "base/memory.h"

#define RTK_NO_POINT UINT32_MAX

enum { RTK_MOST_SEARCH_LEVELS = 10 }; /* It is enough for any count that 32 bits hold. */

typedef struct rtk_search_point {
    float at[RTK_DIMENSIONS]; /* They are finite. */
    uint32_t id;              /* Of two points at the same distance, the lower id wins. */
} rtk_search_point;

typedef struct rtk_search_tree {
    const rtk_point_block *points;
    const uint32_t *ids; /* There are eight for each block of points. */
    /* Box `i` of a level holds block `i` of the level below. The last level has one block. */
    const rtk_box_block *levels[RTK_MOST_SEARCH_LEVELS];
    uint32_t level_count, point_count;
} rtk_search_tree;

/* It needs at least one point, and returns false when out of memory. */
bool rtk_search_tree_build(rtk_search_tree *tree, rtk_arena *arena, const rtk_search_point *points,
                           uint32_t count);

typedef struct rtk_nearest {
    uint32_t id; /* It is RTK_NO_POINT if none was found. */
    float distance;
} rtk_nearest;

typedef struct rtk_point_query {
    const float *from;
    float limit; /* Points at a greater squared distance are not wanted. It may be infinite. */
    bool (*allows)(const void *context, uint32_t id); /* With NULL, every point is allowed. */
    const void *context;
} rtk_point_query;

rtk_nearest rtk_search_nearest(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                               const rtk_point_query *search);

#endif
