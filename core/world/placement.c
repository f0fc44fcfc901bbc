/* Where entities are, locally and in the world. */
#include "world/ancestry.h"
#include "world/property.h"

rtk_transform rtk_entity_to_world(const rtk_world *world, const rtk_entity_state *entity,
                                  rtk_transform inside) {
    for (int walked = 0; entity; entity = rtk_entity_parent(world, entity), walked++) {
        if (walked == RTK_NEAR_ANCESTORS) {
            rtk_ancestry rest = rtk_ancestry_placed(world, entity);
            return rtk_ancestry_apply(&rest, inside);
        }
        rtk_transform local = rtk_entity_local(entity);
        inside = rtk_transform_mul(&local, &inside);
    }
    return inside;
}

rtk_transform rtk_entity_placed(const rtk_world *world, const rtk_entity_state *entity) {
    const rtk_entity_state *parent = rtk_entity_parent(world, entity);
    return parent ? rtk_entity_to_world(world, parent, rtk_entity_local(entity))
                  : rtk_entity_local(entity);
}

rtk_vec3 rtk_entity_vector_to_world(const rtk_world *world, const rtk_entity_state *entity,
                                    rtk_vec3 vector) {
    for (int walked = 0; entity; entity = rtk_entity_parent(world, entity), walked++) {
        if (walked == RTK_NEAR_ANCESTORS) {
            rtk_ancestry rest = rtk_ancestry_placed(world, entity);
            return rtk_mat4_vector(&rest.matrix, vector);
        }
        vector = rtk_quat_rotate(entity->def.rotation, rtk_vec3_mul(vector, entity->def.scale));
    }
    return vector;
}

/* Scaled and turned ancestors make shear, so it solves for the entity's three axes. */
rtk_vec3 rtk_entity_vector_from_world(const rtk_world *world, const rtk_entity_state *entity,
                                      rtk_vec3 vector) {
    if (rtk_entity_parent(world, entity)) {
        rtk_vec3 x = rtk_entity_vector_to_world(world, entity, RTK_X);
        rtk_vec3 y = rtk_entity_vector_to_world(world, entity, RTK_Y);
        rtk_vec3 z = rtk_entity_vector_to_world(world, entity, RTK_Z);
        rtk_vec3 volumes = {rtk_vec3_dot(vector, rtk_vec3_cross(y, z)),
                            rtk_vec3_dot(vector, rtk_vec3_cross(z, x)),
                            rtk_vec3_dot(vector, rtk_vec3_cross(x, y))};
        float whole = rtk_vec3_dot(x, rtk_vec3_cross(y, z));
        if (isnormal(whole))
            return rtk_vec3_scale(volumes, 1 / whole);
    }
    rtk_transform axes = rtk_entity_placed(world, entity);
    axes.position = RTK_ZERO;
    return rtk_transform_inverse_point(&axes, vector);
}

uint32_t rtk_entity_warps(const rtk_world *world, const rtk_entity_state *entity) {
    uint32_t warps = 0;
    for (int walked = 0; entity; entity = rtk_entity_parent(world, entity), walked++) {
        if (walked == RTK_NEAR_ANCESTORS)
            return warps + rtk_ancestry_placed(world, entity).warps;
        warps += (uint32_t)entity->warps;
    }
    return warps;
}

static bool is_out_of_range(rtk_vec3 point) {
    return fabsf(point.x) > RTK_USABLE_RANGE || fabsf(point.y) > RTK_USABLE_RANGE ||
           fabsf(point.z) > RTK_USABLE_RANGE;
}

void rtk_entity_place_local(rtk_world *world, const rtk_entity_state *entity,
                            const rtk_vec3 *position, const rtk_quat *rotation) {
    rtk_entity_state *self = rtk_edit(entity);
    if (position)
        self->def.position = *position;
    if (position && is_out_of_range(*position))
        rtk_warn_of_range(world, entity);
    if (rotation)
        self->def.rotation = *rotation;
    if (world->root->def.interpolate)
        rtk_entity_moved(world, entity,
                         (position ? RTK_POSITION : 0) | (rotation ? RTK_ROTATION : 0));
}

void rtk_entity_resize(rtk_world *world, const rtk_entity_state *entity, rtk_vec3 scale) {
    ((rtk_entity_state *)rtk_edit(entity))->def.scale = scale;
    if (world->root->def.interpolate)
        rtk_entity_moved(world, entity, RTK_SCALE);
}

void rtk_entity_place(rtk_world *world, const rtk_entity_state *entity, const rtk_vec3 *position,
                      const rtk_quat *rotation) {
    const rtk_entity_state *parent = rtk_entity_parent(world, entity);
    if (!parent) {
        rtk_entity_place_local(world, entity, position, rotation);
        return;
    }
    rtk_transform above = rtk_entity_placed(world, parent);
    if (position) {
        rtk_vec3 local =
            rtk_entity_vector_from_world(world, parent, rtk_vec3_sub(*position, above.position));
        rtk_entity_place_local(world, entity, rtk_vec3_finite(local) ? &local : &RTK_ZERO, NULL);
    }
    if (rotation) {
        rtk_quat local = rtk_local_rotation(&above, *rotation);
        rtk_entity_place_local(world, entity, NULL, &local);
    }
}

/* ---- The public calls ---- */

/* Finds the entity and checks whichever of the two values are given. */
static const rtk_entity_state *require_for_move(rtk_world *world, rtk_entity entity,
                                                const rtk_vec3 *position, rtk_quat *rotation) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self || rtk_accept_place(world, position, rotation, NULL, rotation) == RTK_OK)
        return self;
    rtk_error_prepend(&world->error, "%s: ", rtk_label_of(self).text);
    return NULL;
}

rtk_status rtk_entity_set_position(rtk_world *world, rtk_entity entity, rtk_vec3 position) {
    const rtk_entity_state *self = require_for_move(world, entity, &position, NULL);
    if (!self)
        return world->error.status;
    rtk_entity_place_local(world, self, &position, NULL);
    return RTK_OK;
}

rtk_status rtk_entity_set_rotation(rtk_world *world, rtk_entity entity, rtk_quat rotation) {
    const rtk_entity_state *self = require_for_move(world, entity, NULL, &rotation);
    if (!self)
        return world->error.status;
    rtk_entity_place_local(world, self, NULL, &rotation);
    return RTK_OK;
}

rtk_status rtk_entity_warp(rtk_world *world, rtk_entity entity, const rtk_vec3 *position,
                           const rtk_quat *rotation) {
    rtk_quat turn = rotation ? *rotation : RTK_IDENTITY;
    const rtk_entity_state *self = require_for_move(world, entity, position, &turn);
    if (!self)
        return world->error.status;
    rtk_entity_place(world, self, position, rotation ? &turn : NULL);
    ((rtk_entity_state *)rtk_edit(self))->warps = (int32_t)((uint32_t)self->warps + 1);
    rtk_entity_cut(world, self, RTK_WHOLE_PLACE);
    return RTK_OK;
}

rtk_status rtk_entity_face(rtk_world *world, rtk_entity entity, rtk_vec3 direction) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status;
    rtk_value checked = rtk_vec3_value(direction);
    RTK_TRY(rtk_check_argument(world, self, "direction", &checked));
    if (!rtk_vec3_equal(direction, RTK_ZERO)) {
        rtk_quat rotation = rtk_quat_look(direction, RTK_Y);
        rtk_entity_place(world, self, NULL, &rotation);
    }
    return RTK_OK;
}

rtk_status rtk_entity_transform(rtk_world *world, rtk_entity entity, rtk_transform *out) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status;
    *out = rtk_entity_placed(world, self);
    return RTK_OK;
}
