/* Finds how a captured actor stands, though the take may never show it. Each bone is turned by two
 * directions that the motion shows in its own axes: the line of the back, the hinge of a knee, or
 * the floor under a planted foot. */
#include "animation/humanoid/capture.h"

#include "animation/humanoid/detached.h"
#include "base/error.h"

/* The directions that one frame shows, in model space. */
typedef enum cue { UP, BACK, NAPE, HIP_LINE, WAIST_LINE, SHOULDER_LINE, CUE_COUNT } cue;

typedef struct frame {
    rtk_transform bones[RTK_BONE_COUNT];
    rtk_vec3 cues[CUE_COUNT];
    float weight; /* It is highest where the actor is upright and square. */
} frame;

typedef struct actor {
    const rtk_avatar *avatar;
    const rtk_skeleton *skeleton;
    frame *frames, *end;
    float *pose;
    rtk_quat facing;
} actor;

static rtk_vec3 unit(rtk_vec3 v) {
    return rtk_vec3_unit_or(v, RTK_ZERO);
}

static rtk_vec3 direction(const frame *at, rtk_bone from, rtk_bone to) {
    return unit(rtk_vec3_sub(at->bones[to].position, at->bones[from].position));
}

static rtk_vec3 middle(const frame *at, rtk_bone left) {
    return rtk_vec3_lerp(at->bones[left].position, at->bones[rtk_bone_opposite(left)].position,
                         0.5F);
}

static rtk_vec3 seen_by(const frame *at, rtk_bone bone, rtk_vec3 v) {
    return rtk_quat_rotate(rtk_quat_inverse(at->bones[bone].rotation), v);
}

/* It falls from 1 to a quarter at `scale`, and never reaches 0, so some frame always counts. */
static float closeness(double distance, double scale) {
    double fall = 1 + distance * distance / (scale * scale);
    return (float)(1 / (fall * fall));
}

/* ---- Reading the frames ---- */

/* Captures have Y up, or else Z. An actor who lies down for most of a take must not change that. */
static rtk_vec3 find_up(const actor *self) {
    rtk_vec3 sum = RTK_ZERO;
    for (const frame *at = self->frames; at < self->end; at++) {
        if (rtk_angle_between(at->cues[BACK], RTK_Y) < 30)
            return RTK_Y;
        sum = rtk_vec3_add(sum, at->cues[BACK]);
    }
    return rtk_nearest_axis(sum);
}

static void read_frames(actor *self, const rtk_capture *capture) {
    for (frame *at = self->frames; at < self->end; at++) {
        rtk_avatar_place(self->avatar, rtk_capture_pose(capture, (uint32_t)(at - self->frames)),
                         at->bones);
        rtk_vec3 top = rtk_avatar_has(self->avatar, RTK_NECK) ? at->bones[RTK_NECK].position
                                                              : middle(at, RTK_UPPER_ARM);
        at->cues[BACK] = unit(rtk_vec3_sub(top, middle(at, RTK_UPPER_LEG)));
        at->cues[HIP_LINE] = direction(at, rtk_bone_opposite(RTK_UPPER_LEG), RTK_UPPER_LEG);
        at->cues[SHOULDER_LINE] = direction(at, rtk_bone_opposite(RTK_UPPER_ARM), RTK_UPPER_ARM);
        at->cues[WAIST_LINE] = unit(rtk_vec3_add(at->cues[HIP_LINE], at->cues[SHOULDER_LINE]));
    }
    rtk_vec3 up = find_up(self);
    self->facing = rtk_quat_between(RTK_Y, up);
    for (frame *at = self->frames; at < self->end; at++) {
        at->cues[UP] = up;
        at->cues[NAPE] = unit(rtk_vec3_add(up, at->cues[BACK]));
        at->weight = closeness(rtk_angle_between(at->cues[BACK], up), 10) *
                     closeness(rtk_angle_between(at->cues[HIP_LINE], at->cues[SHOULDER_LINE]), 30);
    }
}

static rtk_vec3 usual(const actor *self, rtk_bone bone, cue which) {
    rtk_vec3 sum = RTK_ZERO;
    for (const frame *at = self->frames; at < self->end; at++)
        sum = rtk_vec3_add_scaled(sum, seen_by(at, bone, at->cues[which]), at->weight);
    return unit(sum);
}

/* ---- Turning the bones ---- */

/* What no cue turns, such as a collar bone or a finger, takes its mean rotation. */
static void take_mean_pose(const actor *self, const rtk_capture *capture) {
    int32_t hips = self->avatar->joints[RTK_HIPS];
    for (uint32_t joint = (uint32_t)hips + 1; joint < self->skeleton->joint_count; joint++) {
        if (!rtk_joint_is_under(self->skeleton, (int32_t)joint, hips))
            continue;
        rtk_quat sum = {0};
        for (uint32_t i = 0; i < capture->count; i++) {
            rtk_quat q =
                rtk_joint_get(self->skeleton, rtk_capture_pose(capture, i), joint).rotation;
            float share = self->frames[i].weight * (rtk_quat_dot(sum, q) < 0 ? -1.0F : 1.0F);
            sum = (rtk_quat){sum.x + share * q.x, sum.y + share * q.y, sum.z + share * q.z,
                             sum.w + share * q.w};
        }
        rtk_transform local = rtk_joint_get(self->skeleton, self->pose, joint);
        local.rotation = rtk_quat_normalize(sum);
        rtk_joint_set(self->skeleton, self->pose, joint, &local);
    }
}

static rtk_quat basis(rtk_vec3 first, rtk_vec3 second) {
    first = rtk_vec3_unit_or(first, RTK_X);
    second = rtk_vec3_unit_or(rtk_vec3_flatten(second, first), rtk_vec3_perpendicular(first));
    return rtk_quat_from_axes(first, second, rtk_vec3_cross(first, second));
}

/* Turns a bone so that a basis in its own axes lies on one in the standard body's. */
static void orient(const actor *self, rtk_bone bone, rtk_quat own, rtk_quat standard) {
    int32_t joint = self->avatar->joints[bone];
    rtk_transform parent = rtk_place_joint(self->skeleton, self->pose,
                                           rtk_joint_parent(self->skeleton, joint), RTK_NO_INDEX);
    rtk_transform local = rtk_joint_get(self->skeleton, self->pose, (uint32_t)joint);
    rtk_quat turn = rtk_quat_mul(rtk_quat_mul(self->facing, standard), rtk_quat_inverse(own));
    local.rotation = rtk_quat_normalize(rtk_local_rotation(&parent, turn));
    rtk_joint_set(self->skeleton, self->pose, (uint32_t)joint, &local);
}

/* The direction of the bone's only child in its own axes, or zero. */
static rtk_vec3 tip_of(const actor *self, rtk_bone bone) {
    rtk_vec3 tip = RTK_ZERO;
    int children = 0;
    for (uint32_t joint = 0; joint < self->skeleton->joint_count; joint++) {
        if (rtk_joint_parent(self->skeleton, (int32_t)joint) == self->avatar->joints[bone]) {
            tip = rtk_joint_get(self->skeleton, self->pose, joint).position;
            children++;
        }
    }
    return children == 1 ? unit(tip) : RTK_ZERO;
}

/* People keep their heads level whatever their backs do. An actor may watch the floor for a whole
 * take, though, so a node at the crown has an equal say. */
static void stand_head(const actor *self) {
    rtk_vec3 up = usual(self, RTK_HEAD, UP), crown = tip_of(self, RTK_HEAD);
    if (rtk_angle_between(up, crown) < 50)
        up = rtk_vec3_add(up, crown);
    orient(self, RTK_HEAD, basis(up, usual(self, RTK_HEAD, SHOULDER_LINE)), basis(RTK_Y, RTK_X));
}

/* The spine is measured against the line of the back, so a runner keeps their lean. */
static void stand_trunk(const actor *self) {
    for (rtk_bone bone = RTK_HIPS; bone < RTK_HEAD; bone++) {
        if (!rtk_avatar_has(self->avatar, bone))
            continue;
        cue across = bone == RTK_HIPS ? HIP_LINE : bone == RTK_SPINE ? WAIST_LINE : SHOULDER_LINE;
        rtk_vec3 left = usual(self, bone, across);
        rtk_vec3 up = usual(self, bone, bone == RTK_NECK ? NAPE : BACK);
        orient(self, bone, basis(left, up), basis(RTK_X, RTK_Y));
    }
}

/* A bent knee or elbow shows its hinge. One that never bends is taken to bend straight ahead. */
static rtk_vec3 hinge_at(const frame *at, rtk_bone upper) {
    /* A relaxed arm hangs a little bent, and not about its hinge. */
    const float knee_doubt = 0.02F, elbow_doubt = 0.15F;
    bool is_leg = rtk_bone_on_left(upper) == RTK_UPPER_LEG;
    rtk_vec3 along = direction(at, upper, upper + 1);
    rtk_vec3 bend = rtk_vec3_cross(along, direction(at, upper + 1, upper + 2));
    rtk_vec3 ahead = rtk_vec3_cross(at->cues[is_leg ? HIP_LINE : SHOULDER_LINE], at->cues[BACK]);
    return rtk_vec3_add_scaled(rtk_vec3_scale(bend, rtk_vec3_dot(bend, bend)),
                               rtk_vec3_cross(along, ahead), is_leg ? -knee_doubt : elbow_doubt);
}

static void stand_limb(const actor *self, rtk_bone upper) {
    for (rtk_bone bone = upper; bone <= upper + 1; bone++) {
        rtk_vec3 along = RTK_ZERO, hinge = RTK_ZERO;
        for (const frame *at = self->frames; at < self->end; at++) {
            along = rtk_vec3_add(along, seen_by(at, bone, direction(at, bone, bone + 1)));
            hinge = rtk_vec3_add(hinge, seen_by(at, bone, hinge_at(at, upper)));
        }
        orient(self, bone, basis(along, hinge),
               basis(rtk_bone_direction(bone), rtk_bone_hinge(upper + 1)));
    }
}

static float height_of(const frame *at, rtk_bone bone) {
    return rtk_vec3_dot(at->bones[bone].position, at->cues[UP]);
}

/* The degrees by which the line from the ankle to the toes points below the level. */
static double slope_of(const frame *at, rtk_bone foot) {
    return rtk_angle_between(direction(at, foot, foot + 1), at->cues[UP]) - 90;
}

/* A foot is flat on the floor when its ankle is lowest. A runner's heel may never come down, so the
 * frames in which the foot slopes as a flat one does count most. */
static void stand_foot(const actor *self, rtk_bone foot) {
    const double usual_slope = 25;
    bool has_toes = rtk_avatar_has(self->avatar, foot + 1);
    float lowest = INFINITY;
    for (const frame *at = self->frames; at < self->end; at++)
        lowest = rtk_minf(lowest, height_of(at, foot));
    const rtk_transform *bones = self->frames->bones;
    float shin = rtk_vec3_distance(bones[foot - 1].position, bones[foot].position);
    for (rtk_bone bone = foot; bone <= foot + has_toes; bone++) {
        rtk_vec3 up = RTK_ZERO, ahead = RTK_ZERO;
        for (const frame *at = self->frames; at < self->end; at++) {
            float weight = closeness(height_of(at, foot) - lowest, 0.08 * shin) *
                           (has_toes ? closeness(slope_of(at, foot) - usual_slope, 8) : 1);
            rtk_vec3 forwards = has_toes ? direction(at, foot, foot + 1)
                                         : rtk_vec3_cross(at->cues[HIP_LINE], at->cues[UP]);
            up = rtk_vec3_add_scaled(up, seen_by(at, bone, at->cues[UP]), weight);
            ahead = rtk_vec3_add_scaled(ahead, seen_by(at, bone, forwards), weight);
        }
        orient(self, bone, basis(up, ahead), basis(RTK_Y, RTK_Z));
    }
}

/* A hand keeps its mean roll, and points at its only child. Fingers are straightened later. */
static void stand_hand(const actor *self, rtk_bone hand) {
    int32_t joint = self->avatar->joints[hand];
    rtk_vec3 along = tip_of(self, hand);
    rtk_quat placed = rtk_place_joint(self->skeleton, self->pose, joint, RTK_NO_INDEX).rotation;
    rtk_vec3 up = rtk_quat_rotate(rtk_quat_mul(rtk_quat_inverse(placed), self->facing), RTK_Y);
    if (rtk_vec3_length(along) > 0)
        orient(self, hand, basis(along, up), basis(rtk_bone_direction(hand), RTK_Y));
}

bool rtk_capture_stand(rtk_capture *capture, const rtk_avatar *avatar, float *pose) {
    frame *frames = rtk_arena_new(&capture->arena, frame, capture->count);
    if (!frames)
        return false;
    actor self = {avatar, &avatar->rig->skeleton, frames, frames + capture->count};
    self.pose = pose;
    read_frames(&self, capture);
    take_mean_pose(&self, capture);
    stand_trunk(&self);
    stand_head(&self);
    for (int side = 0; side < 2; side++) {
        stand_limb(&self, rtk_sided(RTK_UPPER_LEG, side));
        stand_foot(&self, rtk_sided(RTK_FOOT, side));
        stand_limb(&self, rtk_sided(RTK_UPPER_ARM, side));
        stand_hand(&self, rtk_sided(RTK_HAND, side));
    }
    rtk_attach_ends(avatar, pose);
    return true;
}
