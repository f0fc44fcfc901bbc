/* The stage: all that is visible in a world at one moment, ready to be drawn from any camera. */
#ifndef RTKV_STAGE_H
#define RTKV_STAGE_H

#include "lua_bindings/viewer/mesh.h"

#include <retake/physics.h>

#define RTKV_NOT_MORPHED SIZE_MAX

typedef struct rtkv_item {
    const rtkv_mesh *mesh;
    rtk_color color; /* It is linear, and its alpha is the opacity that is drawn. */
    rtkv_box bounds;
    size_t first_matrix;
    size_t first_weight; /* Or RTKV_NOT_MORPHED. */
    rtk_vec3 checker;    /* A box's half size, by which it is tiled; zero for anything else. */
    bool skinned;
    float distance; /* From the camera that is drawing. */
} rtkv_item;

typedef struct rtkv_bone {
    rtk_vec3 from, to;
} rtkv_bone;

typedef struct rtkv_stage {
    rtkv_mesh primitives[RTKV_PRIMITIVES];
    RTKV_ARRAY(rtkv_model) models;
    RTKV_ARRAY(rtkv_item) items;
    RTKV_ARRAY(rtk_mat4) matrices;
    RTKV_ARRAY(float) weights;
    RTKV_ARRAY(rtkv_bone) bones;
    RTKV_ARRAY(rtk_id) entities;
    RTKV_ARRAY(rtk_vec3) morph_scratch;
    rtk_pose *rest_pose; /* Of the last mesh shape. */
    rtkv_box bounds;
} rtkv_stage;

/* Replaces what is on the stage. It only reads the world. */
void rtkv_stage_gather(lua_State *L, rtkv_stage *stage, rtk_world *world);
void rtkv_stage_free(rtkv_stage *stage);

/* A primitive whose half sizes are `size`, moved to `center` within `placement`. */
rtkv_item *rtkv_stage_add(lua_State *L, rtkv_stage *stage, rtkv_primitive primitive,
                          const rtk_mat4 *placement, rtk_vec3 center, rtk_vec3 size,
                          rtk_color color);
void rtkv_stage_add_shape(lua_State *L, rtkv_stage *stage, const rtk_shape_def *shape,
                          const rtk_mat4 *placement, rtk_color tint);
/* A figure of rods and balls along the stage's bones from `first` on. */
void rtkv_stage_add_figure(lua_State *L, rtkv_stage *stage, size_t first, rtk_color tint);

/* Nil if the object has no such property. */
static inline rtk_value rtkv_get(rtk_world *world, rtk_id object, const char *path) {
    rtk_value value;
    return rtk_get(world, object, path, &value) == RTK_OK ? value : rtk_nil_value();
}

static inline rtk_color rtkv_tinted(rtk_color color, rtk_color tint) {
    return (rtk_color){color.r * tint.r, color.g * tint.g, color.b * tint.b, color.a * tint.a};
}

#endif
