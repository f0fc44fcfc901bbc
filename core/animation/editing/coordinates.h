/* A track as three coordinates on each frame; see clip/quantized_tracks.h. */
#ifndef RTK_ANIMATION_EDITING_COORDINATES_H
#define RTK_ANIMATION_EDITING_COORDINATES_H

#include "animation/clip/quantized_tracks.h"

typedef struct rtk_track_coordinates {
    bool is_rotation;
    int16_t basis[8]; /* A rotation has these: `left`, and then `right`. */
    float center[3];  /* A vector has this. */
    float (*frames)[3];
    float extent;   /* No coordinate is farther from 0. */
    float drift[3]; /* None is farther from its value on the first frame. */
} rtk_track_coordinates;

/* False when out of memory. */
bool rtk_track_coordinates_find(rtk_arena *arena, const rtk_keys *keys, const double *times,
                                uint32_t frame_count, rtk_track_coordinates *out);

#endif
