/* Sockets: child entities that follow a node of their parent's model. */
#ifndef RTK_ANIMATION_SOCKET_H
#define RTK_ANIMATION_SOCKET_H

#include "world/entity.h"

#include <retake/animation.h>

extern const rtk_kind rtk_socket_kind;

/* Each defers any failure. The first is for the animators' stage, and the second for a call that
 * changes a pose at some other time. */
void rtk_move_sockets(rtk_world *world);
void rtk_move_sockets_of(rtk_world *world, const rtk_entity_state *entity);

/* The world's `socket_shown`. A bone moves on an arc, so a socket is drawn from the drawn pose. */
bool rtk_socket_shown(rtk_world *world, const void *entity, rtk_transform *out);

/* It is NULL unless the entity is a socket that follows its parent. */
const rtk_entity_state *rtk_socket_holder(const rtk_world *world, rtk_id entity);
bool rtk_holds_socket(const rtk_world *world, rtk_id entity);
/* It gives the joint that a socket follows in its holder's model, or RTK_NO_INDEX. */
int32_t rtk_socket_joint(const rtk_world *world, rtk_id entity, const rtk_model *model);
/* It gives a socket's local place in any pose of its holder, and is false if there is none. */
bool rtk_socket_place_in(const rtk_world *world, rtk_id entity, const rtk_pose *pose,
                         rtk_transform *out);
/* If the entity is a socket on a camera whose lens is animated, it gives the RTK_LENS_WEIGHT_COUNT
 * weights of the drawn pose. Otherwise it gives NULL. */
const float *rtk_socket_lens_weights(rtk_world *world, rtk_id entity);

#endif
