/* A slow rewind stands between two ticks, and so do the poses that it shows. */
#ifndef RTK_ANIMATION_BETWEEN_H
#define RTK_ANIMATION_BETWEEN_H

#include "animation/posing/overlay.h"
#include "animation/posing/poser.h"

/* Takes an animator, an overlay or NULL. */
static inline bool rtk_is_between_ticks(const rtk_world *world, const void *source) {
    rtk_between between;
    return source && rtk_shown_between(world, source, &between) && between.share < 1;
}

/* If it is, points the view at layers in the poser whose heads stand between the two. False
 * when out of memory. */
bool rtk_show_between_ticks(rtk_animator_view *view, rtk_poser *poser);

/* An overlay's weight and one of its clips, as they are shown. */
double rtk_overlay_weight_shown(const rtk_world *world, const rtk_overlay *overlay);
rtk_overlay_clip rtk_overlay_clip_shown(const rtk_world *world, const rtk_overlay *overlay,
                                        uint32_t index);

#endif
