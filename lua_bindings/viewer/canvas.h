/* A canvas: an OpenGL context, in a window or with none, and the picture that is being drawn. */
#ifndef RTKV_CANVAS_H
#define RTKV_CANVAS_H

#include "lua_bindings/viewer/depth_of_field.h"
#include "lua_bindings/viewer/host.h"
#include "lua_bindings/viewer/paint.h"
#include "lua_bindings/viewer/scene.h"

#define RTKV_CANVAS "retake.Canvas"

enum { RTKV_LARGEST_PICTURE = 8192 };

typedef struct rtkv_target {
    GLuint framebuffer, color, depth;
    int width, height;
} rtkv_target;

typedef struct rtkv_canvas {
    rtkv_surface surface;
    int samples;
    bool is_rough;
    rtkv_target picture;
    rtkv_target smooth, rough; /* A shot is drawn into one, and copied into the picture. */
    rtkv_stage stage;
    rtkv_scene scene;
    rtkv_depth_of_field depth_of_field;
    rtkv_paint paint;
} rtkv_canvas;

/* The open canvas at index 1, made current. */
rtkv_canvas *rtkv_check_canvas(lua_State *L);
/* Does nothing if it already has that size. With `samples` of -1 it has no depth. */
void rtkv_target_resize(lua_State *L, rtkv_target *target, int width, int height, int samples);

int rtkv_canvas_open(lua_State *L);
int rtkv_canvas_close(lua_State *L);

/* The canvas's methods, by the files that hold them. */
extern const luaL_Reg rtkv_drawing_methods[], rtkv_picture_methods[];

#endif
