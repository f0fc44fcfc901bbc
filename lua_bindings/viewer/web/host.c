/* The browser as the renderer's host. */
#include "lua_bindings/viewer/web/browser.h"

/* ---- The canvas ---- */

bool rtkv_surface_open(lua_State *L, rtkv_surface *surface, const char *title, int width,
                       int height) {
    (void)title, (void)width, (void)height;
    int flags = rtkw_open_context();
    if (!(flags & RTKW_OPEN))
        rtkv_error(L, "this browser has no WebGL 2, or has it turned off");
    /* A page has one context, which needs no handle. */
    *surface = (rtkv_surface){.context = surface,
                              .is_software = flags & RTKW_SOFTWARE,
                              .clamps_depth = flags & RTKW_DEPTH_CLAMP};
    return true;
}

void rtkv_surface_close(rtkv_surface *surface) {
    *surface = (rtkv_surface){0};
}

void rtkv_surface_use(const rtkv_surface *surface) {
    (void)surface;
}

/* The browser shows the picture when the frame's callback returns. */
void rtkv_surface_swap(const rtkv_surface *surface) {
    (void)surface;
}

float rtkv_surface_density(const rtkv_surface *surface) {
    (void)surface;
    return rtkw_density();
}

#define FORWARD(method, name)                                                                      \
    static int method(lua_State *L) {                                                              \
        return rtkw_call(L, name, 2);                                                              \
    }
FORWARD(size, "size")
FORWARD(set_title, "setTitle")
FORWARD(copy, "copy")
FORWARD(events, "events")
FORWARD(capture_mouse, "captureMouse")
FORWARD(take_text, "takeText")
FORWARD(key_at, "keyAt")
FORWARD(queued, "queuedSound")

const luaL_Reg rtkv_window_methods[] = {
    {"size", size},
    {"set_title", set_title},
    {"copy", copy},
    {"events", events},
    {"capture_mouse", capture_mouse},
    {"take_text", take_text},
    {"key_at", key_at},
    {0},
};

/* ---- Letters ---- */

/* The browser's own fonts cover every script, and add nothing to the page. */
rtkv_typefaces *rtkv_typefaces_open(lua_State *L) {
    (void)L;
    return NULL;
}

void rtkv_typefaces_close(rtkv_typefaces *typefaces) {
    (void)typefaces;
}

rtkv_letter rtkv_draw_letter(const rtkv_typefaces *typefaces, uint32_t codepoint, int size) {
    (void)typefaces;
    float measures[5];
    rtkw_draw_letter(codepoint, size, measures);
    int width = (int)measures[0], height = (int)measures[1];
    uint8_t *coverage = width > 0 && height > 0 ? malloc((size_t)width * height) : NULL;
    if (!coverage)
        return (rtkv_letter){.advance = measures[4]};
    rtkw_read_letter(coverage);
    return (rtkv_letter){coverage, width, height, (int)measures[2], (int)measures[3], measures[4]};
}

/* ---- Sound ---- */

int rtkv_load_sound(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    int count = rtkw_read_sound(path, NULL);
    if (count < 0 || count / RTKV_SAMPLE_RATE >= RTKV_LONGEST_SOUND) {
        luaL_pushfail(L);
        lua_pushstring(L, count < 0 ? "this browser cannot decode it"
                                    : "it is past the limit of an hour for a sound");
        return 2;
    }
    rtkv_sound *sound = rtkv_push_sound(L, (size_t)count);
    rtkw_read_sound(path, sound->frames);
    rtkv_finish_sound(sound);
    return 1;
}

static int queue(lua_State *L) {
    size_t length;
    const char *block = luaL_checklstring(L, 2, &length);
    rtkw_queue_sound(block, length / sizeof(rtkv_frame));
    return 0;
}

int rtkv_open_speaker(lua_State *L) {
    static const luaL_Reg methods[] = {{"queue", queue}, {"queued", queued}, {0}};
    luaL_newlib(L, methods);
    return 1;
}
