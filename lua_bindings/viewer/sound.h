/* Decoded sounds, and the mixer that plays them into a video or a speaker. */
#ifndef RTKV_SOUND_H
#define RTKV_SOUND_H

#include "lua_bindings/viewer/host.h"

#define RTKV_SOUND "retake.DecodedSound"

/* Every sound is converted to stereo floats at this rate as it is loaded. */
enum { RTKV_SAMPLE_RATE = 48000, RTKV_CHANNELS = 2 };
/* SDL counts a sound's bytes in an int, which these seconds fit. */
enum { RTKV_LONGEST_SOUND = 3600 };

typedef struct rtkv_frame {
    float left, right;
} rtkv_frame;

typedef struct rtkv_sound {
    size_t count;
    const float *peaks; /* Each is the loudest sample of a block of frames, for waveforms. */
    rtkv_frame frames[];
} rtkv_sound;

/* Pushes a silent sound. Fill in its frames, and then finish it. */
rtkv_sound *rtkv_push_sound(lua_State *L, size_t count);
void rtkv_finish_sound(rtkv_sound *sound);

/* Each adds its functions to the table on top of the stack. */
void rtkv_open_sounds(lua_State *L);
void rtkv_open_mixer(lua_State *L);

#endif
