/* The change from one table to the next, as bytes.
 *
 * State is taken as 32-bit lanes, each expected to change by as much as it did last time. Only the
 * errors of that guess are written, so a clock costs five bits and smooth motion a byte or two. */
#ifndef RTK_REWIND_DELTA_H
#define RTK_REWIND_DELTA_H

#include "rewind/bytes.h"
#include "rewind/table.h"

typedef struct rtk_lane_change {
    uint32_t lane, change;
} rtk_lane_change;

/* The lanes of a slot that moved when it last changed, in order. */
typedef struct rtk_trend {
    RTK_ARRAY(rtk_lane_change) moving;
    uint64_t run; /* Unless this is the coder's, none moves. */
} rtk_trend;

/* A table, and what writer and reader both know of its motion. Starts as zeros and `blocks`. */
typedef struct rtk_coder {
    rtk_blocks *blocks;
    rtk_table table;
    RTK_ARRAY(rtk_trend) trends;
    RTK_ARRAY(rtk_lane_change) changes; /* They are those of the object in hand. */
    uint64_t run;
    size_t last_slot; /* Of the delta being written. */
} rtk_coder;

/* Forgets all motion, so that what follows can be read from the table alone. */
static inline void rtk_coder_restart(rtk_coder *coder) {
    coder->run++;
}

void rtk_coder_free(rtk_coder *coder);

/* Starts fetching from memory what encoding the slot will read. */
void rtk_coder_prefetch(const rtk_coder *coder, size_t slot, const void *object);

/* These change the table and append that change to `delta`, which may be NULL. An empty buffer
 * starts a new delta. All three are false when out of memory. */
bool rtk_encode_object(rtk_coder *coder, size_t slot, const void *object, rtk_buffer *delta);
bool rtk_encode_removal(rtk_coder *coder, size_t slot, rtk_buffer *delta);
/* The buffer must have RTK_DELTA_SLACK readable bytes past its end. */
bool rtk_decode(rtk_coder *coder, const uint8_t *delta, size_t size);

enum { RTK_DELTA_SLACK = 8 };

#endif
