/* What the camera bindings share. */
#ifndef RTKL_CAMERA_CAMERA_H
#define RTKL_CAMERA_CAMERA_H

#include "base/maths.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/camera_components.h>

RTKL_STOCK_KIND(rtkl_plain_vcam_kind, "vcam")
RTKL_STOCK_STRUCT(rtkl_blend_table, rtk_blend_def)

/* Every kind of manager has the options of a plain vcam. */
static inline bool rtkl_is_vcam_kind(const rtk_kind *kind) {
    return kind->def == rtkl_plain_vcam_kind()->def;
}

/* A copy that cannot be changed, with its dutch in its rotation. */
void rtkl_push_camera(lua_State *L, const rtk_camera *camera);
/* The same with the declared properties that a brain or a vcam shows. */
void rtkl_push_picture(lua_State *L, rtk_world *world, rtk_id shown_by, const rtk_camera *camera);
/* Those properties alone, as a table. */
void rtkl_push_camera_properties(lua_State *L, rtk_world *world, rtk_id shown_by);
/* A copy for a custom component to change. */
rtk_camera *rtkl_push_camera_draft(lua_State *L, const rtk_camera *camera);

/* The living vcam, of any kind, at 1. */
const rtk_object *rtkl_check_vcam(lua_State *L, rtk_world **world);
int rtkl_add_to_vcam(lua_State *L);
/* Replaces the options at `index` with a copy that has their list part under `key`. */
void rtkl_move_list_part(lua_State *L, int index, const char *key);

/* Adds its function to `retake.body` or the like. `create` has the type as its upvalue. */
void rtkl_add_component_type(lua_State *L, const rtk_component_type *type, lua_CFunction create,
                             const rtkl_member *members);
int rtkl_push_component(lua_State *L, const rtk_component_type *type, const void *def);

/* The `blend` and `blends` of brains and managers. */
int rtkl_push_blend(lua_State *L, rtk_world *world, const rtk_blend_progress *blend);
int rtkl_get_blends(lua_State *L);
int rtkl_set_blends(lua_State *L);

void rtkl_open_blends(lua_State *L);
void rtkl_open_brains(lua_State *L);
void rtkl_open_vcams(lua_State *L);
void rtkl_open_components(lua_State *L);
void rtkl_open_custom_components(lua_State *L);
void rtkl_open_settings(lua_State *L);
void rtkl_open_managers(lua_State *L);
void rtkl_open_groups(lua_State *L);
void rtkl_open_splines(lua_State *L);

#endif
