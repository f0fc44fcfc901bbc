#include "animation/machine/queue.h"

static int32_t first_queued(const rtk_animator_view *view, uint32_t layer) {
    const rtk_queued *queue = rtk_items(view->animator, RTK_ANIMATOR_QUEUE);
    for (uint32_t i = 0; i < rtk_item_count(view->animator, RTK_ANIMATOR_QUEUE); i++) {
        if (queue[i].layer == layer)
            return (int32_t)i;
    }
    return RTK_NO_INDEX;
}

double rtk_queue_wait(const rtk_animator_view *view, uint32_t layer, const rtk_pace *pace,
                      double within, bool just_freed) {
    if (first_queued(view, layer) == RTK_NO_INDEX)
        return INFINITY;
    if (pace->mix.duration == 0)
        return rtk_layer_fades(&view->layers[layer]) ? INFINITY : 0;
    if (pace->rate == 0)
        return INFINITY;
    /* As though it played forwards. */
    double phase = pace->rate > 0 ? pace->phase : 1 - pace->phase, rate = fabs(pace->rate);
    double lap = just_freed ? ceil(phase - RTK_CYCLE_TOLERANCE) : rtk_lap_of(phase) + 1;
    double cycles = (pace->mix.loops ? lap : 1) - phase;
    return cycles > rate * within + RTK_CYCLE_TOLERANCE ? INFINITY
                                                        : rtk_clamp(cycles / rate, 0, within);
}

rtk_switch rtk_dequeue(const rtk_animator_view *view, uint32_t layer) {
    int32_t index = first_queued(view, layer);
    rtk_queued next = ((const rtk_queued *)rtk_items(view->animator, RTK_ANIMATOR_QUEUE))[index];
    rtk_remove_item(view->animator, RTK_ANIMATOR_QUEUE, (size_t)index);
    return (rtk_switch){next.head, next.fade, RTK_NO_INDEX, .is_inertial = next.is_inertial,
                        .syncs = next.syncs};
}

void rtk_clear_queue(const rtk_animator_view *view, uint32_t layer) {
    while (first_queued(view, layer) != RTK_NO_INDEX)
        rtk_dequeue(view, layer);
}
