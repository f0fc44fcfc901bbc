/* The change from one table to the next, as bytes.
 *
 * State is taken as 32-bit lanes, each expected to change by as much as it did last time. Only the
 * errors of that guess are written, so a clock costs nothing and smooth motion a byte or two. */
#ifndef RTK_REWIND_DELTA_H
#define RTK_REWIND_DELTA_H

#include "rewind/bytes.h"
#include "rewind/table.h"

/* How each lane of a slot last changed. */
typedef struct rtk_trend {
    uint32_t *lanes;
    size_t capacity;
    uint64_t moving; /* A bit for each four lanes, round and round. Where clear, they are zero. */
    uint64_t run;    /* Unless this is the coder's, all are zero. */
} rtk_trend;

/* A table, and what writer and reader both know of its motion. Starts as zeros and `blocks`. */
typedef struct rtk_coder {
    rtk_blocks *blocks;
    rtk_table table;
    RTK_ARRAY(rtk_trend) trends;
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

enum { RTK_DELTA_SLACK = 4 };

#endif
