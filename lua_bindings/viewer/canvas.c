#include "lua_bindings/viewer/canvas.h"

rtkv_canvas *rtkv_check_canvas(lua_State *L) {
    rtkv_canvas *canvas = luaL_checkudata(L, 1, RTKV_CANVAS);
    luaL_argcheck(L, canvas->surface.context, 1, "the canvas is closed");
    rtkv_surface_use(&canvas->surface);
    return canvas;
}

static void attach(GLuint *renderbuffer, GLenum attachment, GLenum format, int width, int height,
                   int samples) {
    if (!*renderbuffer)
        glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *renderbuffer);
}

void rtkv_target_resize(lua_State *L, rtkv_target *target, int width, int height, int samples) {
    if (target->width == width && target->height == height)
        return;
    if (!target->framebuffer)
        glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    attach(&target->color, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height,
           samples < 0 ? 0 : samples);
    if (samples >= 0)
        attach(&target->depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height, samples);
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    target->width = complete ? width : 0;
    target->height = height;
    if (!complete)
        rtkv_error(L, "the graphics driver cannot make a picture of %dx%d", width, height);
}

/* open(title?, width?, height?): with a title it is a window, or nil if there is no display. */
int rtkv_canvas_open(lua_State *L) {
    const char *title = luaL_optstring(L, 1, NULL);
    int width = (int)luaL_optinteger(L, 2, 16), height = (int)luaL_optinteger(L, 3, 16);
    rtkv_canvas *canvas = lua_newuserdatauv(L, sizeof *canvas, 0);
    memset(canvas, 0, sizeof *canvas);
    luaL_setmetatable(L, RTKV_CANVAS);
    if (!rtkv_surface_open(L, &canvas->surface, title, width, height))
        return 0;
    glGetIntegerv(GL_MAX_SAMPLES, &canvas->samples);
    canvas->samples = canvas->samples < 4 ? canvas->samples : 4;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    rtkv_upload_primitives(canvas->stage.primitives);
    rtkv_scene_open(&canvas->scene, canvas->surface.clamps_depth);
    rtkv_paint_open(L, &canvas->paint);
    return 1;
}

/* What is on the graphics card goes with the context. */
int rtkv_canvas_close(lua_State *L) {
    rtkv_canvas *canvas = luaL_checkudata(L, 1, RTKV_CANVAS);
    if (canvas->surface.context) {
        rtkv_surface_use(&canvas->surface);
        rtkv_stage_free(&canvas->stage);
        rtkv_paint_free(&canvas->paint);
    }
    rtkv_surface_close(&canvas->surface);
    return 0;
}
