/* Mixes voices into a block of samples. */
#include "lua_bindings/viewer/sound.h"

#include <limits.h>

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
        block[i] = (rtkv_frame){glm_clamp(block[i].left, -1, 1), glm_clamp(block[i].right, -1, 1)};
    lua_pushlstring(L, (const char *)block, size);
    return 1;
}

void rtkv_open_mixer(lua_State *L) {
    static const luaL_Reg functions[] = {{"mix", mix}, {"open_speaker", rtkv_open_speaker}, {0}};
    luaL_setfuncs(L, functions, 0);
}
