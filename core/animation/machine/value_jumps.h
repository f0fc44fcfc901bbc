/* Jumps in the property tracks that move an animator's own entity. */
#ifndef RTK_ANIMATION_MACHINE_VALUE_JUMPS_H
#define RTK_ANIMATION_MACHINE_VALUE_JUMPS_H

#include "animation/machine/context.h"

/* Call it on each side of a switch that has no fade. It overwrites the samples. */
void rtk_note_cut_parts(rtk_animator_view *view, uint32_t leader);
/* Applies the value tracks after a tick's spans. A stepped key, a loop's end or a transition with
 * no fade is not drawn as travel. */
void rtk_advance_to_values(rtk_animator_view *view);
/* Applies the value tracks after a change that took no time, such as `play`. */
void rtk_jump_to_values(rtk_animator_view *view);

#endif
