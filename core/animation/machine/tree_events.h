/* Which clip of a blend tree fires its events.
 *
 * That is the heaviest. But two clips seldom put a footstep at the same phase, and a change of clip
 * between the two would fire it twice or never. So the old clip goes on until both have passed
 * it. */
#ifndef RTK_ANIMATION_MACHINE_TREE_EVENTS_H
#define RTK_ANIMATION_MACHINE_TREE_EVENTS_H

#include "animation/machine/machine.h"

/* Notices the events of a head that moves to the phase `to`, and returns its next `event_source`.
 * `layer` plays `heaviest`, and may be synced to the head's. */
uint8_t rtk_notice_head_events(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                               const rtk_sample *heaviest, const rtk_pace *pace, double to);

#endif
