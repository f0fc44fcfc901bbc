/* An animator's IK goals. They are state, so that building a pose again never calls a script. */
#ifndef RTK_ANIMATION_MODIFIER_GOALS_H
#define RTK_ANIMATION_MODIFIER_GOALS_H

#include "animation/ik/solvers.h"
#include "animation/machine/state.h"

#include <retake/humanoid.h>

/* In the order in which they are solved: what moves the trunk comes before the limbs. */
typedef enum rtk_goal_type {
    RTK_GOAL_BODY,
    RTK_GOAL_LOOK,
    RTK_GOAL_AIM,
    RTK_GOAL_LIMB
} rtk_goal_type;

RTK_STATE_BEGIN
typedef struct rtk_goal {
    rtk_goal_type type;
    int32_t layer;     /* RTK_NO_INDEX for the last that has IK. */
    int32_t joints[3]; /* A limb's end, lower and upper joints; the one that aims. */
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 other; /* A limb's hint; the axis that aims. */
    float weight;
    float shares[3]; /* A limb's position, rotation and hint; a look's body, head and eyes. */
    float limit, eye_limit;
    bool has_position, has_rotation, has_hint;
    uint8_t unused;
} rtk_goal;
RTK_STATE_END

extern const rtk_struct rtk_limb_goal_options, rtk_look_goal_options, rtk_aim_goal_options;

/* Whether goals are solved after that layer. */
bool rtk_layer_has_ik(const rtk_animator_view *view, uint32_t layer);
/* RTK_NO_INDEX if there is none. */
int32_t rtk_last_ik_layer(const rtk_animator_view *view);

/* Once every animator has advanced and moved. */
void rtk_run_ik_callbacks(rtk_world *world, const rtk_animator_data *animator);

/* One layer's goals. Safe on any thread. */
typedef struct rtk_ik_pass {
    int32_t layer;
    bool is_last;
    float weight;
} rtk_ik_pass;

void rtk_solve_goals(const rtk_animator_data *animator, const rtk_entity_state *entity,
                     const rtk_model *model, rtk_ik_pass pass, float *pose);

#endif
