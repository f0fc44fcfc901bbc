/* The functions that the page gives, through library.js. */
#ifndef RTKV_BROWSER_H
#define RTKV_BROWSER_H

#include "lua_bindings/viewer/sound.h"

/* Calls a function of the page's `host` with the stack's values from `first` on. It pushes the
 * results, and gives their number. */
int rtkw_call(lua_State *L, const char *name, int first);

/* Makes the WebGL context current, and gives these flags for it. */
enum { RTKW_OPEN = 1, RTKW_SOFTWARE = 2, RTKW_DEPTH_CLAMP = 4 };
int rtkw_open_context(void);
float rtkw_density(void);

/* Draws a letter, and gives its width, height, left, top and advance. Then its pixels are read. */
void rtkw_draw_letter(uint32_t codepoint, int size, float measures[5]);
void rtkw_read_letter(uint8_t *coverage);

/* The frames of a file that the browser has decoded, or -1. `frames` may be NULL. */
int rtkw_read_sound(const char *path, rtkv_frame *frames);
void rtkw_queue_sound(const void *frames, size_t count);

#endif
