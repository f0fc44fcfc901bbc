/* A clip's keys as plain tracks again, for whatever makes one clip from another. */
#ifndef RTK_ANIMATION_CLIP_TRACKS_H
#define RTK_ANIMATION_CLIP_TRACKS_H

#include "animation/clip/clip.h"

typedef struct rtk_tracks {
    rtk_arena arena; /* Free it when done. The tracks also point into the clip. */
    rtk_clip_track *items;
    uint32_t count;
    const rtk_quantized_tracks *quantized; /* It is for packing; see rtk_clip_keys_create. */
} rtk_tracks;

/* In the order of their storage, from the constant on. False when out of memory. */
bool rtk_tracks_unpack(rtk_tracks *tracks, const rtk_allocator *allocator, const rtk_clip *clip);
/* A clip of these tracks, with those options. */
rtk_status rtk_tracks_pack(const rtk_tracks *tracks, double duration,
                           const rtk_clip_options *options, rtk_clip **out, rtk_error *error);

/* Keys being written. Tangents are given if any are cubic, so that no key depends on its
 * neighbours. */
typedef struct rtk_key_writer {
    rtk_keys keys;
    double *times;
    float *values, *tangents;
    uint8_t *modes;
} rtk_key_writer;

/* Room for keys of the same sort as `like`. False when out of memory. */
bool rtk_key_writer_open(rtk_key_writer *writer, rtk_arena *arena, const rtk_keys *like,
                         uint32_t capacity);
/* Appends one of the source's keys, and returns its place. */
uint32_t rtk_key_writer_copy(rtk_key_writer *writer, const rtk_keys *source, uint32_t key);
/* The same curve, with any automatic tangents written out. False when out of memory. */
bool rtk_keys_spell_out(rtk_arena *arena, rtk_keys *keys);

static inline rtk_interpolation rtk_key_mode(const rtk_keys *keys, uint32_t key) {
    return keys->modes ? (rtk_interpolation)keys->modes[key] : keys->interpolation;
}

#endif
