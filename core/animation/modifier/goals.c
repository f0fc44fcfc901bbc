/* Setting goals, and the callbacks in which scripts do. */
#include "animation/modifier/goals.h"

#include "animation/humanoid/avatar.h"
#include "animation/humanoid/part.h"
#include "animation/machine/context.h"
#include "animation/posing/socket.h"
#include "world/events.h"
#include "world/property.h"

#include <retake/character.h>

#define SHARE(owner, member, help, value)                                                          \
    RTK_FLOAT(owner, member, help, .initial = {value}, RTK_RANGE(0, 1))
#define ANGLE(owner, member, help, value)                                                          \
    RTK_FLOAT(owner, member, help, .initial = {value}, RTK_RANGE(0, 180))

static const rtk_field limb_fields[] = {
    SHARE(rtk_limb_goal, weight, "Scales the other three.", 1),
    SHARE(rtk_limb_goal, position_weight, "How far the end goes towards `position`.", 1),
    SHARE(rtk_limb_goal, rotation_weight, "How far it turns towards `rotation`.", 1),
    SHARE(rtk_limb_goal, hint_weight, "How far the bend turns towards `hint`.", 1),
    RTK_TEXT(rtk_limb_goal, upper, "The limb's first node."),
    RTK_TEXT(rtk_limb_goal, lower, "Its second node."),
};

static const rtk_field look_fields[] = {
    SHARE(rtk_look_goal, weight, "How far the gaze goes towards `position`.", 1),
    SHARE(rtk_look_goal, body, "The spine's share of the turn.", 0.3),
    SHARE(rtk_look_goal, head, "The neck's and head's share of what is left.", 1),
    SHARE(rtk_look_goal, eyes, "The eyes' share of what is left then.", 1),
    ANGLE(rtk_look_goal, limit, "How far the gaze may turn from the animation's.", 90),
    ANGLE(rtk_look_goal, eye_limit, "How far the eyes may turn in the head.", 35),
};

static const rtk_field aim_fields[] = {
    RTK_VEC3(rtk_aim_goal, axis, "The node's own axis that is to point.", .initial = {0, 0, 1}),
    SHARE(rtk_aim_goal, weight, "How far it goes towards `position`.", 1),
    ANGLE(rtk_aim_goal, limit, "How far it may turn from the animation's.", 180),
};

const rtk_struct rtk_limb_goal_options = {RTK_STRUCT("limb goal", rtk_limb_goal, limb_fields)};
const rtk_struct rtk_look_goal_options = {RTK_STRUCT("look goal", rtk_look_goal, look_fields)};
const rtk_struct rtk_aim_goal_options = {RTK_STRUCT("aim goal", rtk_aim_goal, aim_fields)};

rtk_limb_goal rtk_limb_goal_default(void) {
    rtk_limb_goal goal;
    rtk_struct_defaults(&rtk_limb_goal_options, &goal);
    return goal;
}

rtk_look_goal rtk_look_goal_default(void) {
    rtk_look_goal goal;
    rtk_struct_defaults(&rtk_look_goal_options, &goal);
    return goal;
}

rtk_aim_goal rtk_aim_goal_default(void) {
    rtk_aim_goal goal;
    rtk_struct_defaults(&rtk_aim_goal_options, &goal);
    return goal;
}

/* ---- Layers and callbacks ---- */

bool rtk_layer_has_ik(const rtk_animator_view *view, uint32_t layer) {
    return view->layers[layer].has_ik || (!view->controller && layer + 1 == view->layer_count);
}

int32_t rtk_last_ik_layer(const rtk_animator_view *view) {
    int32_t layer = (int32_t)view->layer_count - 1;
    while (layer >= 0 && !rtk_layer_has_ik(view, (uint32_t)layer))
        layer--;
    return layer;
}

void rtk_run_ik_callbacks(rtk_world *world, const rtk_animator_data *animator) {
    rtk_id id = animator->object.id;
    for (uint32_t layer = 0; rtk_is_alive(animator); layer++) {
        rtk_animator_view view = rtk_animator_view_of(world, animator);
        if (layer >= view.layer_count)
            return;
        if (!rtk_layer_has_ik(&view, layer))
            continue;
        rtk_value name = rtk_text_value(rtk_text(world, view.layers[layer].name));
        /* The edits change nothing, but make the pose stale on either side of the call. */
        view.system->in_ik_callback = rtk_edit(animator);
        view.system->ik_layer = (int32_t)layer;
        rtk_announce(world, &(rtk_event){"ik", id, 1, {name}});
        view.system->in_ik_callback = NULL;
        rtk_edit(animator);
    }
}

/* ---- Goals ---- */

static const rtk_model *model_of(const rtk_animator_view *view) {
    return rtk_held(view->world, rtk_animated_entity(view)->def.model_key);
}

/* A goal for the same thing as one in the list has that one's place. The list is sorted. */
typedef struct slot {
    const rtk_animator_view *view;
    uint32_t index;
    bool is_taken;
    rtk_goal goal;
} slot;

static int64_t order_of(const rtk_goal *goal) {
    return (int64_t)goal->type << 48 | (int64_t)goal->joints[0] << 16 | (uint16_t)goal->layer;
}

static slot slot_for(const rtk_animator_view *view, rtk_goal_type type, int32_t joint) {
    const rtk_animation *system = view->system;
    bool has_own_layer =
        system->in_ik_callback == view->animator && system->ik_layer != rtk_last_ik_layer(view);
    slot self = {view, .goal = {type,
                                has_own_layer ? system->ik_layer : RTK_NO_INDEX,
                                {joint},
                                .rotation = RTK_IDENTITY}};
    const rtk_goal *goals = rtk_items(view->animator, RTK_ANIMATOR_GOALS);
    uint32_t count = rtk_item_count(view->animator, RTK_ANIMATOR_GOALS);
    while (self.index < count && order_of(&goals[self.index]) < order_of(&self.goal))
        self.index++;
    self.is_taken = self.index < count && order_of(&goals[self.index]) == order_of(&self.goal);
    if (self.is_taken)
        self.goal = goals[self.index];
    return self;
}

static rtk_status store(const slot *self, bool keeps) {
    const rtk_animator_view *view = self->view;
    const rtk_animator_data *animator = view->animator;
    if (keeps && !self->is_taken && rtk_last_ik_layer(view) == RTK_NO_INDEX)
        rtk_warn(view->world, "%s has an IK goal, but no layer of its controller has ik = true",
                 rtk_label_of(animator).text);
    if (keeps && self->is_taken)
        ((rtk_goal *)rtk_edit_items(animator, RTK_ANIMATOR_GOALS))[self->index] = self->goal;
    else if (keeps)
        RTK_TRY(rtk_insert_item(animator, RTK_ANIMATOR_GOALS, self->index, &self->goal));
    else if (self->is_taken)
        rtk_remove_item(animator, RTK_ANIMATOR_GOALS, self->index);
    if (!view->world->in_tick)
        rtk_move_sockets_of(view->world, rtk_animated_entity(view));
    return RTK_OK;
}

static rtk_status take_position(rtk_world *world, const rtk_vec3 *position, rtk_goal *goal) {
    goal->has_position |= position != NULL;
    return position ? rtk_accept_place(world, position, NULL, &goal->position, NULL) : RTK_OK;
}

static rtk_status find_limb(const rtk_model *model, const rtk_limb_goal *def, int32_t *joints,
                            rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const rtk_avatar *avatar = rtk_model_avatar(model);
    rtk_bone bone = avatar ? rtk_avatar_bone_at(avatar, joints[0]) : RTK_NO_BONE;
    const char *given[] = {NULL, def->lower, def->upper};
    for (int i = 1; i < 3; i++) {
        bool by_bone = rtk_bone_ends_limb(bone);
        joints[i] = by_bone ? avatar->joints[bone - i] : rtk_joint_parent(skeleton, joints[i - 1]);
        if (given[i])
            RTK_TRY_AT(rtk_find_joint(model, given[i], &joints[i], error), error,
                       i == 1 ? "lower: " : "upper: ");
        if (joints[i] == RTK_NO_INDEX || !rtk_joint_is_under(skeleton, joints[i - 1], joints[i]))
            return rtk_fail(error, RTK_INVALID, "a limb needs two nodes above '%s'",
                            rtk_joint_name(model, joints[0]));
    }
    return RTK_OK;
}

static rtk_status set_limb(const rtk_animator_view *view, const char *end,
                           const rtk_limb_goal *def) {
    rtk_world *world = view->world;
    int32_t joint = 0;
    RTK_TRY(rtk_find_joint(model_of(view), end, &joint, &world->error));
    slot self = slot_for(view, RTK_GOAL_LIMB, joint);
    if (!def)
        return store(&self, false);
    rtk_goal *goal = &self.goal;
    RTK_TRY(rtk_struct_check(&rtk_limb_goal_options, def, &world->error));
    if (def->position || def->rotation || def->hint || !self.is_taken) {
        RTK_TRY(find_limb(model_of(view), def, goal->joints, &world->error));
        RTK_TRY(rtk_accept_place(world, def->position, def->rotation, &goal->position,
                                 &goal->rotation));
        RTK_TRY_AT(rtk_accept_place(world, def->hint, NULL, &goal->other, NULL), &world->error,
                   "hint: ");
        goal->has_position = def->position;
        goal->has_rotation = def->rotation;
        goal->has_hint = def->hint;
    }
    goal->weight = def->weight;
    goal->shares[0] = goal->has_position ? def->position_weight : 0;
    goal->shares[1] = goal->has_rotation ? def->rotation_weight : 0;
    goal->shares[2] = goal->has_hint ? def->hint_weight : 0;
    return store(&self, true);
}

static rtk_status set_look(const rtk_animator_view *view, const rtk_look_goal *def) {
    rtk_world *world = view->world;
    int32_t head = 0;
    RTK_TRY(rtk_find_joint(model_of(view), "head", &head, &world->error));
    if (!rtk_model_avatar(model_of(view)))
        return rtk_refuse(world, RTK_INVALID, "the model has no avatar; `aim` turns any node");
    slot self = slot_for(view, RTK_GOAL_LOOK, 0);
    if (!def)
        return store(&self, false);
    RTK_TRY(rtk_struct_check(&rtk_look_goal_options, def, &world->error));
    RTK_TRY(take_position(world, def->position, &self.goal));
    self.goal.weight = def->weight;
    memcpy(self.goal.shares, (float[]){def->body, def->head, def->eyes}, sizeof self.goal.shares);
    self.goal.limit = def->limit;
    self.goal.eye_limit = def->eye_limit;
    return store(&self, self.goal.has_position);
}

static rtk_status set_aim(const rtk_animator_view *view, const char *node,
                          const rtk_aim_goal *def) {
    rtk_world *world = view->world;
    int32_t joint = 0;
    RTK_TRY(rtk_find_joint(model_of(view), node, &joint, &world->error));
    slot self = slot_for(view, RTK_GOAL_AIM, joint);
    if (!def)
        return store(&self, false);
    RTK_TRY(rtk_struct_check(&rtk_aim_goal_options, def, &world->error));
    if (rtk_vec3_equal(def->axis, RTK_ZERO))
        return rtk_refuse(world, RTK_INVALID, "axis: must not be zero");
    RTK_TRY(take_position(world, def->position, &self.goal));
    if (def->position)
        self.goal.other = def->axis;
    self.goal.weight = def->weight;
    self.goal.limit = def->limit;
    return store(&self, self.goal.has_position);
}

static rtk_status set_body_offset(const rtk_animator_view *view, rtk_vec3 offset) {
    int32_t hips = 0;
    RTK_TRY(rtk_find_joint(model_of(view), "hips", &hips, &view->world->error));
    slot self = slot_for(view, RTK_GOAL_BODY, hips);
    self.goal.weight = 1;
    RTK_TRY(take_position(view->world, &offset, &self.goal));
    return store(&self, !rtk_vec3_equal(offset, RTK_ZERO));
}

static rtk_status finish_call(rtk_animator_view *view, const char *call, rtk_status status) {
    if (status != RTK_OK)
        rtk_error_prepend(&view->world->error, "%s: ", call);
    return rtk_animator_close(view, status);
}

rtk_status rtk_animator_set_ik(rtk_world *world, rtk_animator animator, const char *end,
                               const rtk_limb_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return finish_call(&view, "set_ik", set_limb(&view, end, goal));
}

rtk_status rtk_animator_look_at(rtk_world *world, rtk_animator animator,
                                const rtk_look_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return finish_call(&view, "look_at", set_look(&view, goal));
}

rtk_status rtk_animator_aim(rtk_world *world, rtk_animator animator, const char *node,
                            const rtk_aim_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return finish_call(&view, "aim", set_aim(&view, node, goal));
}

rtk_status rtk_animator_set_body_offset(rtk_world *world, rtk_animator animator, rtk_vec3 offset) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return finish_call(&view, "set_body_offset", set_body_offset(&view, offset));
}
