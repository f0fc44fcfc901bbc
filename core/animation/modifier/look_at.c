/* Turns a humanoid's spine, head and eyes towards a place. */
#include "animation/machine/orphan.h"
#include "animation/modifier/goals.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct look_at_goal {
    rtk_goal goal;
    float body, head, eyes;
    float limit, eye_limit;
} look_at_goal;
RTK_STATE_END

static const rtk_field look_at_goal_fields[] = {
    RTK_GOAL_FIELDS(look_at_goal),      RTK_FLOAT(look_at_goal, body, ""),
    RTK_FLOAT(look_at_goal, head, ""),  RTK_FLOAT(look_at_goal, eyes, ""),
    RTK_FLOAT(look_at_goal, limit, ""), RTK_FLOAT(look_at_goal, eye_limit, ""),
};

/* Those of the bones that it has make `share` of the turn between them, in equal parts. */
static void share_turn(const rtk_pose_pass *pass, rtk_bone first, rtk_bone last, rtk_vec3 target,
                       float share) {
    const rtk_avatar *avatar = pass->model->avatar;
    rtk_vec3 gaze = rtk_quat_rotate(avatar->frames[RTK_HEAD], RTK_Z);
    int count = 0, done = 0;
    for (rtk_bone bone = first; bone <= last; bone++)
        count += rtk_avatar_has(avatar, bone);
    for (rtk_bone bone = first; bone <= last; bone++) {
        if (rtk_avatar_has(avatar, bone))
            rtk_solve_aim(&pass->model->skeleton, pass->pose, avatar->joints[bone],
                          avatar->joints[RTK_HEAD], gaze, target,
                          share / ((float)count - share * (float)done++));
    }
}

static void solve_look_at(const look_at_goal *self, float weight, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    const rtk_avatar *avatar = pass->model->avatar;
    if (!avatar)
        return;
    rtk_transform head =
        rtk_place_joint(skeleton, pass->pose, avatar->joints[RTK_HEAD], RTK_NO_INDEX);
    rtk_vec3 target = rtk_limited_aim(&head, rtk_quat_rotate(avatar->frames[RTK_HEAD], RTK_Z),
                                      rtk_goal_target(&self->goal, pass), weight, self->limit);
    share_turn(pass, RTK_SPINE, RTK_UPPER_CHEST, target, self->body);
    share_turn(pass, RTK_NECK, RTK_HEAD, target, self->head);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_bone eye = rtk_sided(RTK_EYE, side);
        if (rtk_avatar_has(avatar, eye))
            rtk_solve_limited_aim(skeleton, pass->pose, avatar->joints[eye],
                                  rtk_quat_rotate(avatar->frames[eye], RTK_Z), target,
                                  weight * self->eyes, self->eye_limit);
    }
}

RTK_GOAL_MODIFIER(look_at, "Has a humanoid look at a place.");

/* ---- Setting the goal ---- */

static const rtk_field look_fields[] = {
    RTK_GOAL_SHARE(rtk_look_goal, weight, "How far the gaze goes towards `position`.", 1),
    RTK_GOAL_SHARE(rtk_look_goal, body, "The spine's share of the turn.", 0.3),
    RTK_GOAL_SHARE(rtk_look_goal, head, "The neck's and head's share of what is left.", 1),
    RTK_GOAL_SHARE(rtk_look_goal, eyes, "The eyes' share of what is left then.", 1),
    RTK_GOAL_ANGLE(rtk_look_goal, limit, "How far the gaze may turn from the animation's.", 90),
    RTK_GOAL_ANGLE(rtk_look_goal, eye_limit, "How far the eyes may turn in the head.", 35),
};

const rtk_struct rtk_look_goal_options = {RTK_STRUCT("look goal", rtk_look_goal, look_fields)};

rtk_look_goal rtk_look_goal_default(void) {
    rtk_look_goal goal;
    rtk_struct_defaults(&rtk_look_goal_options, &goal);
    return goal;
}

static rtk_status set_look(const rtk_animator_view *view, const rtk_look_goal *def) {
    rtk_world *world = view->world;
    int32_t head = 0;
    RTK_TRY(rtk_find_joint(rtk_animated_model(view), "head", &head, &world->error));
    if (!rtk_animated_model(view)->avatar)
        return rtk_refuse(world, RTK_INVALID, "the model has no avatar; `aim` turns any node");
    look_at_goal self = {0};
    rtk_goal_slot slot = rtk_goal_find(view, &rtk_look_at_modifier, 0, &self.goal);
    if (!def)
        return rtk_goal_store(&slot, NULL);
    RTK_TRY(rtk_struct_check(&rtk_look_goal_options, def, &world->error));
    if (def->position)
        RTK_TRY(rtk_accept_place(world, def->position, NULL, &self.goal.position, NULL));
    self.goal.weight = def->weight;
    self = (look_at_goal){self.goal, def->body, def->head, def->eyes, def->limit, def->eye_limit};
    return rtk_goal_store(&slot, def->position || slot.is_taken ? &self.goal : NULL);
}

rtk_status rtk_animator_look_at(rtk_world *world, rtk_animator animator,
                                const rtk_look_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_goal_close(&view, "look_at", set_look(&view, goal));
}
