/* Brings a rig from the pose it was made in (a T, an A or mid-stride) to the standard T. */
#include "animation/humanoid/avatar.h"

#include "animation/humanoid/detached.h"
#include "base/error.h"

typedef struct figure {
    rtk_avatar *avatar;
    const rtk_skeleton *skeleton;
    float *pose;
    bool posed;  /* It is in the middle of some motion, so nothing can be taken as neutral. */
    bool square; /* Its bones lie along their own axes, which therefore tell what is neutral. */
} figure;

/* In the standard body's axes, as is everything here. */
static rtk_transform place(const figure *self, int32_t joint) {
    rtk_transform placed = rtk_place_joint(self->skeleton, self->pose, joint, RTK_NO_INDEX);
    rtk_quat undo = rtk_quat_inverse(self->avatar->facing);
    placed.position = rtk_quat_rotate(undo, placed.position);
    placed.rotation = rtk_quat_mul(undo, placed.rotation);
    return placed;
}

static rtk_vec3 at(const figure *self, rtk_bone bone) {
    return place(self, self->avatar->joints[bone]).position;
}

static rtk_vec3 span(const figure *self, rtk_bone from, rtk_bone to) {
    return rtk_vec3_sub(at(self, to), at(self, from));
}

static rtk_vec3 middle(const figure *self, rtk_bone left) {
    return rtk_vec3_lerp(at(self, left), at(self, rtk_bone_opposite(left)), 0.5F);
}

static rtk_vec3 leftwards(const figure *self, rtk_bone left) {
    return span(self, rtk_bone_opposite(left), left);
}

static void set_rotation(figure *self, int32_t joint, rtk_quat rotation) {
    rtk_transform parent = place(self, rtk_joint_parent(self->skeleton, joint));
    rtk_transform local = rtk_joint_get(self->skeleton, self->pose, (uint32_t)joint);
    rtk_joint_hold holds[RTK_LIMB_COUNT];
    rtk_hold_ends(self->avatar, self->pose, holds);
    local.rotation = rtk_local_rotation(&parent, rotation);
    rtk_joint_set(self->skeleton, self->pose, (uint32_t)joint, &local);
    rtk_carry_ends(self->avatar, self->pose, holds);
}

static void turn(figure *self, int32_t joint, rtk_quat by) {
    set_rotation(self, joint, rtk_quat_mul(by, place(self, joint).rotation));
}

/* Turns about the unit `axis` until `from` is on the side of it that `to` is. */
static void roll(figure *self, int32_t joint, rtk_vec3 axis, rtk_vec3 from, rtk_vec3 to) {
    double angle = rtk_atan2(rtk_vec3_dot(rtk_vec3_cross(from, to), axis),
                             rtk_vec3_dot(rtk_vec3_flatten(from, axis), to));
    turn(self, joint, rtk_quat_axis_angle(axis, rtk_degrees(angle)));
}

static void aim(figure *self, rtk_bone bone, int32_t tip) {
    rtk_vec3 along = rtk_vec3_sub(place(self, tip).position, at(self, bone));
    if (rtk_vec3_length(along) > 1e-3F * self->avatar->leg_length)
        turn(self, self->avatar->joints[bone], rtk_quat_between(along, rtk_bone_direction(bone)));
}

static void square_up(figure *self, int32_t joint, double within) {
    rtk_quat rotation = place(self, joint).rotation, square = rtk_nearest_square_turn(rotation);
    if (self->posed && self->square && rtk_quat_angle(rotation, square) < within)
        set_rotation(self, joint, square);
}

static bool lies_along_an_axis(const figure *self, rtk_bone bone) {
    const int32_t *joints = self->avatar->joints;
    rtk_vec3 along =
        rtk_place_joint(self->skeleton, self->pose, joints[bone + 1], joints[bone]).position;
    return rtk_angle_between(along, rtk_nearest_axis(along)) < 3;
}

/* ---- Taking stock ---- */

static void find_facing(figure *self) {
    rtk_avatar *avatar = self->avatar;
    avatar->facing = RTK_IDENTITY;
    rtk_vec3 up = rtk_nearest_axis(rtk_vec3_sub(at(self, RTK_HEAD), middle(self, RTK_FOOT)));
    rtk_vec3 left = rtk_vec3_add(rtk_vec3_unit_or(leftwards(self, RTK_UPPER_LEG), RTK_X),
                                 rtk_vec3_unit_or(leftwards(self, RTK_UPPER_ARM), RTK_X));
    left = rtk_vec3_unit_or(rtk_vec3_flatten(left, up), rtk_vec3_perpendicular(up));
    if (rtk_angle_between(left, rtk_nearest_axis(left)) < 25)
        left = rtk_nearest_axis(left);
    avatar->facing = rtk_quat_from_axes(left, up, rtk_vec3_cross(left, up));
}

static bool is_lopsided(const figure *self) {
    static const rtk_bone paired[] = {RTK_LOWER_LEG, RTK_FOOT, RTK_LOWER_ARM, RTK_HAND};
    for (size_t i = 0; i < RTK_COUNT(paired); i++) {
        rtk_vec3 skew = rtk_vec3_flatten(leftwards(self, paired[i]), RTK_X);
        if (rtk_vec3_length(skew) > 0.08F * self->avatar->leg_length)
            return true;
    }
    return false;
}

/* ---- Straightening ---- */

static void straighten_trunk(figure *self) {
    enum { LONGEST = 32 };
    const int32_t *joints = self->avatar->joints;
    int32_t path[LONGEST];
    int count = 0;
    for (int32_t joint = joints[RTK_HEAD]; joint >= joints[RTK_HIPS];
         joint = rtk_joint_parent(self->skeleton, joint)) {
        count -= count == LONGEST;
        path[count++] = joint;
    }
    for (int i = count - 1; i >= 0; i--) {
        rtk_vec3 base = place(self, path[i]).position, along = RTK_ZERO;
        for (int j = i - 1; j >= 0 && along.y < 0.04F * self->avatar->leg_length; j--)
            along = rtk_vec3_sub(place(self, path[j]).position, base);
        turn(self, path[i], rtk_quat_between(along, RTK_Y));
        rtk_bone pair = rtk_joint_is_under(self->skeleton, joints[RTK_UPPER_LEG], path[i])
                            ? RTK_UPPER_LEG
                            : RTK_UPPER_ARM;
        if (rtk_joint_is_under(self->skeleton, joints[pair], path[i]))
            roll(self, path[i], RTK_Y, leftwards(self, pair), RTK_X);
        square_up(self, path[i], 35);
    }
}

/* A clearly bent knee or elbow shows how the limb is rolled. */
static void straighten_limb(figure *self, rtk_bone upper) {
    const int32_t *joints = self->avatar->joints;
    rtk_vec3 direction = rtk_bone_direction(upper);
    aim(self, upper, joints[upper + 1]);
    rtk_vec3 lower = span(self, upper + 1, upper + 2);
    if (rtk_angle_between(lower, direction) > 20)
        roll(self, joints[upper], direction, lower,
             rtk_vec3_cross(rtk_bone_hinge(upper + 1), direction));
    else
        square_up(self, joints[upper], 35);
    aim(self, upper + 1, joints[upper + 2]);
}

static void straighten_leg(figure *self, rtk_side side) {
    rtk_bone thigh = rtk_sided(RTK_UPPER_LEG, side), foot = thigh + 2, toes = thigh + 3;
    const int32_t *joints = self->avatar->joints;
    rtk_quat planted = place(self, joints[foot]).rotation;
    rtk_vec3 leg = span(self, thigh, foot);
    /* Feet are flat on the ground unless the legs are spread too wide for that. */
    bool flat = !self->posed && fabsf(leg.x) < -0.25F * leg.y;
    straighten_limb(self, thigh);
    if (flat)
        set_rotation(self, joints[foot], planted);
    if (!rtk_avatar_has(self->avatar, toes))
        return;
    if (self->posed && !lies_along_an_axis(self, foot))
        square_up(self, joints[foot], 50);
    square_up(self, joints[toes], 50);
}

static int32_t first_child(const rtk_skeleton *skeleton, int32_t joint) {
    for (int32_t child = joint + 1; child < (int32_t)skeleton->joint_count; child++) {
        if (rtk_joint_parent(skeleton, child) == joint)
            return child;
    }
    return RTK_NO_INDEX;
}

static void straighten_finger(figure *self, rtk_bone first) {
    const int32_t *joints = self->avatar->joints;
    for (rtk_bone bone = first; bone < first + RTK_FINGER_BONES; bone++) {
        if (joints[bone] == RTK_NO_INDEX)
            continue;
        bool last = bone == first + RTK_FINGER_BONES - 1 || joints[bone + 1] == RTK_NO_INDEX;
        int32_t tip = last ? first_child(self->skeleton, joints[bone]) : joints[bone + 1];
        if (tip != RTK_NO_INDEX)
            aim(self, bone, tip);
    }
}

/* The knuckles show which way the hand points and the palm faces. */
static void straighten_hand(figure *self, rtk_side side) {
    rtk_bone hand = rtk_sided(RTK_HAND, side), knuckles[RTK_FINGERS];
    int count = 0;
    for (int finger = 1; finger < RTK_FINGERS; finger++) {
        if (rtk_avatar_has(self->avatar, rtk_finger_bone(side, finger, 0)))
            knuckles[count++] = rtk_finger_bone(side, finger, 0);
    }
    if (count)
        aim(self, hand, self->avatar->joints[knuckles[(count - 1) / 2]]);
    if (count > 1)
        roll(self, self->avatar->joints[hand], RTK_X, span(self, knuckles[count - 1], knuckles[0]),
             RTK_Z);
    for (int finger = 0; finger < RTK_FINGERS; finger++)
        straighten_finger(self, rtk_finger_bone(side, finger, 0));
}

static void straighten_arm(figure *self, rtk_side side) {
    rtk_bone shoulder = rtk_sided(RTK_SHOULDER, side);
    if (self->posed && rtk_avatar_has(self->avatar, shoulder))
        square_up(self, self->avatar->joints[shoulder], 35);
    straighten_limb(self, rtk_sided(RTK_UPPER_ARM, side));
    straighten_hand(self, side);
}

/* For a rig that does not rest on the ground. Its toes are a little above its soles. */
static float guess_ankle_height(const figure *self) {
    float leg = self->avatar->leg_length;
    float drop = rtk_avatar_has(self->avatar, RTK_TOES) ? -span(self, RTK_FOOT, RTK_TOES).y : 0;
    return rtk_maxf(drop + 0.015F * leg, 0.08F * leg);
}

void rtk_avatar_stand(rtk_avatar *avatar, float *pose, rtk_pose_origin origin) {
    figure self = {.avatar = avatar, .skeleton = &avatar->rig->skeleton};
    self.pose = pose;
    find_facing(&self);
    for (int side = 0; side < 2; side++) {
        rtk_bone knee = rtk_sided(RTK_LOWER_LEG, side);
        avatar->leg_length += rtk_vec3_length(span(&self, knee - 1, knee)) / 2 +
                              rtk_vec3_length(span(&self, knee, knee + 1)) / 2;
    }
    self.posed = origin != RTK_FROM_MOTION && is_lopsided(&self);
    self.square =
        lies_along_an_axis(&self, RTK_UPPER_LEG) && lies_along_an_axis(&self, RTK_UPPER_ARM);
    /* Motion capture rests with its hips at the origin, and moves on a floor at 0. */
    bool hangs =
        origin == RTK_FROM_REST && fabsf(at(&self, RTK_HIPS).y) < 0.02F * avatar->leg_length;
    avatar->ankle_height = middle(&self, RTK_FOOT).y;
    if (self.posed)
        straighten_trunk(&self);
    for (int side = 0; side < 2; side++) {
        straighten_leg(&self, side);
        straighten_arm(&self, side);
    }
    if (self.posed || hangs || origin == RTK_FROM_MOTION)
        avatar->ankle_height = guess_ankle_height(&self);
    avatar->hip_width = rtk_vec3_length(leftwards(&self, RTK_UPPER_LEG));
    avatar->t_pose = pose;
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        rtk_bone bone = avatar->order[i];
        avatar->frames[bone] =
            rtk_quat_normalize(rtk_quat_inverse(place(&self, avatar->joints[bone]).rotation));
    }
}
