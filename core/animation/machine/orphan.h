/* An animator that is left out of a rewind can outlive its entity, and a save may hold such a one.
 * Its machine still runs, but it has nothing to pose or to move. */
#ifndef RTK_ANIMATION_MACHINE_ORPHAN_H
#define RTK_ANIMATION_MACHINE_ORPHAN_H

#include "animation/machine/state.h"

static inline rtk_status rtk_expect_animated_entity(const rtk_animator_view *view) {
    return rtk_animated_entity(view) ? RTK_OK
                                     : rtk_refuse(view->world, RTK_DEAD, "its entity is gone");
}

/* As rtk_animator_open, for a call that needs the entity. */
static inline rtk_status rtk_animator_open_on_entity(rtk_world *world, rtk_animator animator,
                                                     rtk_animator_view *out) {
    RTK_TRY(rtk_animator_open(world, animator, out));
    RTK_TRY_AT(rtk_expect_animated_entity(out), &world->error,
               "%s: ", rtk_label_of(out->animator).text);
    return RTK_OK;
}

#endif
