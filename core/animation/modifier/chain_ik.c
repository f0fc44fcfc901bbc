/* Bends chains of any length so that their ends reach places. */
#include "animation/ik/chain.h"
#include "animation/machine/orphan.h"
#include "animation/modifier/goals.h"
#include "world/property.h"

#include <retake/constraints.h>

RTK_STATE_BEGIN
typedef struct chain_ik_goal {
    rtk_goal goal; /* Its joint is the chain's end. */
    int32_t root;
    rtk_quat rotation;
    rtk_vec3 hint;
    bool has_rotation, has_hint;
    uint8_t unused[2];
} chain_ik_goal;
RTK_STATE_END

static const rtk_field chain_ik_goal_fields[] = {
    RTK_GOAL_FIELDS(chain_ik_goal),         RTK_STATE_IN(chain_ik_goal, root, 0, RTK_MAX_NODES),
    RTK_STATE(chain_ik_goal, rotation),     RTK_STATE_POINT(chain_ik_goal, hint),
    RTK_STATE(chain_ik_goal, has_rotation), RTK_STATE(chain_ik_goal, has_hint),
    RTK_PADDING(chain_ik_goal, unused),
};

static void solve_chain_ik(const chain_ik_goal *self, float weight, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    int32_t end = self->goal.joint;
    /* The entity may have been given another model since. */
    if (!rtk_joint_is_under(skeleton, end, self->root))
        return;
    rtk_solve_chain(skeleton, pass->pose,
                    &(rtk_chain_reach){self->root, end, rtk_goal_target(&self->goal, pass),
                                       rtk_point_in_model(&pass->space, self->hint), weight,
                                       self->has_hint ? weight : 0});
    if (self->has_rotation)
        rtk_turn_node_to(skeleton, pass->pose, end,
                         rtk_local_rotation(&pass->space.entity, self->rotation), weight);
}

RTK_GOAL_MODIFIER(chain_ik, "Has chains of nodes reach for places.");

/* ---- Setting a goal ---- */

static const rtk_field chain_fields[] = {
    RTK_TEXT(rtk_chain_goal, root, "The first node that turns."),
    RTK_GOAL_SHARE(rtk_chain_goal, weight, "How far the end goes towards its goal.", 1),
};

const rtk_struct rtk_chain_goal_options = {RTK_STRUCT("chain goal", rtk_chain_goal, chain_fields)};

rtk_chain_goal rtk_chain_goal_default(void) {
    rtk_chain_goal goal;
    rtk_struct_defaults(&rtk_chain_goal_options, &goal);
    return goal;
}

static rtk_status take_root(const rtk_model *model, const char *name, chain_ik_goal *self,
                            rtk_error *error) {
    if (!name)
        return rtk_fail(error, RTK_INVALID, "a new chain needs one");
    RTK_TRY(rtk_find_joint(model, name, &self->root, error));
    if (!rtk_joint_is_under(&model->skeleton, self->goal.joint, self->root))
        return rtk_fail(error, RTK_INVALID, "'%s' is not above '%s'", name,
                        rtk_joint_name(model, self->goal.joint));
    return RTK_OK;
}

static rtk_status take_places(rtk_world *world, const rtk_chain_goal *def, chain_ik_goal *self) {
    if (!def->position)
        return rtk_refuse(world, RTK_INVALID, "position: a chain needs one");
    RTK_TRY(rtk_accept_place(world, def->position, def->rotation, &self->goal.position,
                             &self->rotation));
    RTK_TRY_AT(rtk_accept_place(world, def->hint, NULL, &self->hint, NULL), &world->error,
               "hint: ");
    self->has_rotation = def->rotation != NULL;
    self->has_hint = def->hint != NULL;
    return RTK_OK;
}

static rtk_status set_chain(const rtk_animator_view *view, const char *end,
                            const rtk_chain_goal *def) {
    rtk_error *error = &view->world->error;
    const rtk_model *model = rtk_animated_model(view);
    int32_t joint = 0;
    RTK_TRY(rtk_find_joint(model, end, &joint, error));
    chain_ik_goal self = {0};
    rtk_goal_slot slot = rtk_goal_find(view, &rtk_chain_ik_modifier, joint, &self.goal);
    if (!def)
        return rtk_goal_store(&slot, NULL);
    RTK_TRY(rtk_struct_check(&rtk_chain_goal_options, def, error));
    if (def->root || !slot.is_taken)
        RTK_TRY_AT(take_root(model, def->root, &self, error), error, "root: ");
    if (def->position || def->rotation || def->hint || !slot.is_taken)
        RTK_TRY(take_places(view->world, def, &self));
    self.goal.weight = def->weight;
    return rtk_goal_store(&slot, &self.goal);
}

rtk_status rtk_animator_set_chain_ik(rtk_world *world, rtk_animator animator, const char *end,
                                     const rtk_chain_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_goal_close(&view, "set_chain_ik", set_chain(&view, end, goal));
}
