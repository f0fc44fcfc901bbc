/* The full tick of one animator: its state machine, and the chores around that. */
#ifndef RTK_ANIMATION_ANIMATOR_TICK_H
#define RTK_ANIMATION_ANIMATOR_TICK_H

#include "animation/machine/state.h"

/* `seconds` are the animator's own, and `dt` the world's. */
void rtk_tick_in_full(rtk_animator_view *view, double seconds, double dt);
/* Whether a tick that plays the view's noted clips has more to do than move the play heads. */
bool rtk_has_chores(const rtk_animator_view *view);

#endif
