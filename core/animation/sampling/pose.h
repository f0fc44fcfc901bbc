/* A pose with its buffers, for the public calls and for whoever else fills one. */
#ifndef RTK_ANIMATION_SAMPLING_POSE_H
#define RTK_ANIMATION_SAMPLING_POSE_H

#include "animation/sampling/binding.h"

struct rtk_pose {
    rtk_allocator allocator;
    const rtk_model *model;
    const rtk_pose_kernels *kernels;
    /* The joints from this one on are left out: they rest, whatever the buffers hold for them. */
    uint32_t posed_count;
    float *local;
    rtk_mat4 *matrices; /* Model space, by joint. */
    size_t bytes;       /* Of those two, which lie in that order. */
    float *scratch;     /* From its first blend on: an entity's pose never needs one. */
    /* The last blend, whose bindings it owns and the next blend may use again. */
    RTK_ARRAY(rtk_pose_input) inputs;
};

#endif
