/* The size of a model's parts, from which its size in any pose follows without skinning it. */
#ifndef RTK_ANIMATION_MODEL_BOUNDS_H
#define RTK_ANIMATION_MODEL_BOUNDS_H

#include "base/memory.h"

#include <retake/animation.h>

/* This box, in a node's own space, holds the vertices that move mostly with that node. */
typedef struct rtk_node_bounds {
    rtk_vec3 low, high;
} rtk_node_bounds;

static inline bool rtk_bounds_are_empty(const rtk_node_bounds *bounds) {
    return bounds->low.x > bounds->high.x;
}

/* Gives one box for each node of a model's own contents, or NULL when out of memory. */
const rtk_node_bounds *rtk_measure_nodes(rtk_arena *arena, const rtk_model_def *contents);

#endif
