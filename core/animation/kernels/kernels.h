/* The inner loops of posing: functions from buffers to buffers, safe on any thread. Every set
 * gives the same bits. No buffer needs any alignment beyond a float's. */
#ifndef RTK_ANIMATION_KERNELS_H
#define RTK_ANIMATION_KERNELS_H

#include "base/prefetch.h"

#include <retake/base.h>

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

/* Two frames of packed tracks, and where their values go. A frame holds every track's x, then
 * every y, and so on. Kernels read up to RTK_LANES items past the last track. */
typedef struct rtk_frame_pair {
    const uint16_t *from, *to;
    float share;    /* Of the way from one to the other. */
    uint32_t count; /* At least 1. */
    /* The first rotations, which may turn so far in a frame that a straight line will not do. A
     * multiple of RTK_LANES. */
    uint32_t swift_count;
    const uint32_t *places; /* Each track's offset in the pose; the padding's is the spare. */
} rtk_frame_pair;

enum { RTK_SPARSE_WINDOW = 16 };

/* A time in some sparse tracks (see sparse_tracks.h), and where their values go. */
typedef struct rtk_sparse_moment {
    /* For each track, padded: a key from which the first that is later than `stamp` is within the
     * window. Kernels read the whole window. */
    const uint32_t *next;
    const uint16_t *stamps;
    const int16_t *values; /* Four a key. */
    const uint32_t *places;
    uint32_t count; /* At least 1. */
    uint16_t stamp;
    float fraction; /* Of the way to the next stamp. */
} rtk_sparse_moment;

/* A mask may be NULL, and so may a prefetcher. */
typedef struct rtk_pose_kernels {
    const char *name;
    void (*copy)(const rtk_pose_layout *layout, float *pose, const float *from);
    /* Each packed rotation must be on the same side of the sphere as the one before. */
    void (*sample_rotations)(const rtk_frame_pair *frames, float *pose, rtk_prefetcher *meanwhile);
    /* `ranges` has the planes of a frame twice: the least values, then the size of one step. */
    void (*sample_vectors)(const rtk_frame_pair *frames, const float *ranges, float *pose);
    void (*sample_sparse_rotations)(const rtk_sparse_moment *moment, float *pose);
    void (*sample_sparse_vectors)(const rtk_sparse_moment *moment, const float *ranges,
                                  float *pose);
    /* A share of the way from one pose, which may be `pose`, to another. */
    void (*mix)(const rtk_pose_layout *layout, float *pose, const float *from, const float *to,
                float share, const float *mask, rtk_prefetcher *meanwhile);
    /* Makes `pose` the difference that, added to `reference`, gives it back. */
    void (*subtract)(const rtk_pose_layout *layout, float *pose, const float *reference);
    /* Adds a share of such a difference, from 0 to 1. */
    void (*add)(const rtk_pose_layout *layout, float *pose, const float *difference, float share,
                const float *mask);
    /* Writes layout->joints matrices, each in its parent's space. */
    void (*to_matrices)(const rtk_pose_layout *layout, const float *pose, rtk_mat4 *matrices,
                        rtk_prefetcher *meanwhile);
    /* In order, multiplies each matrix from `first` up to `end` by its parent's, which
     * `parents` gives as an offset in bytes. */
    void (*concatenate)(const uint32_t *parents, uint32_t first, uint32_t end, rtk_mat4 *matrices);
} rtk_pose_kernels;

#ifdef RTK_X86_KERNELS
extern const rtk_pose_kernels rtk_sse2_kernels, rtk_avx2_kernels;
#endif
extern const rtk_pose_kernels rtk_scalar_kernels;

/* The sets that this processor can run, from the scalar one to the fastest, ending in NULL. */
const rtk_pose_kernels *const *rtk_usable_kernels(void);
const rtk_pose_kernels *rtk_fastest_kernels(void);

#endif
