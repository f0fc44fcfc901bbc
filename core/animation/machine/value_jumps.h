/* Jumps in the property tracks that move an animator's own entity. */
#ifndef RTK_ANIMATION_MACHINE_VALUE_JUMPS_H
#define RTK_ANIMATION_MACHINE_VALUE_JUMPS_H

#include "animation/machine/context.h"

/* Keeps a stepped key or a loop's end that this tick's spans have passed from being drawn as
 * travel. */
void rtk_cut_value_jumps(const rtk_animator_view *view);
/* Applies the value tracks after a change that took no time, such as `play`. */
void rtk_jump_to_values(rtk_animator_view *view);

#endif
