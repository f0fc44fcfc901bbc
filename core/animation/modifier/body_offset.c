/* Moves the hips by an offset in the world. */
#include "animation/machine/orphan.h"
#include "animation/modifier/goals.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct body_offset_goal {
    rtk_goal goal;
} body_offset_goal;
RTK_STATE_END

/* Its position is an offset, so it is not marked as a point. */
static const rtk_field body_offset_goal_fields[] = {RTK_GOAL_FIELDS_WITH(body_offset_goal, 0)};

static void solve_body_offset(const body_offset_goal *self, float weight,
                              const rtk_pose_pass *pass) {
    rtk_move_joint(&pass->model->skeleton, pass->pose, self->goal.joint,
                   rtk_vector_in_model(&pass->space, rtk_vec3_scale(self->goal.position, weight)));
}

RTK_GOAL_MODIFIER(body_offset, "Moves the hips before the other goals are solved.");

static rtk_status set_body_offset(const rtk_animator_view *view, rtk_vec3 offset) {
    int32_t hips = 0;
    RTK_TRY(rtk_find_joint(rtk_animated_model(view), "hips", &hips, &view->world->error));
    rtk_goal goal = {.weight = 1};
    rtk_goal_slot slot = rtk_goal_find(view, &rtk_body_offset_modifier, hips, &goal);
    RTK_TRY(rtk_accept_place(view->world, &offset, NULL, &goal.position, NULL));
    return rtk_goal_store(&slot, rtk_vec3_equal(offset, RTK_ZERO) ? NULL : &goal);
}

rtk_status rtk_animator_set_body_offset(rtk_world *world, rtk_animator animator, rtk_vec3 offset) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_goal_close(&view, "set_body_offset", set_body_offset(&view, offset));
}
