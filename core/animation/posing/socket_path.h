/* Where sockets were during the present tick, so that triggers can follow a swung blade.
 *
 * What the poses were built from is copied in each tick and used only in that tick, so none of it
 * is state. */
#ifndef RTK_ANIMATION_POSING_SOCKET_PATH_H
#define RTK_ANIMATION_POSING_SOCKET_PATH_H

#include "world/entity.h"

/* The animators' stage calls this just before any animator advances. */
void rtk_start_socket_paths(rtk_world *world, const rtk_step *step);
/* Making a socket calls this. */
rtk_status rtk_open_socket_paths(rtk_world *world);

#endif
