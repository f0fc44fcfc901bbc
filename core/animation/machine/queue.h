/* What each layer is to play once its present motion has come to its end. */
#ifndef RTK_ANIMATION_MACHINE_QUEUE_H
#define RTK_ANIMATION_MACHINE_QUEUE_H

#include "animation/machine/machine.h"

RTK_STATE_BEGIN
typedef struct rtk_queued {
    rtk_head head;
    double fade;
    uint32_t layer;
    bool is_inertial, syncs;
    uint8_t unused[2];
} rtk_queued;
RTK_STATE_END

/* Seconds until the layer's next queued motion starts, if it does within some; or infinity. The
 * rest is as for rtk_choose_transition. */
double rtk_queue_wait(const rtk_animator_view *view, uint32_t layer, const rtk_pace *pace,
                      double within, bool just_freed);
/* Takes that motion off the queue. */
rtk_switch rtk_dequeue(const rtk_animator_view *view, uint32_t layer);
void rtk_clear_queue(const rtk_animator_view *view, uint32_t layer);

#endif
