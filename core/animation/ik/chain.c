/* The chain first curls or straightens evenly until its ends are the right distance apart, and then
 * swings as a whole to the target. So it keeps the character of its animated shape, and a target
 * that moves smoothly moves it smoothly. */
#include "animation/ik/chain.h"

#include "animation/model/placing.h"

enum { CURL_STEPS = 8, HALVINGS = 20, MOST_CLOSING_ROUNDS = 48 };

typedef struct chain {
    const rtk_skeleton *skeleton;
    float *pose;
    int32_t root, end;
    int bone_count;
    float length;  /* It is in the space of the root's parent, as are the next two. */
    rtk_vec3 span; /* It leads from the root to the end. */
    rtk_vec3 area; /* It is twice the area between the chain and its span, along its normal. */
    rtk_quat end_parent; /* It is the rotation of the end's parent in that space. */
} chain;

static rtk_transform local_of(const chain *self, int32_t joint) {
    return rtk_joint_get(self->skeleton, self->pose, (uint32_t)joint);
}

static int32_t above(const chain *self, int32_t joint) {
    return rtk_joint_parent(self->skeleton, joint);
}

static rtk_vec3 in_parent(const rtk_transform *local, rtk_vec3 vector) {
    return rtk_quat_rotate(local->rotation, rtk_vec3_mul(vector, local->scale));
}

static void measure(chain *self) {
    self->end_parent = RTK_IDENTITY;
    for (int32_t joint = self->end; joint != self->root; joint = above(self, joint)) {
        rtk_vec3 bone = local_of(self, joint).position;
        rtk_transform parent = local_of(self, above(self, joint));
        rtk_vec3 span = in_parent(&parent, self->span);
        float scale = rtk_vec3_length(parent.scale) / rtk_vec3_length(RTK_ONE);
        bone = in_parent(&parent, bone);
        self->bone_count += !rtk_vec3_equal(bone, RTK_ZERO);
        self->length = self->length * scale + rtk_vec3_length(bone);
        self->area =
            rtk_vec3_add_scaled(rtk_vec3_cross(bone, span),
                                rtk_quat_rotate(parent.rotation, self->area), scale * scale);
        self->span = rtk_vec3_add(bone, span);
        self->end_parent = rtk_quat_mul(parent.rotation, self->end_parent);
    }
}

/* It is the normal of the chain's own plane. Where the chain is too straight to have one, it is
 * more and more an axis that is fixed to the root. */
static rtk_vec3 curl_axis(const chain *self) {
    const float nearly_straight = 0.02F;
    rtk_transform root = local_of(self, self->root);
    rtk_vec3 along = rtk_vec3_unit_or(self->span, RTK_Y);
    rtk_vec3 hinge = rtk_vec3_flatten(rtk_quat_rotate(root.rotation, RTK_X), along);
    if (rtk_vec3_length(hinge) < 0.5F)
        hinge = rtk_vec3_flatten(rtk_quat_rotate(root.rotation, RTK_Z), along);
    hinge = rtk_vec3_unit_or(hinge, RTK_X);
    rtk_vec3 own = rtk_vec3_scale(self->area, 1 / (self->length * self->length));
    float doubt = rtk_maxf(nearly_straight - rtk_vec3_length(own), 0);
    return rtk_vec3_unit_or(rtk_vec3_add_scaled(own, hinge, doubt), hinge);
}

/* Returns the length of the span after a bend: -1 is straight, 0 is as animated, and 1 adds a whole
 * circle. The pose changes only with `keeps`. */
static float bend_by(const chain *self, rtk_vec3 axis, float bend, bool keeps) {
    axis = rtk_quat_rotate(rtk_quat_inverse(self->end_parent), axis);
    rtk_vec3 span = local_of(self, self->end).position, bone = span;
    for (int32_t joint = above(self, self->end); joint != self->root; joint = above(self, joint)) {
        rtk_transform local = local_of(self, joint);
        axis = rtk_quat_rotate(local.rotation, axis);
        if (!rtk_vec3_equal(local.position, RTK_ZERO)) {
            rtk_quat straight = rtk_quat_between(in_parent(&local, bone), local.position);
            rtk_quat turn = bend < 0 ? rtk_quat_slerp(RTK_IDENTITY, straight, -bend)
                                     : rtk_quat_axis_angle(axis, 360.0 * bend / self->bone_count);
            local.rotation = rtk_quat_normalize(rtk_quat_mul(turn, local.rotation));
            bone = local.position;
        } else {
            bone = in_parent(&local, bone);
        }
        span = rtk_transform_point(&local, span);
        if (keeps)
            rtk_joint_set(self->skeleton, self->pose, (uint32_t)joint, &local);
    }
    rtk_transform root = local_of(self, self->root);
    return rtk_vec3_length(in_parent(&root, span));
}

/* Returns the least bend that gives the span that length, or else the one that comes nearest. */
static float find_bend(const chain *self, rtk_vec3 axis, float distance) {
    float longer = -1, shorter = 0, least = rtk_vec3_length(self->span);
    for (int step = 1; least > distance; step++) {
        float bend = (float)step / CURL_STEPS, span = bend_by(self, axis, bend, false);
        if (step > CURL_STEPS || (span > least && step > 1))
            return shorter;
        longer = shorter;
        shorter = bend;
        least = span;
    }
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (longer + shorter) / 2;
        *(bend_by(self, axis, middle, false) > distance ? &longer : &shorter) = middle;
    }
    return longer;
}

static rtk_vec3 position_of(const chain *self, int32_t joint) {
    return rtk_place_joint(self->skeleton, self->pose, joint, RTK_NO_INDEX).position;
}

/* The way from a joint to a point in model space, in the space of the joint's parent. */
static rtk_vec3 way_to(const chain *self, int32_t joint, rtk_vec3 point) {
    return rtk_vector_in_joint(self->skeleton, self->pose, above(self, joint),
                               rtk_vec3_sub(point, position_of(self, joint)));
}

/* An even curl cannot bring every chain's end close to its root. This is one round of cyclic
 * coordinate descent, which closes what is left. */
static void close_in(const chain *self, rtk_vec3 target) {
    int32_t joint = above(self, self->end);
    rtk_vec3 end = local_of(self, self->end).position;
    target = rtk_vec3_add(end, way_to(self, self->end, target));
    for (; joint != above(self, self->root); joint = above(self, joint)) {
        rtk_transform local = local_of(self, joint);
        rtk_quat turn = rtk_quat_between(in_parent(&local, end), in_parent(&local, target));
        target = rtk_transform_point(&local, target);
        local.rotation = rtk_quat_normalize(rtk_quat_mul(turn, local.rotation));
        end = rtk_transform_point(&local, end);
        rtk_joint_set(self->skeleton, self->pose, (uint32_t)joint, &local);
    }
}

/* Rolls the chain about its span, from where its middle points to where the hint is. */
static void roll_to_hint(const chain *self, const rtk_chain_reach *reach) {
    const float too_near_the_line = 0.05F;
    int32_t middle = self->end;
    for (int i = 0; i < (self->bone_count + 1) / 2; i++)
        middle = above(self, middle);
    rtk_vec3 span = way_to(self, self->root, position_of(self, self->end));
    rtk_vec3 along = rtk_vec3_unit_or(span, RTK_Y);
    rtk_vec3 from = way_to(self, self->root, position_of(self, middle));
    rtk_vec3 to = way_to(self, self->root, reach->hint);
    from = rtk_vec3_flatten(rtk_vec3_unit_or(from, RTK_ZERO), along);
    to = rtk_vec3_flatten(rtk_vec3_unit_or(to, RTK_ZERO), along);
    double angle = rtk_atan2(rtk_vec3_dot(rtk_vec3_cross(from, to), along), rtk_vec3_dot(from, to));
    float trust = rtk_minf(rtk_vec3_length(from), rtk_vec3_length(to)) / too_near_the_line;
    rtk_quat roll =
        rtk_quat_axis_angle(along, rtk_degrees(angle) * reach->hint_weight * rtk_minf(trust, 1));
    rtk_transform root = local_of(self, self->root);
    root.rotation = rtk_quat_normalize(rtk_quat_mul(roll, root.rotation));
    rtk_joint_set(self->skeleton, self->pose, (uint32_t)self->root, &root);
}

void rtk_solve_chain(const rtk_skeleton *skeleton, float *pose, const rtk_chain_reach *reach) {
    const float near_enough = 1e-4F;
    chain self = {skeleton, .root = reach->root, .end = reach->end};
    self.pose = pose;
    measure(&self);
    rtk_vec3 target = rtk_vec3_lerp(position_of(&self, self.end), reach->position, reach->weight);
    rtk_transform root = local_of(&self, self.root);
    rtk_vec3 wanted = way_to(&self, self.root, target);
    if (!(self.length > 0) || !rtk_vec3_finite(wanted))
        return;

    rtk_vec3 axis = curl_axis(&self);
    float distance = rtk_vec3_length(wanted);
    float span = bend_by(&self, axis, find_bend(&self, axis, distance), true);
    rtk_vec3 end = rtk_place_joint(skeleton, pose, self.end, self.root).position;
    rtk_quat swing = rtk_quat_between(in_parent(&root, end), wanted);
    root.rotation = rtk_quat_normalize(rtk_quat_mul(swing, root.rotation));
    rtk_joint_set(skeleton, pose, (uint32_t)self.root, &root);

    bool is_too_long = span > distance + near_enough * self.length;
    for (int round = 0; is_too_long && round < MOST_CLOSING_ROUNDS; round++)
        close_in(&self, target);
    if (reach->hint_weight > 0)
        roll_to_hint(&self, reach);
}
