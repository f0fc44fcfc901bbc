/* Dropping keys from one track. */
#ifndef RTK_ANIMATION_EDITING_THINNING_H
#define RTK_ANIMATION_EDITING_THINNING_H

#include "animation/clip/tracks.h"

/* Replaces keys of a position, rotation or scale by fewer that stay within `slack` of them: a
 * distance, or for a rotation radians. Every step stays as it is. False when out of memory. */
bool rtk_keys_thin(rtk_arena *arena, rtk_keys *keys, double slack);

#endif
