/* An animator's parameters: finding them, and what a tick does to them. */
#ifndef RTK_ANIMATION_MACHINE_PARAMETERS_H
#define RTK_ANIMATION_MACHINE_PARAMETERS_H

#include "animation/machine/state.h"

/* `animator.parameters`: it has no state, and makes every parameter a property, even one named
 * as the animator's own are, such as "speed". */
extern const rtk_kind rtk_parameters_kind;
extern const rtk_dynamic_properties rtk_parameter_properties;

static inline const rtk_parameter *rtk_find_parameter(const rtk_animator_view *view,
                                                      rtk_name name) {
    const rtk_controller *controller = view->controller;
    int32_t index = controller ? rtk_controller_parameter(controller, name) : RTK_NO_INDEX;
    if (index != RTK_NO_INDEX)
        return &view->parameters[index];
    for (uint32_t i = controller ? controller->parameter_count : 0; i < view->parameter_count;
         i++) {
        if (view->parameters[i].name == name)
            return &view->parameters[i];
    }
    return NULL;
}

/* Adds one that the controller lacks. */
rtk_status rtk_declare_parameter(rtk_animator_view *view, const char *name,
                                 rtk_parameter_type type);
/* Takes a finite number, which it rounds to suit the type. Ends any damping. */
void rtk_write_parameter(const rtk_animator_view *view, const rtk_parameter *parameter,
                         double value);

void rtk_damp_parameters(const rtk_animator_view *view, double dt);
/* A transition uses up the triggers in its condition. */
void rtk_spend_triggers(const rtk_animator_view *view, const rtk_transition *transition);
/* Between layers: every layer sees a trigger on the tick that uses it. */
void rtk_rearm_triggers(const rtk_animator_view *view);
void rtk_expire_triggers(const rtk_animator_view *view, double dt);

/* Whether any is being damped, or is a trigger that is used or waits to expire. */
static inline bool rtk_has_timed_parameters(const rtk_animator_view *view) {
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        if (view->parameters[i].seconds != 0 || view->parameters[i].spent)
            return true;
    }
    return false;
}

#endif
