/* Timers count down, so they need no clock and mean the same wherever a rewind leaves them. */
#ifndef RTK_WORLD_TIMER_H
#define RTK_WORLD_TIMER_H

#include "world/kind.h"

extern const rtk_kind rtk_timer_kind;

void rtk_run_timers(rtk_world *world, const rtk_step *step);

#endif
