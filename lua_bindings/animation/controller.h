/* Reading controllers from tables. */
#ifndef RTKL_ANIMATION_CONTROLLER_H
#define RTKL_ANIMATION_CONTROLLER_H

#include "animation/controller/controller.h"
#include "lua_bindings/reader.h"

/* `retake.controller { ... }`. */
int rtkl_controller_new(lua_State *L);
/* The layer on top of the stack. Its mask lasts until the call ends. */
rtk_layer_def rtkl_read_layer(rtkl_reader *reader);

#endif
