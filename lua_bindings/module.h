/* The parts of `retake.core`. Each adds its functions and members when the module is opened. */
#ifndef RTKL_MODULE_H
#define RTKL_MODULE_H

#include "lua_bindings/binding.h"

#include <retake/lua.h>

/* The module's table, while it is being opened and after. */
void rtkl_push_module(lua_State *L);

void rtkl_open_errors(lua_State *L);
void rtkl_open_math(lua_State *L);
void rtkl_open_vectors(lua_State *L);
void rtkl_open_curves(lua_State *L);
void rtkl_open_descriptions(lua_State *L);

void rtkl_open_world(lua_State *L);
void rtkl_open_locals(lua_State *L);
void rtkl_open_constants(lua_State *L);
void rtkl_open_entities(lua_State *L);
void rtkl_open_input(lua_State *L);
void rtkl_open_fields(lua_State *L);
void rtkl_open_watch(lua_State *L);
void rtkl_open_tasks(lua_State *L);

void rtkl_open_physics(lua_State *L);
void rtkl_open_casts(lua_State *L);

void rtkl_open_clips(lua_State *L);
void rtkl_open_models(lua_State *L);
void rtkl_open_poses(lua_State *L);
void rtkl_open_avatars(lua_State *L);
void rtkl_open_muscles(lua_State *L);
void rtkl_open_blend_trees(lua_State *L);
void rtkl_open_controllers(lua_State *L);
void rtkl_open_animators(lua_State *L);
void rtkl_open_characters(lua_State *L);
void rtkl_open_entity_poses(lua_State *L);
void rtkl_open_detail(lua_State *L);
void rtkl_open_springs(lua_State *L);
void rtkl_open_motion_matching(lua_State *L);

void rtkl_open_recorders(lua_State *L);
void rtkl_open_rewind_check(lua_State *L);

void rtkl_open_cameras(lua_State *L);

void rtkl_open_sequences(lua_State *L);

void rtkl_open_saves(lua_State *L);
/* It comes last, because it wraps the functions that build assets. */
void rtkl_open_recipes(lua_State *L);
void rtkl_open_files(lua_State *L);
void rtkl_open_takes(lua_State *L);
void rtkl_open_import(lua_State *L);
void rtkl_open_export(lua_State *L);

#endif
