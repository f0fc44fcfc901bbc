#include "animation/machine/notices.h"

#include "animation/machine/context.h"
#include "world/events.h"

#include <stdlib.h>

static void add_notice(rtk_animator_view *view, rtk_notice notice) {
    notice.order = view->system->notices.count;
    /* One more than the queue takes, so that it reports its limit. */
    if (notice.order <= RTK_MAX_EVENTS_A_TICK)
        RTK_CONTEXT_PUSH(view, notices, notice);
}

/* ---- Clips' events ---- */

static double place_of(const rtk_clip *clip, uint32_t event) {
    return clip->duration > 0 ? clip->events[event].time / clip->duration : 0;
}

/* How many of a lap's events lie before a position. */
static uint32_t events_before(const rtk_clip *clip, double lap, double position) {
    uint32_t low = 0, high = clip->event_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lap + place_of(clip, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void notice_lap(rtk_animator_view *view, const rtk_clip *clip, const rtk_passage *passage,
                       double lap) {
    double ahead = passage->rate < 0 ? -RTK_CYCLE_TOLERANCE : RTK_CYCLE_TOLERANCE;
    uint32_t at = events_before(clip, lap, passage->from + (passage->starts ? -ahead : ahead));
    uint32_t end = events_before(clip, lap, passage->to + ahead);
    while (passage->rate < 0 ? at > end : at < end) {
        uint32_t index = passage->rate < 0 ? --at : at++;
        double gone = lap + place_of(clip, index) - passage->from;
        double wait = passage->rate != 0 ? rtk_max(gone / passage->rate, 0) : 0;
        /* A motion's first moment follows all else at its start, as it must if a tick ends
         * there. */
        wait = passage->starts ? rtk_max(wait, RTK_TIME_TOLERANCE) : wait;
        const rtk_clip_event *event = &clip->events[index];
        add_notice(view, (rtk_notice){view->now + wait, .event = "event",
                                      .arguments = {rtk_text_value(event->name), event->payload}});
    }
}

/* Most passages lie well inside one lap, between two events. */
static bool may_meet_event(const rtk_clip *clip, const rtk_passage *passage) {
    const double margin = 2 * RTK_CYCLE_TOLERANCE;
    double low = rtk_min(passage->from, passage->to) - margin;
    double high = rtk_max(passage->from, passage->to) + margin;
    if (!(fabs(low) < INT32_MAX) || clip->duration == 0)
        return true;
    double lap = clip->loop ? (int32_t)low - (low < 0) : 0;
    uint32_t next = events_before(clip, lap, low);
    return next < clip->event_count ? lap + place_of(clip, next) <= high
                                    : clip->loop && lap + 1 <= high;
}

void rtk_notice_events(rtk_animator_view *view, const rtk_clip *clip, const rtk_passage *passage) {
    if (!may_meet_event(clip, passage) || rtk_gives_up(view) ||
        !rtk_has_handler(view->world, view->animator->object.id, "event"))
        return;
    if (clip->duration == 0) {
        if (passage->starts)
            notice_lap(view, clip, &(rtk_passage){.starts = true}, 0);
        return;
    }
    double lap = clip->loop ? rtk_lap_of(passage->from) : 0, step = passage->rate < 0 ? -1 : 1;
    /* Backwards, a lap's end is reached before the position leaves the lap above it. */
    double last =
        passage->rate < 0 ? floor(passage->to - RTK_CYCLE_TOLERANCE) : rtk_lap_of(passage->to);
    double laps = clip->loop ? fabs(last - lap) : 0;
    rtk_passage limited = *passage;
    if (fabs(passage->to - passage->from) > RTK_MAX_EVENT_LAPS && clip->loop) {
        limited.to = passage->from + step * (RTK_MAX_EVENT_LAPS - passage->starts * 1e-5);
        laps = RTK_MAX_EVENT_LAPS + 1;
    }
    for (int i = 0; i <= (int)laps; i++)
        notice_lap(view, clip, &limited, lap + step * i);
}

void rtk_notice_window(rtk_animator_view *view, const char *name, bool opens) {
    add_notice(view, (rtk_notice){view->now, .event = "window",
                                  .arguments = {rtk_text_value(name), rtk_bool_value(opens)}});
}

/* ---- States ---- */

static void call_back(rtk_animator_view *view, const rtk_host_value *function, const char *event,
                      rtk_value detail) {
    if (function)
        add_notice(view, (rtk_notice){view->now,
                                      0,
                                      function,
                                      event,
                                      {rtk_object_value(view->animator->object.id), detail}});
}

static void tell_handlers(rtk_animator_view *view, const char *event, uint32_t layer,
                          const rtk_head *head) {
    const char *layer_name = rtk_text(view->world, view->layers[layer].name);
    add_notice(view, (rtk_notice){view->now, .event = event,
                                  .arguments = {rtk_text_value(rtk_head_name(view, head)),
                                                rtk_text_value(layer_name)}});
}

static int32_t machine_of(const rtk_animator_view *view, const rtk_head *head) {
    const rtk_state *state = rtk_head_state(view, head);
    return state ? state->parent : RTK_NO_INDEX;
}

/* Outermost first. */
static void enter_machines(rtk_animator_view *view, int32_t machine, int32_t previous) {
    if (machine == RTK_NO_INDEX || rtk_state_within(view->controller, previous, machine))
        return;
    const rtk_state *self = &view->controller->states[machine];
    enter_machines(view, self->parent, previous);
    call_back(view, self->def.on_enter, "enter", rtk_text_value(self->path));
}

static void leave_machines(rtk_animator_view *view, int32_t machine, int32_t next) {
    while (machine != RTK_NO_INDEX && !rtk_state_within(view->controller, next, machine)) {
        const rtk_state *self = &view->controller->states[machine];
        call_back(view, self->def.on_exit, "exit", rtk_text_value(self->path));
        machine = self->parent;
    }
}

void rtk_notice_enter(rtk_animator_view *view, uint32_t layer, const rtk_head *previous,
                      rtk_head *head) {
    if (previous->entered)
        leave_machines(view, machine_of(view, previous), head->state);
    if (rtk_head_is_empty(head))
        return;
    head->entered = true;
    enter_machines(view, machine_of(view, head),
                   previous->entered ? previous->state : RTK_NO_INDEX);
    const rtk_state *state = rtk_head_state(view, head);
    if (state)
        call_back(view, state->def.on_enter, "enter", rtk_text_value(state->path));
    tell_handlers(view, "enter", layer, head);
}

void rtk_notice_exit(rtk_animator_view *view, uint32_t layer, const rtk_head *head) {
    if (!head->entered)
        return;
    const rtk_state *state = rtk_head_state(view, head);
    if (state)
        call_back(view, state->def.on_exit, "exit", rtk_text_value(state->path));
    tell_handlers(view, "exit", layer, head);
}

void rtk_notice_updates(rtk_animator_view *view, double seconds, double dt) {
    const rtk_controller *controller = view->controller;
    if (!controller || !controller->has_update_callbacks)
        return;
    view->now = seconds;
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const rtk_layer *layer = &view->layers[i];
        int32_t fading = rtk_layer_fades(layer) ? layer->current.state : RTK_NO_INDEX;
        if (fading != RTK_NO_INDEX && layer->current.entered)
            call_back(view, controller->states[fading].def.on_update, "update",
                      rtk_number_value(dt));
        for (int32_t at = rtk_layer_latest(layer)->state; at != RTK_NO_INDEX;
             at = controller->states[at].parent)
            call_back(view, controller->states[at].def.on_update, "update", rtk_number_value(dt));
    }
}

/* ---- Delivery ---- */

/* Times are rounded, so that the order of two notices at one instant does not hang on how the
 * steps that led there were cut. */
static int compare_notices(const void *left, const void *right) {
    const rtk_notice *a = left, *b = right;
    double first = floor(a->time / RTK_TIME_TOLERANCE + 0.5);
    double second = floor(b->time / RTK_TIME_TOLERANCE + 0.5);
    if (first != second)
        return first < second ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void rtk_deliver_notices(rtk_animator_view *view) {
    rtk_animation *system = view->system;
    if (system->notices.count > 1)
        qsort(system->notices.items, system->notices.count, sizeof(rtk_notice), compare_notices);
    for (size_t i = 0; i < system->notices.count; i++) {
        const rtk_notice *notice = &system->notices.items[i];
        rtk_event event = {notice->event,
                           view->animator->object.id,
                           2,
                           {notice->arguments[0], notice->arguments[1]}};
        if (notice->function)
            rtk_post(view->world, notice->function, &event);
        else
            rtk_emit(view->world, &event);
    }
    system->notices.count = 0;
}
