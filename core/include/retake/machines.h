/* For editors and debuggers: what a controller's state machines are made of, and which transitions
 * an animator takes. Nothing here is state, so it leaves the hash as it is. */
#ifndef RETAKE_MACHINES_H
#define RETAKE_MACHINES_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

/* A state or a machine. Each layer that is not synced has one outermost machine. */
typedef struct rtk_state_outline {
    const char *name, *path; /* An outermost machine has its layer's name, and an empty path. */
    int32_t parent;          /* It is RTK_NO_INDEX for an outermost machine. */
    int32_t default_state;   /* It is RTK_NO_INDEX unless this is a machine with states. */
} rtk_state_outline;

typedef struct rtk_transition_outline {
    const rtk_transition_def *def;
    int32_t source; /* From "any" or "entry", it is the machine. */
    int32_t target; /* To "exit", it is the machine that is left. */
    bool from_any, from_entry, exits;
    bool active; /* It is neither muted, nor outdone by a solo. */
} rtk_transition_outline;

/* These give false past the last index. What they point to lasts as long as the controller. A
 * machine comes before its states, and a transition with several sources is listed for each. */
RTK_API bool rtk_controller_state(const rtk_controller *controller, uint32_t index,
                                  rtk_state_outline *out);
RTK_API bool rtk_controller_transition(const rtk_controller *controller, uint32_t index,
                                       rtk_transition_outline *out);
/* The index of the outermost machine that a layer runs, which for a synced layer is its leader's.
 * It is RTK_NO_INDEX past the last layer. */
RTK_API int32_t rtk_controller_machine(const rtk_controller *controller, uint32_t layer);

typedef struct rtk_parameter_value {
    const char *name;
    rtk_parameter_type type;
    double value; /* 0 or 1 for a bool or a trigger. */
} rtk_parameter_value;

/* A layer is about to leave one state or motion for another. */
typedef struct rtk_state_change {
    rtk_animator animator;
    const char *layer;
    const char *from, *to; /* Each is a state's path or a motion's name, or NULL for nothing. */
    int32_t transition;    /* It is RTK_NO_INDEX if the program played or queued the motion. */
    double cycles;         /* How much of `from` has played. */
    double seconds;        /* The length of the fade. */
    bool interrupts;       /* Another transition was still running. */
    /* These are as the transition's condition saw them. */
    const rtk_parameter_value *parameters;
    const char *const *open_windows;
    uint32_t parameter_count, open_window_count;
} rtk_state_change;

/* Either function may be NULL. */
typedef struct rtk_animator_watcher {
    /* It is called on each tick, after scripts and just before the animators advance. So a
     * parameter that it sets overrules the game's value. */
    void (*before_tick)(void *context);
    /* It is called in the middle of the change, so it must not use the world. The change and its
     * text last until it returns. */
    void (*state_changes)(void *context, const rtk_state_change *change);
    void *context;
} rtk_animator_watcher;

/* Replaces the world's one watcher with a copy of this one. NULL removes it. */
RTK_API rtk_status rtk_watch_animators(rtk_world *world, const rtk_animator_watcher *watcher);

RTK_END_DECLS

#endif
