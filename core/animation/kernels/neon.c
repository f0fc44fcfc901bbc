/* The kernels four joints at a time, for every aarch64 processor. Its NEON rounds as IEEE 754 says,
 * subnormal numbers too. Nothing here may fuse a multiply with an add, or estimate a root. */
#include "animation/kernels/neon.h"

#ifdef RTK_NEON_KERNELS

#include <arm_neon.h>
#include <string.h>

#define KERNEL static
#define INLINE static RTK_ALWAYS_INLINE

enum { LANES = 4 };
typedef float32x4_t lane;
typedef struct quad {
    lane x, y, z, w;
} quad;

INLINE lane lane_splat(float value) {
    return vdupq_n_f32(value);
}

INLINE lane lane_load(const float *from) {
    return vld1q_f32(from);
}

INLINE void lane_store(float *to, lane value) {
    vst1q_f32(to, value);
}

INLINE lane lane_from_signed(const uint16_t *from) {
    return vcvtq_f32_s32(vmovl_s16(vreinterpret_s16_u16(vld1_u16(from))));
}

INLINE lane lane_from_unsigned(const uint16_t *from) {
    return vcvtq_f32_u32(vmovl_u16(vld1_u16(from)));
}

INLINE lane lane_from_high_halves(const uint16_t *from) {
    return vreinterpretq_f32_u32(vshll_n_u16(vld1_u16(from), 16));
}

INLINE int16x4_t widened(uint32_t four_bytes) {
    return vget_low_s16(vmovl_s8(vcreate_s8(four_bytes)));
}

INLINE lane lane_from_bytes(const int8_t *from) {
    uint32_t four;
    memcpy(&four, from, sizeof four);
    return vcvtq_f32_s32(vmovl_s16(widened(four)));
}

INLINE lane lane_sqrt(lane value) {
    return vsqrtq_f32(value);
}

INLINE lane lane_flip(lane value, lane if_negative) {
    return vbslq_f32(vcltzq_f32(if_negative), vnegq_f32(value), value);
}

INLINE lane lane_if_zero(lane test, lane then, lane otherwise) {
    return vbslq_f32(vceqzq_f32(test), then, otherwise);
}

INLINE lane lane_sums(lane first, lane second, lane third, lane fourth) {
    return vpaddq_f32(vpaddq_f32(first, second), vpaddq_f32(third, fourth));
}

INLINE quad transposed(quad q) {
    lane xz_low = vzip1q_f32(q.x, q.z), xz_high = vzip2q_f32(q.x, q.z);
    lane yw_low = vzip1q_f32(q.y, q.w), yw_high = vzip2q_f32(q.y, q.w);
    return (quad){vzip1q_f32(xz_low, yw_low), vzip2q_f32(xz_low, yw_low),
                  vzip1q_f32(xz_high, yw_high), vzip2q_f32(xz_high, yw_high)};
}

/* A table lookup gives each lane the four bytes in which its number starts. One shift then takes
 * the number to the top, and another brings it down with its sign. */
typedef struct fields {
    uint8x16_t bytes;
    int32x4_t up, down; /* NEON shifts right by a negative count. */
    size_t offset;
} fields;

INLINE fields fields_of(rtk_bit_plane plane, size_t first) {
    const int32x4_t starts = vmovl_s16(widened((uint32_t)(plane.starts >> 8 * first)));
    const int32x4_t spare = 32 - vmovl_s16(widened((uint32_t)(plane.widths >> 8 * first)));
    const int32x4_t bytes = (starts >> 3 & 15) * 0x01010101 + 0x03020100;
    /* A number of no bits is shifted out whole. */
    return (fields){vreinterpretq_u8_s32(bytes), (spare - (starts & 7)) | (spare & 32), -spare,
                    plane.byte};
}

INLINE lane fields_read(fields self, const uint8_t *row) {
    int32x4_t words = vreinterpretq_s32_u8(vqtbl1q_u8(vld1q_u8(row + self.offset), self.bytes));
    return vcvtq_f32_s32(vshlq_s32(vshlq_s32(words, self.up), self.down));
}

#define SPREAD(value, which) vdupq_laneq_f32((value), (which))

#include "animation/kernels/four_lanes.inc"

const rtk_pose_kernels rtk_neon_kernels = KERNEL_SET("neon");

#endif
