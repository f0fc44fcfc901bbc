#include "lua_bindings/viewer/canvas.h"

rtkv_canvas *rtkv_check_canvas(lua_State *L) {
    rtkv_canvas *canvas = luaL_checkudata(L, 1, RTKV_CANVAS);
    luaL_argcheck(L, canvas->context, 1, "the canvas is closed");
    SDL_GL_MakeCurrent(canvas->window, canvas->context);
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

/* With no display SDL falls back, in silence, to drivers that show nothing. */
static bool start_video(bool windowed) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (!windowed && rtk_os_offscreen_driver())
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, rtk_os_offscreen_driver(), SDL_HINT_OVERRIDE);
    if (windowed && !rtk_os_has_display())
        return false;
    if (!SDL_WasInit(SDL_INIT_VIDEO) && SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    return !windowed || (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

static bool create_context(rtkv_canvas *canvas, const char *title, int width, int height) {
    /* One more user, who never leaves: a driver that is unloaded loses hold of its memory. */
    if (SDL_GL_LoadLibrary(NULL) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags = SDL_WINDOW_OPENGL | (title ? SDL_WINDOW_RESIZABLE : SDL_WINDOW_HIDDEN);
    canvas->window = SDL_CreateWindow(title ? title : "", SDL_WINDOWPOS_CENTERED,
                                      SDL_WINDOWPOS_CENTERED, width, height, flags);
    canvas->context = canvas->window ? SDL_GL_CreateContext(canvas->window) : NULL;
    return canvas->context != NULL;
}

/* open(title?, width?, height?): with a title it is a window, or nil if there is no display. */
int rtkv_canvas_open(lua_State *L) {
    const char *title = luaL_optstring(L, 1, NULL);
    int width = (int)luaL_optinteger(L, 2, 16), height = (int)luaL_optinteger(L, 3, 16);
    rtkv_canvas *canvas = lua_newuserdatauv(L, sizeof *canvas, 0);
    memset(canvas, 0, sizeof *canvas);
    luaL_setmetatable(L, RTKV_CANVAS);
    bool started = start_video(title != NULL);
    if (!started && title)
        return 0;
    if (!started || !create_context(canvas, title, width, height))
        rtkv_error(L,
                   "cannot start OpenGL 3.3 (%s). On Debian it comes with libegl1, libegl-mesa0, "
                   "libgl1 and libgl1-mesa-dri",
                   SDL_GetError());
    if (title) {
        SDL_GL_SetSwapInterval(1);
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        SDL_StopTextInput();
    }
    glGetIntegerv(GL_MAX_SAMPLES, &canvas->samples);
    canvas->samples = canvas->samples < 4 ? canvas->samples : 4;
    canvas->is_software = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    rtkv_upload_primitives(canvas->stage.primitives);
    rtkv_scene_open(&canvas->scene);
    rtkv_paint_open(L, &canvas->paint);
    return 1;
}

/* What is on the graphics card goes with the context. */
int rtkv_canvas_close(lua_State *L) {
    rtkv_canvas *canvas = luaL_checkudata(L, 1, RTKV_CANVAS);
    if (canvas->context) {
        SDL_GL_MakeCurrent(canvas->window, canvas->context);
        rtkv_stage_free(&canvas->stage);
        rtkv_paint_free(&canvas->paint);
        SDL_GL_DeleteContext(canvas->context);
    }
    if (canvas->window)
        SDL_DestroyWindow(canvas->window);
    canvas->context = NULL;
    canvas->window = NULL;
    return 0;
}
