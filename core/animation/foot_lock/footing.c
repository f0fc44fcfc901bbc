#include "animation/foot_lock/footing.h"

#include <retake/physics.h>

/* ---- Since the last tick ---- */

/* Ground that has not moved gives exactly zero. */
static rtk_vec3 move_of_ground(const rtk_ground_motion *motion, rtk_vec3 point) {
    rtk_vec3 arm = rtk_vec3_sub(point, motion->pivot);
    return rtk_vec3_add(motion->shift, rtk_vec3_sub(rtk_quat_rotate(motion->spin, arm), arm));
}

rtk_ground_motion rtk_ground_motion_of(const rtk_world *world, const rtk_entity_state *entity,
                                       const rtk_footing *footing, float farthest) {
    const rtk_ground_motion unknown = {.spin = RTK_IDENTITY};
    if (!footing->is_known || footing->warps != rtk_entity_warps(world, entity))
        return unknown;
    rtk_ground_motion motion = {footing->ground_position, .spin = RTK_IDENTITY, .is_known = true};
    const rtk_entity_state *ground = rtk_lookup(world, footing->ground, &rtk_entity_kind);
    if (ground) {
        rtk_transform deck = rtk_entity_placed(world, ground);
        motion.shift = rtk_vec3_sub(deck.position, footing->ground_position);
        if (!rtk_quat_equal(deck.rotation, footing->ground_rotation))
            motion.spin = rtk_quat_normalize(
                rtk_quat_mul(deck.rotation, rtk_quat_inverse(footing->ground_rotation)));
    }
    rtk_vec3 moved = rtk_vec3_sub(rtk_entity_placed(world, entity).position, footing->position);
    motion.travel = rtk_entity_vector_from_world(
        world, entity, rtk_vec3_sub(moved, move_of_ground(&motion, footing->position)));
    return rtk_vec3_length(motion.travel) <= farthest ? motion : unknown;
}

rtk_foot_anchor rtk_carry_anchor(const rtk_ground_motion *motion, rtk_foot_anchor anchor) {
    return (rtk_foot_anchor){rtk_vec3_add(anchor.point, move_of_ground(motion, anchor.point)),
                             rtk_quat_rotate(motion->spin, anchor.heading)};
}

/* ---- Now ---- */

/* A character that walks while it keeps its place in its parent is being moved by that parent. One
 * that has ever moved within its parent is walking on it. */
static void judge_parent(rtk_footing *self, const rtk_footing_step *step) {
    const rtk_entity_state *entity = step->entity;
    if (self->parent != entity->object.owner || !self->is_known) {
        self->parent = entity->object.owner;
        self->parent_role = RTK_PARENT_UNKNOWN;
        self->seat = self->parent ? entity->def.position : RTK_ZERO;
        /* One that boards a deck in mid-stride has had no tick yet in which to move on it. */
        if (self->is_known)
            return;
    }
    if (!self->parent || self->parent_role == RTK_PARENT_IS_GROUND)
        return;
    if (!rtk_vec3_equal(rtk_level(self->seat), rtk_level(entity->def.position)))
        self->parent_role = RTK_PARENT_IS_GROUND;
    else if (step->strides)
        self->parent_role = RTK_PARENT_IS_BODY;
}

/* It looks from the knees to a step's height below the feet. */
static rtk_status look_down(const rtk_footing_step *step, rtk_vec3 position, rtk_hit *hit) {
    rtk_vec3 hips =
        rtk_entity_vector_to_world(step->world, step->entity, (rtk_vec3){0, step->hip_height, 0});
    rtk_entity entity = {step->entity->object.id};
    rtk_ray ray = {rtk_vec3_add_scaled(position, hips, 0.5F), rtk_vec3_scale(hips, -1),
                   0.9F * rtk_vec3_length(hips), .filter = {&entity, 1}};
    *hit = (rtk_hit){0};
    return rtk_vec3_finite(ray.from) ? rtk_raycast(step->world, &ray, hit) : RTK_OK;
}

/* With no solid to tell it, only gravity tells a jump from a climb. */
static void watch_for_fall(rtk_footing *self, const rtk_footing_step *step, bool has_solid) {
    const float least_gravity = 4; /* It is in hip heights a second, each second. */
    if (!step->motion->is_known || !(step->dt > 0))
        return;
    float climb = has_solid ? 0 : (float)(step->motion->travel.y / step->dt);
    bool falls = !has_solid && self->climb - climb > least_gravity * step->hip_height * step->dt;
    self->falling_ticks = falls ? (uint8_t)(self->falling_ticks + !rtk_is_airborne(self)) : 0;
    self->climb = climb;
}

rtk_status rtk_find_footing(rtk_footing *self, const rtk_footing_step *step) {
    const rtk_world *world = step->world;
    rtk_transform placed = rtk_entity_placed(world, step->entity);
    const rtk_entity_state *parent = rtk_entity_parent(world, step->entity);
    judge_parent(self, step);
    rtk_hit hit;
    RTK_TRY(look_down(step, placed.position, &hit));
    watch_for_fall(self, step, hit.found);

    const rtk_entity_state *ground =
        hit.found ? rtk_lookup(world, hit.entity.id, &rtk_entity_kind) : NULL;
    if (!ground && parent)
        ground =
            self->parent_role == RTK_PARENT_IS_BODY ? rtk_entity_parent(world, parent) : parent;
    rtk_transform deck = ground ? rtk_entity_placed(world, ground) : RTK_NO_TRANSFORM;
    self->ground = ground ? ground->object.id : 0;
    self->position = placed.position;
    self->ground_position = deck.position;
    self->ground_rotation = deck.rotation;
    self->warps = rtk_entity_warps(world, step->entity);
    self->is_known = true;
    return RTK_OK;
}
