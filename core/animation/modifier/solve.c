/* From goals in the world to the solvers. */
#include "animation/humanoid/avatar.h"
#include "animation/modifier/goals.h"

/* A limb eases into full stretch over this many metres, and is at most 1/e of it short. */
static const float softness_in_metres = 0.002F;

typedef struct solving {
    const rtk_model *model;
    const rtk_avatar *avatar;
    rtk_transform entity;
    float *pose;
} solving;

static rtk_transform placed(const solving *self, int32_t joint) {
    return rtk_place_joint(&self->model->skeleton, self->pose, joint, RTK_NO_INDEX);
}

/* Another rig's limb bends as it does at rest, if it does. */
static rtk_reach reach_of(const solving *self, const int32_t *joints) {
    rtk_bone bone = self->avatar ? rtk_avatar_bone_at(self->avatar, joints[0]) : RTK_NO_BONE;
    if (rtk_bone_ends_limb(bone) && self->avatar->joints[bone - 1] == joints[1] &&
        self->avatar->joints[bone - 2] == joints[2])
        return rtk_reach_of_bone(self->avatar, bone);
    const rtk_skeleton *skeleton = &self->model->skeleton;
    rtk_vec3 middle = rtk_place_joint(skeleton, skeleton->rest, joints[1], joints[2]).position;
    rtk_vec3 end = rtk_place_joint(skeleton, skeleton->rest, joints[0], joints[2]).position;
    rtk_vec3 along = rtk_vec3_unit_or(middle, RTK_Y);
    rtk_vec3 hinge = rtk_vec3_cross(along, rtk_vec3_unit_or(end, along));
    return (rtk_reach){joints[2], joints[1], joints[0],
                       rtk_vec3_length(hinge) > 1e-3F ? hinge : rtk_vec3_perpendicular(along)};
}

static void solve_limb(const solving *self, const rtk_goal *goal, float weight) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    if (!rtk_joint_is_under(skeleton, goal->joints[0], goal->joints[1]) ||
        !rtk_joint_is_under(skeleton, goal->joints[1], goal->joints[2]))
        return;
    rtk_reach reach = reach_of(self, goal->joints);
    reach.position = rtk_transform_inverse_point(&self->entity, goal->position);
    reach.hint = rtk_transform_inverse_point(&self->entity, goal->other);
    reach.rotation = rtk_quat_mul(rtk_quat_inverse(self->entity.rotation), goal->rotation);
    reach.position_weight = weight * goal->shares[0];
    reach.rotation_weight = weight * goal->shares[1];
    reach.hint_weight = weight * goal->shares[2];
    reach.softness = softness_in_metres / rtk_maxf(fabsf(self->entity.scale.y), 1e-6F);
    rtk_solve_reach(skeleton, self->pose, &reach);
}

static void move_body(const solving *self, const rtk_goal *goal, float weight) {
    rtk_transform axes = {RTK_ZERO, self->entity.rotation, self->entity.scale};
    rtk_move_joint(&self->model->skeleton, self->pose, goal->joints[0],
                   rtk_transform_inverse_point(&axes, rtk_vec3_scale(goal->position, weight)));
}

static void solve_aim(const solving *self, int32_t joint, rtk_vec3 axis, rtk_vec3 target,
                      float weight, float limit) {
    rtk_transform from = placed(self, joint);
    rtk_solve_aim(&self->model->skeleton, self->pose, joint, joint, axis,
                  rtk_limited_aim(&from, axis, target, weight, limit), 1);
}

/* Those of the bones that it has make `share` of the turn between them, in equal parts. */
static void share_turn(const solving *self, rtk_bone first, rtk_bone last, rtk_vec3 target,
                       float share) {
    const rtk_avatar *avatar = self->avatar;
    rtk_vec3 gaze = rtk_quat_rotate(avatar->frames[RTK_HEAD], RTK_Z);
    int count = 0, done = 0;
    for (rtk_bone bone = first; bone <= last; bone++)
        count += rtk_avatar_has(avatar, bone);
    for (rtk_bone bone = first; bone <= last; bone++) {
        if (rtk_avatar_has(avatar, bone))
            rtk_solve_aim(&self->model->skeleton, self->pose, avatar->joints[bone],
                          avatar->joints[RTK_HEAD], gaze, target,
                          share / ((float)count - share * (float)done++));
    }
}

static void solve_look(const solving *self, const rtk_goal *goal, rtk_vec3 target, float weight) {
    const rtk_avatar *avatar = self->avatar;
    rtk_transform head = placed(self, avatar->joints[RTK_HEAD]);
    target = rtk_limited_aim(&head, rtk_quat_rotate(avatar->frames[RTK_HEAD], RTK_Z), target,
                             weight, goal->limit);
    share_turn(self, RTK_SPINE, RTK_UPPER_CHEST, target, goal->shares[0]);
    share_turn(self, RTK_NECK, RTK_HEAD, target, goal->shares[1]);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_bone eye = rtk_sided(RTK_EYE, side);
        if (rtk_avatar_has(avatar, eye))
            solve_aim(self, avatar->joints[eye], rtk_quat_rotate(avatar->frames[eye], RTK_Z),
                      target, weight * goal->shares[2], goal->eye_limit);
    }
}

/* The entity may have been given another model since the goal was set. */
static bool suits(const rtk_goal *goal, const rtk_model *model) {
    for (size_t i = 0; i < RTK_COUNT(goal->joints); i++) {
        if ((uint32_t)goal->joints[i] >= model->skeleton.joint_count)
            return false;
    }
    return goal->type != RTK_GOAL_LOOK || rtk_model_avatar(model);
}

void rtk_solve_goals(const rtk_animator_data *animator, const rtk_entity_state *entity,
                     const rtk_model *model, rtk_ik_pass pass, float *pose) {
    const rtk_world *world = rtk_record_of(entity)->pool->world;
    solving self = {model, rtk_model_avatar(model), rtk_entity_placed(world, entity), pose};
    const rtk_goal *goal = rtk_items(animator, RTK_ANIMATOR_GOALS);
    for (uint32_t left = rtk_item_count(animator, RTK_ANIMATOR_GOALS); left > 0; left--, goal++) {
        float weight = goal->weight * pass.weight;
        bool is_due = goal->layer == pass.layer || (goal->layer == RTK_NO_INDEX && pass.is_last);
        if (!is_due || weight == 0 || !suits(goal, model))
            continue;
        rtk_vec3 target = rtk_transform_inverse_point(&self.entity, goal->position);
        if (goal->type == RTK_GOAL_BODY)
            move_body(&self, goal, weight);
        else if (goal->type == RTK_GOAL_LIMB)
            solve_limb(&self, goal, weight);
        else if (goal->type == RTK_GOAL_AIM)
            solve_aim(&self, goal->joints[0], goal->other, target, weight, goal->limit);
        else
            solve_look(&self, goal, target, weight);
    }
}
