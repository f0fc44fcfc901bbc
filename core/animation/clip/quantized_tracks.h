/* A reduced clip's moving tracks, in as few bits as each needs at each time.
 *
 * Every track has three coordinates on each frame. A vector's are its offset from a centre. A
 * rotation is `left * q * right`, and its coordinates are the stereographic projection of q, which
 * is its axis times tan(angle / 4). The two fixed rotations put the motion near the identity, and
 * along the first axis, so that a hinge needs only one coordinate.
 *
 * Frames are cut into segments, and neighbours share the frame between them. An 8-bit anchor at
 * each end of a segment gives a straight line, and a frame's row holds only how many steps each
 * coordinate is off that line. That takes from 0 to 15 bits, the same all through the segment. So
 * any time is sampled from two rows, with no search and no cursor. */
#ifndef RTK_ANIMATION_CLIP_QUANTIZED_TRACKS_H
#define RTK_ANIMATION_CLIP_QUANTIZED_TRACKS_H

#include "animation/clip/frame_times.h"
#include "animation/kernels/kernels.h"
#include "base/maths.h"

typedef struct rtk_segment_rows {
    uint32_t first, size; /* These are the offset of its first row, and the bytes of each. */
} rtk_segment_rows;

/* This is the head of one block, which holds no pointer, so that it can be copied and hashed. */
typedef struct rtk_quantized_tracks {
    double start, rate;             /* They give the first frame, and the frames in a second. */
    uint32_t size;                  /* It counts the whole block. */
    uint32_t count, rotation_count; /* The rotations come first. */
    uint32_t swift_count;           /* So many of those turn evenly; see rtk_frame_pair. */
    uint32_t frame_count, segment_length, unused;
    /* These are offsets in the block; see rtk_quantized_moment. Even frames have no `times`. */
    uint32_t times, segments, centers, bases, scales, anchors, widths;
} rtk_quantized_tracks;

static inline uint32_t rtk_quantized_count(const rtk_quantized_tracks *self) {
    return self ? self->count : 0;
}

static inline const void *rtk_quantized_part(const rtk_quantized_tracks *self, size_t offset) {
    return (const char *)self + offset;
}

/* The bytes of one segment's widths: half a byte for each coordinate of each group's lanes. */
static inline size_t rtk_segment_widths_size(uint32_t count) {
    return rtk_align_up(count, RTK_LANES) * 3 / 2;
}

/* Says how far along the line between two anchors a frame is. `times` is NULL for even frames. */
static inline float rtk_share_of_segment(const double *times, uint32_t first, uint32_t last,
                                         uint32_t frame) {
    if (times)
        return (float)((times[frame] - times[first]) / (times[last] - times[first]));
    return (float)(frame - first) / (float)(last - first);
}

/* A share of the way from a frame, which is not the last, to the next. The caller adds the
 * places. */
static inline rtk_quantized_moment rtk_quantized_span(const rtk_quantized_tracks *self,
                                                      uint32_t frame, float share) {
    const double *times = self->times ? rtk_quantized_part(self, self->times) : NULL;
    const size_t segment = frame / self->segment_length;
    const uint32_t first = (uint32_t)segment * self->segment_length;
    const uint32_t end = first + self->segment_length;
    const uint32_t last = end < self->frame_count ? end : self->frame_count - 1;
    const rtk_segment_rows *rows = rtk_quantized_part(self, self->segments);
    const uint8_t *from = rtk_quantized_part(self, rows[segment].first + (size_t)(frame - first) *
                                                                             rows[segment].size);
    return (rtk_quantized_moment){
        .from = from,
        .to = from + rows[segment].size,
        .widths =
            rtk_quantized_part(self, self->widths + segment * rtk_segment_widths_size(self->count)),
        .anchors = rtk_quantized_part(self, self->anchors + segment * 3 * self->count),
        .scales = rtk_quantized_part(self, self->scales),
        .centers = rtk_quantized_part(self, self->centers),
        .bases = rtk_quantized_part(self, self->bases),
        .count = self->count,
        .rotation_count = self->rotation_count,
        .swift_count = self->swift_count,
        .from_along = rtk_share_of_segment(times, first, last, frame),
        .to_along = rtk_share_of_segment(times, first, last, frame + 1),
        .share = share};
}

/* As rtk_frame_times_locate. */
static inline uint32_t rtk_quantized_locate(const rtk_quantized_tracks *self, double time,
                                            float *share) {
    if (self->times)
        return rtk_frame_times_locate(&(rtk_frame_times){rtk_quantized_part(self, self->times),
                                                         self->frame_count, self->rate},
                                      time, share);
    double place = rtk_clamp((time - self->start) * self->rate, 0, self->frame_count - 1);
    uint32_t frame = (uint32_t)rtk_min(place, self->frame_count - 2);
    *share = (float)(place - frame);
    return frame;
}

/* Gives the keys of all its tracks, whose widths are set, as floats. False when out of memory. */
struct rtk_clip_track;
bool rtk_quantized_unpack(rtk_arena *arena, const rtk_quantized_tracks *self,
                          struct rtk_clip_track *tracks);

#endif
