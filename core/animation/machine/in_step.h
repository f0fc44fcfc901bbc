/* Transitions with `sync`. The new motion starts as far through a step as the old one is, and the
 * two then keep one cadence for as long as they fade. */
#ifndef RTK_ANIMATION_MACHINE_IN_STEP_H
#define RTK_ANIMATION_MACHINE_IN_STEP_H

#include "animation/machine/machine.h"

/* Moves a head that is about to take over the layer. It is false, and leaves the head alone, if the
 * two motions have no marker in common. */
bool rtk_fall_into_step(rtk_animator_view *view, uint32_t layer, rtk_head *head);

/* Gives the paces of a fading layer's two heads one cadence. */
void rtk_keep_in_step(rtk_animator_view *view, uint32_t layer, rtk_pace paces[2]);

#endif
