/* Telling a tool of each change of state, with what the conditions saw. */
#ifndef RTK_ANIMATION_MACHINE_WATCHER_H
#define RTK_ANIMATION_MACHINE_WATCHER_H

#include "animation/machine/machine.h"

/* Call it before the layer changes, and only if the world has a watcher. */
rtk_status rtk_tell_watcher(const rtk_animator_view *view, uint32_t index,
                            const rtk_switch *change);

#endif
