/* Most animators of a crowd spend most ticks going round a cycle at an unchanged rate. Once that
 * rate is known, such a tick only moves the play heads, to the same bits as a full one would. */
#ifndef RTK_ANIMATION_ANIMATOR_STEADY_H
#define RTK_ANIMATION_ANIMATOR_STEADY_H

#include "animation/animator/hooks.h"
#include "animation/machine/machine.h"
#include "animation/posing/entity_pose.h"

enum { RTK_MAX_STEADY_LAYERS = 4 };

typedef struct rtk_steady {
    uint64_t revision;   /* The animator's, as its last tick ended. Any other edit ends the plan. */
    double seconds_left; /* Of the animator's own, in which no transition can come. */
    double rates[RTK_MAX_STEADY_LAYERS];
    uint32_t ticks_to_wait; /* Before planning again, after a plan has failed. */
} rtk_steady;

typedef struct rtk_animator_cache {
    rtk_pose_cache pose; /* First, as in an overlay's. */
    rtk_steady steady;
    rtk_hooks hooks;
} rtk_animator_cache;

static inline rtk_steady *rtk_steady_of(const rtk_animator_data *animator) {
    return &((rtk_animator_cache *)rtk_derived(animator))->steady;
}

/* Whether its plan covers a tick of that many of its seconds. */
static inline bool rtk_is_steady(const rtk_animator_data *animator, double seconds) {
    const rtk_steady *self = rtk_steady_of(animator);
    return self->revision == rtk_revision(animator) && seconds < self->seconds_left;
}

/* Runs a tick of that many of the animator's seconds, or returns false having done nothing. */
static inline bool rtk_steady_tick(const rtk_animator_data *animator, double seconds) {
    rtk_steady *self = rtk_steady_of(animator);
    if (!rtk_is_steady(animator, seconds))
        return false;
    self->seconds_left -= seconds;
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_LAYERS); i++) {
        if (self->rates[i] != 0 && seconds > 0) {
            rtk_layer *layers = rtk_edit_items(animator, RTK_ANIMATOR_LAYERS);
            rtk_turn_head(&layers[i].current, self->rates[i] * seconds);
        }
    }
    self->revision = rtk_revision(animator);
    return true;
}

/* After a full tick. `was_left_alone` says that nothing had edited it since the one before. */
void rtk_steady_plan(rtk_world *world, const rtk_animator_data *animator, bool was_left_alone);

#endif
