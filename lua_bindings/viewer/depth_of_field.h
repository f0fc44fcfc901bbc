/* Blurs a drawn shot as a thin lens would, by its aperture, focal length and focus distance. */
#ifndef RTKV_DEPTH_OF_FIELD_H
#define RTKV_DEPTH_OF_FIELD_H

#include "lua_bindings/viewer/scene.h"

/* A texture, and the framebuffer that draws into it. */
typedef struct rtkv_layer {
    GLuint framebuffer, texture;
    int width, height;
} rtkv_layer;

typedef struct rtkv_depth_of_field {
    GLuint measure, spread,
        gather; /* Each pass has a program, which is linked when first needed. */
    GLuint no_vertices, depth;
    rtkv_layer sharp, measured, tiles;
} rtkv_depth_of_field;

/* False for a lens that leaves focus and aperture at their defaults, and for a flat one. */
bool rtkv_has_depth_of_field(const rtk_camera *camera);
/* Reads the shot from the bottom left of `source`, and draws it with its bottom left corner at the
 * pixel `x`, `y` of `destination`. In a hurry it takes fewer samples. */
void rtkv_draw_depth_of_field(lua_State *L, rtkv_depth_of_field *self, const rtkv_shot *shot,
                              GLuint source, GLuint destination, int x, int y, bool in_a_hurry);

#endif
