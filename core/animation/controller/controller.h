/* A controller, compiled: names have become indices, and every layer's states lie in one list. */
#ifndef RTK_ANIMATION_CONTROLLER_H
#define RTK_ANIMATION_CONTROLLER_H

#include "animation/controller/condition.h"
#include "animation/motion/blend_tree.h"

typedef enum rtk_origin { RTK_FROM_STATE, RTK_FROM_ANY, RTK_FROM_ENTRY } rtk_origin;

typedef struct rtk_transition {
    rtk_transition_def def;
    rtk_origin origin;
    int32_t source; /* For "any" and "entry", the machine. */
    int32_t target; /* For "exit", the machine that it leaves. */
    bool exits, has_trigger;
    bool active; /* Neither muted, nor outdone by a solo. */
    const rtk_condition *condition;
    const struct rtk_transition *next; /* In its source's list. Addresses give the priority. */
} rtk_transition;

/* A state or a machine. What a machine holds follows it, up to `end`. */
typedef struct rtk_state {
    rtk_state_def def; /* Without `machine`. */
    const char *path;
    int32_t layer, parent, end;
    int32_t default_state; /* RTK_NO_INDEX for a plain state, and for an empty layer. */
    int32_t speed_parameter;
    const rtk_transition *leaving; /* Checked while it, or anything in it, plays. */
    const rtk_transition *entries, *exit;
} rtk_state;

typedef struct rtk_controller_layer {
    rtk_layer_def def; /* Without `machine` and `sync`. */
    int32_t root;      /* Its outermost machine; for a synced layer, its leader's. */
    int32_t leader;    /* The layer whose machine it runs: its own index, unless it is synced. */
    bool has_timed_follower;
    const rtk_motion **motions; /* A synced layer's, by state from `root`. */
} rtk_controller_layer;

struct rtk_controller {
    rtk_asset asset;
    /* The controller that owns the lists below: itself, unless it only overrides clips. */
    const rtk_controller *original;
    rtk_map overrides; /* From a clip's address to its replacement. */

    rtk_parameter_def *parameters;
    rtk_controller_layer *layers;
    rtk_state *states;
    rtk_transition *transitions;
    uint32_t parameter_count, layer_count, state_count, transition_count;
    RTK_ARRAY(const rtk_clip *) clips; /* Each once, before overrides. */
    /* Overrides leave the clips of these alone. */
    RTK_ARRAY(const struct rtk_motion_database *) databases;
    rtk_map parameters_by_name, states_by_name;
    bool has_update_callbacks;
    bool is_inertial; /* Its default blend is inertial. */
};

extern const rtk_asset_kind rtk_controller_kind;
extern const rtk_struct rtk_transition_fields, rtk_state_fields, rtk_layer_fields;
/* In the order of rtk_parameter_type, ending in NULL. */
extern const char *const rtk_parameter_type_names[];
/* The same for rtk_transition_blend. */
extern const char *const rtk_transition_blend_names[];

/* The controller may be NULL. */
static inline bool rtk_blend_is_inertial(const rtk_controller *controller,
                                         rtk_transition_blend blend) {
    return blend == RTK_TRANSITION_DEFAULT ? controller && controller->is_inertial
                                           : blend == RTK_TRANSITION_INERTIAL;
}

static inline int32_t rtk_controller_parameter(const rtk_controller *controller, rtk_name name) {
    const rtk_map_entry *entry = rtk_map_find(&controller->parameters_by_name, name);
    return entry ? (int32_t)entry->number : RTK_NO_INDEX;
}

static inline const rtk_clip *rtk_controller_clip(const rtk_controller *controller,
                                                  const rtk_clip *clip) {
    const rtk_clip *replacement = rtk_map_get(&controller->overrides, (uintptr_t)clip);
    return replacement ? replacement : clip;
}

static inline bool rtk_is_timed_between(const rtk_transition_def *def) {
    return def->earliest != 0 || def->latest != 0;
}

/* Whether `inner`, which may be RTK_NO_INDEX, is `outer` or lies in it. */
static inline bool rtk_state_within(const rtk_controller *controller, int32_t inner,
                                    int32_t outer) {
    return inner >= outer && inner < controller->states[outer].end;
}

static inline bool rtk_state_is_machine(const rtk_state *state) {
    return state->default_state != RTK_NO_INDEX || state->parent == RTK_NO_INDEX;
}

/* The name given, or else one made in `text` from the layer's place. */
const char *rtk_layer_name(const char *given, uint32_t index, char *text, size_t size);
/* Fails with the nearest name. */
rtk_status rtk_controller_lacks_parameter(const rtk_controller *controller, const char *name,
                                          rtk_error *error);
/* What a path names, starting inside a machine; or RTK_NO_INDEX. */
int32_t rtk_state_find(const rtk_controller *controller, int32_t machine, const char *path);
/* Offers the paths of what lies in a machine, as seen from inside it. */
void rtk_suggest_states(const rtk_controller *controller, int32_t machine,
                        rtk_suggestion *suggestion);

#endif
