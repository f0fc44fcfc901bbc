/* A sequencer's origin, and keeping its tracks on one that moves. */
#include "sequence/origin.h"

#include "sequence/values.h"
#include "world/ancestry.h"
#include "world/breaks.h"

#include <string.h>

/* Each round lets one more sequencer stand on what another has placed. */
enum { MOST_ROUNDS = 16 };

static void find_shear(const rtk_transform *place, const rtk_mat4 *exact, rtk_vec3 *shear) {
    rtk_mat4 plain = rtk_mat4_from_transform(place);
    for (size_t axis = 0; axis < 3; axis++) {
        const float *a = exact->m + 4 * axis, *b = plain.m + 4 * axis;
        shear[axis] = (rtk_vec3){a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    }
}

static rtk_mat4 matrix_of(const rtk_transform *place, const rtk_vec3 *shear) {
    rtk_mat4 matrix = rtk_mat4_from_transform(place);
    for (size_t axis = 0; axis < 3; axis++) {
        float *column = matrix.m + 4 * axis;
        column[0] += shear[axis].x;
        column[1] += shear[axis].y;
        column[2] += shear[axis].z;
    }
    return matrix;
}

rtk_origin_place rtk_find_origin(const rtk_world *world, const rtk_sequencer_state *self,
                                 bool as_drawn) {
    rtk_id id = self->def.origin.id;
    const rtk_entity_state *entity = id ? rtk_lookup(world, id, &rtk_entity_kind) : NULL;
    if (!entity)
        return (rtk_origin_place){RTK_ZERO, RTK_IDENTITY, RTK_ONE};
    rtk_transform place =
        as_drawn ? rtk_entity_shown(world, entity) : rtk_entity_placed(world, entity);
    rtk_origin_place found = {place.position, place.rotation,
                              self->def.use_origin_scale ? place.scale : RTK_ONE};
    if (self->def.use_origin_scale && rtk_entity_parent(world, entity)) {
        rtk_ancestry exact =
            as_drawn ? rtk_ancestry_shown(world, entity) : rtk_ancestry_placed(world, entity);
        find_shear(&place, &exact.matrix, found.shear);
    }
    for (; entity; entity = rtk_entity_parent(world, entity))
        found.jumps += entity->cuts;
    return found;
}

/* The scene of an origin that is gone jumps to the world's own. */
static bool has_jumped(const rtk_world *world, const rtk_sequencer_state *self,
                       const rtk_origin_place *now, uint32_t jumps_before) {
    const rtk_entity_state *entity = rtk_lookup(world, self->def.origin.id, &rtk_entity_kind);
    if (!entity)
        return !rtk_origin_equal(now, &self->placed_origin);
    return now->jumps != jumps_before || rtk_reparenting_jumps(world, entity);
}

bool rtk_note_origin(rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_origin_place now = rtk_find_origin(pass->world, self, false);
    bool has_moved = !rtk_origin_equal(&now, &self->placed_origin);
    pass->origin_jumped = has_jumped(pass->world, self, &now, self->placed_origin.jumps);
    rtk_write(self, &self->placed_origin, &now, sizeof now);
    rtk_write(self, &self->shown_origin, &now, sizeof now);
    return has_moved;
}

static bool is_child(const rtk_world *world, const void *object) {
    return rtk_kind_of(object) == &rtk_entity_kind && rtk_entity_parent(world, object);
}

static bool is_same(const rtk_scene_space *a, const rtk_scene_space *b) {
    for (size_t i = 0; a->takes_scale && i < RTK_COUNT(a->matrix.m); i++) {
        if (a->matrix.m[i] != b->matrix.m[i])
            return false;
    }
    return rtk_vec3_equal(a->place.position, b->place.position) &&
           rtk_quat_equal(a->place.rotation, b->place.rotation) &&
           rtk_vec3_equal(a->place.scale, b->place.scale);
}

/* A child's place is relative to its parent, which the origin has already moved. */
bool rtk_origin_for(const rtk_pass *pass, const void *object, rtk_scene_space *out) {
    const rtk_sequencer_def *def = &pass->sequencer->def;
    const rtk_origin_place *at = pass->origin ? pass->origin : &pass->sequencer->placed_origin;
    rtk_transform stage = {at->position, at->rotation, at->scale};
    rtk_transform offset = {def->origin_position, def->origin_rotation, RTK_ONE};
    bool is_staged = def->origin.id && def->origin.id != ((const rtk_object *)object)->id;
    *out = (rtk_scene_space){is_staged ? rtk_transform_mul(&stage, &offset) : offset,
                             is_staged && def->use_origin_scale};
    if (out->takes_scale) {
        rtk_mat4 outer = matrix_of(&stage, at->shear), inner = rtk_mat4_from_transform(&offset);
        out->matrix = rtk_mat4_mul(&outer, &inner);
    }
    return (out->takes_scale || !is_same(out, &(rtk_scene_space){RTK_NO_TRANSFORM})) &&
           !is_child(pass->world, object);
}

rtk_vec3 rtk_origin_point(const rtk_scene_space *origin, rtk_vec3 point) {
    return origin->takes_scale ? rtk_mat4_point(&origin->matrix, point)
                               : rtk_transform_point(&origin->place, point);
}

rtk_vec3 rtk_origin_vector(const rtk_scene_space *origin, rtk_vec3 vector) {
    return origin->takes_scale ? rtk_mat4_vector(&origin->matrix, vector)
                               : rtk_quat_rotate(origin->place.rotation, vector);
}

/* An entity turns as a child would. A camera has no scale to stretch or mirror its view, so it is
 * aimed at the new place of what it looked at. */
rtk_quat rtk_origin_turn(const rtk_scene_space *origin, const void *object, rtk_quat rotation) {
    if (rtk_kind_of(object) == &rtk_entity_kind || !origin->takes_scale)
        return rtk_quat_mul(origin->place.rotation,
                            rtk_quat_reflect(rotation, origin->place.scale));
    return rtk_quat_look(rtk_origin_vector(origin, rtk_quat_rotate(rotation, RTK_Z)),
                         rtk_origin_vector(origin, rtk_quat_rotate(rotation, RTK_Y)));
}

/* ---- Values that were kept in this tick ---- */

rtk_status rtk_note_kept_place(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_object *object, rtk_value value, float share) {
    if (!pass->sequencer->def.origin.id || is_child(pass->world, object))
        return RTK_OK;
    rtk_kept_place kept = {pass->sequencer->object.id,
                           object->id,
                           (uint32_t)(channel - pass->sequence->channels.items),
                           share,
                           value,
                           pass->sequencer->placed_origin.jumps};
    rtk_origin_for(pass, object, &kept.origin);
    return rtk_array_push(&pass->world->allocator, &pass->context->kept_places, kept)
               ? RTK_OK
               : rtk_out_of_memory(&pass->world->error);
}

/* The inverse of such a matrix is mostly rounding error. */
static bool is_flat(const rtk_scene_space *origin) {
    const float least_volume = 1e-5F;
    rtk_vec3 x = rtk_vec3_unit_or(rtk_origin_vector(origin, RTK_X), RTK_ZERO);
    rtk_vec3 y = rtk_vec3_unit_or(rtk_origin_vector(origin, RTK_Y), RTK_ZERO);
    rtk_vec3 z = rtk_vec3_unit_or(rtk_origin_vector(origin, RTK_Z), RTK_ZERO);
    return fabsf(rtk_vec3_dot(rtk_vec3_cross(x, y), z)) < least_volume;
}

static rtk_vec3 point_within(const rtk_scene_space *origin, rtk_vec3 point) {
    rtk_vec3 scale = origin->place.scale;
    if (!origin->takes_scale || scale.x * scale.y * scale.z == 0)
        return rtk_transform_inverse_point(&origin->place, point);
    rtk_mat4 back = rtk_mat4_inverse(&origin->matrix);
    rtk_vec3 exact = rtk_mat4_point(&back, point);
    return rtk_vec3_finite(exact) && !is_flat(origin) ? exact : RTK_ZERO;
}

static rtk_value carried(const rtk_kept_place *kept, const rtk_scene_space *origin) {
    rtk_quat turn =
        rtk_quat_mul(origin->place.rotation, rtk_quat_inverse(kept->origin.place.rotation));
    if (kept->value.type == RTK_TYPE_QUAT)
        return rtk_quat_value(
            rtk_quat_slerp(kept->value.quat, rtk_quat_mul(turn, kept->value.quat), kept->share));
    rtk_vec3 within = point_within(&kept->origin, kept->value.vec3);
    rtk_vec3 moved = rtk_origin_point(origin, within);
    if (origin->takes_scale) {
        /* What is lost on the way into a thin or flat scene still moves and turns with it. */
        rtk_vec3 lost = rtk_vec3_sub(kept->value.vec3, rtk_origin_point(&kept->origin, within));
        moved = rtk_vec3_add(moved, rtk_quat_rotate(turn, lost));
    }
    return rtk_vec3_value(rtk_vec3_lerp(kept->value.vec3, moved, kept->share));
}

/* A value that anything else has written since is left alone. It says whether the origin moved. */
static bool carry(rtk_world *world, rtk_kept_place *kept) {
    const rtk_sequencer_state *self = rtk_lookup(world, kept->sequencer, &rtk_sequencer_kind);
    const rtk_object *object = rtk_lookup_any(world, kept->object);
    if (!self || !object || !rtk_alive(world, self->def.origin.id) ||
        rtk_channel_is_active(world, kept->sequencer, kept->channel))
        return false;
    rtk_origin_place place = rtk_find_origin(world, self, false);
    rtk_pass pass = rtk_pass_of(world, self);
    pass.origin = &place;
    const char *path = pass.sequence->channels.items[kept->channel].path;
    rtk_scene_space origin;
    rtk_outlet outlet;
    rtk_origin_for(&pass, object, &origin);
    if (is_child(world, object) || is_same(&origin, &kept->origin) ||
        rtk_outlet_find(world, object->id, path, &outlet) != RTK_OK ||
        !rtk_outlet_holds(world, &outlet, kept->value))
        return false;
    kept->value = carried(kept, &origin);
    kept->origin = origin;
    rtk_defer(world, rtk_outlet_write(world, &outlet, kept->value));
    unsigned parts = rtk_interpolated_parts(world, &outlet.property);
    if (parts && has_jumped(world, self, &place, kept->jumps))
        rtk_entity_cut(world, (const rtk_entity_state *)object, parts);
    return true;
}

/* ---- Following ---- */

static bool is_placed_by_origin(const rtk_pass *pass, const rtk_track_channel *channel) {
    return channel->player == &rtk_value_player &&
           (strcmp(channel->path, "position") == 0 || strcmp(channel->path, "rotation") == 0 ||
            (pass->sequencer->def.use_origin_scale && strcmp(channel->path, "scale") == 0));
}

static rtk_status place_again(const rtk_pass *pass) {
    rtk_placements rest;
    RTK_TRY(rtk_active_placements(pass, &rest));
    while (rest.count) {
        const rtk_track_channel *channel = rtk_channel_at(pass, rest.items[0]);
        rtk_placements own = rtk_next_channel_placements(pass, &rest);
        if (is_placed_by_origin(pass, channel))
            channel->player->play(pass, channel, own);
    }
    rtk_apply_values(pass);
    return RTK_OK;
}

bool rtk_follow_origin(rtk_world *world, const rtk_sequencer_state *self) {
    if (!self->def.origin.id || self->status == RTK_SEQUENCER_STOPPED)
        return false;
    rtk_pass pass = rtk_pass_of(world, self);
    if (!rtk_note_origin(&pass))
        return false;
    pass.context->is_evaluating = true;
    rtk_defer(world, place_again(&pass));
    pass.context->is_evaluating = false;
    return true;
}

void rtk_follow_origins(rtk_world *world, const rtk_step *step) {
    (void)step;
    const rtk_sequence_context *context = rtk_system_context(world, &rtk_sequence_system);
    bool any_moved = true;
    for (int round = 0; round < MOST_ROUNDS && any_moved; round++) {
        any_moved = false;
        for (size_t i = 0; i < context->kept_places.count; i++)
            any_moved |= carry(world, &context->kept_places.items[i]);
        RTK_EACH_RUNNING (rtk_sequencer_state, self, world, &rtk_sequencer_kind)
            any_moved |= rtk_follow_origin(world, self);
    }
}
