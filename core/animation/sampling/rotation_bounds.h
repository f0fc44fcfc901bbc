/* How far each joint turns in a clip, which tells the fades that can flip a joint from the many
 * that cannot. */
#ifndef RTK_ANIMATION_SAMPLING_ROTATION_BOUNDS_H
#define RTK_ANIMATION_SAMPLING_ROTATION_BOUNDS_H

#include "animation/sampling/binding.h"

/* A box round all of one joint's quaternions, taken with signs that never jump. */
typedef struct rtk_rotation_bounds {
    float low[4], high[4];
} rtk_rotation_bounds;

/* Writes one for each joint. With no binding, they are the rest pose's. It needs two scratch
 * poses. */
void rtk_bound_rotations(const rtk_skeleton *skeleton, const rtk_binding *binding, double duration,
                         float *const scratch[2], rtk_rotation_bounds *out);

/* Whether some joint may be half a turn apart in the two. */
bool rtk_may_oppose(const rtk_rotation_bounds *a, const rtk_rotation_bounds *b, uint32_t joints);

#endif
