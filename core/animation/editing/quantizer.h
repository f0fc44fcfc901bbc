/* Writes tracks in the form of clip/quantized_tracks.h. What does not depend on their precision is
 * worked out once, so that trying another precision is quick. */
#ifndef RTK_ANIMATION_EDITING_QUANTIZER_H
#define RTK_ANIMATION_EDITING_QUANTIZER_H

#include "animation/editing/coordinates.h"

enum { RTK_SEGMENT_LENGTHS = 10 };

/* Every track's lines for one length of segment. */
typedef struct rtk_segmentation {
    uint32_t length, count;
    struct rtk_track_lines *tracks;
} rtk_segmentation;

typedef struct rtk_quantizer {
    rtk_frame_times frames; /* Its `times` are NULL for even frames. */
    double start;
    const rtk_track_coordinates *tracks; /* The rotations come first. */
    uint32_t swift_count;                /* See rtk_quantized_tracks. */
    uint32_t count;
    rtk_segmentation choices[RTK_SEGMENT_LENGTHS];
    uint32_t choice_count;
} rtk_quantizer;

/* Set the members up to `count` first. False when out of memory. */
bool rtk_quantizer_prepare(rtk_quantizer *self, rtk_arena *arena);

/* A track that jumps far within a few frames cannot have a finer step than this. */
float rtk_quantizer_finest_step(const rtk_quantizer *self, uint32_t track);

/* `steps` comes with the size of step that each track should have, and leaves with a near one that
 * wastes fewer bits. A track that may as well stand at its first value gets 0, and is left out of
 * the result. That is NULL when out of memory. */
const rtk_quantized_tracks *rtk_quantizer_pack(const rtk_quantizer *self, rtk_arena *arena,
                                               float *steps);

#endif
