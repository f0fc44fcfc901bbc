/* Chooses kernels for the processor. */
#include "animation/kernels/kernels.h"

#include "animation/kernels/neon.h"

const rtk_pose_kernels *const *rtk_usable_kernels(void) {
#ifdef RTK_X86_KERNELS
    static const rtk_pose_kernels *const narrow[] = {&rtk_scalar_kernels, &rtk_sse2_kernels, NULL};
    static const rtk_pose_kernels *const wide[] = {&rtk_scalar_kernels, &rtk_sse2_kernels,
                                                   &rtk_avx2_kernels, NULL};
    return rtk_cpu_has_avx2() ? wide : narrow;
#elif defined(RTK_SSE2_KERNELS)
    static const rtk_pose_kernels *const narrow[] = {&rtk_scalar_kernels, &rtk_sse2_kernels, NULL};
    return narrow;
#elif defined(RTK_NEON_KERNELS)
    static const rtk_pose_kernels *const neon[] = {&rtk_scalar_kernels, &rtk_neon_kernels, NULL};
    return neon;
#else
    static const rtk_pose_kernels *const portable[] = {&rtk_scalar_kernels, NULL};
    return portable;
#endif
}

const rtk_pose_kernels *rtk_fastest_kernels(void) {
    const rtk_pose_kernels *const *set = rtk_usable_kernels();
    while (set[1])
        set++;
    return *set;
}
