/* What the bindings of animators share. */
#ifndef RTKL_ANIMATION_ANIMATOR_H
#define RTKL_ANIMATION_ANIMATOR_H

#include "lua_bindings/animation/kinds.h"
#include "lua_bindings/reader.h"

#include <retake/animation.h>

/* A method's call on the animator at 1, with a reader for its arguments. */
typedef struct rtkl_animator_call {
    rtk_world *world;
    rtk_animator animator;
    rtkl_reader reader;
} rtkl_animator_call;

/* Leaves `arguments` values on the stack, self included, and the reader's own above them. */
void rtkl_open_animator_call(rtkl_animator_call *call, lua_State *L, const char *method,
                             int arguments);
/* The name of the layer that a value gives by name or by number; NULL for nil. */
const char *rtkl_read_layer_name(rtkl_animator_call *call, int index);

extern const rtkl_member rtkl_animator_reports[];
void rtkl_open_pose_editors(lua_State *L);
void rtkl_open_machines(lua_State *L);

#endif
