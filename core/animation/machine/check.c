#include "animation/machine/check.h"

#include "animation/machine/queue.h"
#include "animation/machine/state.h"

static bool is_index(int32_t index, uint32_t count) {
    return index == RTK_NO_INDEX || (index >= 0 && (uint32_t)index < count);
}

/* A head plays a plain state of its own layer's machine, or none. */
static bool head_fits(const rtk_controller *controller, uint32_t layer, const rtk_head *head) {
    if (!isfinite(head->laps) || !isfinite(head->fraction))
        return false;
    if (head->state == RTK_NO_INDEX)
        return true;
    if (!controller || layer >= controller->layer_count)
        return false;
    int32_t root = controller->layers[layer].root;
    return head->state > root && head->state < controller->states[root].end &&
           !rtk_state_is_machine(&controller->states[head->state]);
}

static rtk_status check_layer(rtk_world *world, const rtk_controller *controller,
                              const rtk_layer *layer, uint32_t index) {
    bool is_controllers = controller && index < controller->layer_count;
    uint32_t leader = is_controllers ? (uint32_t)controller->layers[index].leader : index;
    RTK_EXPECT(world, layer->leader == leader, "layers.leader");
    RTK_EXPECT(world, head_fits(controller, index, &layer->current), "layers.current");
    RTK_EXPECT(world, head_fits(controller, index, &layer->next), "layers.next");
    RTK_EXPECT(world, is_index(layer->transition, controller ? controller->transition_count : 0),
               "layers.transition");
    RTK_EXPECT(world, isfinite(layer->weight) && isfinite(layer->fade_elapsed), "layers");
    return RTK_OK;
}

static rtk_status check_layers(rtk_world *world, const void *animator,
                               const rtk_controller *controller) {
    const rtk_layer *layers = rtk_items(animator, RTK_ANIMATOR_LAYERS);
    uint32_t count = rtk_item_count(animator, RTK_ANIMATOR_LAYERS);
    RTK_EXPECT(world, count >= (controller ? controller->layer_count : 1), "layers");
    RTK_EXPECT(world, count <= RTK_MAX_LAYERS, "layers");
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY(check_layer(world, controller, &layers[i], i));

    const rtk_still *stills = rtk_items(animator, RTK_ANIMATOR_FROZEN);
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_FROZEN); i++)
        RTK_EXPECT(world, (uint32_t)stills[i].layer < count && isfinite(stills[i].time), "frozen");
    const rtk_queued *queue = rtk_items(animator, RTK_ANIMATOR_QUEUE);
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_QUEUE); i++)
        RTK_EXPECT(world,
                   queue[i].layer < count && head_fits(controller, queue[i].layer, &queue[i].head),
                   "queue");
    return RTK_OK;
}

rtk_status rtk_check_animator(rtk_world *world, const void *object) {
    const rtk_animator_data *animator = object;
    const rtk_controller *controller = rtk_held(world, animator->def.controller_key);
    const rtk_parameter *parameters = rtk_items(animator, RTK_ANIMATOR_PARAMETERS);
    uint32_t count = controller ? controller->parameter_count : 0;
    RTK_EXPECT(world, rtk_item_count(animator, RTK_ANIMATOR_PARAMETERS) >= count, "parameters");
    for (uint32_t i = 0; i < count; i++)
        RTK_EXPECT(world, parameters[i].name == rtk_name_of(controller->parameters[i].name),
                   "parameters");
    RTK_EXPECT(world, rtk_item_count(animator, RTK_ANIMATOR_MATCH) <= 1, "match");
    const rtk_modifier_slot *slots = rtk_items(animator, RTK_ANIMATOR_MODIFIERS);
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_MODIFIERS); i++) {
        const rtk_object *modifier = rtk_lookup_any(world, slots[i].modifier);
        RTK_EXPECT(world, !modifier || modifier->owner == animator->object.id, "modifiers");
    }
    return check_layers(world, animator, controller);
}
