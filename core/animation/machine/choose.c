/* Which transition comes next, and where it leads. */
#include "animation/machine/machine.h"
#include "animation/machine/parameters.h"
#include "animation/machine/windows.h"

static const double default_fade = 0.25;

typedef enum wanted { FROM_ANY = 1, FROM_STATES = 2 } wanted;

typedef struct search {
    const rtk_animator_view *view;
    rtk_condition_inputs inputs;
    const rtk_layer *layer;
    const rtk_pace *paces;
    const rtk_transition *running;
    double within;
    bool just_freed;
    rtk_choice best;
    bool best_is_ours; /* Found by the present pass, and so open to ties by priority. */
} search;

/* Seconds until the exit time next comes, if it does so in time; otherwise infinity. */
static double exit_wait(const search *self, const rtk_transition *transition, const rtk_head *head,
                        const rtk_pace *pace) {
    double exit = transition->def.exit_time;
    if (exit < 0)
        return 0;
    /* With nothing else to wait for, a state must not outstay an exit that a fade made it miss. */
    bool last_chance = !transition->condition && (exit > 1 || !pace->mix.loops);
    if (last_chance && pace->rate >= 0 && pace->phase + RTK_CYCLE_TOLERANCE >= exit)
        return 0;
    bool recurs = exit <= 1 && pace->mix.loops;
    if (!(pace->rate > 0 || (recurs && pace->rate < 0)))
        return INFINITY;

    /* From here on, cycles count the way that it is going. */
    double way = pace->rate > 0 ? 1 : -1, phase = way * pace->phase, rate = way * pace->rate;
    bool starts = head->fresh || self->just_freed;
    double passed = phase + (starts ? -RTK_CYCLE_TOLERANCE : RTK_CYCLE_TOLERANCE);
    double due = way * exit;
    if (exit <= 1)
        due += rtk_max(floor(passed - due) + 1, recurs ? -INFINITY : 0);
    if (exit == 1 && head->fresh && phase == 0) /* A cycle's end does not come at its start. */
        due = 1;
    if (due <= passed || due > phase + rate * self->within + RTK_CYCLE_TOLERANCE)
        return INFINITY;
    return rtk_clamp((due - phase) / rate, 0, self->within);
}

/* Seconds until the state is between the transition's two times, if that comes in time. */
static double between_wait(const search *self, const rtk_transition_def *def,
                           const rtk_pace *pace) {
    double latest = def->latest > 0 ? def->latest : INFINITY;
    bool recurs = latest <= 1 && pace->mix.loops;
    double phase = pace->phase - (recurs ? rtk_lap_of(pace->phase) : 0);
    if (phase >= def->earliest - RTK_CYCLE_TOLERANCE && phase <= latest + RTK_CYCLE_TOLERANCE)
        return 0;
    double cycles = pace->rate > 0 ? def->earliest - phase : phase - latest,
           rate = fabs(pace->rate);
    cycles += recurs && cycles < 0;
    if (rate == 0 || cycles < 0 || cycles > rate * self->within + RTK_CYCLE_TOLERANCE)
        return INFINITY;
    return rtk_min(cycles / rate, self->within);
}

/* A condition that stays true must not keep restarting what it has already brought about. */
static bool would_restart(const search *self, const rtk_transition *transition) {
    const rtk_controller *controller = self->view->controller;
    if (transition == self->running)
        return !(transition->def.to_self && transition->has_trigger);
    if (transition->def.to_self || transition->exits ||
        !rtk_state_is_machine(&controller->states[transition->source]))
        return false;
    return rtk_state_within(controller, rtk_layer_latest(self->layer)->state, transition->target) ||
           (!transition->has_trigger &&
            rtk_state_within(controller, self->layer->current.state, transition->target));
}

/* Whether the running transition comes earlier in the same queue, and so keeps this one waiting. */
static bool is_outranked(const search *self, const rtk_transition *transition, bool from_next) {
    const rtk_transition *running = self->running;
    if (!running || !running->def.ordered || transition <= running)
        return false;
    if (transition->origin == RTK_FROM_ANY)
        return running->origin == RTK_FROM_ANY;
    return !from_next && rtk_layer_fades(self->layer);
}

static void consider(search *self, const rtk_transition *transition, bool from_next) {
    if (!rtk_condition_holds(transition->condition, &self->inputs) ||
        would_restart(self, transition) || is_outranked(self, transition, from_next))
        return;
    const rtk_head *head = from_next ? &self->layer->next : &self->layer->current;
    const rtk_pace *pace = &self->paces[from_next];
    double wait = rtk_is_timed_between(&transition->def)
                      ? between_wait(self, &transition->def, pace)
                      : exit_wait(self, transition, head, pace);
    bool wins_tie =
        wait == self->best.wait && self->best_is_ours && transition < self->best.transition;
    if (wait < self->best.wait || wins_tie) {
        self->best = (rtk_choice){transition, wait, from_next};
        self->best_is_ours = true;
    }
}

/* One pass over a head's state and the machines around it. An earlier pass wins a tie. */
static void search_from(search *self, uint32_t layer, bool from_next, unsigned sorts) {
    const rtk_controller *controller = self->view->controller;
    int32_t at = from_next ? self->layer->next.state : self->layer->current.state;
    if (at == RTK_NO_INDEX)
        at = controller->layers[layer].root;
    self->best_is_ours = false;
    for (; at != RTK_NO_INDEX; at = controller->states[at].parent) {
        for (const rtk_transition *each = controller->states[at].leaving; each; each = each->next) {
            if (sorts & (each->origin == RTK_FROM_ANY ? FROM_ANY : FROM_STATES))
                consider(self, each, from_next);
        }
    }
}

static void search_interruptions(search *self, uint32_t layer) {
    rtk_interrupt by = self->running ? self->running->def.interrupt : RTK_INTERRUPT_ANY;
    if (by == RTK_INTERRUPT_NONE)
        return;
    search_from(self, layer, true, FROM_ANY);
    if (by == RTK_INTERRUPT_ANY)
        return;
    bool destination_first =
        by == RTK_INTERRUPT_DESTINATION || by == RTK_INTERRUPT_DESTINATION_THEN_SOURCE;
    search_from(self, layer, destination_first, FROM_STATES);
    if (by >= RTK_INTERRUPT_SOURCE_THEN_DESTINATION)
        search_from(self, layer, !destination_first, FROM_STATES);
}

rtk_choice rtk_choose_transition(const rtk_animator_view *view, uint32_t layer,
                                 const rtk_pace paces[2], double within, bool just_freed) {
    const rtk_controller *controller = view->controller;
    if (!controller || layer >= controller->layer_count || !controller->transition_count)
        return (rtk_choice){.wait = INFINITY};
    search self = {view,
                   rtk_condition_inputs_of(view),
                   &view->layers[layer],
                   paces,
                   .within = within,
                   .just_freed = just_freed,
                   .best = {.wait = INFINITY}};
    if (self.layer->transition != RTK_NO_INDEX)
        self.running = &controller->transitions[self.layer->transition];
    if (rtk_layer_fades(self.layer))
        search_interruptions(&self, layer);
    else if (!self.running || self.running->def.interrupt != RTK_INTERRUPT_NONE)
        search_from(&self, layer, false, FROM_ANY | FROM_STATES);
    return self.best;
}

/* ---- Where it leads ---- */

int32_t rtk_enter_state(const rtk_animator_view *view, int32_t state, bool spends) {
    const rtk_state *states = view->controller->states;
    rtk_condition_inputs inputs = rtk_condition_inputs_of(view);
    while (state != RTK_NO_INDEX && rtk_state_is_machine(&states[state])) {
        const rtk_transition *entry = states[state].entries;
        while (entry && !rtk_condition_holds(entry->condition, &inputs))
            entry = entry->next;
        if (entry && spends)
            rtk_spend_triggers(view, entry);
        state = entry ? entry->target : states[state].default_state;
    }
    return state;
}

/* Negative if the transition gives none. */
static double fade_of(const rtk_transition *transition, const rtk_pace *source) {
    if (transition->def.duration_cycles < 0)
        return transition->def.duration;
    double cycle = source->rate != 0 ? 1 / fabs(source->rate) : source->mix.duration;
    return transition->def.duration_cycles * cycle;
}

rtk_switch rtk_follow_transition(const rtk_animator_view *view, const rtk_choice *choice,
                                 const rtk_pace paces[2]) {
    const rtk_state *states = view->controller->states;
    const rtk_transition *first = choice->transition, *last = first;
    const rtk_pace *source = &paces[choice->leaves_next];
    double fade = fade_of(first, source), offset = first->def.offset;
    rtk_transition_blend blend = first->def.blend;
    rtk_spend_triggers(view, first);
    /* Counted, because transitions given in one machine for another's states could go round. */
    for (int depth = 0; last->exits && states[last->target].exit && depth <= RTK_MAX_NESTING;
         depth++) {
        last = states[last->target].exit;
        fade = fade < 0 ? fade_of(last, source) : fade;
        offset = offset > 0 ? offset : last->def.offset;
        blend = blend != RTK_TRANSITION_DEFAULT ? blend : last->def.blend;
    }
    /* A machine with nowhere to exit to starts the one around it again. */
    int32_t target = last->target;
    if (last->exits && states[target].parent != RTK_NO_INDEX)
        target = states[target].parent;
    return (rtk_switch){rtk_head_at(rtk_enter_state(view, target, true), 0, offset),
                        fade < 0 ? default_fade : fade,
                        (int32_t)(first - view->controller->transitions),
                        .keeps_source = !choice->leaves_next,
                        .is_inertial = rtk_blend_is_inertial(view->controller, blend),
                        .syncs = first->def.sync || last->def.sync};
}
