/* A clip's root motion on one model.
 *
 * It is found when the clip is bound, from the poses that the binding gives. So it is right under
 * any parents, on any body that the clip is retargeted to, and for mirrored or cut clips. Whatever
 * the path takes, sampling removes from the pose: baked or not, the joints end up in one place. */
#ifndef RTK_ANIMATION_SAMPLING_ROOT_PATH_H
#define RTK_ANIMATION_SAMPLING_ROOT_PATH_H

#include "animation/sampling/binding.h"
#include "base/maths.h"

#include <retake/character.h>

struct rtk_root_motion {
    rtk_asset asset;
    rtk_root_motion_def def;
};

/* A move, and then a turn about Y in degrees, which counts on past a full one. */
typedef struct rtk_travel {
    double x, y, z, yaw;
} rtk_travel;

/* `second` is in the frame that `first` ends in. */
rtk_travel rtk_travel_then(rtk_travel first, rtk_travel second);
rtk_travel rtk_travel_inverse(rtk_travel travel);
/* A whole number of times, which may be negative. */
rtk_travel rtk_travel_repeated(rtk_travel lap, double times);
rtk_transform rtk_travel_transform(rtk_travel travel);

typedef struct rtk_root_path {
    const rtk_root_motion *settings;
    int32_t joint; /* That gives up the travel. */
    double duration;
    uint32_t steps;
    rtk_travel places[]; /* The entity's, in the model's space, at even times from 0 to the end. */
} rtk_root_path;

/* Gives a new binding its path, if the clip has root motion. */
rtk_status rtk_bind_root_path(const rtk_allocator *allocator, const rtk_clip *clip,
                              rtk_binding *binding, rtk_error *error);
void rtk_root_path_destroy(const rtk_allocator *allocator, rtk_root_path *path);

/* The time is clamped. */
rtk_travel rtk_root_place(const rtk_root_path *path, double time);
/* From one time to another, over whole laps of the part of the clip from `start` to `stop`. */
rtk_travel rtk_root_travel(const rtk_root_path *path, double from, double to, double laps,
                           double start, double stop);
/* Between two times that are neither wrapped nor clamped. Zero with no path. */
rtk_travel rtk_clip_travel(const rtk_root_path *path, bool loops, double from, double to);

/* From a pose that was just sampled at that time. */
void rtk_remove_travel(const rtk_binding *binding, double time, float *pose);

#endif
