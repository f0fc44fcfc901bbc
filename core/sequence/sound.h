/* The two sources of the list of sounds. */
#ifndef RTK_SEQUENCE_SOUND_H
#define RTK_SEQUENCE_SOUND_H

#include <retake/sound.h>

typedef struct rtk_sound_list {
    rtk_playing_sound *items;
    size_t capacity;
    size_t count; /* It also counts those that found no room. */
} rtk_sound_list;

static inline void rtk_sound_list_add(rtk_sound_list *list, rtk_playing_sound sound) {
    if (list->count < list->capacity)
        list->items[list->count] = sound;
    list->count++;
}

/* It is defined beside the audio track. */
rtk_status rtk_list_audio_sections(rtk_world *world, rtk_sound_list *list);

#endif
