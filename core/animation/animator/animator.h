/* The animator as a kind of object. Its state is in machine/state.h. */
#ifndef RTK_ANIMATION_ANIMATOR_H
#define RTK_ANIMATION_ANIMATOR_H

#include "animation/machine/state.h"

/* After a call has changed what plays: brings the values and sockets that follow it up to date.
 * With `is_jump`, a move of the entity that this makes is not drawn as travel. */
void rtk_show_change(rtk_animator_view *view, bool is_jump);

#endif
