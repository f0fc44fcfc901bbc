/* Where entities are: locally, in the world, and as drawn between ticks. */
#include "world/entity.h"
#include "world/property.h"

typedef rtk_transform local_transform(const rtk_world *world, const rtk_entity_state *entity);

static rtk_transform simulated(const rtk_world *world, const rtk_entity_state *entity) {
    (void)world;
    return (rtk_transform){entity->def.position, entity->def.rotation, entity->def.scale};
}

static rtk_transform drawn(const rtk_world *world, const rtk_entity_state *entity) {
    rtk_transform local = simulated(world, entity);
    rtk_between between;
    if (rtk_shown_between(world, entity, &between)) {
        const rtk_entity_state *earlier = between.share < 1 ? between.earlier[0].bytes : NULL;
        if (earlier && earlier->warps == entity->warps &&
            earlier->object.owner == entity->object.owner) {
            local.position = rtk_vec3_lerp(earlier->def.position, local.position, between.share);
            local.rotation = rtk_quat_slerp(earlier->def.rotation, local.rotation, between.share);
            local.scale = rtk_vec3_lerp(earlier->def.scale, local.scale, between.share);
        }
    } else if (world->root->def.interpolate) {
        float shown = (float)world->frame_clock->shown;
        local.position = rtk_vec3_lerp(entity->previous_position, local.position, shown);
        local.rotation = rtk_quat_slerp(entity->previous_rotation, local.rotation, shown);
    }
    return local;
}

static rtk_transform in_world(const rtk_world *world, const rtk_entity_state *entity,
                              local_transform *local_of) {
    rtk_transform result = local_of(world, entity);
    while ((entity = rtk_entity_parent(world, entity))) {
        rtk_transform parent = local_of(world, entity);
        result = rtk_transform_mul(&parent, &result);
    }
    return result;
}

static rtk_mat4 matrix_in_world(const rtk_world *world, const rtk_entity_state *entity,
                                local_transform *local_of) {
    rtk_transform local = local_of(world, entity);
    rtk_mat4 result = rtk_mat4_from_transform(&local);
    while ((entity = rtk_entity_parent(world, entity))) {
        local = local_of(world, entity);
        rtk_mat4 parent = rtk_mat4_from_transform(&local);
        result = rtk_mat4_mul(&parent, &result);
    }
    return result;
}

rtk_transform rtk_entity_placed(const rtk_world *world, const rtk_entity_state *entity) {
    return in_world(world, entity, simulated);
}

rtk_transform rtk_entity_shown(const rtk_world *world, const rtk_entity_state *entity) {
    return in_world(world, entity, drawn);
}

uint32_t rtk_entity_warps(const rtk_world *world, const rtk_entity_state *entity) {
    uint32_t warps = 0;
    for (; entity; entity = rtk_entity_parent(world, entity))
        warps += (uint32_t)entity->warps;
    return warps;
}

void rtk_entity_place_local(rtk_world *world, const rtk_entity_state *entity,
                            const rtk_vec3 *position, const rtk_quat *rotation) {
    rtk_entity_state *self = rtk_edit(entity);
    /* Only what a tick moves is interpolated. Any other move is seen at once. */
    bool at_once = world->root->def.interpolate && !world->in_tick;
    if (position)
        self->def.position = *position;
    if (position && at_once)
        self->previous_position = *position;
    if (rotation)
        self->def.rotation = *rotation;
    if (rotation && at_once)
        self->previous_rotation = *rotation;
}

/* By the matrix where there is one to invert, since scaled and turned ancestors make shear. */
static rtk_vec3 point_in_parent(const rtk_world *world, const rtk_entity_state *parent,
                                const rtk_transform *placed, rtk_vec3 point) {
    if (rtk_entity_parent(world, parent)) {
        rtk_mat4 matrix = matrix_in_world(world, parent, simulated);
        rtk_mat4 inverse = rtk_mat4_inverse(&matrix);
        rtk_vec3 local = rtk_mat4_point(&inverse, point);
        if (rtk_vec3_finite(local))
            return local;
    }
    rtk_vec3 local = rtk_transform_inverse_point(placed, point);
    return rtk_vec3_finite(local) ? local : RTK_ZERO;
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
        rtk_vec3 local = point_in_parent(world, parent, &above, *position);
        rtk_entity_place_local(world, entity, &local, NULL);
    }
    if (rotation) {
        rtk_quat local =
            rtk_quat_normalize(rtk_quat_mul(rtk_quat_inverse(above.rotation), *rotation));
        rtk_entity_place_local(world, entity, NULL, &local);
    }
}

static void settle(const rtk_entity_state *entity) {
    if (rtk_vec3_equal(entity->previous_position, entity->def.position) &&
        rtk_quat_equal(entity->previous_rotation, entity->def.rotation))
        return;
    rtk_entity_state *self = rtk_edit(entity);
    self->previous_position = self->def.position;
    self->previous_rotation = self->def.rotation;
}

void rtk_settle_entities(rtk_world *world) {
    if (!world->root->def.interpolate)
        return;
    const rtk_pool *pool = rtk_pool_of(world, &rtk_entity_kind);
    RTK_EACH_CHANGED (rtk_entity_state, entity, pool, world->settled_revision) {
        if (rtk_runs(world, entity))
            settle(entity);
    }
    /* Those that a rewind holds have yet to be settled. */
    if (!world->driver)
        world->settled_revision = world->store.revision;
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
    if (world->root->def.interpolate)
        settle(self);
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

rtk_status rtk_entity_matrix(rtk_world *world, rtk_entity entity, rtk_mat4 *out) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status;
    *out = matrix_in_world(world, self, drawn);
    return RTK_OK;
}
