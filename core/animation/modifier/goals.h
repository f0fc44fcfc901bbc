/* What the IK modifiers share. Each keeps a sorted list of goals, and exists only while it has one.
 * Goals are state, so building a pose again never calls a script. */
#ifndef RTK_ANIMATION_MODIFIER_GOALS_H
#define RTK_ANIMATION_MODIFIER_GOALS_H

#include "animation/humanoid/part.h"
#include "animation/ik/solvers.h"
#include "animation/modifier/stock.h"

#include <retake/character.h>

RTK_STATE_BEGIN
/* Every goal starts with one, named `goal`. A joint has at most one goal of a sort on a layer. */
typedef struct rtk_goal {
    int32_t joint;
    int32_t layer; /* RTK_NO_INDEX for the last that has IK. */
    float weight;
    rtk_vec3 position; /* In the world. */
} rtk_goal;
RTK_STATE_END

#define RTK_GOAL_FIELDS(type) RTK_GOAL_FIELDS_WITH(type, RTK_WORLD_POINT)
#define RTK_GOAL_FIELDS_WITH(type, position_flags)                                                 \
    RTK_INT(type, goal.joint, ""), RTK_INT(type, goal.layer, ""),                                  \
        RTK_FLOAT(type, goal.weight, ""),                                                          \
        RTK_VEC3(type, goal.position, "", .flags = (position_flags))

/* Defines the modifier `word`, from word_goal, word_goal_fields and solve_word. */
#define RTK_GOAL_MODIFIER(word, help_text)                                                         \
    static void apply_##word(const void *self, const rtk_pose_pass *pass) {                        \
        const word##_goal *goals = rtk_items(self, 0);                                             \
        for (uint32_t i = 0; i < rtk_item_count(self, 0); i++) {                                   \
            if (rtk_goal_is_due(&goals[i].goal, pass))                                             \
                solve_##word(&goals[i], goals[i].goal.weight * pass->weight, pass);                \
        }                                                                                          \
    }                                                                                              \
    static const rtk_struct word##_goal_table = {                                                  \
        RTK_STRUCT("goal", word##_goal, word##_goal_fields)};                                      \
    const rtk_modifier_type rtk_##word##_modifier = {                                              \
        RTK_LIST_MODIFIER_KIND(#word, .help = (help_text),                                         \
                               .lists = {{"goals", sizeof(word##_goal), &word##_goal_table}}),     \
        .apply[RTK_ON_IK_LAYER] = apply_##word, .reads_place = true}

/* Rows for the options of a goal. */
#define RTK_GOAL_SHARE(owner, member, help, value)                                                 \
    RTK_FLOAT(owner, member, help, .initial = {value}, RTK_RANGE(0, 1))
#define RTK_GOAL_ANGLE(owner, member, help, value)                                                 \
    RTK_FLOAT(owner, member, help, .initial = {value}, RTK_RANGE(0, 180))

/* The entity may have been given another model since the goal was set. */
static inline bool rtk_goal_is_due(const rtk_goal *goal, const rtk_pose_pass *pass) {
    bool on_layer =
        goal->layer == pass->layer || (goal->layer == RTK_NO_INDEX && pass->is_last_layer);
    return on_layer && goal->weight * pass->weight != 0 &&
           (uint32_t)goal->joint < pass->model->skeleton.joint_count;
}

/* Its position in model space. */
static inline rtk_vec3 rtk_goal_target(const rtk_goal *goal, const rtk_pose_pass *pass) {
    return rtk_point_in_model(&pass->space, goal->position);
}

/* The limb of three joints, end first. One that is not a humanoid's bends as it does at rest. */
rtk_limb_reach rtk_reach_of_limb(const rtk_pose_pass *pass, const int32_t *joints);

/* Where the goal that a call is about lies in its modifier's list, or would lie. */
typedef struct rtk_goal_slot {
    const rtk_animator_view *view;
    const rtk_modifier_type *type;
    uint32_t index;
    bool is_taken;
} rtk_goal_slot;

/* `goal` starts a whole goal of the type. It gets the present one, or else its joint and layer. */
rtk_goal_slot rtk_goal_find(const rtk_animator_view *view, const rtk_modifier_type *type,
                            int32_t joint, rtk_goal *goal);
/* NULL removes it. */
rtk_status rtk_goal_store(const rtk_goal_slot *slot, const rtk_goal *goal);
/* As rtk_animator_close, and names the call in a failure. */
rtk_status rtk_goal_close(rtk_animator_view *view, const char *call, rtk_status status);

#endif
