/* What should be sounding: the sections of audio tracks, and one-shot sounds.
 *
 * The core opens no file and no device. A host asks for the list after each frame and makes its own
 * mixer agree with it, so the sound is right after any seek or rewind. */
#ifndef RETAKE_SOUND_H
#define RETAKE_SOUND_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* ---- One-shot sounds ---- */

typedef struct rtk_sound_def {
    /* rtk_find knows the object by this name, which may be NULL. */
    RTK_HELD(char, name);
    /* The host knows the sound by this name, which is usually a path. */
    RTK_HELD(char, file);
    /* The sound comes from this entity, if there is one. It goes on if the entity is destroyed. */
    rtk_entity target;
    /* It starts this many seconds into the file. */
    double offset;
    /* It plays this many seconds of the file in a second. */
    double rate;
    /* The object destroys itself after this many seconds, since the core cannot tell how long the
     * file is. */
    double duration;
    /* The samples are multiplied by this. */
    float volume;
    /* It ignores the world's `time_scale` if this is true. */
    bool unscaled;
    uint8_t unused[3];
} rtk_sound_def;

RTK_API rtk_sound_def rtk_sound_default(void);
/* Starts a sound, which rtk_destroy stops early. `out` may be NULL. */
RTK_API rtk_status rtk_sound_create(rtk_world *world, const rtk_sound_def *def, rtk_id *out);

/* ---- What is sounding ---- */

typedef struct rtk_playing_sound {
    /* This is the sequencer or the one-shot sound that plays it. */
    rtk_id source;
    /* This tells a sequencer's sections apart. With `source`, it names a voice over time. */
    uint32_t section;
    /* This is the name that the sound was given. It is good until the world next steps. */
    const char *file;
    /* The sound comes from this entity. It is 0 for one that has no place. */
    rtk_entity target;
    /* It has come this many seconds into the file. That may be past the file's end, where a sound
     * that loops wraps round and any other is silent. */
    double time;
    /* Its `time` is `from` where it starts and `to` where it stops, which may be between ticks. */
    double from, to;
    /* Its `time` changes by this much in a real second. It is 0 in a pause, and may be negative. */
    double rate;
    /* The samples are multiplied by this, which includes the eases. */
    float volume;
    /* The file repeats if this is true. */
    bool loop;
} rtk_playing_sound;

/* Writes up to `capacity` of them, and to `count` how many there are. */
RTK_API rtk_status rtk_world_sounds(rtk_world *world, rtk_playing_sound *out, size_t capacity,
                                    size_t *count);

RTK_END_DECLS

#endif
