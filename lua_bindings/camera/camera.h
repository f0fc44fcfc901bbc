/* What the camera bindings share. */
#ifndef RTKL_CAMERA_CAMERA_H
#define RTKL_CAMERA_CAMERA_H

#include "camera/vcam.h"
#include "lua_bindings/reader.h"

/* A copy that cannot be changed, with its dutch in its rotation. */
void rtkl_push_camera(lua_State *L, const rtk_camera *camera);
/* A copy for a custom component to change. */
rtk_camera *rtkl_push_camera_draft(lua_State *L, const rtk_camera *camera);

/* The living vcam, of any kind, at 1. */
const rtk_vcam_object *rtkl_check_vcam(lua_State *L, rtk_world **world);
/* `world:vcam { ... }` and its like. */
int rtkl_create_vcam(lua_State *L, const rtk_vcam_kind *kind);

/* The `blend` and `blends` of brains and managers. */
int rtkl_push_blend(lua_State *L, rtk_world *world, const rtk_blend_progress *blend);
int rtkl_get_blends(lua_State *L);
int rtkl_set_blends(lua_State *L);

void rtkl_open_blends(lua_State *L);
void rtkl_open_brains(lua_State *L);
void rtkl_open_vcams(lua_State *L);
void rtkl_open_components(lua_State *L);
void rtkl_open_splines(lua_State *L);

#endif
