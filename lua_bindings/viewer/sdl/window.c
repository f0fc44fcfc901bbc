/* The canvas's methods for its window. Every key, button and stick is a control with a name. */
#include "lua_bindings/viewer/canvas.h"

#include <SDL.h>
#include <ctype.h>

static int size(lua_State *L) {
    int width, height;
    SDL_GL_GetDrawableSize(rtkv_check_canvas(L)->surface.window, &width, &height);
    lua_pushinteger(L, width);
    lua_pushinteger(L, height);
    return 2;
}

static int set_title(lua_State *L) {
    SDL_SetWindowTitle(rtkv_check_canvas(L)->surface.window, luaL_checkstring(L, 2));
    return 0;
}

static int copy(lua_State *L) {
    lua_pushboolean(L, SDL_SetClipboardText(luaL_checkstring(L, 2)) == 0);
    return 1;
}

static int capture_mouse(lua_State *L) {
    SDL_SetRelativeMouseMode(lua_toboolean(L, 2) ? SDL_TRUE : SDL_FALSE);
    return 0;
}

/* It is off while playing, or an input method would swallow the keys. */
static int take_text(lua_State *L) {
    if (lua_toboolean(L, 2))
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
    return 0;
}

static int key_at(lua_State *L) {
    SDL_Scancode position = SDL_GetScancodeFromName(luaL_checkstring(L, 2));
    lua_pushstring(L, SDL_GetKeyName(SDL_GetKeyFromScancode(position)));
    return 1;
}

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_flag(lua_State *L, const char *key, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, key);
}

/* "Left Shift" becomes "left_shift". */
static void set_name(lua_State *L, const char *key, const char *prefix, const char *name) {
    char control[64];
    snprintf(control, sizeof control, "%s%s", prefix, name ? name : "");
    for (char *at = control; *at; at++)
        *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    lua_pushstring(L, control);
    lua_setfield(L, -2, key);
}

static void push_event(lua_State *L, const char *prefix, const char *name, double value) {
    lua_newtable(L);
    set_name(L, "control", prefix, name);
    set_number(L, "value", value);
}

static void push_key(lua_State *L, const SDL_KeyboardEvent *key) {
    push_event(L, "", SDL_GetKeyName(key->keysym.sym), key->state == SDL_PRESSED);
    set_name(L, "position", "", SDL_GetScancodeName(key->keysym.scancode));
    set_flag(L, "repeated", key->repeat);
    set_flag(L, "ctrl", key->keysym.mod & (KMOD_CTRL | KMOD_GUI));
    set_flag(L, "shift", key->keysym.mod & KMOD_SHIFT);
}

static void push_mouse(lua_State *L, const char *name, double value, int x, int y) {
    push_event(L, "mouse", name, value);
    set_number(L, "x", x);
    set_number(L, "y", y);
}

/* Pushes nothing, and gives false, for an event that is of no interest. */
static bool push_translated(lua_State *L, const SDL_Event *event) {
    static const char *const buttons[] = {"_left", "_middle", "_right", "_back", "_forward"};
    switch (event->type) {
    case SDL_QUIT:
        push_event(L, "", "quit", 1);
        return true;
    case SDL_WINDOWEVENT:
        push_event(L, "", "window", 1);
        return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        push_key(L, &event->key);
        return true;
    case SDL_TEXTINPUT:
        push_event(L, "", "text", 1);
        lua_pushstring(L, event->text.text);
        lua_setfield(L, -2, "text");
        return true;
    case SDL_MOUSEMOTION:
        push_mouse(L, "", 0, event->motion.x, event->motion.y);
        set_number(L, "dx", event->motion.xrel);
        set_number(L, "dy", event->motion.yrel);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button < 1 || event->button.button > RTK_COUNT(buttons))
            return false;
        push_mouse(L, buttons[event->button.button - 1], event->button.state == SDL_PRESSED,
                   event->button.x, event->button.y);
        return true;
    case SDL_MOUSEWHEEL:
        push_event(L, "", "wheel", event->wheel.y);
        return true;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        push_event(L, "pad_", SDL_GameControllerGetStringForButton(event->cbutton.button),
                   event->cbutton.state == SDL_PRESSED);
        return true;
    case SDL_CONTROLLERAXISMOTION:
        push_event(L, "pad_", SDL_GameControllerGetStringForAxis(event->caxis.axis),
                   event->caxis.value / (double)SDL_JOYSTICK_AXIS_MAX);
        return true;
    case SDL_CONTROLLERDEVICEADDED:
        SDL_GameControllerOpen(event->cdevice.which);
        return false;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        return false;
    default:
        return false;
    }
}

static int events(lua_State *L) {
    rtkv_check_canvas(L);
    int patience = (int)(1000 * luaL_checknumber(L, 2));
    lua_newtable(L);
    lua_Integer count = 0;
    SDL_Event event;
    for (int more = SDL_WaitEventTimeout(&event, patience > 0 ? patience : 0); more;
         more = SDL_PollEvent(&event)) {
        if (push_translated(L, &event))
            lua_rawseti(L, -2, ++count);
    }
    return 1;
}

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
