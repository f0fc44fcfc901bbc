/* An animator's state. It is little: where each layer's play heads stand, and the parameters. The
 * clips, times and weights follow from those (samples.h), and the pose from them (posing/). */
#ifndef RTK_ANIMATION_MACHINE_STATE_H
#define RTK_ANIMATION_MACHINE_STATE_H

#include "animation/controller/controller.h"
#include "world/entity.h"

/* Two places in a motion this close, in cycles, are the same place. */
#define RTK_CYCLE_TOLERANCE 1e-6

enum { RTK_MAX_FROZEN_SAMPLES = 32 }; /* Of one layer. */

RTK_STATE_BEGIN
/* Plays one of the controller's states, or a motion that a script gave, or nothing. */
typedef struct rtk_head {
    rtk_asset_key motion;
    double laps, fraction; /* Apart, so that a day's play costs the fraction no precision. */
    int32_t state;
    bool fresh;           /* It has not moved yet, so what lies exactly here is still to come. */
    bool entered;         /* Scripts have been told of it. */
    bool frozen;          /* An interrupted blend, whose clips are among the frozen samples. */
    uint8_t event_source; /* Its tree's source that fires events, from 1; see tree_events.h. */
    /* A head of a motion database plays this one of its clips, from 1, and its phase is then that
     * clip's. Both are 0 until the first search, and for any other motion. */
    uint32_t clip;
    float tempo;
} rtk_head;

typedef struct rtk_layer {
    rtk_name name;
    rtk_asset_key mask;
    double weight;
    rtk_head current, next;
    double fade_elapsed, fade_duration; /* The duration is 0 while nothing fades. */
    int32_t transition; /* It started the fade or the settling; RTK_NO_INDEX if a script did. */
    uint8_t leader;     /* The layer whose heads it uses: its own index, unless it is synced. */
    bool in_model_space;
    bool additive;
    bool has_ik;
    bool in_step; /* The two sides of its fade keep one cadence; see in_step.h. */
    uint8_t unused[7];
} rtk_layer;

_Static_assert(RTK_MAX_LAYERS <= UINT8_MAX + 1, "a layer's `leader` is one byte");

/* How the root of a frozen clip goes on travelling, so that a run does not stumble. */
typedef struct rtk_coast {
    float rate; /* The clip's seconds in each of its layer's, while the animator plays forwards. */
    float lead; /* How far beyond the pose it had come when the present fade began. */
} rtk_coast;

/* A clip that stands still, with its share of a pose. */
typedef struct rtk_still {
    rtk_asset_key clip; /* 0 for what lies beneath. */
    double time;
    float weight;
    int16_t layer;
    bool adds, plants_feet; /* See rtk_sample. */
    rtk_coast coast;
} rtk_still;

/* One of the pose modifiers that it owns (posing/modifier.h). */
typedef struct rtk_modifier_slot {
    rtk_id modifier;
} rtk_modifier_slot;

typedef struct rtk_animator_data {
    rtk_object object;
    rtk_animator_def def;
    rtk_vec3 delta_position; /* The last tick's root motion, in the world. */
    float delta_yaw;
    rtk_id windows;         /* Its record of open windows (windows.h), or 0 until one has opened. */
    rtk_vec3 shifted;       /* The world's origin has moved its clips' keys for points by this. */
    uint16_t inertia_count; /* So many of its layers are settling (inertia.h). */
    uint16_t unused;
} rtk_animator_data;
RTK_STATE_END

/* Its lists. The controller's parameters and layers come first in theirs, in its order. */
enum {
    RTK_ANIMATOR_PARAMETERS,
    RTK_ANIMATOR_LAYERS,
    RTK_ANIMATOR_FROZEN,
    RTK_ANIMATOR_QUEUE,
    RTK_ANIMATOR_DRIVEN_VALUES,
    RTK_ANIMATOR_MODIFIERS,
    RTK_ANIMATOR_MATCH /* One or none. */
};

extern const rtk_kind rtk_animator_kind;
extern const rtk_struct rtk_parameter_table, rtk_layer_table, rtk_still_table;

#define RTK_NO_HEAD ((rtk_head){.state = RTK_NO_INDEX})

static inline double rtk_head_phase(const rtk_head *head) {
    return head->laps + head->fraction;
}

static inline bool rtk_head_is_empty(const rtk_head *head) {
    return head->state == RTK_NO_INDEX && !head->motion;
}

static inline bool rtk_layer_fades(const rtk_layer *layer) {
    return layer->fade_duration > 0;
}

static inline double rtk_layer_progress(const rtk_layer *layer) {
    return rtk_layer_fades(layer) ? layer->fade_elapsed / layer->fade_duration : 0;
}

/* The head that will be left once any fade is over. */
static inline const rtk_head *rtk_layer_latest(const rtk_layer *layer) {
    return rtk_layer_fades(layer) ? &layer->next : &layer->current;
}

static inline bool rtk_has_root_delta(const rtk_animator_data *animator) {
    return animator->delta_yaw != 0 || !rtk_vec3_equal(animator->delta_position, RTK_ZERO);
}

static inline const rtk_animator_data *rtk_animator_of(const rtk_world *world, rtk_id entity) {
    return rtk_first_owned(world, entity, &rtk_animator_kind);
}

/* An animator with its keys looked up, for the length of one call or tick. Open it again after a
 * script has run, or the parameters or layers have grown. */
typedef struct rtk_animator_view {
    rtk_world *world;
    struct rtk_animation *system;
    struct rtk_weighing *weighing;
    const rtk_animator_data *animator;
    const rtk_controller *controller; /* May be NULL. */
    const rtk_parameter *parameters;
    const rtk_layer *layers;
    uint32_t parameter_count, layer_count;
    rtk_part frozen;    /* Unless it is empty, it stands in for the list of frozen samples. */
    double now;         /* How far into its tick the layer being advanced has come, in seconds. */
    unsigned cut_parts; /* Of the entity's place: a motion that drives them came or went at once. */
    bool drives_values; /* It may have started or played a clip with tracks for values. */
    bool travels;       /* It has played a clip with root motion. */
    bool drifts;        /* The system's `drift` has been added to. */
    bool has_events;    /* It has played a clip with events or windows. */
    bool out_of_memory; /* Some of the system's working lists are incomplete. */
    bool is_early;      /* It is on a worker, with a copy of the layers (animator/early_ticks.h). */
} rtk_animator_view;

/* Ask this before anything in a tick that writes to the world, other than the view's layers. An
 * early tick gives up there, as it does when it runs out of room. */
static inline bool rtk_gives_up(rtk_animator_view *view) {
    view->out_of_memory |= view->is_early;
    return view->is_early;
}

rtk_animator_view rtk_animator_view_of(rtk_world *world, const rtk_animator_data *animator);
/* For public calls: fails for a dead or wrong id. */
rtk_status rtk_animator_open(rtk_world *world, rtk_animator animator, rtk_animator_view *out);
/* Ends one: puts the animator's name before a failure, and otherwise delivers what it raised. */
rtk_status rtk_animator_close(rtk_animator_view *view, rtk_status status);
/* NULL is the first. Fails with the nearest name. */
rtk_status rtk_find_layer(const rtk_animator_view *view, const char *name, uint32_t *out);

static inline rtk_layer *rtk_edit_layer(const rtk_animator_view *view, uint32_t layer) {
    if (view->is_early)
        return (rtk_layer *)view->layers + layer;
    return (rtk_layer *)rtk_edit_items(view->animator, RTK_ANIMATOR_LAYERS) + layer;
}

static inline double rtk_play_direction(const rtk_animator_view *view) {
    return view->animator->def.speed < 0 ? -1 : 1;
}

static inline const rtk_entity_state *rtk_animated_entity(const rtk_animator_view *view) {
    return rtk_lookup(view->world, view->animator->object.owner, &rtk_entity_kind);
}

static inline const rtk_model *rtk_animated_model(const rtk_animator_view *view) {
    return rtk_held(view->world, rtk_animated_entity(view)->def.model_key);
}

/* Whether IK goals are solved after that layer. */
static inline bool rtk_layer_has_ik(const rtk_animator_view *view, uint32_t layer) {
    return view->layers[layer].has_ik || (!view->controller && layer + 1 == view->layer_count);
}

/* RTK_NO_INDEX if no layer has IK. */
static inline int32_t rtk_last_ik_layer(const rtk_animator_view *view) {
    int32_t layer = (int32_t)view->layer_count - 1;
    while (layer >= 0 && !rtk_layer_has_ik(view, (uint32_t)layer))
        layer--;
    return layer;
}

/* NULL unless the head plays one of the controller's states. */
static inline const rtk_state *rtk_head_state(const rtk_animator_view *view, const rtk_head *head) {
    return head->state == RTK_NO_INDEX ? NULL : &view->controller->states[head->state];
}

/* A state's path or a motion's name; NULL when there is neither. */
const char *rtk_head_name(const rtk_animator_view *view, const rtk_head *head);

#endif
