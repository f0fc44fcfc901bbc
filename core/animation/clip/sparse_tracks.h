/* Tracks whose keys lie on no grid. Each keeps its own times, at 10 bytes a key, and yet kernels
 * sample several at once, in any order of time and with no cursor.
 *
 * A key's time is a stamp: a count of 1/120,000 s, of which only the low 16 bits are kept. Time is
 * cut into equal pages, and a table says where each track stands as each page starts. Pages are so
 * short that from there one comparison of RTK_SPARSE_WINDOW stamps finds the key. */
#ifndef RTK_ANIMATION_CLIP_SPARSE_TRACKS_H
#define RTK_ANIMATION_CLIP_SPARSE_TRACKS_H

#include "animation/kernels/kernels.h"
#include "base/memory.h"
#include "base/scalar.h"

/* A whole number of frames at 24, 25, 30, 48, 50, 60 and 120 a second. */
#define RTK_STAMPS_A_SECOND 120000.0

/* All rotations, or all vectors. Every track has a key at 0 and one at `length`. */
typedef struct rtk_sparse_tracks {
    double start;                 /* In the clip's seconds. */
    uint32_t length, page_length; /* In stamps. */
    uint32_t count;
    const uint32_t *pages; /* For each, a list of rtk_sparse_moment.next. */
    const uint16_t *stamps;
    const int16_t *values;
    const float *ranges; /* Of vectors: six planes, the middles and then the size of one step. */
} rtk_sparse_tracks;

/* One track on its way in. */
typedef struct rtk_stamped_keys {
    uint32_t count; /* 0 if the keys do not suit. */
    uint32_t longest_page;
    uint32_t *stamps;
    float (*values)[4];
} rtk_stamped_keys;

/* Takes a polyline that lies between two times. False when out of memory. */
bool rtk_keys_stamp(rtk_arena *scratch, const rtk_keys *keys, double start, double end,
                    rtk_stamped_keys *out);
/* From at least one track, all stamped between the same times. NULL when out of memory. */
const rtk_sparse_tracks *rtk_sparse_pack(rtk_arena *arena, const rtk_stamped_keys *tracks,
                                         uint32_t count, bool rotations, double start);
/* One track as float keys again. False when out of memory. */
bool rtk_sparse_unpack(rtk_arena *arena, const rtk_sparse_tracks *self, uint32_t track,
                       rtk_keys *out);

static inline rtk_sparse_moment rtk_sparse_moment_at(const rtk_sparse_tracks *self, double time,
                                                     const uint32_t *places) {
    double exact = rtk_clamp((time - self->start) * RTK_STAMPS_A_SECOND, 0, self->length);
    /* The very end counts as the end of the last stamp, so that a key always lies ahead. */
    uint32_t stamp = (uint32_t)rtk_min(exact, self->length - 1);
    size_t page = stamp / self->page_length;
    return (rtk_sparse_moment){self->pages + page * rtk_align_up(self->count, RTK_LANES),
                               self->stamps,
                               self->values,
                               places,
                               self->count,
                               (uint16_t)stamp,
                               (float)(exact - stamp)};
}

#endif
