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

RTK_STATE_BEGIN
/* An entity has one only during a fade between clips that may be half a turn apart. */
typedef struct rtk_windings {
    rtk_object object;
    uint8_t unused[8];     /* As its identity, this makes it a value of the entity. */
    float ease_end;        /* The weight, 0 or 1, that the overlay is heading for. */
    float crossfade_share; /* The share of the overlay's last clip. A fall begins another fade. */
} rtk_windings;

/* A joint whose two rotations were far apart on the last tick. */
typedef struct rtk_joint_gap {
    int32_t fade;
    uint32_t joint;
    rtk_quat turn; /* From the one to the other, by the short way. */
} rtk_joint_gap;

typedef struct rtk_winding {
    int32_t fade;
    uint32_t joint;
    rtk_vec3 degrees; /* An axis, as long as the turn that a whole fade makes about it. */
    float end;        /* The share, 0 or 1, at which it is gone. */
} rtk_winding;
RTK_STATE_END

enum { RTK_WINDING_GAPS, RTK_WINDING_TURNS };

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

/* One fade within the building of a pose. */
typedef struct rtk_pose_fade {
    int32_t fade;
    const float *from, *to; /* Local poses. */
    float share, end;
    uint32_t joint_count;
} rtk_pose_fade;

/* On a tick: adds a winding for each joint that has changed sides since the last call. */
rtk_status rtk_note_windings(const rtk_windings *self, const rtk_pose_fade *fade);
/* Corrects a pose that was blended by the short way. It is safe on any thread. */
void rtk_apply_windings(const rtk_windings *self, const rtk_pose_fade *fade, float *pose);

#endif
