/* Running one layer's state machine: choosing a transition, taking it, and moving the heads on. */
#ifndef RTK_ANIMATION_MACHINE_MACHINE_H
#define RTK_ANIMATION_MACHINE_MACHINE_H

#include "animation/machine/samples.h"

/* Past this, one more lap no longer changes a double. */
#define RTK_MOST_LAPS 0x1p52

static inline void rtk_turn_head(rtk_head *head, double cycles) {
    double reached = head->fraction + cycles, whole = rtk_whole_laps(reached);
    head->laps = rtk_clamp(head->laps + whole, -RTK_MOST_LAPS, RTK_MOST_LAPS);
    head->fraction = reached - whole;
}

/* Notes the work, beyond a pose, that playing the clip gives the tick. */
static inline void rtk_note_clip(rtk_animator_view *view, const rtk_clip *clip) {
    view->travels |= clip->root_motion != NULL;
    view->drives_values |= clip->keys->value_track_count > 0;
    view->has_events |= (clip->event_count | clip->window_count) != 0;
}

/* How a head moves while the parameters stay as they are. */
typedef struct rtk_pace {
    rtk_weighed_motion mix;
    double phase;
    double rate; /* Cycles for each of the animator's seconds. */
    double
        holds_for; /* A sync marker changes the rate after this many seconds. It is 0 for never. */
} rtk_pace;

static inline double rtk_pace_holds(const rtk_pace *pace) {
    return pace->holds_for > 0 ? pace->holds_for : INFINITY;
}

/* The head's state multiplies its pace by this. The sign of its own `speed` is in each sample. */
static inline double rtk_state_speed(const rtk_animator_view *view, const rtk_head *head) {
    const rtk_state *state = rtk_head_state(view, head);
    double speed = state ? fabs(state->def.speed) : 1;
    if (state && state->speed_parameter != RTK_NO_INDEX)
        speed *= rtk_clamp(view->parameters[state->speed_parameter].value, -1e9, 1e9);
    return speed;
}

/* Appends the head's samples. */
rtk_pace rtk_pace_of(rtk_animator_view *view, uint32_t layer, const rtk_head *head);
/* A cycle of the head's motion in seconds, with the say that synced layers have in it. */
double rtk_head_duration(rtk_animator_view *view, uint32_t layer, const rtk_head *head);

typedef struct rtk_choice {
    const rtk_transition *transition; /* NULL for none. */
    double wait;                      /* Seconds until it starts; infinite for never. */
    bool leaves_next;                 /* It starts from the head that is fading in. */
} rtk_choice;

/* The first transition to come due within some seconds. `paces` are the current and next heads'.
 * `just_freed` says that a fade has ended this instant, and may have held an exit time back. */
rtk_choice rtk_choose_transition(const rtk_animator_view *view, uint32_t layer,
                                 const rtk_pace paces[2], double within, bool just_freed);

/* The same, but what is queued counts too: it has no transition and a finite wait. */
rtk_choice rtk_next_switch(const rtk_animator_view *view, uint32_t index, const rtk_pace paces[2],
                           double within, bool just_freed);

/* The plain state that entering a state or a machine leads to, or RTK_NO_INDEX. With `spends`, the
 * entries on the way use up their triggers. */
int32_t rtk_enter_state(const rtk_animator_view *view, int32_t state, bool spends);

typedef struct rtk_switch {
    rtk_head head;
    double fade;
    int32_t transition;
    bool keeps_source; /* If it interrupts a fade, the blend goes by its source's name. */
    bool is_inertial;  /* It cuts, and the layer settles for the seconds of `fade`. */
    bool syncs;        /* The head starts in step with the one before. */
    double ahead;      /* The layers beneath have already come this many seconds further. */
} rtk_switch;

/* Follows a transition through exits and entries, using up the triggers on the way. */
rtk_switch rtk_follow_transition(const rtk_animator_view *view, const rtk_choice *choice,
                                 const rtk_pace paces[2]);

/* A head at the start of a state or a motion, or `cycles` into it. */
rtk_head rtk_head_at(int32_t state, rtk_asset_key motion, double cycles);
/* Starts a fade, or cuts. On failure the layer is as it was. */
rtk_status rtk_switch_layer(rtk_animator_view *view, uint32_t index, const rtk_switch *change);
/* It also ends the wait for an inertial transition to settle. */
void rtk_finish_fade(rtk_animator_view *view, uint32_t layer);

/* `seconds` are the animator's own, and not negative: its speed's sign is in each pace. */
void rtk_advance_layer(rtk_animator_view *view, uint32_t index, double seconds);

#endif
