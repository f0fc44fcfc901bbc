#include "lua_bindings/viewer/font.h"

void rtkv_font_open(lua_State *L, rtkv_font *font) {
    font->typefaces = rtkv_typefaces_open(L);
    glGenTextures(1, &font->atlas);
    glBindTexture(GL_TEXTURE_2D, font->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, RTKV_ATLAS_SIZE, RTKV_ATLAS_SIZE, 0, GL_RED,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &(uint8_t){255});
    rtkv_font_clear(font);
}

void rtkv_font_free(rtkv_font *font) {
    rtkv_typefaces_close(font->typefaces);
}

void rtkv_font_clear(rtkv_font *font) {
    memset(font->glyphs, 0, sizeof font->glyphs);
    font->glyph_count = font->pen_y = 0;
    font->pen_x = font->row_height = 1;
}

static bool find_room(rtkv_font *font, rtkv_rect *texels) {
    if (font->pen_x + texels->width > RTKV_ATLAS_SIZE) {
        font->pen_y += font->row_height;
        font->pen_x = font->row_height = 0;
    }
    if (font->pen_y + texels->height > RTKV_ATLAS_SIZE || font->glyph_count >= RTKV_GLYPH_SLOTS / 2)
        return false;
    texels->x = font->pen_x;
    texels->y = font->pen_y;
    font->pen_x += texels->width;
    font->row_height = texels->height > font->row_height ? texels->height : font->row_height;
    font->glyph_count++;
    return true;
}

const rtkv_glyph *rtkv_font_glyph(rtkv_font *font, uint32_t codepoint, int size) {
    uint32_t key = codepoint << 9 | (uint32_t)size;
    uint32_t slot = (key * 2654435761u >> 16) % RTKV_GLYPH_SLOTS;
    for (; font->glyphs[slot].key; slot = (slot + 1) % RTKV_GLYPH_SLOTS) {
        if (font->glyphs[slot].key == key)
            return &font->glyphs[slot];
    }
    rtkv_letter letter = rtkv_draw_letter(font->typefaces, codepoint, size);
    rtkv_glyph glyph = {
        key, {0, 0, letter.width, letter.height}, letter.left, letter.top, letter.advance};
    rtkv_rect *texels = &glyph.texels;
    bool fits = find_room(font, texels);
    if (fits && letter.coverage) {
        glBindTexture(GL_TEXTURE_2D, font->atlas);
        glTexSubImage2D(GL_TEXTURE_2D, 0, texels->x, texels->y, texels->width, texels->height,
                        GL_RED, GL_UNSIGNED_BYTE, letter.coverage);
    }
    free(letter.coverage);
    if (!fits)
        return NULL;
    font->glyphs[slot] = glyph;
    return &font->glyphs[slot];
}
