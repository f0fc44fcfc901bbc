/* What each callback did in a first run, so that a replay can name the first that does otherwise.
 * The rewind check puts one in the store while a frame runs. */
#ifndef RTK_WORLD_CALL_TRACE_H
#define RTK_WORLD_CALL_TRACE_H

#include "world/store.h"

#include <retake/divergence.h>

typedef struct rtk_traced_call {
    uint64_t edits; /* A digest of the objects that it wrote to. */
    uint64_t hash;  /* The world's hash after it, or 0 if that was too dear. */
} rtk_traced_call;

/* It starts as its world and zeros. */
typedef struct rtk_call_trace {
    rtk_world *world;
    RTK_ARRAY(rtk_traced_call) calls;
    uint64_t revision; /* The store's, when the present call began. */
    rtk_label source;  /* Of the present call's event, which the call may destroy. */
    uint64_t result;   /* A digest of what the present call gave back. */
    int depth;         /* How many calls have begun and are not done. */
    char name[300];    /* Unless it is empty, the report has this for the present call. */
    size_t hashed;     /* How many objects have been hashed in this frame of the first run. */

    /* In a replay, the calls from `next` to `end` are still to be compared. */
    rtk_rewind_report *report;
    size_t next, end;
} rtk_call_trace;

/* These surround each call of a script, and ignore one that is inside another. A function that is
 * no asset, as a task's is not, may give its "file:line" as its event's first argument. */
void rtk_trace_call_begins(rtk_call_trace *self, const rtk_event *event);
/* Adds what the call made that is not yet in an object, such as a camera. */
void rtk_trace_result(rtk_call_trace *self, rtk_part result);
void rtk_trace_call_done(rtk_call_trace *self, const rtk_host_value *function,
                         const rtk_event *event);

#endif
