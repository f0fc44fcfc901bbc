/* Riding on a solid that carries. An entity owns a ride for as long as it stands on one. */
#ifndef RTK_PHYSICS_RIDE_H
#define RTK_PHYSICS_RIDE_H

#include "physics/mover.h"

extern const rtk_kind rtk_ride_kind;

/* A move or a body's tick has ended on this ground, which is 0 in the air. */
rtk_status rtk_stand_on(const rtk_mover *mover, rtk_id ground);
/* Takes the entity along by as much as its platform has moved since they last met. */
rtk_status rtk_carry(rtk_world *world, const rtk_entity_state *rider);
void rtk_carry_riders(rtk_world *world);

#endif
