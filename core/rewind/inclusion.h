/* A host's own state, copied into an object so that history treats it as it does all other. */
#ifndef RTK_REWIND_INCLUSION_H
#define RTK_REWIND_INCLUSION_H

#include "rewind/tracker.h"

#include <retake/rewind.h>

/* The first belongs to one recorder. The second belongs to the world, and is part of its hash. */
extern const rtk_kind rtk_inclusion_kind;
extern const rtk_kind rtk_host_state_kind;

/* A restore never writes these objects, as their functions could not be brought back. */
static inline bool rtk_is_inclusion(const rtk_kind *kind) {
    return kind == &rtk_inclusion_kind || kind == &rtk_host_state_kind;
}

/* With no recorder, it belongs to the world. */
rtk_status rtk_inclusion_create(rtk_world *world, rtk_id recorder, const rtk_include_def *def,
                                rtk_id *out);
void rtk_remove_inclusions(rtk_world *world, rtk_id recorder);

/* This is the timeline's part of rtk_gather. */
rtk_status rtk_gather_host_state(rtk_world *world);
/* rtk_gather, and the inclusions too: what comes before a capture. Failures are deferred. */
void rtk_gather_everything(rtk_world *world);
/* The same, but it may skip the objects that are of no interest. */
void rtk_gather_with_inclusions(rtk_world *world, const rtk_interest *interest);
/* Hands hosts their state as the table has it. A recorder of 0 is any. Failures are deferred. */
void rtk_restore_inclusions(const rtk_tracker *tracker, const rtk_coverage *coverage,
                            rtk_id recorder);
/* Hands the host the state that the inclusion itself has, as after a load. */
void rtk_hand_back_latest(const void *object);

#endif
