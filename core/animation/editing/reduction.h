/* The two ways of making a clip smaller, between which rtk_clip_reduce chooses. */
#ifndef RTK_ANIMATION_EDITING_REDUCTION_H
#define RTK_ANIMATION_EDITING_REDUCTION_H

#include "animation/clip/clip.h"
#include "animation/model/model.h"

typedef struct rtk_reduction {
    const rtk_allocator *allocator;
    const rtk_model *model;
    const rtk_clip *source; /* It has no option that changes its poses, such as a mirror. */
    const float *radii;     /* Each joint counts as a ball of this size, in its own space. */
    double tolerance;
} rtk_reduction;

/* It keeps some of each track's float keys. That suits a few tracks, steps and sparse curves. */
rtk_status rtk_clip_thin(const rtk_reduction *job, rtk_clip **out, rtk_error *error);
/* It rounds the tracks on shared frames. It gives NULL if they would take too many frames, or if
 * the tolerance is too fine to meet. */
rtk_status rtk_clip_quantize(const rtk_reduction *job, rtk_clip **out, rtk_error *error);

#endif
