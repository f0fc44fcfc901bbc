/* IK for a chain of any length. It needs no memory, and is safe on any thread. */
#ifndef RTK_ANIMATION_IK_CHAIN_H
#define RTK_ANIMATION_IK_CHAIN_H

#include "animation/model/placing.h"

typedef struct rtk_chain_reach {
    int32_t root, end;       /* They are joints, and the second is below the first. */
    rtk_vec3 position, hint; /* They are in the model's space. */
    float weight, hint_weight;
} rtk_chain_reach;

void rtk_solve_chain(const rtk_skeleton *skeleton, float *pose, const rtk_chain_reach *reach);

#endif
