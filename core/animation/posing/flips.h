/* Finds the fades that may flip a joint, and follows them from tick to tick (machine/windings.h).
 * That takes a pose on each tick, which all other fades are spared. Failures are deferred. */
#ifndef RTK_ANIMATION_POSING_FLIPS_H
#define RTK_ANIMATION_POSING_FLIPS_H

#include "animation/machine/windings.h"

/* Gives the entity windings if it is fading between clips that may be half a turn apart. It is NULL
 * if the entity needs none. */
const rtk_windings *rtk_watch_for_flips(rtk_world *world, const rtk_entity_state *entity);

/* The same for a layer whose weight a script has just changed from `old`. */
void rtk_watch_layer_weight(const rtk_animator_view *view, uint32_t layer, double old);

/* Whether an animator that has just advanced by some seconds is worth that look: as a fade starts,
 * and now and then within it, since a blend tree may go over to other clips. */
static inline bool rtk_is_due_for_watch(const rtk_animator_data *animator, double seconds) {
    const rtk_layer *layers = rtk_items(animator, RTK_ANIMATOR_LAYERS);
    const double looks_a_second = 8;
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_LAYERS); i++) {
        double elapsed = layers[i].fade_elapsed;
        if (rtk_layer_fades(&layers[i]) &&
            ceil(elapsed * looks_a_second) >
                ceil((elapsed - seconds - RTK_TIME_TOLERANCE) * looks_a_second))
            return true;
    }
    return false;
}

/* Before the animators advance, and after. */
void rtk_drop_spent_windings(rtk_world *world);
void rtk_follow_windings(rtk_world *world);

#endif
