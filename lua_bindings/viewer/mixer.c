/* Mixes voices into a block of samples, and plays such blocks on the system's sound device. */
#include "lua_bindings/viewer/sound.h"

#define SPEAKER "retake.Speaker"

/* ---- Mixing ---- */

/* Each pair of numbers is for the block's beginning and its end. Times are frames of the sound. */
typedef struct mixed_voice {
    const rtkv_sound *sound;
    double time[2], volume[2];
    double from, to; /* It is silent outside these times. */
    bool loop;
} mixed_voice;

static double number_at(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    double number = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static double frame_at(lua_State *L, const char *key) {
    return number_at(L, key) * RTKV_SAMPLE_RATE;
}

static mixed_voice read_voice(lua_State *L) {
    mixed_voice voice = {.time = {frame_at(L, "first_time"), frame_at(L, "last_time")},
                         .volume = {number_at(L, "first_volume"), number_at(L, "last_volume")},
                         .from = frame_at(L, "from"),
                         .to = frame_at(L, "to")};
    lua_getfield(L, -1, "sound");
    voice.sound = luaL_checkudata(L, -1, RTKV_SOUND);
    lua_getfield(L, -2, "loop");
    voice.loop = lua_toboolean(L, -1);
    lua_pop(L, 2);
    return voice;
}

static rtkv_frame sample_at(const mixed_voice *voice, double time) {
    const rtkv_sound *sound = voice->sound;
    double count = (double)sound->count;
    if (voice->loop)
        time -= count * floor(time / count);
    if (!(time >= 0 && time < count))
        return (rtkv_frame){0};
    size_t index = (size_t)time, next = index + 1;
    rtkv_frame a = sound->frames[index];
    rtkv_frame b = sound->frames[next < sound->count ? next : voice->loop ? 0 : index];
    float share = (float)(time - (double)index);
    return (rtkv_frame){glm_lerp(a.left, b.left, share), glm_lerp(a.right, b.right, share)};
}

static void add_voice(rtkv_frame *block, size_t count, const mixed_voice *voice) {
    for (size_t i = 0; i < count; i++) {
        double share = (double)i / (double)count;
        double time = voice->time[0] + (voice->time[1] - voice->time[0]) * share;
        if (time < voice->from || time >= voice->to)
            continue;
        float volume = (float)(voice->volume[0] + (voice->volume[1] - voice->volume[0]) * share);
        rtkv_frame frame = sample_at(voice, time);
        block[i].left += volume * frame.left;
        block[i].right += volume * frame.right;
    }
}

static int mix(lua_State *L) {
    lua_Integer wanted = luaL_checkinteger(L, 1);
    luaL_argcheck(L, wanted >= 0 && wanted <= INT_MAX / 8, 1, "too many frames");
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = (size_t)wanted, size = count * sizeof(rtkv_frame);
    rtkv_frame *block = memset(lua_newuserdatauv(L, size, 0), 0, size);
    for (lua_Integer i = 1; lua_geti(L, 2, i) != LUA_TNIL; i++) {
        mixed_voice voice = read_voice(L);
        add_voice(block, count, &voice);
        lua_pop(L, 1);
    }
    for (size_t i = 0; i < count; i++)
        block[i] = (rtkv_frame){SDL_SwapFloatLE(glm_clamp(block[i].left, -1, 1)),
                                SDL_SwapFloatLE(glm_clamp(block[i].right, -1, 1))};
    lua_pushlstring(L, (const char *)block, size);
    return 1;
}

/* ---- The speaker ---- */

static SDL_AudioDeviceID *check_speaker(lua_State *L) {
    return luaL_checkudata(L, 1, SPEAKER);
}

static int open_speaker(lua_State *L) {
    const SDL_AudioSpec spec = {.freq = RTKV_SAMPLE_RATE,
                                .format = AUDIO_F32LSB,
                                .channels = RTKV_CHANNELS,
                                .samples = 512};
    SDL_AudioDeviceID *device = lua_newuserdatauv(L, sizeof *device, 0);
    *device = 0;
    luaL_setmetatable(L, SPEAKER);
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

void rtkv_open_mixer(lua_State *L) {
    static const luaL_Reg methods[] = {{"queue", queue}, {"queued", queued}, {0}};
    static const luaL_Reg functions[] = {{"mix", mix}, {"open_speaker", open_speaker}, {0}};
    luaL_newmetatable(L, SPEAKER);
    lua_pushcfunction(L, close_speaker);
    lua_setfield(L, -2, "__gc");
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, functions, 0);
}
