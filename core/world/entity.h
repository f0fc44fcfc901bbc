/* Entities: things with a place. An entity's parent is its owner. */
#ifndef RTK_WORLD_ENTITY_H
#define RTK_WORLD_ENTITY_H

#include "base/maths.h"
#include "world/store.h"

RTK_STATE_BEGIN
typedef struct rtk_entity_state {
    rtk_object object;
    rtk_entity_def def;
    /* Where the last tick found it. Kept only while the world interpolates. */
    rtk_vec3 previous_position;
    rtk_quat previous_rotation;
    int32_t warps;
    rtk_vec3 previous_scale;
    uint32_t cuts; /* It tells a slow rewind that the entity has jumped. */
} rtk_entity_state;
RTK_STATE_END

extern const rtk_kind rtk_entity_kind;
extern const rtk_dynamic_properties rtk_declared_properties;

RTK_STATE_BEGIN
typedef struct rtk_declared_property {
    rtk_name name;
    uint64_t type; /* It stays when an object or asset is set to nil. */
    rtk_stored value;
} rtk_declared_property;
RTK_STATE_END

enum { RTK_ENTITY_PROPERTIES };

static inline const rtk_entity_state *rtk_entity_parent(const rtk_world *world,
                                                        const rtk_entity_state *entity) {
    return entity->object.owner ? rtk_lookup(world, entity->object.owner, &rtk_entity_kind) : NULL;
}

static inline rtk_transform rtk_entity_local(const rtk_entity_state *entity) {
    return (rtk_transform){entity->def.position, entity->def.rotation, entity->def.scale};
}

/* In world space: as simulated, and as drawn. They differ only if the world interpolates. */
rtk_transform rtk_entity_placed(const rtk_world *world, const rtk_entity_state *entity);
rtk_transform rtk_entity_shown(const rtk_world *world, const rtk_entity_state *entity);
/* Takes a place in the entity's own space to the world. Shear leaves the position exact. */
rtk_transform rtk_entity_to_world(const rtk_world *world, const rtk_entity_state *entity,
                                  rtk_transform inside);
/* The same for a difference between two places, and the way back for one. */
rtk_vec3 rtk_entity_vector_to_world(const rtk_world *world, const rtk_entity_state *entity,
                                    rtk_vec3 vector);
rtk_vec3 rtk_entity_vector_from_world(const rtk_world *world, const rtk_entity_state *entity,
                                      rtk_vec3 vector);

/* Changes whenever it, or one of its ancestors, is warped. */
uint32_t rtk_entity_warps(const rtk_world *world, const rtk_entity_state *entity);

/* Every move goes through one of these two: relative to the parent, or in world space. They take
 * checked values, and either may be NULL. */
void rtk_entity_place_local(rtk_world *world, const rtk_entity_state *entity,
                            const rtk_vec3 *position, const rtk_quat *rotation);
void rtk_entity_place(rtk_world *world, const rtk_entity_state *entity, const rtk_vec3 *position,
                      const rtk_quat *rotation);

void rtk_entity_resize(rtk_world *world, const rtk_entity_state *entity, rtk_vec3 scale);

/* ---- Between ticks ---- */

enum { RTK_POSITION = 1, RTK_ROTATION = 2, RTK_SCALE = 4, RTK_WHOLE_PLACE = 7 };

/* What became of those parts of its place in this tick was a jump, and is not drawn as travel.
 * Unlike a warp, it changes nothing for cameras' damping or for triggers. */
void rtk_entity_cut(rtk_world *world, const rtk_entity_state *entity, unsigned parts);
/* Tells an interpolating world that those parts were written. */
void rtk_entity_moved(rtk_world *world, const rtk_entity_state *entity, unsigned parts);
/* Changes its parent, which may be 0, and keeps its local place. The caller refuses cycles. */
rtk_status rtk_entity_reparent(rtk_world *world, const rtk_entity_state *entity, rtk_id parent);

/* Whether it or an ancestor has changed parents in this tick, and was not put back. */
bool rtk_reparenting_jumps(const rtk_world *world, const rtk_entity_state *entity);

/* Gives the place relative to its parent at which it is drawn. */
rtk_transform rtk_entity_drawn_local(const rtk_world *world, const rtk_entity_state *entity);
/* Moves what this tick has noted about changes of parent, as the origin shifts. */
void rtk_shift_reparented(rtk_world *world, rtk_vec3 by);

/* As a tick starts: what moved in the one before has now arrived. */
void rtk_settle_entities(rtk_world *world);
/* As a tick ends. */
void rtk_finish_reparenting(rtk_world *world);

#endif
