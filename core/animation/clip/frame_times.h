/* The times on which a clip's packed tracks share their keys. They are the source's own, since
 * resampling to any other rate cuts the corners of a motion. */
#ifndef RTK_ANIMATION_CLIP_FRAME_TIMES_H
#define RTK_ANIMATION_CLIP_FRAME_TIMES_H

#include "base/memory.h"

typedef struct rtk_frame_times {
    const double *times; /* Rising; at least two, or none. */
    uint32_t count;
    double rate; /* The mean, in frames a second. */
} rtk_frame_times;

/* Whether the keys are straight lines from one to the next, with no jump. */
bool rtk_keys_are_polyline(const rtk_keys *keys);
/* Chooses times for some polylines, and says which of them the times reproduce. Keys that single
 * tracks lack, or have in addition along a straight line, cost nothing. False when out of memory;
 * otherwise free `times` with the allocator. */
bool rtk_frame_times_choose(const rtk_allocator *allocator, const rtk_keys *const *tracks,
                            uint32_t count, bool *fits, rtk_frame_times *out);
/* The frame that starts the span in which a time lies, and how far along that span it is. */
uint32_t rtk_frame_times_locate(const rtk_frame_times *frames, double time, float *share);

#endif
