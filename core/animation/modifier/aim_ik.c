/* Points an axis of any node at a place. */
#include "animation/machine/orphan.h"
#include "animation/model/node_axes.h"
#include "animation/modifier/goals.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct aim_ik_goal {
    rtk_goal goal;
    rtk_vec3 axis;
    float limit;
} aim_ik_goal;
RTK_STATE_END

static const rtk_field aim_ik_goal_fields[] = {
    RTK_GOAL_FIELDS(aim_ik_goal),
    RTK_VEC3(aim_ik_goal, axis, ""),
    RTK_FLOAT(aim_ik_goal, limit, ""),
};

static void solve_aim_ik(const aim_ik_goal *self, float weight, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    rtk_quat seen = rtk_joint_retold(skeleton, pass->pose, self->goal.joint, RTK_IDENTITY);
    rtk_solve_limited_aim(skeleton, pass->pose, self->goal.joint, rtk_quat_rotate(seen, self->axis),
                          rtk_goal_target(&self->goal, pass), weight, self->limit);
}

RTK_GOAL_MODIFIER(aim_ik, "Points nodes at places.");

/* ---- Setting a goal ---- */

static const rtk_field aim_fields[] = {
    RTK_VEC3(rtk_aim_goal, axis, "The node's own axis that is to point.", .initial = {0, 0, 1}),
    RTK_GOAL_SHARE(rtk_aim_goal, weight, "How far it goes towards `position`.", 1),
    RTK_GOAL_ANGLE(rtk_aim_goal, limit, "How far it may turn from the animation's.", 180),
};

const rtk_struct rtk_aim_goal_options = {RTK_STRUCT("aim goal", rtk_aim_goal, aim_fields)};

rtk_aim_goal rtk_aim_goal_default(void) {
    rtk_aim_goal goal;
    rtk_struct_defaults(&rtk_aim_goal_options, &goal);
    return goal;
}

static rtk_status set_aim(const rtk_animator_view *view, const char *node,
                          const rtk_aim_goal *def) {
    rtk_world *world = view->world;
    int32_t joint = 0;
    RTK_TRY(rtk_find_joint(rtk_animated_model(view), node, &joint, &world->error));
    aim_ik_goal self = {0};
    rtk_goal_slot slot = rtk_goal_find(view, &rtk_aim_ik_modifier, joint, &self.goal);
    if (!def)
        return rtk_goal_store(&slot, NULL);
    RTK_TRY(rtk_struct_check(&rtk_aim_goal_options, def, &world->error));
    if (rtk_vec3_equal(def->axis, RTK_ZERO))
        return rtk_refuse(world, RTK_INVALID, "axis: must not be zero");
    if (def->position) {
        RTK_TRY(rtk_accept_place(world, def->position, NULL, &self.goal.position, NULL));
        self.axis = def->axis;
    }
    self.goal.weight = def->weight;
    self.limit = def->limit;
    return rtk_goal_store(&slot, def->position || slot.is_taken ? &self.goal : NULL);
}

rtk_status rtk_animator_aim(rtk_world *world, rtk_animator animator, const char *node,
                            const rtk_aim_goal *goal) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_goal_close(&view, "aim", set_aim(&view, node, goal));
}
