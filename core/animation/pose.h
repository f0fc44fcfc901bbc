/* A pose with its buffers, for the public calls and for whoever else fills one. */
#ifndef RTK_ANIMATION_POSE_H
#define RTK_ANIMATION_POSE_H

#include "animation/binding.h"

struct rtk_pose {
    rtk_allocator allocator;
    const rtk_model *model;
    const rtk_pose_kernels *kernels;
    float *local, *scratch;
    rtk_mat4 *matrices; /* Model space, by joint. */
    /* The last blend, whose bindings it owns and the next blend may use again. */
    RTK_ARRAY(rtk_pose_input) inputs;
};

#endif
