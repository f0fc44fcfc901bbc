/* Sockets: child entities that follow a node of their parent's model. */
#ifndef RTK_ANIMATION_SOCKET_H
#define RTK_ANIMATION_SOCKET_H

#include "world/entity.h"

/* Each defers any failure. The first is for the animators' stage, and the second for a call that
 * changes a pose at some other time. */
void rtk_move_sockets(rtk_world *world);
void rtk_move_sockets_of(rtk_world *world, const rtk_entity_state *entity);

/* The world's `socket_shown`. A bone moves on an arc, so a socket is drawn from the drawn pose. */
bool rtk_socket_shown(rtk_world *world, const void *entity, rtk_transform *out);

#endif
