/* Poses between two ticks, for `interpolate` and for a slow rewind. The clips are sampled at the
 * moment that is shown, so a loop, a stepped key or a cut is never blended across. */
#ifndef RTK_ANIMATION_BETWEEN_H
#define RTK_ANIMATION_BETWEEN_H

#include "animation/posing/overlay.h"
#include "animation/posing/poser.h"
#include "animation/posing/previous.h"

/* The tick that a pose is shown within, as it began. */
typedef struct rtk_interval {
    float share;    /* How far into it the pose is. */
    double seconds; /* Its length in the animator's own time. */
    rtk_part parameters, layers, frozen, clips;
    double overlay_weight;
    const rtk_previous_pose *previous; /* It is NULL where the rest comes from history. */
} rtk_interval;

/* False if the entity is shown as the last tick left it. The animator or the overlay may be
 * NULL. */
bool rtk_find_interval(const rtk_world *world, rtk_id entity, const rtk_animator_data *animator,
                       const rtk_overlay *overlay, rtk_interval *out);

/* Points the view at layers and parameters, in the poser, that stand at the moment that is shown.
 * False when out of memory. */
bool rtk_show_animator(rtk_animator_view *view, const rtk_interval *interval, rtk_poser *poser);

/* Puts an overlay's clips in the poser as they are shown, and gives its weight. The overlay and the
 * interval may each be NULL. False when out of memory. */
bool rtk_show_overlay(const rtk_world *world, const rtk_overlay *overlay,
                      const rtk_interval *interval, rtk_poser *poser, float *weight);

#endif
