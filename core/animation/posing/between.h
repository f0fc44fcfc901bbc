/* A slow rewind stands between two ticks, and so do the poses that it shows. */
#ifndef RTK_ANIMATION_BETWEEN_H
#define RTK_ANIMATION_BETWEEN_H

#include "animation/posing/poser.h"

static inline bool rtk_is_between_ticks(const rtk_world *world, const rtk_animator_data *animator) {
    rtk_between between;
    return rtk_shown_between(world, animator, &between) && between.share < 1;
}

/* If it is, points the playback at layers in the poser whose heads stand between the two. False
 * when out of memory. */
bool rtk_show_between_ticks(rtk_playback *playback, rtk_poser *poser);

#endif
