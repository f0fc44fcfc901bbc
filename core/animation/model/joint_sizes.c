#include "animation/model/joint_sizes.h"

#include "base/maths.h"

#include <float.h>

typedef struct limb {
    double scale, reach; /* Both are in model space. */
    uint32_t depth;
} limb;

static float larger_size(float a, float b) {
    return rtk_maxf(fabsf(a), fabsf(b));
}

static double farthest_corner(const rtk_node_bounds *box) {
    if (rtk_bounds_are_empty(box))
        return 0;
    return rtk_vec3_exact_length((rtk_vec3){larger_size(box->low.x, box->high.x),
                                            larger_size(box->low.y, box->high.y),
                                            larger_size(box->low.z, box->high.z)});
}

static void measure_limbs(limb *limbs, const rtk_skeleton *skeleton,
                          const rtk_node_bounds *bounds) {
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        rtk_vec3 scale = rtk_joint_get(skeleton, skeleton->rest, joint).scale;
        limb *self = &limbs[joint];
        self->scale = larger_size(scale.x, larger_size(scale.y, scale.z));
        if (joint >= skeleton->root_count) {
            self->scale *= limbs[skeleton->parents[joint]].scale;
            self->depth = limbs[skeleton->parents[joint]].depth + 1;
        }
        self->reach = self->scale * farthest_corner(&bounds[skeleton->node_of_joint[joint]]);
    }
    for (uint32_t joint = skeleton->joint_count; joint-- > skeleton->root_count;) {
        limb *parent = &limbs[skeleton->parents[joint]];
        rtk_vec3 offset = rtk_joint_get(skeleton, skeleton->rest, joint).position;
        parent->reach = rtk_max(parent->reach,
                                parent->scale * rtk_vec3_exact_length(offset) + limbs[joint].reach);
    }
}

const float *rtk_measure_joints(rtk_arena *arena, const rtk_skeleton *skeleton,
                                const rtk_node_bounds *bounds) {
    const uint32_t count = skeleton->joint_count;
    float *sizes = rtk_arena_new(arena, float, count);
    limb *limbs = sizes ? rtk_allocate(&arena->allocator, count, sizeof *limbs) : NULL;
    if (!limbs)
        return NULL;
    measure_limbs(limbs, skeleton, bounds);
    /* A whole depth goes at once, so that a left hand is never posed without the right. */
    double largest = 0;
    for (uint32_t end = count, first = count; end > 0; end = first) {
        while (first > 0 && limbs[first - 1].depth == limbs[end - 1].depth)
            largest = rtk_max(largest, limbs[--first].reach);
        for (uint32_t joint = first; joint < end; joint++)
            sizes[joint] = (float)rtk_min(largest, FLT_MAX);
    }
    rtk_free(&arena->allocator, limbs);
    return sizes;
}
