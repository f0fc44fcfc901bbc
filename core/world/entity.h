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

/* In world space: as simulated, and as drawn. They differ only if the world interpolates. */
rtk_transform rtk_entity_placed(const rtk_world *world, const rtk_entity_state *entity);
rtk_transform rtk_entity_shown(const rtk_world *world, const rtk_entity_state *entity);

/* Changes whenever it, or one of its ancestors, is warped. */
uint32_t rtk_entity_warps(const rtk_world *world, const rtk_entity_state *entity);

/* Every move goes through one of these two: relative to the parent, or in world space. They take
 * checked values, and either may be NULL. */
void rtk_entity_place_local(rtk_world *world, const rtk_entity_state *entity,
                            const rtk_vec3 *position, const rtk_quat *rotation);
void rtk_entity_place(rtk_world *world, const rtk_entity_state *entity, const rtk_vec3 *position,
                      const rtk_quat *rotation);

/* As a tick starts: what moved in the one before has now arrived. */
void rtk_settle_entities(rtk_world *world);

#endif
