/* What a pose was built from as the last tick began. A world keeps it only while it interpolates.
 *
 * It is a copy of state, and no pose: so it costs history little, and poses are still built only
 * when they are read. */
#ifndef RTK_ANIMATION_POSING_PREVIOUS_H
#define RTK_ANIMATION_POSING_PREVIOUS_H

#include "animation/machine/state.h"
#include "animation/posing/model_space.h"

RTK_STATE_BEGIN
/* The animated entity owns it. */
typedef struct rtk_previous_pose {
    rtk_object object;
    uint8_t unused[8]; /* As its identity, this makes it a value of the entity. */
    double seconds;    /* How far the animator's own time came in that tick. */
    double overlay_weight;
    rtk_model_space space; /* It is kept only for the sake of modifiers. */
    uint8_t unused_end[4];
} rtk_previous_pose;
RTK_STATE_END

enum {
    RTK_PREVIOUS_PARAMETERS,
    RTK_PREVIOUS_LAYERS,
    RTK_PREVIOUS_FROZEN,
    RTK_PREVIOUS_CLIPS,    /* The overlay's. */
    RTK_PREVIOUS_MODIFIERS /* Slots for copies of the animator's modifiers, which it owns. */
};

extern const rtk_kind rtk_previous_pose_kind;

static inline const rtk_previous_pose *rtk_previous_pose_of(const rtk_world *world, rtk_id entity) {
    return world->root->def.interpolate ? rtk_first_owned(world, entity, &rtk_previous_pose_kind)
                                        : NULL;
}

/* As a tick starts, before any script can change a parameter or a goal. */
void rtk_keep_previous_poses(rtk_world *world, const rtk_step *step);
/* Just before an animator advances by some of its seconds. What scripts have played by then is
 * shown from its start, and not as travel from what it replaced. */
void rtk_keep_previous_heads(rtk_world *world, const rtk_animator_data *animator, double seconds);
/* For an overlay that may have begun in this tick. */
void rtk_expect_overlay(rtk_world *world, rtk_id entity);

#endif
