/* Reading controllers from tables. */
#ifndef RTKL_ANIMATION_CONTROLLER_H
#define RTKL_ANIMATION_CONTROLLER_H

#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/animation.h>

RTKL_STOCK_STRUCT(layer_fields, rtk_layer_def)
RTKL_STOCK_STRUCT(state_fields, rtk_state_def)
RTKL_STOCK_STRUCT(transition_fields, rtk_transition_def)

/* A script's name for each rtk_parameter_type. The list ends in NULL. */
extern const char *const rtkl_parameter_types[];

/* `retake.controller { ... }`. */
int rtkl_controller_new(lua_State *L);
/* The layer on top of the stack. Its mask lasts until the call ends. */
rtk_layer_def rtkl_read_layer(rtkl_reader *reader);

/* The `blend` of the table at that index, which is the default if it has none. */
rtk_transition_blend rtkl_read_transition_blend(rtkl_reader *reader, int index);

extern const rtkl_shorthand rtkl_mask_shorthand;

#endif
