/* Decodes WAV and Ogg Vorbis files. */
#include "lua_bindings/viewer/sound.h"

#include <SDL.h>
#include <limits.h>
#define STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.h>

enum { CHUNK_FRAMES = 4096 };
/* SDL sizes its work buffer in an int, which a larger piece of a long sound would overflow. */
enum { LARGEST_PIECE = 1 << 26 };

/* It is a to-be-closed value, so an error frees all that it holds. */
typedef struct decoder {
    void *file;
    size_t file_size;
    Uint8 *wave;
    stb_vorbis *vorbis;
    RTKV_ARRAY(short) samples; /* These are what has been decoded of a Vorbis file. */
    SDL_AudioStream *stream;
    SDL_AudioSpec source; /* The stream takes samples of this kind. */
    size_t frames;        /* The sound has this many of them for each channel. */
} decoder;

static int close_decoder(lua_State *L) {
    decoder *self = lua_touserdata(L, 1);
    SDL_FreeAudioStream(self->stream);
    stb_vorbis_close(self->vorbis);
    free(self->samples.items);
    SDL_FreeWAV(self->wave);
    SDL_free(self->file);
    return 0;
}

static decoder *push_decoder(lua_State *L) {
    decoder *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (decoder){0};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_decoder);
    lua_setfield(L, -2, "__close");
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    return self;
}

/* Each step of decoding gives NULL, or the reason why it failed. */

/* The pieces are as large as can be, because SDL's resampler slips a little at the end of each.
 * It also keeps back the last frames even when it is flushed, so silence pushes them out. */
static const char *convert(decoder *self, const void *samples, size_t size) {
    const SDL_AudioSpec *source = &self->source;
    self->stream = SDL_NewAudioStream(source->format, source->channels, source->freq, AUDIO_F32SYS,
                                      RTKV_CHANNELS, RTKV_SAMPLE_RATE);
    if (!self->stream)
        return SDL_GetError();
    size_t frame_size = (size_t)SDL_AUDIO_BITSIZE(source->format) / 8 * source->channels;
    self->frames = size / frame_size;
    if (self->frames / (size_t)source->freq >= RTKV_LONGEST_SOUND)
        return "it is past the limit of an hour for a sound";
    bool ok = true;
    for (size_t at = 0, piece; ok && at < size; at += piece) {
        piece = SDL_min(size - at, LARGEST_PIECE / frame_size * frame_size);
        ok = SDL_AudioStreamPut(self->stream, (const Uint8 *)samples + at, (int)piece) == 0;
    }
    Uint8 silence[CHUNK_FRAMES];
    memset(silence, source->silence, sizeof silence);
    size_t count = sizeof silence / frame_size;
    for (size_t frames = 0; ok && frames < CHUNK_FRAMES; frames += count)
        ok = SDL_AudioStreamPut(self->stream, silence, (int)(count * frame_size)) == 0;
    return ok && SDL_AudioStreamFlush(self->stream) == 0 ? NULL : SDL_GetError();
}

/* A program that writes to a pipe gives its samples the largest length, which SDL would
 * allocate. */
static void trim_last_chunk(Uint8 *file, size_t size) {
    enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, LENGTH_AT = 4 };
    for (size_t at = RIFF_HEADER; at + CHUNK_HEADER <= size;) {
        Uint32 length, left = (Uint32)(size - at - CHUNK_HEADER);
        memcpy(&length, file + at + LENGTH_AT, sizeof length);
        length = SDL_min(length, left);
        memcpy(file + at + LENGTH_AT, &length, sizeof length);
        at += CHUNK_HEADER + length + length % 2;
    }
}

static const char *decode_wave(decoder *self) {
    Uint32 size;
    trim_last_chunk(self->file, self->file_size);
    SDL_RWops *source = SDL_RWFromConstMem(self->file, (int)self->file_size);
    if (!SDL_LoadWAV_RW(source, true, &self->source, &self->wave, &size))
        return SDL_GetError();
    return convert(self, self->wave, size);
}

/* stb mixes the channels down itself, because Vorbis orders them differently from SDL. */
static const char *decode_vorbis(lua_State *L, decoder *self) {
    self->vorbis = stb_vorbis_open_memory(self->file, (int)self->file_size, NULL, NULL);
    if (!self->vorbis)
        return "the Ogg file is damaged, or holds another codec than Vorbis, such as Opus";
    int rate = (int)stb_vorbis_get_info(self->vorbis).sample_rate;
    self->source = (SDL_AudioSpec){.freq = rate, .format = AUDIO_S16SYS, .channels = RTKV_CHANNELS};
    short chunk[CHUNK_FRAMES * RTKV_CHANNELS];
    for (size_t count = 1; count;) {
        count = RTKV_CHANNELS * (size_t)stb_vorbis_get_samples_short_interleaved(
                                    self->vorbis, RTKV_CHANNELS, chunk, RTK_COUNT(chunk));
        memcpy(RTKV_APPEND(L, &self->samples, count), chunk, count * sizeof *chunk);
    }
    return convert(self, self->samples.items, self->samples.count * sizeof *chunk);
}

static const char *decode(lua_State *L, decoder *self, const char *path) {
    rtk_os_file_info file;
    if (!rtk_os_path_describe(path, &file) || file.type != RTK_OS_REGULAR)
        return "it is not a file";
    if (!file.size || file.size > INT_MAX)
        return file.size ? "it is past the limit of 2 GiB for a file" : "the file is empty";
    self->file = SDL_LoadFile(path, &self->file_size);
    if (!self->file)
        return SDL_GetError();
    bool is_ogg = self->file_size >= 4 && memcmp(self->file, "OggS", 4) == 0;
    return is_ogg ? decode_vorbis(L, self) : decode_wave(self);
}

int rtkv_load_sound(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    decoder *self = push_decoder(L);
    const char *failure = decode(L, self, path);
    if (failure) {
        luaL_pushfail(L);
        lua_pushstring(L, failure);
        return 2;
    }
    uint64_t count = (uint64_t)self->frames * RTKV_SAMPLE_RATE / (uint64_t)self->source.freq;
    rtkv_sound *sound = rtkv_push_sound(L, (size_t)count);
    SDL_AudioStreamGet(self->stream, sound->frames, (int)(count * sizeof(rtkv_frame)));
    rtkv_finish_sound(sound);
    return 1;
}
