/* Bends limbs of two bones so that their ends reach places. */
#include "animation/humanoid/detached.h"
#include "animation/machine/orphan.h"
#include "animation/model/node_axes.h"
#include "animation/modifier/goals.h"
#include "world/property.h"

/* A limb eases into full stretch over this many metres, and is at most 1/e of it short. */
static const float softness_in_metres = 0.002F;

RTK_STATE_BEGIN
typedef struct limb_ik_goal {
    rtk_goal goal; /* Its joint is the limb's end. */
    int32_t lower, upper;
    rtk_quat rotation;
    rtk_vec3 hint;
    float position_weight, rotation_weight, hint_weight;
    int32_t given; /* The HAS_ bits of the places that were given. */
} limb_ik_goal;
RTK_STATE_END

enum { HAS_POSITION = 1, HAS_ROTATION = 2, HAS_HINT = 4 };

static const rtk_field limb_ik_goal_fields[] = {
    RTK_GOAL_FIELDS(limb_ik_goal),
    RTK_INT(limb_ik_goal, lower, "", RTK_RANGE(0, RTK_MAX_NODES)),
    RTK_INT(limb_ik_goal, upper, "", RTK_RANGE(0, RTK_MAX_NODES)),
    RTK_QUAT(limb_ik_goal, rotation, ""),
    RTK_VEC3(limb_ik_goal, hint, "", .flags = RTK_WORLD_POINT),
    RTK_FLOAT(limb_ik_goal, position_weight, ""),
    RTK_FLOAT(limb_ik_goal, rotation_weight, ""),
    RTK_FLOAT(limb_ik_goal, hint_weight, ""),
    RTK_INT(limb_ik_goal, given, ""),
};

/* It is RTK_NO_BONE unless the joint is a humanoid's hand or foot. */
static rtk_bone limb_end_at(const rtk_avatar *avatar, int32_t joint) {
    const rtk_bone ends[] = {RTK_FOOT, rtk_sided(RTK_FOOT, RTK_RIGHT), RTK_HAND,
                             rtk_sided(RTK_HAND, RTK_RIGHT)};
    for (size_t i = 0; avatar && i < RTK_COUNT(ends); i++) {
        if (avatar->joints[ends[i]] == joint)
            return ends[i];
    }
    return RTK_NO_BONE;
}

/* A detached hand or foot counts as lying under its limb. */
static bool hangs_from(const rtk_model *model, int32_t joint, int32_t above) {
    if (rtk_joint_is_under(&model->skeleton, joint, above))
        return true;
    const rtk_avatar *avatar = model->avatar;
    rtk_bone bone = avatar ? rtk_avatar_bone_at(avatar, joint) : RTK_NO_BONE;
    return bone != RTK_NO_BONE && rtk_detached_tip(avatar, bone) &&
           avatar->joints[bone - 1] == above;
}

rtk_limb_reach rtk_reach_of_limb(const rtk_pose_pass *pass, const int32_t *joints) {
    const rtk_model *model = pass->model;
    const rtk_avatar *avatar = model->avatar;
    rtk_bone bone = limb_end_at(avatar, joints[0]);
    if (bone != RTK_NO_BONE && avatar->joints[bone - 1] == joints[1] &&
        avatar->joints[bone - 2] == joints[2])
        return rtk_reach_of_bone(avatar, bone);
    const rtk_skeleton *skeleton = &model->skeleton;
    rtk_vec3 middle = rtk_place_joint(skeleton, skeleton->rest, joints[1], joints[2]).position;
    bool detached = !rtk_joint_is_under(skeleton, joints[0], joints[1]);
    rtk_vec3 end =
        detached ? rtk_hold_joint(skeleton, skeleton->rest, joints[0], joints[2]).relative.position
                 : rtk_place_joint(skeleton, skeleton->rest, joints[0], joints[2]).position;
    rtk_vec3 along = rtk_vec3_unit_or(middle, RTK_Y);
    rtk_vec3 hinge = rtk_vec3_cross(along, rtk_vec3_unit_or(end, along));
    if (!(rtk_vec3_length(hinge) > 1e-3F))
        hinge = rtk_vec3_perpendicular(along);
    rtk_vec3 scale = rtk_joint_get(skeleton, pass->pose, (uint32_t)joints[2]).scale;
    return (rtk_limb_reach){joints[2],
                            joints[1],
                            joints[0],
                            rtk_mirrored_hinge(hinge, scale),
                            .hinge_is_local = true,
                            .end_is_detached = detached};
}

static void solve_limb_ik(const limb_ik_goal *self, float weight, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    /* Only a joint of this model can lie above another. */
    if (!hangs_from(pass->model, self->goal.joint, self->lower) ||
        !rtk_joint_is_under(skeleton, self->lower, self->upper))
        return;
    rtk_limb_reach reach =
        rtk_reach_of_limb(pass, (int32_t[]){self->goal.joint, self->lower, self->upper});
    reach.position = rtk_goal_target(&self->goal, pass);
    if (self->hint_weight != 0)
        reach.hint = rtk_point_in_model(&pass->space, self->hint);
    if (self->rotation_weight != 0)
        reach.rotation = rtk_joint_retold(skeleton, pass->pose, reach.end,
                                          rtk_local_rotation(&pass->space.entity, self->rotation));
    reach.position_weight = weight * self->position_weight;
    reach.rotation_weight = weight * self->rotation_weight;
    reach.hint_weight = weight * self->hint_weight;
    reach.softness = softness_in_metres / rtk_maxf(fabsf(pass->space.entity.scale.y), 1e-6F);
    rtk_solve_reach(skeleton, pass->pose, &reach);
}

RTK_GOAL_MODIFIER(limb_ik, "Has hands, feet and other nodes reach for places.");

/* ---- Setting a goal ---- */

static const rtk_field limb_fields[] = {
    RTK_GOAL_SHARE(rtk_limb_goal, weight, "Scales the other three.", 1),
    RTK_GOAL_SHARE(rtk_limb_goal, position_weight, "How far the end goes towards `position`.", 1),
    RTK_GOAL_SHARE(rtk_limb_goal, rotation_weight, "How far it turns towards `rotation`.", 1),
    RTK_GOAL_SHARE(rtk_limb_goal, hint_weight, "How far the bend turns towards `hint`.", 1),
    RTK_TEXT(rtk_limb_goal, upper, "The limb's first node."),
    RTK_TEXT(rtk_limb_goal, lower, "Its second node."),
};

const rtk_struct rtk_limb_goal_options = {RTK_STRUCT("limb goal", rtk_limb_goal, limb_fields)};

rtk_limb_goal rtk_limb_goal_default(void) {
    rtk_limb_goal goal;
    rtk_struct_defaults(&rtk_limb_goal_options, &goal);
    return goal;
}

static rtk_status find_limb(const rtk_model *model, const rtk_limb_goal *def, int32_t *joints,
                            rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const rtk_avatar *avatar = rtk_model_avatar(model);
    rtk_bone bone = limb_end_at(avatar, joints[0]);
    const char *given[] = {NULL, def->lower, def->upper};
    for (int i = 1; i < 3; i++) {
        joints[i] = bone != RTK_NO_BONE ? avatar->joints[bone - i]
                                        : rtk_joint_parent(skeleton, joints[i - 1]);
        if (given[i])
            RTK_TRY_AT(rtk_find_joint(model, given[i], &joints[i], error), error,
                       i == 1 ? "lower: " : "upper: ");
        if (joints[i] == RTK_NO_INDEX || !hangs_from(model, joints[i - 1], joints[i]))
            return rtk_fail(error, RTK_INVALID, "a limb needs two nodes above '%s'",
                            rtk_joint_name(model, joints[0]));
    }
    return RTK_OK;
}

static rtk_status take_places(const rtk_animator_view *view, const rtk_limb_goal *def,
                              limb_ik_goal *self) {
    rtk_world *world = view->world;
    int32_t joints[3] = {self->goal.joint};
    RTK_TRY(find_limb(rtk_animated_model(view), def, joints, &world->error));
    RTK_TRY(rtk_accept_place(world, def->position, def->rotation, &self->goal.position,
                             &self->rotation));
    RTK_TRY_AT(rtk_accept_place(world, def->hint, NULL, &self->hint, NULL), &world->error,
               "hint: ");
    self->lower = joints[1];
    self->upper = joints[2];
    self->given = (def->position ? HAS_POSITION : 0) | (def->rotation ? HAS_ROTATION : 0) |
                  (def->hint ? HAS_HINT : 0);
    return RTK_OK;
}

static rtk_status set_limb(const rtk_animator_view *view, const char *end,
                           const rtk_limb_goal *def) {
    rtk_error *error = &view->world->error;
    int32_t joint = 0;
    RTK_TRY(rtk_find_joint(rtk_animated_model(view), end, &joint, error));
    limb_ik_goal self = {0};
    rtk_goal_slot slot = rtk_goal_find(view, &rtk_limb_ik_modifier, joint, &self.goal);
    if (!def)
        return rtk_goal_store(&slot, NULL);
    RTK_TRY(rtk_struct_check(&rtk_limb_goal_options, def, error));
    if (def->position || def->rotation || def->hint || !slot.is_taken)
        RTK_TRY(take_places(view, def, &self));
    self.goal.weight = def->weight;
    self.position_weight = self.given & HAS_POSITION ? def->position_weight : 0;
    self.rotation_weight = self.given & HAS_ROTATION ? def->rotation_weight : 0;
    self.hint_weight = self.given & HAS_HINT ? def->hint_weight : 0;
    return rtk_goal_store(&slot, &self.goal);
}

rtk_status rtk_animator_set_ik(rtk_world *world, rtk_animator animator, const char *end,
                               const rtk_limb_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_goal_close(&view, "set_ik", set_limb(&view, end, goal));
}
