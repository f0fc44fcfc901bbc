/* From a table back to the world. */
#ifndef RTK_REWIND_RESTORE_H
#define RTK_REWIND_RESTORE_H

#include "rewind/tracker.h"

typedef struct rtk_restore {
    const rtk_coverage *coverage;
    rtk_id recorder;        /* Whose inclusions to restore; 0 for everyone's. */
    bool keeps_frame_clock; /* While frames drive a rewind, they go on counting their own ticks. */
} rtk_restore;

/* What `only` never touches, even if it lists the world. */
static inline bool rtk_belongs_to_clock(const rtk_kind *kind) {
    return kind == &rtk_world_kind || kind == &rtk_frame_clock_kind || kind == &rtk_input_kind;
}

/* Makes what is covered as the tracker's table has it. Only while the world is not busy. */
rtk_status rtk_restore_world(rtk_tracker *tracker, const rtk_restore *how);
void rtk_restore_frame_clock(const rtk_tracker *tracker);

#endif
