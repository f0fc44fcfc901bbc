/* An OpenGL context from SDL. */
#include "lua_bindings/viewer/host.h"

#include <SDL.h>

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

static bool create_context(rtkv_surface *surface, const char *title, int width, int height) {
    /* One more user, who never leaves: a driver that is unloaded loses hold of its memory. */
    if (SDL_GL_LoadLibrary(NULL) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags = SDL_WINDOW_OPENGL | (title ? SDL_WINDOW_RESIZABLE : SDL_WINDOW_HIDDEN);
    surface->window = SDL_CreateWindow(title ? title : "", SDL_WINDOWPOS_CENTERED,
                                       SDL_WINDOWPOS_CENTERED, width, height, flags);
    surface->context = surface->window ? SDL_GL_CreateContext(surface->window) : NULL;
    return surface->context != NULL;
}

bool rtkv_surface_open(lua_State *L, rtkv_surface *surface, const char *title, int width,
                       int height) {
    bool started = start_video(title != NULL);
    if (!started && title)
        return false;
    if (!started || !create_context(surface, title, width, height))
        rtkv_error(L,
                   "cannot start OpenGL 3.3 (%s). It comes with the graphics driver, which on "
                   "Debian is libegl1, libegl-mesa0, libgl1 and libgl1-mesa-dri",
                   SDL_GetError());
    if (title) {
        SDL_GL_SetSwapInterval(1);
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        SDL_StopTextInput();
    }
    surface->is_software = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL;
    surface->clamps_depth = true;
    return true;
}

void rtkv_surface_close(rtkv_surface *surface) {
    if (surface->context)
        SDL_GL_DeleteContext(surface->context);
    if (surface->window)
        SDL_DestroyWindow(surface->window);
    *surface = (rtkv_surface){0};
}

void rtkv_surface_use(const rtkv_surface *surface) {
    SDL_GL_MakeCurrent(surface->window, surface->context);
}

void rtkv_surface_swap(const rtkv_surface *surface) {
    SDL_GL_SwapWindow(surface->window);
}

float rtkv_surface_density(const rtkv_surface *surface) {
    (void)surface;
    return 1;
}
