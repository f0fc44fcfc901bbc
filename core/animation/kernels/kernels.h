/* The inner loops of posing: functions from buffers to buffers, safe on any thread. Every set
 * gives the same bits. No buffer needs any alignment beyond a float's. */
#ifndef RTK_ANIMATION_KERNELS_H
#define RTK_ANIMATION_KERNELS_H

#include "base/prefetch.h"

#include <retake/base.h>

#include <string.h>

/* The most lanes of any set. What a kernel walks is padded to a multiple of it. */
enum { RTK_LANES = 8 };

/* A local pose is one run of floats: four for each joint's rotation, then four for each position
 * (x, y, z, 1), four for each scale (x, y, z, 1), the morph weights, and a spare place where
 * kernels drop what no joint wants. Whole values, not planes, so that a clip can be packed without
 * knowing the skeleton and still land with one store a track.
 *
 * A mask has the same layout, with a weight from 0 to 1 in place of each float. */
typedef struct rtk_pose_layout {
    uint32_t joints; /* Never 0: padded with joints that do nothing. */
    /* In floats from the start, where the rotations are. */
    uint32_t positions, scales, morph_weights, spare, size;
} rtk_pose_layout;

/* A packed rotation's components are signed, and this stands for 1. */
#define RTK_PACKED_ONE 32767.0F

/* Two frames of packed tracks, and where their values go. A frame holds every rotation's x, then
 * every y, and so on, and then the vectors in the same way. Each rotation must be on the same side
 * of the sphere as in the frame before. Kernels read up to RTK_LANES items past the last track. */
typedef struct rtk_frame_pair {
    const uint16_t *from, *to;
    float share; /* Of the way from one to the other. */
    uint32_t rotation_count, vector_count;
    /* The first rotations, which may turn so far in a frame that a straight line will not do. A
     * multiple of RTK_LANES. */
    uint32_t swift_count;
    /* It has the planes of the vectors twice: the least values, then the size of one step. */
    const float *ranges;
    /* They give each track's offset in the pose; the padding's is the spare. */
    const uint32_t *rotation_places, *vector_places;
} rtk_frame_pair;

/* Two rows of quantized tracks (see quantized_tracks.h), and where their values go. Kernels read up
 * to RTK_LANES items past the end of any plane, and 16 bytes past a row. */
typedef struct rtk_quantized_moment {
    /* For each group of RTK_LANES tracks, a row has their x, then y, then z, from its lowest
     * bit. */
    const uint8_t *from, *to;
    /* Each such plane has four bytes. Their low halves are the widths of its first four numbers. */
    const uint8_t *widths;
    const int8_t
        *anchors; /* These are three planes for the segment's start, and three for its end. */
    /* These two planes are the steps and the anchors' units, as the high halves of floats. */
    const uint16_t *scales;
    const float *centers; /* The vectors have three planes. Kernels read before them too. */
    const int16_t *bases; /* The rotations have eight planes: `left`, and then `right`. */
    /* Each has a place for every track, padded. The other sort of track gets the spare. */
    const uint32_t *rotation_places, *vector_places;
    uint32_t count, rotation_count;
    uint32_t swift_count;       /* It is as in rtk_frame_pair, but may be any number. */
    float from_along, to_along; /* They say where the rows are between the two anchors. */
    float share;
} rtk_quantized_moment;

/* Where the numbers of one plane are, with a byte for each of its RTK_LANES lanes. */
typedef struct rtk_bit_plane {
    size_t byte;             /* The plane starts in this byte of a row. */
    uint64_t starts, widths; /* Both are in bits, and `starts` counts from that byte. */
} rtk_bit_plane;

/* Reads one lane's number, for kernels that have no shuffle of bytes. */
static inline int32_t rtk_bit_plane_read(rtk_bit_plane plane, const uint8_t *row, size_t index) {
    const uint32_t start = (uint8_t)(plane.starts >> 8 * index);
    const uint32_t range = 1U << (uint8_t)(plane.widths >> 8 * index);
    uint32_t word;
    memcpy(&word, row + plane.byte + start / 8, sizeof word);
    word = word >> start % 8 & (range - 1);
    return (int32_t)(word ^ range / 2) - (int32_t)(range / 2);
}

/* Each joint comes after its parent. */
typedef struct rtk_lineage {
    /* Each joint's parent, as an offset in bytes among the matrices. A root has its own offset, and
     * the padding has 0. */
    const uint32_t *parents;
    uint32_t root_count; /* The roots come first, and there is at least one. */
} rtk_lineage;

/* A mask may be NULL. So may `next`, which is the buffer that the next pose will have in place of
 * this one's. Its memory is fetched on the way, a little at a time, so that the two overlap. */
typedef struct rtk_pose_kernels {
    const char *name;
    void (*copy)(const rtk_pose_layout *layout, float *pose, const float *from);
    void (*sample_packed)(const rtk_frame_pair *frames, float *pose);
    void (*sample_quantized)(const rtk_quantized_moment *moment, float *pose);
    /* A share of the way from one pose, which may be `pose`, to another. */
    void (*mix)(const rtk_pose_layout *layout, float *pose, const float *from, const float *to,
                float share, const float *mask, const float *next);
    /* Takes from `from` whatever the mask covers at all. */
    void (*select)(const rtk_pose_layout *layout, float *pose, const float *from,
                   const float *mask);
    /* Makes `pose` the difference that, added to `reference`, gives it back. */
    void (*subtract)(const rtk_pose_layout *layout, float *pose, const float *reference);
    /* Adds a share of such a difference, from 0 to 1. */
    void (*add)(const rtk_pose_layout *layout, float *pose, const float *difference, float share,
                const float *mask);
    /* Writes the model-space matrices of the first `count` joints, and of their padding. */
    void (*to_model)(const rtk_pose_layout *layout, const rtk_lineage *lineage, uint32_t count,
                     const float *pose, rtk_mat4 *matrices, const rtk_mat4 *next);
} rtk_pose_kernels;

#ifdef RTK_SSE2_KERNELS
extern const rtk_pose_kernels rtk_sse2_kernels;
#endif
#ifdef RTK_X86_KERNELS
extern const rtk_pose_kernels rtk_avx2_kernels;
#endif
extern const rtk_pose_kernels rtk_scalar_kernels;

/* The sets that this processor can run, from the scalar one to the fastest, ending in NULL. */
const rtk_pose_kernels *const *rtk_usable_kernels(void);
const rtk_pose_kernels *rtk_fastest_kernels(void);

#endif
