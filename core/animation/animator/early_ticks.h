/* Ticks that are worked out ahead of their turn, on all threads.
 *
 * Most ticks only move play heads and measure root motion. A worker runs the same code as any tick,
 * on a copy of the layers, and gives up as soon as there is more to do. In the animator's turn, the
 * result is taken if nothing that it read has changed. So no bit depends on the threads. */
#ifndef RTK_ANIMATION_ANIMATOR_EARLY_TICKS_H
#define RTK_ANIMATION_ANIMATOR_EARLY_TICKS_H

#include "animation/machine/state.h"

typedef struct rtk_early_ticks rtk_early_ticks;

/* `expected` is about how many animators will take a full tick. It gives NULL, which the next
 * function takes, when threads would not help or memory is short. */
rtk_early_ticks *rtk_run_early_ticks(rtk_world *world, const rtk_step *step, size_t expected);
/* Call it in the pool's order. It gives false, having done nothing, if the tick is still to run. */
bool rtk_take_early_tick(rtk_early_ticks *self, const rtk_animator_data *animator);

#endif
