#include "lua_bindings/viewer/font.h"

#include <SDL.h>

static void add_face(rtkv_font *font, const char *path) {
    if (font->face_count == RTK_COUNT(font->faces))
        return;
    rtkv_typeface *face = &font->faces[font->face_count];
    size_t size = 0;
    face->file = SDL_LoadFile(path, &size);
    int start = face->file && size >= 16 ? stbtt_GetFontOffsetForIndex(face->file, 0) : -1;
    if (start >= 0 && stbtt_InitFont(&face->info, face->file, start))
        font->face_count++;
    else
        SDL_free(face->file);
}

static const stbtt_fontinfo *face_for(const rtkv_font *font, uint32_t codepoint) {
    for (size_t i = 0; i < font->face_count; i++) {
        if (stbtt_FindGlyphIndex(&font->faces[i].info, (int)codepoint))
            return &font->faces[i].info;
    }
    return &font->faces[0].info;
}

void rtkv_font_open(lua_State *L, rtkv_font *font) {
    const char *chosen = getenv("RETAKE_FONT");
    const char *const *font_paths = rtk_os_font_paths();
    if (chosen)
        add_face(font, chosen);
    for (size_t i = 0; (!chosen || font->face_count) && font_paths[i]; i++)
        add_face(font, font_paths[i]);
    if (!font->face_count)
        rtkv_error(L, "cannot read the font %s: install fonts-dejavu-core, or set RETAKE_FONT",
                   chosen ? chosen : font_paths[0]);

    glGenTextures(1, &font->atlas);
    glBindTexture(GL_TEXTURE_2D, font->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, RTKV_ATLAS_SIZE, RTKV_ATLAS_SIZE, 0, GL_RED,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &(uint8_t){255});
    rtkv_font_clear(font);
}

void rtkv_font_free(rtkv_font *font) {
    for (size_t i = 0; i < font->face_count; i++)
        SDL_free(font->faces[i].file);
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
    uint32_t key = codepoint << 8 | (uint32_t)size;
    uint32_t slot = (key * 2654435761u >> 16) % RTKV_GLYPH_SLOTS;
    for (; font->glyphs[slot].key; slot = (slot + 1) % RTKV_GLYPH_SLOTS) {
        if (font->glyphs[slot].key == key)
            return &font->glyphs[slot];
    }
    const stbtt_fontinfo *face = face_for(font, codepoint);
    float scale = stbtt_ScaleForMappingEmToPixels(face, (float)size);
    int advance;
    stbtt_GetCodepointHMetrics(face, (int)codepoint, &advance, NULL);
    rtkv_glyph glyph = {.key = key, .advance = scale * (float)advance};
    rtkv_rect *texels = &glyph.texels;
    uint8_t *bitmap = stbtt_GetCodepointBitmap(face, scale, scale, (int)codepoint, &texels->width,
                                               &texels->height, &glyph.left, &glyph.top);
    bool fits = find_room(font, texels);
    if (fits && bitmap) {
        glBindTexture(GL_TEXTURE_2D, font->atlas);
        glTexSubImage2D(GL_TEXTURE_2D, 0, texels->x, texels->y, texels->width, texels->height,
                        GL_RED, GL_UNSIGNED_BYTE, bitmap);
    }
    stbtt_FreeBitmap(bitmap, NULL);
    if (!fits)
        return NULL;
    font->glyphs[slot] = glyph;
    return &font->glyphs[slot];
}

uint32_t rtkv_next_codepoint(const char **text) {
    enum { REPLACEMENT = 0xFFFD };
    const uint8_t *at = (const uint8_t *)*text;
    uint8_t lead = *at++;
    int following = lead < 0xC2 || lead > 0xF4 ? 0 : 1 + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t codepoint = following ? lead & (0x3Fu >> following) : lead < 0x80 ? lead : REPLACEMENT;
    for (; following && (*at & 0xC0) == 0x80; following--)
        codepoint = codepoint << 6 | (*at++ & 0x3F);
    *text = (const char *)at;
    return following ? REPLACEMENT : codepoint;
}
