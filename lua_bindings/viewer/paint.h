/* Flat drawing over the picture, in pixels from the top left. Colours are 0xRRGGBBAA, in sRGB. */
#ifndef RTKV_PAINT_H
#define RTKV_PAINT_H

#include "lua_bindings/viewer/font.h"

typedef struct rtkv_paint_vertex {
    rtk_vec2 position, texel;
    uint8_t color[4];
} rtkv_paint_vertex;

typedef struct rtkv_paint {
    rtkv_font font;
    GLuint program, vertex_array, buffer;
    RTKV_ARRAY(rtkv_paint_vertex) waiting;
    GLuint framebuffer;
    int width, height; /* These and the clip are in the picture's own pixels. */
    rtkv_rect clip;
    float density;    /* Everything else is multiplied by this to get there. */
    rtk_mat4 to_clip; /* These two place lines in the world. */
    rtkv_rect view;
} rtkv_paint;

void rtkv_paint_open(lua_State *L, rtkv_paint *paint);
void rtkv_paint_free(rtkv_paint *paint);
/* Draws all that is waiting. */
void rtkv_paint_flush(rtkv_paint *paint);

/* An area in the picture's own pixels. */
rtkv_rect rtkv_paint_scaled(const rtkv_paint *paint, rtkv_rect area);

void rtkv_paint_rect(lua_State *L, rtkv_paint *paint, rtk_vec2 corner, rtk_vec2 size, float radius,
                     uint32_t color);
void rtkv_paint_line(lua_State *L, rtkv_paint *paint, rtk_vec2 from, rtk_vec2 to, float width,
                     uint32_t color);
/* Nothing hides it. */
void rtkv_paint_world_line(lua_State *L, rtkv_paint *paint, rtk_vec3 from, rtk_vec3 to, float width,
                           uint32_t color);
/* `start` is at the left, half-way up a capital. Gives the width; a colour of 0 only measures. */
float rtkv_paint_text(lua_State *L, rtkv_paint *paint, const char *text, rtk_vec2 start, int size,
                      uint32_t color);

#endif
