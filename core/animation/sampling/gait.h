/* A clip's gait on one humanoid. */
#ifndef RTK_ANIMATION_SAMPLING_GAIT_H
#define RTK_ANIMATION_SAMPLING_GAIT_H

#include "animation/sampling/binding.h"

#include <retake/character.h>

struct rtk_gait {
    rtk_asset asset;
    rtk_gait_info info;
    double duration;
    uint32_t steps;
    const bool *planted[2]; /* Each foot has steps + 1 of them, at even times from 0 to the end. */
    bool drives_legs;       /* A clip that does not leaves them to the layers beneath. */
};

/* The binding is the clip's, and its model has an avatar. */
rtk_status rtk_gait_of_binding(const rtk_allocator *allocator, const rtk_clip *clip,
                               const rtk_binding *binding, rtk_gait **out, rtk_error *error);

#endif
