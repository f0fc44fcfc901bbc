/* Motion matching in a tick. */
#ifndef RTK_ANIMATION_ANIMATOR_STEERING_H
#define RTK_ANIMATION_ANIMATOR_STEERING_H

#include "world/kind.h"

/* Searches, jumps and adjusts the warp for each layer that plays a database. It runs before any
 * animator advances, so the rest of the tick sees a jump as it would a script's cross-fade. */
void rtk_run_matchers(rtk_world *world, const rtk_step *step);

#endif
