/* Draws the stage from a camera: sun shadows, lit surfaces, the sky and the ground. */
#ifndef RTKV_SCENE_H
#define RTKV_SCENE_H

#include "lua_bindings/viewer/stage.h"

#include <retake/camera.h>

enum { RTKV_SKINNED = 1, RTKV_TEXTURED = 2, RTKV_CASTER = 4, RTKV_MASKED = 8, RTKV_VARIANTS = 16 };

typedef struct rtkv_scene {
    GLuint surfaces[RTKV_VARIANTS], backdrop; /* Programs, each linked when first needed. */
    GLuint shot_buffer, matrix_texture, no_vertices;
    GLuint shadow_texture, shadow_framebuffer;
    int matrix_rows; /* The texture has room for this many. */
    bool clamps_depth;
} rtkv_scene;

typedef struct rtkv_shot {
    rtk_camera camera;
    float aspect;
    float focus; /* How far away the interest lies, which sets the reach of shadows and haze. */
    int width, height;
} rtkv_shot;

void rtkv_scene_open(rtkv_scene *scene, bool clamps_depth);
/* Into the bottom left of the framebuffer. */
void rtkv_scene_draw(lua_State *L, rtkv_scene *scene, rtkv_stage *stage, const rtkv_shot *shot,
                     GLuint framebuffer);
rtk_mat4 rtkv_shot_matrix(const rtkv_shot *shot);

/* In shaders.c. `rtkv_glsl_shot` goes ahead of all the others. */
extern const char rtkv_glsl_shot[], rtkv_glsl_surface_vertex[], rtkv_glsl_surface_fragment[],
    rtkv_glsl_backdrop_vertex[], rtkv_glsl_backdrop_fragment[];

#endif
