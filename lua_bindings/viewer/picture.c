/* The canvas's methods that show the picture, or read it back. */
#include "lua_bindings/viewer/canvas.h"

#include <stb_image_write.h>

static int present(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    int width = canvas->picture.width, height = canvas->picture.height;
    rtkv_paint_flush(&canvas->paint);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->picture.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    rtkv_surface_swap(&canvas->surface);
    return 0;
}

/* Pushes a buffer of RGB, with the bottom row first as OpenGL has it. */
static const char *read_back(lua_State *L, rtkv_canvas *canvas) {
    const rtkv_target *picture = &canvas->picture;
    luaL_argcheck(L, picture->width, 1, "nothing has been drawn");
    size_t count = (size_t)picture->width * picture->height;
    char *rows = lua_newuserdatauv(L, count * 4, 0);
    rtkv_paint_flush(&canvas->paint);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    /* WebGL reads nothing narrower than RGBA. */
    glReadPixels(0, 0, picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    for (size_t i = 1; i < count; i++)
        memmove(rows + 3 * i, rows + 4 * i, 3);
    return rows;
}

static int pixels(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    const char *rows = read_back(L, canvas);
    size_t stride = (size_t)canvas->picture.width * 3;
    luaL_Buffer flipped;
    luaL_buffinitsize(L, &flipped, stride * canvas->picture.height);
    for (int row = canvas->picture.height - 1; row >= 0; row--)
        luaL_addlstring(&flipped, rows + row * stride, stride);
    luaL_pushresult(&flipped);
    return 1;
}

static void add_to_buffer(void *buffer, void *bytes, int size) {
    luaL_addlstring(buffer, bytes, (size_t)size);
}

static int encode(lua_State *L, bool is_jpeg) {
    enum { FILTER_UP = 2, JPEG_QUALITY = 85 };
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    const char *rows = read_back(L, canvas);
    int width = canvas->picture.width, height = canvas->picture.height;
    luaL_Buffer file;
    luaL_buffinit(L, &file);
    stbi_flip_vertically_on_write(true);
    /* Trying all five filters on each row takes far longer, for much the same size. */
    stbi_write_force_png_filter = FILTER_UP;
    if (is_jpeg
            ? !stbi_write_jpg_to_func(add_to_buffer, &file, width, height, 3, rows, JPEG_QUALITY)
            : !stbi_write_png_to_func(add_to_buffer, &file, width, height, 3, rows, 0))
        rtkv_error(L, "viewer: out of memory");
    luaL_pushresult(&file);
    return 1;
}

static int png(lua_State *L) {
    return encode(L, false);
}

static int jpeg(lua_State *L) {
    return encode(L, true);
}

const luaL_Reg rtkv_picture_methods[] = {
    {"present", present}, {"pixels", pixels}, {"png", png}, {"jpeg", jpeg}, {0}};
