#include "lua_bindings/viewer/paint.h"

#include "base/utf8.h"

#define CLEAR(color) ((color)&0xFFFFFF00u)

static const char vertex_shader[] =
    "layout(location = 0) in vec4 place; layout(location = 1) in vec4 color;"
    "uniform vec2 size; out vec2 texel; out vec4 ink;"
    "void main() {"
    "    texel = place.zw;"
    "    ink = color;"
    "    gl_Position = vec4((place.xy / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);"
    "}";

static const char fragment_shader[] =
    "uniform sampler2D atlas; in vec2 texel; in vec4 ink; out vec4 pixel;"
    "void main() { pixel = vec4(ink.rgb, ink.a * texelFetch(atlas, ivec2(texel), 0).r); }";

void rtkv_paint_open(lua_State *L, rtkv_paint *paint) {
    paint->density = 1;
    rtkv_font_open(L, &paint->font);
    paint->program = rtkv_link_program(L, "", vertex_shader, fragment_shader);
    glGenVertexArrays(1, &paint->vertex_array);
    glBindVertexArray(paint->vertex_array);
    glGenBuffers(1, &paint->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, paint->buffer);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(rtkv_paint_vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(rtkv_paint_vertex),
                          (const void *)offsetof(rtkv_paint_vertex, color));
}

void rtkv_paint_free(rtkv_paint *paint) {
    rtkv_font_free(&paint->font);
    free(paint->waiting.items);
}

void rtkv_paint_flush(rtkv_paint *paint) {
    if (!paint->waiting.count)
        return;
    rtkv_rect clip = paint->clip;
    glBindFramebuffer(GL_FRAMEBUFFER, paint->framebuffer);
    glViewport(0, 0, paint->width, paint->height);
    glEnable(GL_SCISSOR_TEST);
    glScissor(clip.x, paint->height - clip.y - clip.height, clip.width, clip.height);
    glEnable(GL_BLEND);
    glUseProgram(paint->program);
    glUniform2f(glGetUniformLocation(paint->program, "size"), (float)paint->width / paint->density,
                (float)paint->height / paint->density);
    glBindTexture(GL_TEXTURE_2D, paint->font.atlas);
    glBindVertexArray(paint->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, paint->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(paint->waiting.count * sizeof(rtkv_paint_vertex)),
                 paint->waiting.items, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)paint->waiting.count);
    glDisable(GL_SCISSOR_TEST);
    paint->waiting.count = 0;
}

rtkv_rect rtkv_paint_scaled(const rtkv_paint *paint, rtkv_rect area) {
    float density = paint->density;
    int x = (int)lroundf(density * (float)area.x), y = (int)lroundf(density * (float)area.y);
    return (rtkv_rect){x, y, (int)lroundf(density * (float)(area.x + area.width)) - x,
                       (int)lroundf(density * (float)(area.y + area.height)) - y};
}

static rtkv_paint_vertex vertex(float x, float y, uint32_t color) {
    return (rtkv_paint_vertex){
        {x, y}, {0.5f, 0.5f}, {color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255}};
}

/* Corners go round it. */
static void add_quad(lua_State *L, rtkv_paint *paint, const rtkv_paint_vertex corners[4]) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    rtkv_paint_vertex *added = RTKV_APPEND(L, &paint->waiting, 6);
    for (int i = 0; i < 6; i++)
        added[i] = corners[order[i]];
}

/* A fan, with a fringe one pixel wide that fades to nothing. */
static void add_rounded(lua_State *L, rtkv_paint *paint, rtk_vec2 corner, rtk_vec2 size,
                        float radius, uint32_t color) {
    enum { STEPS = 5 };
    rtkv_paint_vertex middle = vertex(corner.x + size.x / 2, corner.y + size.y / 2, color);
    rtkv_paint_vertex inner = middle, outer = middle;
    for (int i = 0; i <= 4 * STEPS; i++) {
        int quarter = i / STEPS % 4;
        float angle = GLM_PI_2f * ((float)quarter + (float)(i % STEPS) / (STEPS - 1));
        float x = corner.x + (quarter == 0 || quarter == 3 ? size.x - radius : radius);
        float y = corner.y + (quarter < 2 ? size.y - radius : radius);
        float dx = cosf(angle), dy = sinf(angle);
        rtkv_paint_vertex in = vertex(x + dx * (radius - 0.5f), y + dy * (radius - 0.5f), color);
        rtkv_paint_vertex out = vertex(in.position.x + dx, in.position.y + dy, CLEAR(color));
        if (i) {
            add_quad(L, paint, (rtkv_paint_vertex[]){middle, inner, in, in});
            add_quad(L, paint, (rtkv_paint_vertex[]){inner, outer, out, in});
        }
        inner = in;
        outer = out;
    }
}

void rtkv_paint_rect(lua_State *L, rtkv_paint *paint, rtk_vec2 corner, rtk_vec2 size, float radius,
                     uint32_t color) {
    if (!(size.x > 0 && size.y > 0))
        return;
    radius = glm_min(radius, glm_min(size.x, size.y) / 2);
    if (radius >= 1) {
        add_rounded(L, paint, corner, size, radius, color);
        return;
    }
    float right = corner.x + size.x, bottom = corner.y + size.y;
    add_quad(L, paint,
             (rtkv_paint_vertex[]){vertex(corner.x, corner.y, color),
                                   vertex(right, corner.y, color), vertex(right, bottom, color),
                                   vertex(corner.x, bottom, color)});
}

void rtkv_paint_line(lua_State *L, rtkv_paint *paint, rtk_vec2 from, rtk_vec2 to, float width,
                     uint32_t color) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    if (!(length > 0 && isfinite(length)))
        return;
    rtk_vec2 side = {(from.y - to.y) / length, (to.x - from.x) / length};
    float core = glm_max(width - 1, 0) / 2;
    const float offsets[] = {-core - 1, -core, core, core + 1};
    rtkv_paint_vertex starts[4], ends[4];
    for (int i = 0; i < 4; i++) {
        uint32_t ink = i == 1 || i == 2 ? color : CLEAR(color);
        starts[i] = vertex(from.x + side.x * offsets[i], from.y + side.y * offsets[i], ink);
        ends[i] = vertex(to.x + side.x * offsets[i], to.y + side.y * offsets[i], ink);
        if (i && offsets[i] > offsets[i - 1])
            add_quad(L, paint,
                     (rtkv_paint_vertex[]){starts[i - 1], starts[i], ends[i], ends[i - 1]});
    }
}

static rtk_vec2 to_pixels(const float from[4], const float to[4], float share, rtkv_rect view) {
    float w = glm_lerp(from[3], to[3], share);
    return (rtk_vec2){view.x + view.width * (1 + glm_lerp(from[0], to[0], share) / w) / 2,
                      view.y + view.height * (1 - glm_lerp(from[1], to[1], share) / w) / 2};
}

void rtkv_paint_world_line(lua_State *L, rtkv_paint *paint, rtk_vec3 from, rtk_vec3 to, float width,
                           uint32_t color) {
    float a[4], b[4], first = 0, last = 1;
    rtkv_transform(&paint->to_clip, from, a);
    rtkv_transform(&paint->to_clip, to, b);
    /* Cuts it at the four sides and the near plane. */
    for (int plane = 0; plane < 5; plane++) {
        float sign = plane & 1 ? -1 : 1;
        float inside_a = a[3] + sign * a[plane / 2], inside_b = b[3] + sign * b[plane / 2];
        if (inside_a < 0 && inside_b < 0)
            return;
        if (inside_a < 0)
            first = glm_max(first, inside_a / (inside_a - inside_b));
        else if (inside_b < 0)
            last = glm_min(last, inside_a / (inside_a - inside_b));
    }
    if (first < last)
        rtkv_paint_line(L, paint, to_pixels(a, b, first, paint->view),
                        to_pixels(a, b, last, paint->view), width, color);
}

static void add_glyph(lua_State *L, rtkv_paint *paint, const rtkv_glyph *glyph, float x, float y,
                      uint32_t color) {
    rtkv_paint_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        int across = i == 1 || i == 2 ? glyph->texels.width : 0;
        int down = i < 2 ? 0 : glyph->texels.height;
        corners[i] = vertex((roundf(x) + glyph->left + across) / paint->density,
                            (roundf(y) + glyph->top + down) / paint->density, color);
        corners[i].texel = (rtk_vec2){glyph->texels.x + across, glyph->texels.y + down};
    }
    add_quad(L, paint, corners);
}

float rtkv_paint_text(lua_State *L, rtkv_paint *paint, const char *text, rtk_vec2 start, int size,
                      uint32_t color) {
    /* Letters are drawn and placed in the picture's own pixels, so that they are sharp. */
    size = (int)lroundf(paint->density * (float)size);
    float left = paint->density * start.x, width = 0;
    float baseline = paint->density * start.y + 0.36f * (float)size;
    while (*text) {
        enum { REPLACEMENT_CHARACTER = 0xFFFD };
        uint32_t codepoint;
        if (!rtk_utf8_next(&text, &codepoint))
            codepoint = REPLACEMENT_CHARACTER;
        codepoint = codepoint < ' ' ? ' ' : codepoint;
        const rtkv_glyph *glyph = rtkv_font_glyph(&paint->font, codepoint, size);
        if (!glyph) {
            rtkv_paint_flush(paint);
            rtkv_font_clear(&paint->font);
            glyph = rtkv_font_glyph(&paint->font, codepoint, size);
        }
        if (glyph && color)
            add_glyph(L, paint, glyph, left + width, baseline, color);
        width += glyph ? roundf(glyph->advance) : 0;
    }
    return width / paint->density;
}
