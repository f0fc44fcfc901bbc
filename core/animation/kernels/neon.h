/* Whether this build has the NEON kernels. They use gcc's and clang's operators on vectors. */
#ifndef RTK_ANIMATION_KERNELS_NEON_H
#define RTK_ANIMATION_KERNELS_NEON_H

#include "animation/kernels/kernels.h"

#if defined(RTK_GNU_C) && defined(__aarch64__)
#define RTK_NEON_KERNELS 1
extern const rtk_pose_kernels rtk_neon_kernels;
#endif

#endif
