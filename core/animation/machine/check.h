#ifndef RTK_ANIMATION_MACHINE_CHECK_H
#define RTK_ANIMATION_MACHINE_CHECK_H

#include "world/store.h"

/* This is the animator's `check`: it refuses a loaded one that does not fit its controller. */
rtk_status rtk_check_animator(rtk_world *world, const void *object);

#endif
