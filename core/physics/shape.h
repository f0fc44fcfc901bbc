/* Shapes as state. An entity owns at most one. */
#ifndef RTK_PHYSICS_SHAPE_H
#define RTK_PHYSICS_SHAPE_H

#include "world/entity.h"

#include <retake/physics.h>

RTK_STATE_BEGIN
typedef struct rtk_shape {
    rtk_object object;
    rtk_shape_def def;
    /* Where triggers last saw its entity. Kept only while the world has any. */
    rtk_vec3 seen_at;
    rtk_quat seen_rotation;
    int32_t seen_warps;
    bool seen;
    uint8_t unused[3];
    float seen_error; /* Shifts of the origin may have put `seen_at` off by this many metres. */
} rtk_shape;

/* For an entity with a parent, the shape also keeps these, from the entity upwards. */
typedef struct rtk_link {
    rtk_id entity;
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 scale;
} rtk_link;
RTK_STATE_END

enum { RTK_SEEN_LINKS };

extern const rtk_kind rtk_shape_kind;

static inline const rtk_shape *rtk_shape_of(const rtk_world *world, rtk_id entity) {
    return rtk_first_owned(world, entity, &rtk_shape_kind);
}

#endif
