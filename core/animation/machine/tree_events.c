#include "animation/machine/tree_events.h"

#include "animation/machine/notices.h"

#include <string.h>

/* A head's travel. */
typedef struct passage {
    double from, to, rate;
    bool starts;
} passage;

static void notice(rtk_animator_view *view, const rtk_sample *sample, const passage *played) {
    if (sample->clip->event_count)
        rtk_notice_events(view, sample->clip,
                          &(rtk_passage){rtk_sample_position(sample, played->from),
                                         rtk_sample_position(sample, played->to),
                                         rtk_sample_rate(sample, played->from, played->rate),
                                         played->starts});
}

/* ---- The tree's sources, as a head plays them ---- */

static rtk_sample sample_of(const rtk_animator_view *view, const rtk_state *state,
                            const rtk_event_source *source) {
    bool overrides = state && view->controller->overrides.count;
    return (rtk_sample){.clip = overrides ? rtk_controller_clip(view->controller, source->clip)
                                          : source->clip,
                        .speed = source->backwards != (state && state->def.speed < 0) ? -1 : 1,
                        .offset = source->offset + (state ? state->def.cycle_offset : 0),
                        .sync = source->sync};
}

static bool plays_alike(const rtk_sample *a, const rtk_sample *b) {
    return a->clip == b->clip && (a->speed < 0) == (b->speed < 0) &&
           fabs(a->offset - b->offset) < RTK_CYCLE_TOLERANCE;
}

/* It counts from 1, and is 0 if the sample is none of them. */
static uint8_t find_source(const rtk_animator_view *view, const rtk_state *state,
                           const rtk_blend_tree *tree, const rtk_sample *wanted) {
    for (uint32_t i = 0; i < tree->event_source_count; i++) {
        rtk_sample sample = sample_of(view, state, &tree->event_sources[i]);
        if (plays_alike(&sample, wanted))
            return (uint8_t)(i + 1);
    }
    return 0;
}

/* ---- Handing over ---- */

static double phase_of_event(const rtk_sample *sample, uint32_t event, double near) {
    double place = sample->clip->events[event].time / sample->clip->duration;
    return rtk_sample_phase(sample, place + floor(rtk_sample_position(sample, near) - place + 0.5));
}

/* The nearest phase at which the sample has an event of that name; infinity if it has none. */
static double phase_of_twin(const rtk_sample *sample, const char *name, double near) {
    double nearest = INFINITY;
    for (uint32_t i = 0; i < sample->clip->event_count; i++) {
        double phase = strcmp(sample->clip->events[i].name, name) == 0
                           ? phase_of_event(sample, i, near)
                           : INFINITY;
        nearest = fabs(phase - near) < fabs(nearest - near) ? phase : nearest;
    }
    return nearest;
}

/* The cycles until each event that only one of the two has passed is behind both. Twins must be so
 * near that these stretches cannot fill a cycle, or the old clip might never hand over. */
static double cycles_to_agree(const rtk_sample *old, const rtk_sample *fresh, double phase,
                              double way) {
    const rtk_clip *clip = old->clip;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < clip->event_count; i++)
        shared += isfinite(phase_of_twin(fresh, clip->events[i].name, phase)) != 0;
    double wait = 0, reach = 0.9 * rtk_sample_cycles(old) / rtk_max(shared, 1);
    for (uint32_t i = 0; i < clip->event_count; i++) {
        double own = phase_of_event(old, i, phase);
        double twin = phase_of_twin(fresh, clip->events[i].name, own);
        double to_own = way * (own - phase), to_twin = way * (twin - phase);
        if (fabs(twin - own) < reach &&
            (to_own > RTK_CYCLE_TOLERANCE) != (to_twin > RTK_CYCLE_TOLERANCE))
            wait = rtk_max(wait, rtk_max(to_own, to_twin));
    }
    return wait;
}

/* Lets the old source play for as long as it must. It is false if that is beyond the passage, and
 * otherwise leaves the rest of the passage, with the view's time at its start. */
static bool hand_over(rtk_animator_view *view, const rtk_sample *old, const rtk_sample *fresh,
                      passage *played) {
    double way = played->rate < 0 ? -1 : 1;
    for (uint32_t i = 0; i < old->clip->event_count; i++) {
        double wait = cycles_to_agree(old, fresh, played->from, way);
        if (wait == 0)
            break;
        if (wait > way * (played->to - played->from)) {
            notice(view, old, played);
            return false;
        }
        passage first = {played->from, played->from + way * wait, played->rate};
        notice(view, old, &first);
        played->from = first.to;
        view->now += wait / fabs(played->rate);
    }
    return true;
}

uint8_t rtk_notice_head_events(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                               const rtk_sample *heaviest, const rtk_pace *pace, double to) {
    passage played = {pace->phase, to, pace->rate, head->fresh};
    const rtk_state *state = rtk_head_state(view, head);
    const rtk_blend_tree *tree =
        view->layers[layer].leader == layer
            ? rtk_as_tree(state ? state->def.motion : rtk_held(view->world, head->motion))
            : NULL;
    uint8_t source =
        tree && head->event_source <= tree->event_source_count ? head->event_source : 0;
    rtk_sample old = source ? sample_of(view, state, &tree->event_sources[source - 1]) : *heaviest;
    if (!tree || (source && plays_alike(&old, heaviest))) {
        notice(view, heaviest, &played);
        return source;
    }
    uint8_t next = find_source(view, state, tree, heaviest);
    double now = view->now;
    bool are_loops = old.clip->loop && old.clip->duration > 0 && heaviest->clip->duration > 0;
    if (source && next && are_loops && !head->fresh && !hand_over(view, &old, heaviest, &played))
        next = source;
    else
        notice(view, heaviest, &played);
    view->now = now;
    return next;
}
