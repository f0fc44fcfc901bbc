/* A rotation in four signed 16-bit numbers, `stride` apart. */
#ifndef RTK_ANIMATION_CLIP_PACKED_ROTATION_H
#define RTK_ANIMATION_CLIP_PACKED_ROTATION_H

#include "animation/kernels/kernels.h"
#include "base/maths.h"

#include <string.h>

/* From a key, which need not be unit. */
static inline rtk_quat rtk_key_rotation(const float *q) {
    return rtk_quat_normalize((rtk_quat){q[0], q[1], q[2], q[3]});
}

/* Of q and -q. Which way round a half turn goes can hang on a dot product of 1e-11. */
static inline rtk_quat rtk_on_side_of(rtk_quat side, rtk_quat q) {
    double dot =
        (double)side.x * q.x + (double)side.y * q.y + (double)side.z * q.z + (double)side.w * q.w;
    return dot < 0 ? (rtk_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* The side is settled before rounding. `before` is the track's last key, or zero, and is
 * updated. */
static inline void rtk_pack_rotation(const float *key, rtk_quat *before, int16_t *out,
                                     size_t stride) {
    *before = rtk_on_side_of(*before, rtk_key_rotation(key));
    const double parts[] = {before->x, before->y, before->z, before->w};
    for (size_t i = 0; i < 4; i++)
        out[i * stride] = (int16_t)lround(parts[i] * RTK_PACKED_ONE);
}

static inline void rtk_unpack_rotation(const int16_t *packed, size_t stride, float *key) {
    for (size_t i = 0; i < 4; i++)
        key[i] = (float)packed[i * stride] / RTK_PACKED_ONE;
    rtk_quat unit = rtk_key_rotation(key);
    memcpy(key, &unit, sizeof unit);
}

#endif
