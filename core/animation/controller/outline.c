/* A compiled controller's states and transitions, as tools read them. */
#include "animation/controller/controller.h"

#include <retake/machines.h>

bool rtk_controller_state(const rtk_controller *controller, uint32_t index,
                          rtk_state_outline *out) {
    if (index >= controller->state_count)
        return false;
    const rtk_state *state = &controller->states[index];
    bool is_outermost = state->parent == RTK_NO_INDEX;
    *out = (rtk_state_outline){
        is_outermost ? controller->layers[state->layer].def.name : state->def.name,
        is_outermost ? "" : state->path, state->parent, state->default_state};
    return true;
}

bool rtk_controller_transition(const rtk_controller *controller, uint32_t index,
                               rtk_transition_outline *out) {
    if (index >= controller->transition_count)
        return false;
    const rtk_transition *transition = &controller->transitions[index];
    *out = (rtk_transition_outline){.def = &transition->def,
                                    .source = transition->source,
                                    .target = transition->target,
                                    .from_any = transition->origin == RTK_FROM_ANY,
                                    .from_entry = transition->origin == RTK_FROM_ENTRY,
                                    .exits = transition->exits,
                                    .active = transition->active};
    return true;
}

int32_t rtk_controller_machine(const rtk_controller *controller, uint32_t layer) {
    return layer < controller->layer_count ? controller->layers[layer].root : RTK_NO_INDEX;
}
