#include "animation/modifier/goals.h"

#include "animation/machine/context.h"
#include "animation/posing/socket.h"
#include "world/events.h"

static int64_t order_of(const rtk_goal *goal) {
    return (int64_t)goal->joint << 16 | (uint16_t)goal->layer;
}

static const rtk_goal *goal_at(const void *modifier, uint32_t index) {
    size_t size = rtk_kind_of(modifier)->lists[0].item_size;
    return (const void *)((const char *)rtk_items(modifier, 0) + index * size);
}

rtk_goal_slot rtk_goal_find(const rtk_animator_view *view, const rtk_modifier_type *type,
                            int32_t joint, rtk_goal *goal) {
    const rtk_animation *system = view->system;
    bool has_own_layer =
        system->in_ik_callback == view->animator && system->ik_layer != rtk_last_ik_layer(view);
    goal->joint = joint;
    goal->layer = has_own_layer ? system->ik_layer : RTK_NO_INDEX;
    rtk_goal_slot slot = {view, type};
    const void *modifier = rtk_modifier_of(view->animator, type);
    uint32_t count = modifier ? rtk_item_count(modifier, 0) : 0;
    while (slot.index < count && order_of(goal_at(modifier, slot.index)) < order_of(goal))
        slot.index++;
    slot.is_taken = slot.index < count && order_of(goal_at(modifier, slot.index)) == order_of(goal);
    if (slot.is_taken)
        memcpy(goal, goal_at(modifier, slot.index), type->kind.lists[0].item_size);
    return slot;
}

static rtk_status add_goal(const rtk_goal_slot *slot, const rtk_goal *goal) {
    const rtk_animator_view *view = slot->view;
    if (rtk_last_ik_layer(view) == RTK_NO_INDEX)
        rtk_warn(view->world, "%s has an IK goal, but no layer of its controller has ik = true",
                 rtk_label_of(view->animator).text);
    const void *modifier;
    RTK_TRY(rtk_modifier_with_room(view->world, view->animator, slot->type, 1, &modifier));
    return rtk_insert_item(modifier, 0, slot->index, goal);
}

static void change_goal(const rtk_goal_slot *slot, const rtk_goal *goal) {
    const void *modifier = rtk_modifier_of(slot->view->animator, slot->type);
    if (goal)
        rtk_write(modifier, goal_at(modifier, slot->index), goal,
                  slot->type->kind.lists[0].item_size);
    else if (rtk_item_count(modifier, 0) > 1)
        rtk_remove_item(modifier, 0, slot->index);
    else
        rtk_remove(modifier);
}

rtk_status rtk_goal_store(const rtk_goal_slot *slot, const rtk_goal *goal) {
    if (slot->is_taken)
        change_goal(slot, goal);
    else if (goal)
        RTK_TRY(add_goal(slot, goal));
    if (!slot->view->world->in_tick)
        rtk_move_sockets_of(slot->view->world, rtk_animated_entity(slot->view));
    return RTK_OK;
}

rtk_status rtk_goal_close(rtk_animator_view *view, const char *call, rtk_status status) {
    if (status != RTK_OK)
        rtk_error_prepend(&view->world->error, "%s: ", call);
    return rtk_animator_close(view, status);
}
