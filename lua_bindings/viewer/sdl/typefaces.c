/* Letters from the system's TrueType files. */
#include "lua_bindings/viewer/host.h"

#include <SDL.h>
#include <stb_truetype.h>

typedef struct typeface {
    void *file;
    stbtt_fontinfo info;
} typeface;

struct rtkv_typefaces {
    typeface faces[4]; /* A letter comes from the first that has it. */
    size_t count;
};

static void add_face(rtkv_typefaces *self, const char *path) {
    if (self->count == RTK_COUNT(self->faces))
        return;
    typeface *face = &self->faces[self->count];
    size_t size = 0;
    face->file = SDL_LoadFile(path, &size);
    int start = face->file && size >= 16 ? stbtt_GetFontOffsetForIndex(face->file, 0) : -1;
    if (start >= 0 && stbtt_InitFont(&face->info, face->file, start))
        self->count++;
    else
        SDL_free(face->file);
}

rtkv_typefaces *rtkv_typefaces_open(lua_State *L) {
    rtkv_typefaces *self = calloc(1, sizeof *self);
    if (!self)
        rtkv_error(L, "viewer: out of memory");
    const char *chosen = getenv("RETAKE_FONT");
    const char *const *font_paths = rtk_os_font_paths();
    if (chosen)
        add_face(self, chosen);
    for (size_t i = 0; (!chosen || self->count) && font_paths[i]; i++)
        add_face(self, font_paths[i]);
    if (self->count)
        return self;
    free(self);
    rtkv_error(L, "cannot read the font %s: install fonts-dejavu-core, or set RETAKE_FONT",
               chosen ? chosen : font_paths[0]);
}

void rtkv_typefaces_close(rtkv_typefaces *typefaces) {
    for (size_t i = 0; typefaces && i < typefaces->count; i++)
        SDL_free(typefaces->faces[i].file);
    free(typefaces);
}

static const stbtt_fontinfo *face_for(const rtkv_typefaces *self, uint32_t codepoint) {
    for (size_t i = 0; i < self->count; i++) {
        if (stbtt_FindGlyphIndex(&self->faces[i].info, (int)codepoint))
            return &self->faces[i].info;
    }
    return &self->faces[0].info;
}

rtkv_letter rtkv_draw_letter(const rtkv_typefaces *typefaces, uint32_t codepoint, int size) {
    const stbtt_fontinfo *face = face_for(typefaces, codepoint);
    float scale = stbtt_ScaleForMappingEmToPixels(face, (float)size);
    int advance, right, bottom;
    stbtt_GetCodepointHMetrics(face, (int)codepoint, &advance, NULL);
    rtkv_letter letter = {.advance = scale * (float)advance};
    stbtt_GetCodepointBitmapBox(face, (int)codepoint, scale, scale, &letter.left, &letter.top,
                                &right, &bottom);
    int width = right - letter.left, height = bottom - letter.top;
    letter.coverage = width > 0 && height > 0 ? calloc((size_t)width, (size_t)height) : NULL;
    if (!letter.coverage)
        return letter;
    letter.width = width;
    letter.height = height;
    stbtt_MakeCodepointBitmap(face, letter.coverage, width, height, width, scale, scale,
                              (int)codepoint);
    return letter;
}
