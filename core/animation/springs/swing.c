/* The algorithm is that of VRMC_springBone. Its result depends on the frame rate, and artists tune
 * it at 60 frames a second. So a longer tick is cut into such frames, and a shorter one takes its
 * share of the change that a whole frame would make. */
#include "animation/springs/swing.h"

enum { FRAMES_A_SECOND = 60, MOST_FRAMES_A_TICK = 240 };

static rtk_vec3 with_length(rtk_vec3 vector, float length, rtk_vec3 fallback) {
    return rtk_vec3_scale(rtk_vec3_unit_or(vector, rtk_vec3_unit_or(fallback, RTK_ZERO)), length);
}

/* ---- Colliders ---- */

/* A normal goes by the inverse of a scale, so that it stays at right angles to its plane. */
static rtk_vec3 normal_in_model(const rtk_transform *node, rtk_vec3 normal) {
    rtk_transform scaling = {RTK_ZERO, RTK_IDENTITY, node->scale};
    rtk_vec3 scaled = rtk_transform_inverse_point(&scaling, normal);
    return rtk_vec3_unit_or(rtk_quat_rotate(node->rotation, scaled), RTK_ZERO);
}

/* Returns the shortest move that takes a ball clear of the collider, or zero. */
static rtk_vec3 push_from(const rtk_spring_collider *collider, const rtk_transform *node,
                          rtk_vec3 ball, float radius) {
    rtk_vec3 start = rtk_transform_point(node, collider->offset);
    rtk_vec3 away = rtk_vec3_sub(ball, start);
    if (collider->shape == RTK_SPRING_PLANE) {
        rtk_vec3 normal = normal_in_model(node, collider->normal);
        return rtk_vec3_scale(normal, rtk_maxf(radius - rtk_vec3_dot(away, normal), 0));
    }
    if (collider->shape == RTK_SPRING_CAPSULE) {
        rtk_vec3 axis = rtk_vec3_sub(rtk_transform_point(node, collider->tail), start);
        float along = rtk_vec3_dot(away, axis), whole = rtk_vec3_dot(axis, axis);
        if (along > 0)
            away = rtk_vec3_add_scaled(away, axis, along < whole ? -along / whole : -1);
    }
    float distance = rtk_vec3_length(away);
    float move = collider->inside ? rtk_minf(collider->radius - radius - distance, 0)
                                  : rtk_maxf(collider->radius + radius - distance, 0);
    return move == 0 ? RTK_ZERO : with_length(away, move, RTK_ZERO);
}

/* Colliders mostly travel with the bone, so within a tick they keep their place beside its head. */
static rtk_vec3 collide(const rtk_swing_step *step, rtk_vec3 bone, float length) {
    const rtk_spring_collider *colliders = step->model->contents.springs->colliders;
    for (uint32_t i = 0; i < step->spring->collider_count; i++) {
        const rtk_spring_collider *collider = &colliders[step->spring->colliders[i]];
        const rtk_transform *node =
            &step->joints[step->model->skeleton.joint_of_node[collider->node]];
        rtk_vec3 push =
            push_from(collider, node, rtk_vec3_add(step->head, bone), step->spring->radius);
        if (!rtk_vec3_equal(push, RTK_ZERO))
            bone = with_length(rtk_vec3_add(bone, push), length, bone);
    }
    return bone;
}

/* ---- Moving ---- */

/* The head would move by `carried` in a whole frame, of which this takes `share`. */
static void take_frame(rtk_swing *self, const rtk_swing_step *step, rtk_vec3 rest, rtk_vec3 carried,
                       float share) {
    const rtk_spring *spring = step->spring;
    float length = rtk_vec3_length(step->rest);
    rtk_vec3 force = rtk_vec3_add(with_length(rest, spring->stiffness, step->rest), step->pull);
    rtk_vec3 move = rtk_vec3_add_scaled(rtk_vec3_scale(self->velocity, 1 - spring->drag), force,
                                        1.0F / FRAMES_A_SECOND);
    rtk_vec3 bone =
        with_length(rtk_vec3_add(self->bone, rtk_vec3_sub(move, carried)), length, step->rest);
    if (share < 1) {
        rtk_vec3 turning = rtk_vec3_lerp(rtk_vec3_sub(self->velocity, carried),
                                         rtk_vec3_sub(bone, self->bone), share);
        bone = with_length(rtk_vec3_add_scaled(self->bone, turning, share), length, step->rest);
    }
    rtk_vec3 clear = collide(step, bone, length);
    /* A push out of a collider gives the speed that it would in a whole frame, and no more. Only
     * the part of it that stops this frame's own motion counts at the rate of that motion. */
    rtk_vec3 moved = rtk_vec3_sub(bone, self->bone), push = rtk_vec3_sub(clear, bone);
    float depth = rtk_vec3_length(push), stopping = rtk_minf(rtk_vec3_length(moved), depth);
    rtk_vec3 kick = with_length(push, stopping / share + depth - stopping, RTK_ZERO);
    self->velocity = rtk_vec3_add(rtk_vec3_add_scaled(carried, moved, 1 / share), kick);
    self->bone = clear;
}

void rtk_swing_advance(rtk_swing *swing, const rtk_swing_step *step) {
    double frames = rtk_min(step->seconds * FRAMES_A_SECOND, MOST_FRAMES_A_TICK);
    int count = (int)ceil(frames - RTK_TIME_TOLERANCE);
    rtk_vec3 travel = rtk_vec3_sub(step->head, swing->head);
    for (int i = 1; i <= count; i++)
        take_frame(swing, step, rtk_vec3_lerp(swing->rest, step->rest, (float)i / (float)count),
                   rtk_vec3_scale(travel, (float)(1 / frames)), (float)(frames / count));
    swing->head = step->head;
    swing->rest = step->rest;
    /* A move or a force that is too large for a float must not spoil the state for good. */
    if (!rtk_vec3_finite(swing->bone) || !rtk_vec3_finite(swing->velocity))
        *swing = (rtk_swing){step->head, step->rest, step->rest};
}
