/* Conditions: compiled once from text, and then tested against parameters by index. */
#ifndef RTK_ANIMATION_CONDITION_H
#define RTK_ANIMATION_CONDITION_H

#include "world/kind.h"

#include <retake/animation.h>

RTK_STATE_BEGIN
/* One of an animator's parameters. */
typedef struct rtk_parameter {
    rtk_name name;
    double value;
    double target;  /* Of a float that is being damped. */
    double seconds; /* A float's damping, or what is left of a trigger's life; 0 for neither. */
    uint8_t type;
    bool spent; /* Within a tick: a layer has used the trigger, and later layers still may. */
    uint8_t unused[6];
} rtk_parameter;
RTK_STATE_END

/* The first term of a condition stands for the whole. */
typedef struct rtk_condition rtk_condition;

/* Into the controller's own memory. Its parameters must be in place. */
rtk_status rtk_condition_compile(rtk_controller *controller, const char *text,
                                 const rtk_condition **out, rtk_error *error);

/* These all take NULL, which always holds. */
bool rtk_condition_holds(const rtk_condition *condition, const rtk_parameter *parameters);
bool rtk_condition_has_trigger(const rtk_condition *condition);
/* Marks as spent the triggers that make it hold. */
void rtk_condition_spend(const rtk_condition *condition, rtk_parameter *parameters);

#endif
