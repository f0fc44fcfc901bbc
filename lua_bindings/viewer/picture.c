/* The canvas's methods that read the picture back. */
#include "lua_bindings/viewer/canvas.h"

#include <stb_image_write.h>

/* Pushes a buffer of RGB, with the bottom row first as OpenGL has it. */
static const char *read_back(lua_State *L, rtkv_canvas *canvas) {
    const rtkv_target *picture = &canvas->picture;
    luaL_argcheck(L, picture->width, 1, "nothing has been drawn");
    char *rows = lua_newuserdatauv(L, (size_t)picture->width * picture->height * 3, 0);
    rtkv_paint_flush(&canvas->paint);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, rows);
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

static int png(lua_State *L) {
    enum { FILTER_UP = 2 };
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    const char *rows = read_back(L, canvas);
    luaL_Buffer file;
    luaL_buffinit(L, &file);
    stbi_flip_vertically_on_write(true);
    /* Trying all five filters on each row takes far longer, for much the same size. */
    stbi_write_force_png_filter = FILTER_UP;
    if (!stbi_write_png_to_func(add_to_buffer, &file, canvas->picture.width, canvas->picture.height,
                                3, rows, 0))
        rtkv_error(L, "viewer: out of memory");
    luaL_pushresult(&file);
    return 1;
}

const luaL_Reg rtkv_picture_methods[] = {{"pixels", pixels}, {"png", png}, {0}};
