/* What keeps a fade from flipping a joint.
 *
 * A blend takes the short way between two rotations. When those pass through being half a turn
 * apart, the short way changes sides. No function of the two poses alone can avoid that, so the
 * fade remembers it as a winding: a turn that cancels the jump, and is gone when the fade ends. */
#ifndef RTK_ANIMATION_MACHINE_WINDINGS_H
#define RTK_ANIMATION_MACHINE_WINDINGS_H

#include "animation/machine/state.h"

/* A fade is named by its layer's index, or by one of these. */
enum { RTK_OVERLAY_EASE = -1, RTK_OVERLAY_CROSSFADE = -2 };

/* This names the fade that a script makes by changing a layer's weight. */
static inline int32_t rtk_weight_fade_name(uint32_t layer) {
    return RTK_OVERLAY_CROSSFADE - 1 - (int32_t)layer;
}

/* This names the blend of the joints that a layer's mask or weight covers only in part. */
static inline int32_t rtk_mask_fade_name(uint32_t layer) {
    return INT32_MIN + (int32_t)layer;
}

/* This names the way to rest of the joints outside the mask, as a layer in model space fades in. */
static inline int32_t rtk_rest_fade_name(uint32_t layer) {
    return INT32_MIN / 2 + (int32_t)layer;
}

RTK_STATE_BEGIN
/* An entity has one only during a fade between clips that may be half a turn apart. */
typedef struct rtk_windings {
    rtk_object object;
    uint8_t unused[8];     /* As its identity, this makes it a value of the entity. */
    float ease_end;        /* The weight, 0 or 1, that the overlay is heading for. */
    float crossfade_share; /* The share of the overlay's last clip. A fall begins another fade. */
} rtk_windings;

/* A joint whose two rotations were far apart on the last tick, or that has a correction. */
typedef struct rtk_joint_gap {
    int32_t fade;
    uint32_t joint;
    rtk_quat turn; /* From the one to the other, by the short way. */
    rtk_vec3
        correction; /* The turn, in degrees, from a blend of many clips to that of two sides. */
} rtk_joint_gap;

typedef struct rtk_winding {
    int32_t fade;
    uint32_t joint;
    rtk_vec3 degrees; /* An axis, as long as the turn that a whole fade makes about it. */
    float end;        /* The share, 0 or 1, at which it is gone. */
} rtk_winding;

typedef struct rtk_weight_fade {
    uint32_t layer;
    float end;           /* The weight, 0 or 1, that it is heading for. */
    int32_t still_ticks; /* The ticks since the weight last changed. */
} rtk_weight_fade;
RTK_STATE_END

enum { RTK_WINDING_GAPS, RTK_WINDING_TURNS, RTK_WINDING_WEIGHT_FADES };

extern const rtk_kind rtk_windings_kind;

static inline const rtk_windings *rtk_windings_of(const rtk_world *world, rtk_id entity) {
    return rtk_first_owned(world, entity, &rtk_windings_kind);
}

/* Forgets a fade's gaps, and keeps a share of its windings. */
void rtk_unwind(const rtk_windings *self, int32_t fade, float kept);
/* As a layer starts a fade. What is left of one that it interrupts unwinds in the new one. */
void rtk_hand_over_windings(const rtk_animator_view *view, uint32_t leader);

/* For an overlay that has gone, or has jumped. */
void rtk_unwind_overlay(const rtk_world *world, rtk_id entity);

/* NULL unless that layer's weight has changed lately. */
const rtk_weight_fade *rtk_find_weight_fade(const rtk_windings *self, uint32_t layer);
rtk_status rtk_continue_weight_fade(const rtk_windings *self, uint32_t layer, bool rises);
/* Once a tick. A weight that comes to rest between 0 and 1 unwinds gradually. */
void rtk_age_weight_fades(const rtk_windings *self, int32_t tick_rate);

/* Once a tick. A partly masked joint never reaches the end of a fade, so its windings run down with
 * time instead. It says whether any are left. */
bool rtk_age_mask_windings(const rtk_windings *self, int32_t tick_rate);

/* One fade within the building of a pose. */
typedef struct rtk_pose_fade {
    int32_t fade;
    const float *from, *to; /* Local poses. */
    float share, end;
    uint32_t joint_count;
    const float *mask; /* Unless it is NULL, it scales each joint's share. */
} rtk_pose_fade;

/* On a tick: adds a winding for each joint that has changed sides since the last call. For a fade
 * that can be frozen, `all_at_once` is the pose that freezing would give. Otherwise it is NULL. */
rtk_status rtk_note_windings(const rtk_windings *self, const rtk_pose_fade *fade,
                             const float *all_at_once);
/* Corrects a pose that is the blend of the two sides by the short way. It is safe on any thread. */
void rtk_apply_windings(const rtk_windings *self, const rtk_pose_fade *fade, float *pose);

#endif
