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

/* A window that is open in what one layer plays. */
typedef struct rtk_open_window {
    rtk_name name;
    int64_t layer; /* RTK_NO_INDEX for a sequence's clips. */
} rtk_open_window;
RTK_STATE_END

/* What a condition tests. */
typedef struct rtk_condition_inputs {
    const rtk_parameter *parameters;
    const rtk_open_window *windows;
    uint32_t window_count;
} rtk_condition_inputs;

/* The first term of a condition stands for the whole. */
typedef struct rtk_condition rtk_condition;

/* Into the controller's own memory. Its parameters must be in place. */
rtk_status rtk_condition_compile(rtk_controller *controller, const char *text,
                                 const rtk_condition **out, rtk_error *error);

/* These all take NULL, which always holds. */
bool rtk_condition_holds(const rtk_condition *condition, const rtk_condition_inputs *inputs);
bool rtk_condition_has_trigger(const rtk_condition *condition);
/* Marks as spent the triggers that make it hold. `parameters` are those of `inputs`. */
void rtk_condition_spend(const rtk_condition *condition, const rtk_condition_inputs *inputs,
                         rtk_parameter *parameters);
/* Refuses a window that none of the controller's clips has. Call it once they are all known. */
rtk_status rtk_condition_check_windows(const rtk_condition *condition,
                                       const rtk_controller *controller, rtk_error *error);

#endif
