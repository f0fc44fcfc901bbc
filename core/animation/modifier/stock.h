/* The stock pose modifiers, and giving one to an animator. */
#ifndef RTK_ANIMATION_MODIFIER_STOCK_H
#define RTK_ANIMATION_MODIFIER_STOCK_H

#include "animation/posing/modifier.h"

/* They step and apply in this order: what moves the trunk comes before the limbs, and scripts'
 * edits have the last word. */
/* clang-format off */
#define RTK_STOCK_MODIFIERS(each) \
    each(foot_placement) \
    each(body_offset) \
    each(look_at) \
    each(aim_ik) \
    each(chain_ik) \
    each(limb_ik) \
    each(foot_lock) \
    each(constraints) \
    each(pose_edits)
/* clang-format on */

#define RTK_DECLARE_MODIFIER(word) extern const rtk_modifier_type rtk_##word##_modifier;
RTK_STOCK_MODIFIERS(RTK_DECLARE_MODIFIER)

/* The same list, ending in NULL. */
extern const rtk_modifier_type *const rtk_stock_modifiers[];

extern const rtk_struct rtk_limb_goal_options, rtk_look_goal_options, rtk_aim_goal_options;
extern const rtk_struct rtk_chain_goal_options, rtk_constraint_options;

/* Starts a modifier's kind. Any further members of rtk_kind follow. */
#define RTK_MODIFIER_KIND(kind_name, state_type, ...)                                              \
    .kind = {.name = "modifier." kind_name,                                                        \
             .family = "modifier",                                                                 \
             .size = sizeof(state_type),                                                           \
             .destroy = rtk_modifier_leave,                                                        \
             __VA_ARGS__}

RTK_STATE_BEGIN
/* The state of a modifier that has only a list. Its identity is a word of zeros. */
typedef struct rtk_list_modifier {
    rtk_object object;
    uint8_t unused[8];
} rtk_list_modifier;
RTK_STATE_END

extern const rtk_struct rtk_list_modifier_table;

/* An animator has at most one of such a kind, and it exists only to hold its list. The identity
 * makes it a value of the animator, which a recorder with `only` brings back and takes away. */
#define RTK_LIST_MODIFIER_KIND(kind_name, ...)                                                     \
    RTK_MODIFIER_KIND(kind_name, rtk_list_modifier, .fields = &rtk_list_modifier_table,            \
                      .identity_size = sizeof(uint64_t), __VA_ARGS__)

/* The animator's first of that type, or NULL. */
const void *rtk_modifier_of(const rtk_animator_data *animator, const rtk_modifier_type *type);
/* Makes one from a definition, which is NULL for a type with none. NULL, with the world's error
 * set, on failure. rtk_remove takes it away again. */
void *rtk_modifier_add(rtk_world *world, const rtk_animator_data *animator,
                       const rtk_modifier_type *type, const void *def);
/* The first of that type, made if need be, with room for `count` more items in its one list. */
rtk_status rtk_modifier_with_room(rtk_world *world, const rtk_animator_data *animator,
                                  const rtk_modifier_type *type, size_t count, const void **out);
/* Takes a modifier that is being destroyed off its animator's list. */
void rtk_modifier_leave(rtk_world *world, const void *modifier);

#endif
