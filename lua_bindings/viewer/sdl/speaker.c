/* Plays blocks of samples on the system's sound device. */
#include "lua_bindings/viewer/sound.h"

#include <SDL.h>

#define SPEAKER "retake.Speaker"

static SDL_AudioDeviceID *check_speaker(lua_State *L) {
    return luaL_checkudata(L, 1, SPEAKER);
}

static int close_speaker(lua_State *L) {
    SDL_AudioDeviceID *device = check_speaker(L);
    if (*device)
        SDL_CloseAudioDevice(*device);
    *device = 0;
    return 0;
}

static int queue(lua_State *L) {
    size_t size;
    const char *block = luaL_checklstring(L, 2, &size);
    SDL_QueueAudio(*check_speaker(L), block, (Uint32)size);
    return 0;
}

static int queued(lua_State *L) {
    double size = SDL_GetQueuedAudioSize(*check_speaker(L));
    lua_pushnumber(L, size / sizeof(rtkv_frame) / RTKV_SAMPLE_RATE);
    return 1;
}

int rtkv_open_speaker(lua_State *L) {
    static const luaL_Reg methods[] = {{"queue", queue}, {"queued", queued}, {0}};
    const SDL_AudioSpec spec = {.freq = RTKV_SAMPLE_RATE,
                                .format = AUDIO_F32SYS,
                                .channels = RTKV_CHANNELS,
                                .samples = 512};
    SDL_AudioDeviceID *device = lua_newuserdatauv(L, sizeof *device, 0);
    *device = 0;
    if (luaL_newmetatable(L, SPEAKER)) {
        lua_pushcfunction(L, close_speaker);
        lua_setfield(L, -2, "__gc");
        lua_newtable(L);
        luaL_setfuncs(L, methods, 0);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    if (SDL_WasInit(SDL_INIT_AUDIO) || SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        *device = SDL_OpenAudioDevice(NULL, false, &spec, NULL, 0);
    if (!*device) {
        luaL_pushfail(L);
        lua_pushstring(L, SDL_GetError());
        return 2;
    }
    SDL_PauseAudioDevice(*device, false);
    return 1;
}
