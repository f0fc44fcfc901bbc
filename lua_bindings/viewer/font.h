/* Glyphs from the host's fonts, drawn into one texture as they are first needed. */
#ifndef RTKV_FONT_H
#define RTKV_FONT_H

#include "lua_bindings/viewer/host.h"

/* The texture's first texel is white, for shapes. */
enum { RTKV_ATLAS_SIZE = 1024, RTKV_GLYPH_SLOTS = 2048, RTKV_LARGEST_TEXT = 128 };

typedef struct rtkv_glyph {
    uint32_t key;
    rtkv_rect texels;
    int left, top; /* From the pen, on the baseline. */
    float advance;
} rtkv_glyph;

typedef struct rtkv_font {
    rtkv_typefaces *typefaces;
    GLuint atlas;
    rtkv_glyph glyphs[RTKV_GLYPH_SLOTS];
    int glyph_count, pen_x, pen_y, row_height;
} rtkv_font;

void rtkv_font_open(lua_State *L, rtkv_font *font);
void rtkv_font_free(rtkv_font *font);
/* NULL when the texture is full: draw what is waiting, and clear it. */
const rtkv_glyph *rtkv_font_glyph(rtkv_font *font, uint32_t codepoint, int size);
void rtkv_font_clear(rtkv_font *font);

#endif
