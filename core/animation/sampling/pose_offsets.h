/* The arithmetic of inertial blends: how far one moving pose is from another, and how that offset
 * dies away. The curve follows David Bollo's "Inertialization" (GDC 2018), but it also keeps a
 * velocity that leads away from the new pose. */
#ifndef RTK_ANIMATION_SAMPLING_POSE_OFFSETS_H
#define RTK_ANIMATION_SAMPLING_POSE_OFFSETS_H

#include "animation/skeleton/skeleton.h"
#include "base/maths.h"

/* Velocities are measured over steps of this many seconds. */
#define RTK_OFFSET_STEP (1.0 / 512)

/* A turn is its axis times the tangent of a quarter of its angle. That form needs no trigonometry,
 * and is smooth through half a turn. It is packed because most joints have one in history. */
typedef struct rtk_turn_offset {
    int16_t turn[3];
    uint16_t joint;
    int16_t velocity[3];
    uint16_t unused;
} rtk_turn_offset;

/* The offset of a position or a scale, or in `x` alone of a morph weight. */
typedef struct rtk_vector_offset {
    uint32_t place; /* It counts floats from the start of a pose. */
    rtk_vec3 offset, velocity;
    uint32_t unused;
} rtk_vector_offset;

/* A local pose, and three more that lie a step apart near it. Of their two steps the shorter gives
 * the velocity, so that a stepped key or the seam of a loop is not taken for speed. */
typedef struct rtk_moving_pose {
    const float *now, *near[3];
} rtk_moving_pose;

/* Each gives what must be added to `to` to make it `from`, and is false if that is nothing. */
bool rtk_measure_turn(const rtk_moving_pose *from, const rtk_moving_pose *to, uint32_t joint,
                      rtk_turn_offset *out);
bool rtk_measure_vector(const rtk_pose_layout *layout, const rtk_moving_pose *from,
                        const rtk_moving_pose *to, uint32_t place, rtk_vector_offset *out);

/* The floats from one place of a pose to the next, past its rotations. */
static inline uint32_t rtk_place_stride(const rtk_pose_layout *layout, uint32_t place) {
    return place < layout->morph_weights ? 4 : 1;
}

/* A moment in the life of some offsets. Before 0 they move at their first velocity. */
typedef struct rtk_offset_decay {
    float seconds, duration;
    float swing; /* A velocity that does not lead to the new pose is spent in so many seconds. */
    float stiffness; /* At 0 they start with no acceleration, and at 1 with the most there is. */
    float scale;     /* Every offset is multiplied by this. */
} rtk_offset_decay;

/* An offset whose joint or place the skeleton lacks is skipped. */
void rtk_add_turn_offsets(const rtk_skeleton *skeleton, const rtk_turn_offset *offsets,
                          uint32_t count, rtk_offset_decay decay, float *pose);
void rtk_add_vector_offsets(const rtk_skeleton *skeleton, const rtk_vector_offset *offsets,
                            uint32_t count, rtk_offset_decay decay, float *pose);

/* The share that is left of an offset that began at rest, at some progress from 0 to 1. */
double rtk_share_left(double progress);
/* The integral of that share from 0 to the progress. */
double rtk_share_left_integral(double progress);

#endif
