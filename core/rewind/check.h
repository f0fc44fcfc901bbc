/* The standing test that everything rewinds: keep each frame's state, hash and input, then go back
 * to many of them, replay, and compare. */
#ifndef RTK_REWIND_CHECK_H
#define RTK_REWIND_CHECK_H

#include "world/world.h"

typedef struct rtk_check rtk_check;

/* For the timeline. */
void rtk_check_frame_begins(rtk_check *self, const rtk_frame *frame);
void rtk_check_frame_done(rtk_check *self);
void rtk_check_free(rtk_check *self);

#endif
