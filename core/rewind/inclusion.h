/* A host's own state, copied into an object so that history treats it as it does all other. */
#ifndef RTK_REWIND_INCLUSION_H
#define RTK_REWIND_INCLUSION_H

#include "rewind/tracker.h"

#include <retake/rewind.h>

extern const rtk_kind rtk_inclusion_kind;

rtk_status rtk_inclusion_create(rtk_world *world, rtk_id recorder, const rtk_include_def *def,
                                rtk_id *out);
void rtk_remove_inclusions(rtk_world *world, rtk_id recorder);

/* rtk_gather, and the inclusions too: what comes before a capture. Failures are deferred. */
void rtk_gather_everything(rtk_world *world);
/* The same, but it may skip the objects that are of no interest. */
void rtk_gather_with_inclusions(rtk_world *world, const rtk_interest *interest);
/* Hands hosts their state as the table has it. A recorder of 0 is any. Failures are deferred. */
void rtk_restore_inclusions(const rtk_tracker *tracker, rtk_id recorder);

#endif
