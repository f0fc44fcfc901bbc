/* How far one clip strays from another, in model space. */
#ifndef RTK_ANIMATION_EDITING_DEVIATION_H
#define RTK_ANIMATION_EDITING_DEVIATION_H

#include "animation/clip/clip.h"

/* Whether rtk_clip_stays_near can judge it: it is in 16 bits, and has no curves between its keys.
 */
bool rtk_clip_is_measurable(const rtk_clip *clip);

typedef struct rtk_yardstick {
    const rtk_allocator *allocator;
    const rtk_model *model;
    const rtk_clip *source; /* Measurable. */
    const double *radii;    /* Each node counts as a ball of this size, in its own space. */
    double tolerance;
} rtk_yardstick;

/* Compares on and halfway between the source's keys. `strays`, which may be NULL, gets for each of
 * the source's frames whether the clip is too far there or just after. */
rtk_status rtk_clip_stays_near(const rtk_yardstick *stick, const rtk_clip *clip, bool *strays,
                               bool *out, rtk_error *error);
/* The source with as few of its frames as stay near, or NULL. */
rtk_status rtk_clip_decimate(const rtk_yardstick *stick, rtk_clip **out, rtk_error *error);

#endif
