/* Pose modifiers: whatever changes a pose after its clips are blended.
 *
 * A modifier is an object that an animator owns. Its steps run on the tick and write its state. Its
 * apply functions are pure, so a pose can be built again after a rewind, or on any thread. */
#ifndef RTK_ANIMATION_POSING_MODIFIER_H
#define RTK_ANIMATION_POSING_MODIFIER_H

#include "animation/machine/state.h"
#include "animation/model/model.h"
#include "animation/posing/model_space.h"

/* The moments of a tick at which a modifier can take a step, in order. */
typedef enum rtk_modifier_phase {
    RTK_BEFORE_ADVANCE, /* The play heads have not moved yet. */
    RTK_BEFORE_IK,      /* It comes once for each IK layer, whose goals are not in the pose yet. */
    RTK_AFTER_IK,       /* The entity has moved and its goals are set. "pose" callbacks follow. */
    RTK_AFTER_POSES,    /* Every animator has been through the above. It comes only on request. */
    RTK_MODIFIER_PHASES
} rtk_modifier_phase;

typedef struct rtk_modifier_step {
    rtk_world *world;
    const rtk_animator_data *animator;
    double dt; /* The tick's seconds, which the animator's `speed` does not scale. */
} rtk_modifier_step;

/* The points in the building of a pose at which a modifier can change it. */
typedef enum rtk_pose_point {
    RTK_ON_IK_LAYER,   /* After each layer that has IK, and again over a sequence's clips. */
    RTK_ON_FINAL_POSE, /* After all layers and a sequence's clips. */
    RTK_POSE_POINTS
} rtk_pose_point;

typedef struct rtk_pose_pass {
    const rtk_model *model;
    float *pose;           /* The local pose, to be changed. */
    rtk_model_space space; /* A modifier that reads it must set `reads_place`. */
    /* These three are for RTK_ON_IK_LAYER. */
    int32_t layer;
    bool is_last_layer; /* No later layer has IK. */
    float weight;
} rtk_pose_pass;

typedef struct rtk_modifier_type {
    rtk_kind kind;
    /* Any of the functions may be NULL. A step's failure is deferred to the end of the frame. */
    rtk_status (*step[RTK_MODIFIER_PHASES])(const void *self, const rtk_modifier_step *step);
    void (*apply[RTK_POSE_POINTS])(const void *self, const rtk_pose_pass *pass);
    /* While one is busy, its steps run and its animator takes the full tick. With NULL, a modifier
     * that has a step is always busy. */
    bool (*is_busy)(const void *self);
    bool reads_place; /* It applies something in world space, so a move makes the pose stale. */
} rtk_modifier_type;

static inline const rtk_modifier_type *rtk_type_of_modifier(const void *modifier) {
    return (const rtk_modifier_type *)rtk_kind_of(modifier);
}

static inline uint32_t rtk_modifier_count(const rtk_animator_data *animator) {
    return rtk_item_count(animator, RTK_ANIMATOR_MODIFIERS);
}

/* They are in the order in which they apply. NULL for one that a partial rewind has taken away. */
static inline const void *rtk_modifier_at(const rtk_animator_data *animator, uint32_t index) {
    const rtk_modifier_slot *slots = rtk_items(animator, RTK_ANIMATOR_MODIFIERS);
    return rtk_lookup_any(rtk_record_of(animator)->pool->world, slots[index].modifier);
}

/* A partial rewind can take an animator's list back to before a modifier that it leaves alive. This
 * lists those again. It is defined beside the stock modifiers, whose order it needs. */
void rtk_relist_modifiers(rtk_world *world);
/* Gives an animator the modifier behind `foot_lock`, which leaves once it is off and has let go. */
rtk_status rtk_start_foot_lock(rtk_world *world, const rtk_animator_data *animator);

/* Runs the phase's step of each busy modifier. A step may add and remove modifiers. */
void rtk_step_modifiers(const rtk_modifier_step *step, rtk_modifier_phase phase);
bool rtk_has_step_due(const rtk_animator_data *animator, rtk_modifier_phase phase);
bool rtk_has_busy_modifier(const rtk_animator_data *animator);

/* These three are safe on any thread. The first two take an animator or its previous pose, and
 * which of its lists has the modifiers. */
bool rtk_modifies_at(const void *holder, unsigned list, rtk_pose_point point);
void rtk_apply_modifiers(const void *holder, unsigned list, rtk_pose_point point,
                         const rtk_pose_pass *pass);
/* Rises whenever anything that the modifiers apply changes. */
uint64_t rtk_modifiers_revision(const rtk_animator_data *animator, const rtk_entity_state *entity);

#endif
