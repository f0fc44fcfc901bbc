/* The springs' part of a tick, which surrounds that of IK and the "pose" callbacks. */
#ifndef RTK_ANIMATION_SPRINGS_TICK_H
#define RTK_ANIMATION_SPRINGS_TICK_H

#include "world/store.h"

/* Takes them out of every pose, so that callbacks edit the pose that springs then follow. */
void rtk_lift_springs(rtk_world *world);
/* Swings them, and puts them back. */
void rtk_swing_springs(rtk_world *world, const rtk_step *step);

#endif
