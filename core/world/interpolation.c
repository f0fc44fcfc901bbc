/* Where entities are drawn between two ticks. */
#include "world/ancestry.h"

static rtk_transform previous_of(const rtk_entity_state *entity) {
    return (rtk_transform){entity->previous_position, entity->previous_rotation,
                           entity->previous_scale};
}

/* ---- Drawing ---- */

/* A change of sign is a flip, which must not be drawn flat on the way. */
static float scale_between(float from, float to, float share) {
    return from * to < 0 ? to : rtk_lerpf(from, to, share);
}

static rtk_transform between(rtk_transform from, rtk_transform to, float share) {
    return (rtk_transform){rtk_vec3_lerp(from.position, to.position, share),
                           rtk_quat_slerp(from.rotation, to.rotation, share),
                           {scale_between(from.scale.x, to.scale.x, share),
                            scale_between(from.scale.y, to.scale.y, share),
                            scale_between(from.scale.z, to.scale.z, share)}};
}

/* A slow rewind takes it from history, unless the entity jumped or changed its parent. */
static rtk_transform start_of_tick(const rtk_world *world, const rtk_entity_state *entity) {
    rtk_between recorded;
    if (rtk_shown_between(world, entity, &recorded)) {
        const rtk_entity_state *earlier = recorded.earlier[0].bytes;
        if (earlier->warps == entity->warps && earlier->cuts == entity->cuts &&
            earlier->object.owner == entity->object.owner)
            return rtk_entity_local(earlier);
    }
    return world->root->def.interpolate ? previous_of(entity) : rtk_entity_local(entity);
}

/* History has nothing from before the tick that made a socket, but it has the socket's holder. */
static bool parent_is_between_ticks(const rtk_world *world, const rtk_entity_state *entity) {
    const rtk_entity_state *parent = world->driver ? rtk_entity_parent(world, entity) : NULL;
    return parent && rtk_shown_share(world, parent) < 1;
}

rtk_transform rtk_entity_drawn_local(const rtk_world *world, const rtk_entity_state *entity) {
    rtk_transform local = rtk_entity_local(entity);
    float share = rtk_shown_share(world, entity);
    /* A socket builds its holder's pose, which changes caches and no state. */
    if (entity->object.owner && world->socket_shown &&
        (share < 1 || parent_is_between_ticks(world, entity)) &&
        world->socket_shown((rtk_world *)world, entity, &local))
        return local;
    return share < 1 ? between(start_of_tick(world, entity), local, share) : local;
}

rtk_transform rtk_entity_shown(const rtk_world *world, const rtk_entity_state *entity) {
    rtk_transform result = rtk_entity_drawn_local(world, entity);
    for (int walked = 0; (entity = rtk_entity_parent(world, entity)); walked++) {
        if (walked == RTK_NEAR_ANCESTORS) {
            rtk_ancestry rest = rtk_ancestry_shown(world, entity);
            return rtk_ancestry_apply(&rest, result);
        }
        rtk_transform parent = rtk_entity_drawn_local(world, entity);
        result = rtk_transform_mul(&parent, &result);
    }
    return result;
}

rtk_status rtk_entity_matrix(rtk_world *world, rtk_entity entity, rtk_mat4 *out) {
    const rtk_entity_state *at = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!at)
        return world->error.status;
    rtk_transform local = rtk_entity_drawn_local(world, at);
    *out = rtk_mat4_from_transform(&local);
    for (int walked = 0; (at = rtk_entity_parent(world, at)); walked++) {
        if (walked == RTK_NEAR_ANCESTORS) {
            rtk_ancestry rest = rtk_ancestry_shown(world, at);
            *out = rtk_mat4_mul(&rest.matrix, out);
            break;
        }
        local = rtk_entity_drawn_local(world, at);
        rtk_mat4 parent = rtk_mat4_from_transform(&local);
        *out = rtk_mat4_mul(&parent, out);
    }
    return RTK_OK;
}

/* ---- Keeping the previous place ---- */

static void set_previous(const rtk_entity_state *entity, rtk_transform place, unsigned parts) {
    if (parts & RTK_POSITION)
        rtk_write(entity, &entity->previous_position, &place.position, sizeof place.position);
    if (parts & RTK_ROTATION)
        rtk_write(entity, &entity->previous_rotation, &place.rotation, sizeof place.rotation);
    if (parts & RTK_SCALE)
        rtk_write(entity, &entity->previous_scale, &place.scale, sizeof place.scale);
}

void rtk_settle_entities(rtk_world *world) {
    if (!world->root->def.interpolate)
        return;
    const rtk_pool *pool = rtk_pool_of(world, &rtk_entity_kind);
    RTK_EACH_CHANGED (rtk_entity_state, entity, pool, world->settled_revision) {
        if (rtk_runs(world, entity))
            set_previous(entity, rtk_entity_local(entity), RTK_WHOLE_PLACE);
    }
    /* Those that a rewind holds have yet to be settled. */
    if (!world->driver)
        world->settled_revision = world->store.revision;
}

/* ---- A change of parent ----
 *
 * A script that boards a platform sets the parent, and then puts the entity back where it was. Such
 * an entity travels on through the tick. For any other, the change of parent is a jump. */

typedef struct rtk_reparented {
    rtk_id entity;
    rtk_transform previous, before; /* In the world: as the tick began, and at the change. */
    unsigned kept;                  /* The parts that have been as `before` since. */
} reparented;

static reparented *find_reparented(const rtk_world *world, const rtk_entity_state *entity) {
    const rtk_map_entry *entry =
        world->reparented.count ? rtk_map_find(&world->reparented_by_id, entity->object.id) : NULL;
    return entry ? &world->reparented.items[entry->number] : NULL;
}

static rtk_transform previous_in_world(const rtk_world *world, const rtk_entity_state *entity) {
    rtk_transform result = RTK_NO_TRANSFORM;
    for (; entity; entity = rtk_entity_parent(world, entity)) {
        const reparented *change = find_reparented(world, entity);
        if (change && change->kept & RTK_POSITION)
            return rtk_transform_mul(&change->previous, &result);
        rtk_transform local = change ? rtk_entity_local(entity) : previous_of(entity);
        result = rtk_transform_mul(&local, &result);
    }
    return result;
}

/* It allows for the rounding of a trip through the parent's space. */
static bool is_near(rtk_vec3 a, rtk_vec3 b) {
    return rtk_vec3_distance(a, b) <= 1e-3F + 1e-6F * rtk_vec3_length(a);
}

static void note_kept(const rtk_world *world, const rtk_entity_state *entity, reparented *change) {
    const double degrees = 0.01;
    rtk_transform now = rtk_entity_placed(world, entity);
    if (is_near(now.position, change->before.position))
        change->kept |= RTK_POSITION;
    if (rtk_quat_angle(now.rotation, change->before.rotation) <= degrees)
        change->kept |= RTK_ROTATION;
}

rtk_status rtk_entity_reparent(rtk_world *world, const rtk_entity_state *entity, rtk_id parent) {
    if (!world->root->def.interpolate || !world->in_tick || parent == entity->object.owner)
        return rtk_set_owner(entity, parent);
    reparented fresh = {entity->object.id, previous_in_world(world, entity),
                        rtk_entity_placed(world, entity)};
    reparented *change = find_reparented(world, entity);
    size_t count = world->reparented.count;
    if (!rtk_array_reserve(&world->allocator, &world->reparented, count + !change) ||
        !rtk_map_reserve(&world->allocator, &world->reparented_by_id, count + 1))
        return rtk_out_of_memory(&world->error);
    RTK_TRY(rtk_set_owner(entity, parent));
    if (!change)
        rtk_map_insert(NULL, &world->reparented_by_id, fresh.entity)->number =
            world->reparented.count++;
    change = find_reparented(world, entity);
    *change = fresh;
    note_kept(world, entity, change);
    return RTK_OK;
}

bool rtk_reparenting_jumps(const rtk_world *world, const rtk_entity_state *entity) {
    for (; entity && world->reparented.count; entity = rtk_entity_parent(world, entity)) {
        const reparented *change = find_reparented(world, entity);
        if (change && !(change->kept & RTK_POSITION))
            return true;
    }
    return false;
}

void rtk_shift_reparented(rtk_world *world, rtk_vec3 by) {
    for (size_t i = 0; i < world->reparented.count; i++) {
        reparented *change = &world->reparented.items[i];
        change->previous.position = rtk_vec3_add(change->previous.position, by);
        change->before.position = rtk_vec3_add(change->before.position, by);
    }
}

void rtk_finish_reparenting(rtk_world *world) {
    if (!world->reparented.count)
        return;
    for (size_t i = 0; i < world->reparented.count; i++) {
        const reparented *change = &world->reparented.items[i];
        const rtk_entity_state *entity = rtk_lookup(world, change->entity, &rtk_entity_kind);
        if (!entity || !world->root->def.interpolate)
            continue;
        rtk_transform above = previous_in_world(world, rtk_entity_parent(world, entity));
        rtk_transform start = {rtk_transform_inverse_point(&above, change->previous.position),
                               rtk_local_rotation(&above, change->previous.rotation)};
        unsigned kept = rtk_vec3_finite(start.position) ? change->kept : 0;
        set_previous(entity, rtk_entity_local(entity), RTK_WHOLE_PLACE);
        set_previous(entity, start, kept);
    }
    world->reparented.count = 0;
    rtk_map_clear(&world->reparented_by_id);
}

/* ---- Moves and jumps ---- */

void rtk_entity_moved(rtk_world *world, const rtk_entity_state *entity, unsigned parts) {
    reparented *change = find_reparented(world, entity);
    if (change)
        note_kept(world, entity, change);
    /* Only what a tick moves is interpolated. Any other move is seen at once. */
    if (!world->in_tick)
        set_previous(entity, rtk_entity_local(entity), parts);
}

void rtk_entity_cut(rtk_world *world, const rtk_entity_state *entity, unsigned parts) {
    if (!world->root->def.interpolate)
        return;
    reparented *change = find_reparented(world, entity);
    if (change) {
        rtk_transform now = rtk_entity_placed(world, entity);
        if (parts & RTK_POSITION)
            change->previous.position = now.position;
        if (parts & RTK_ROTATION)
            change->previous.rotation = now.rotation;
    }
    ((rtk_entity_state *)rtk_edit(entity))->cuts++;
    set_previous(entity, rtk_entity_local(entity), parts);
}
