/* No database has every speed and turn. So the chosen clip is played a little faster or slower, and
 * its root motion is stretched and turned, until the character moves as it is steered. */
#ifndef RTK_ANIMATION_MATCHING_WARP_H
#define RTK_ANIMATION_MATCHING_WARP_H

#include "animation/matching/query.h"
#include "animation/sampling/root_path.h"

/* A warp counts in these steps. It changes on most ticks, and history stores a small change of an
 * integer in a third of the room that a float takes. */
#define RTK_WARP_RATIO_STEP 0.001
#define RTK_WARP_DEGREE_STEP 0.1

typedef struct rtk_root_warp {
    int32_t stride;     /* The clip's travel is multiplied by this ratio. */
    int32_t veer;       /* The travel goes this far to the side, and the body does not turn. */
    int32_t turn_share; /* The clip's turning is multiplied by this ratio. */
    int32_t turn_rate;  /* This turn is added to it in each of the clip's seconds. */
} rtk_root_warp;

#define RTK_NO_WARP ((rtk_root_warp){.stride = 1000, .turn_share = 1000})

static inline double rtk_warp_stride(const rtk_root_warp *warp) {
    return warp->stride * RTK_WARP_RATIO_STEP;
}

static inline double rtk_warp_turn(const rtk_root_warp *warp, double degrees) {
    return warp->turn_share * RTK_WARP_RATIO_STEP * degrees;
}

/* Moves the warp and the tempo on by some seconds. `frame` is what plays, and `pace` is what was
 * searched for. */
void rtk_adjust_warp(const rtk_motion_database *database, const rtk_features *frame,
                     const rtk_motion_goal *goal, rtk_vec2 pace, double seconds,
                     rtk_root_warp *warp, float *tempo);

rtk_vec2 rtk_warp_vector(const rtk_root_warp *warp, rtk_vec2 vector);
/* The travel took that many of the clip's seconds. */
rtk_travel rtk_warp_travel(const rtk_root_warp *warp, rtk_travel travel, double seconds);

#endif
