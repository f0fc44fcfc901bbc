/* What the bindings of models and poses share, with each other and with entities. */
#ifndef RTKL_ANIMATION_MODEL_H
#define RTKL_ANIMATION_MODEL_H

#include "lua_bindings/animation/kinds.h"
#include "lua_bindings/reader.h"

#include <retake/animation.h>

/* The index of the node that an argument names, by name or by its place in `model.nodes`. */
int32_t rtkl_check_node(lua_State *L, int index, const rtk_model *model);
/* A clip, or one of the model's own by name or number. */
const rtk_clip *rtkl_read_clip_of(rtkl_reader *reader, int index, const rtk_model *model);
/* NULL unless it is a pose. */
const rtk_pose *rtkl_to_pose(lua_State *L, int index);
/* A table from each muscle's name to its value. Returns 1. */
int rtkl_push_muscles(lua_State *L, const rtk_pose *pose);
/* Its centre of mass and orientation. Returns 2. */
int rtkl_push_body(lua_State *L, const rtk_pose *pose);
/* Pushes position, rotation and scale, and returns 3. */
int rtkl_push_transform(lua_State *L, const rtk_transform *transform);

/* A table as in `model.cameras`. Returns 1. */
int rtkl_push_model_camera(lua_State *L, const rtk_model_camera *camera);

/* `retake.model { ... }`. */
int rtkl_model_new(lua_State *L);
extern const rtk_struct rtkl_node_struct, rtkl_mesh_struct;
extern const char *const rtkl_alpha_modes[];

extern const rtkl_member rtkl_hidden_mesh_members[], rtkl_model_spline_members[];

#endif
