/* Sounds in memory: making them, and measuring them for waveforms. */
#include "lua_bindings/viewer/sound.h"

enum { PEAK_BLOCK = 256 };

rtkv_sound *rtkv_push_sound(lua_State *L, size_t count) {
    size_t size = count * sizeof(rtkv_frame) + (count / PEAK_BLOCK + 1) * sizeof(float);
    rtkv_sound *sound = lua_newuserdatauv(L, sizeof *sound + size, 0);
    memset(sound, 0, sizeof *sound + size);
    sound->count = count;
    luaL_setmetatable(L, RTKV_SOUND);
    return sound;
}

static float peak_of(rtkv_frame frame) {
    return glm_max(fabsf(frame.left), fabsf(frame.right));
}

/* One sample that is not finite would spoil everything that it is mixed with. */
void rtkv_finish_sound(rtkv_sound *sound) {
    float *peaks = (float *)(sound->frames + sound->count);
    for (size_t i = 0; i < sound->count; i++) {
        if (!isfinite(sound->frames[i].left + sound->frames[i].right))
            sound->frames[i] = (rtkv_frame){0};
        peaks[i / PEAK_BLOCK] = glm_max(peaks[i / PEAK_BLOCK], peak_of(sound->frames[i]));
    }
    sound->peaks = peaks;
}

static int generate_sound(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds >= 0 && seconds <= RTKV_LONGEST_SOUND, 1,
                  "expected from 0 to 3600 seconds");
    luaL_checktype(L, 2, LUA_TFUNCTION);
    rtkv_sound *sound = rtkv_push_sound(L, (size_t)llround(seconds * RTKV_SAMPLE_RATE));
    for (size_t i = 0; i < sound->count; i++) {
        lua_pushvalue(L, 2);
        lua_pushnumber(L, (double)i / RTKV_SAMPLE_RATE);
        lua_call(L, 1, 1);
        if (lua_type(L, -1) != LUA_TNUMBER)
            luaL_error(L, "its function must return a number, not %s", luaL_typename(L, -1));
        float sample = (float)lua_tonumber(L, -1);
        sound->frames[i] = (rtkv_frame){sample, sample};
        lua_pop(L, 1);
    }
    rtkv_finish_sound(sound);
    return 1;
}

static int duration(lua_State *L) {
    const rtkv_sound *sound = luaL_checkudata(L, 1, RTKV_SOUND);
    lua_pushnumber(L, (double)sound->count / RTKV_SAMPLE_RATE);
    return 1;
}

static size_t check_frame(lua_State *L, int index, const rtkv_sound *sound) {
    double frame = ceil(luaL_checknumber(L, index) * RTKV_SAMPLE_RATE);
    return frame >= (double)sound->count ? sound->count : frame > 0 ? (size_t)frame : 0;
}

static int peak(lua_State *L) {
    const rtkv_sound *sound = luaL_checkudata(L, 1, RTKV_SOUND);
    float loudest = 0;
    for (size_t at = check_frame(L, 2, sound), end = check_frame(L, 3, sound); at < end;) {
        bool is_block = at % PEAK_BLOCK == 0 && end - at >= PEAK_BLOCK;
        loudest =
            glm_max(loudest, is_block ? sound->peaks[at / PEAK_BLOCK] : peak_of(sound->frames[at]));
        at += is_block ? PEAK_BLOCK : 1;
    }
    lua_pushnumber(L, loudest);
    return 1;
}

void rtkv_open_sounds(lua_State *L) {
    static const luaL_Reg methods[] = {{"duration", duration}, {"peak", peak}, {0}};
    static const luaL_Reg functions[] = {
        {"load_sound", rtkv_load_sound}, {"generate_sound", generate_sound}, {0}};
    luaL_newmetatable(L, RTKV_SOUND);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, functions, 0);
    lua_pushinteger(L, RTKV_SAMPLE_RATE);
    lua_setfield(L, -2, "sample_rate");
}
