/* What the renderer asks of its host. That is SDL on a desktop (sdl/), or a browser (web/). */
#ifndef RTKV_HOST_H
#define RTKV_HOST_H

#include "lua_bindings/viewer/viewer.h"

/* ---- A place to draw ---- */

/* An OpenGL context, in a window or with none. */
typedef struct rtkv_surface {
    void *window, *context;
    bool is_software; /* There is no graphics card. */
    bool clamps_depth;
} rtkv_surface;

/* With a title it is a window, and then it gives false if there is no display. */
bool rtkv_surface_open(lua_State *L, rtkv_surface *surface, const char *title, int width,
                       int height);
/* It also takes a surface that failed to open, or is closed already. */
void rtkv_surface_close(rtkv_surface *surface);
void rtkv_surface_use(const rtkv_surface *surface);
/* Shows what is in the default framebuffer. */
void rtkv_surface_swap(const rtkv_surface *surface);
/* How many of the screen's pixels lie along one of the viewer's, from 1 to 2. */
float rtkv_surface_density(const rtkv_surface *surface);

/* The canvas's methods for its window and its input. */
extern const luaL_Reg rtkv_window_methods[];

/* ---- Letters ---- */

typedef struct rtkv_typefaces rtkv_typefaces;

typedef struct rtkv_letter {
    uint8_t *coverage; /* Rows from the top, to be freed with `free`. NULL for a blank. */
    int width, height;
    int left, top; /* From the pen, on the baseline. */
    float advance;
} rtkv_letter;

rtkv_typefaces *rtkv_typefaces_open(lua_State *L);
void rtkv_typefaces_close(rtkv_typefaces *typefaces);
/* `size` is the pixels of an em. */
rtkv_letter rtkv_draw_letter(const rtkv_typefaces *typefaces, uint32_t codepoint, int size);

/* ---- Sound, and the rest ---- */

/* The module's functions `load_sound` and `open_speaker`. */
int rtkv_load_sound(lua_State *L);
int rtkv_open_speaker(lua_State *L);

extern const luaL_Reg rtkv_system_functions[];

#endif
