/* What an animator tells scripts: clips' events, and states' callbacks. They are gathered from all
 * its layers, put in the order in which they happened, and queued. No script runs inside a layer's
 * tick, so a callback may do anything to the animator that called it. */
#ifndef RTK_ANIMATION_MACHINE_NOTICES_H
#define RTK_ANIMATION_MACHINE_NOTICES_H

#include "animation/machine/state.h"

enum { RTK_MAX_EVENT_LAPS = 64 }; /* Of one clip in one tick. */

typedef struct rtk_notice {
    double time;                    /* Seconds into the tick. */
    size_t order;                   /* Breaks ties. */
    const rtk_host_value *function; /* NULL for the animator's handlers. */
    const char *event;
    rtk_value arguments[2];
} rtk_notice;

/* A clip's travel from the view's `now` on, in cycles, neither wrapped nor clamped. */
typedef struct rtk_passage {
    double from, to;
    double rate;
    bool starts; /* Playing starts here, so an event exactly at `from` counts. */
} rtk_passage;

void rtk_notice_events(rtk_animator_view *view, const rtk_clip *clip, const rtk_passage *passage);
/* The name must last until the notices are delivered. */
void rtk_notice_window(rtk_animator_view *view, const char *name, bool opens);
/* Marks the head as entered. Machines are left and entered on the way from `previous`. */
void rtk_notice_enter(rtk_animator_view *view, uint32_t layer, const rtk_head *previous,
                      rtk_head *head);
void rtk_notice_exit(rtk_animator_view *view, uint32_t layer, const rtk_head *head);
/* At the end of a tick that took `seconds` of the animator's time and `dt` of the world's. */
void rtk_notice_updates(rtk_animator_view *view, double seconds, double dt);
void rtk_deliver_notices(rtk_animator_view *view);

#endif
