/* The inner loops of motion matching: squared distances from one point to eight at a time.
 *
 * Every set adds the same terms in the same order, so all give the same bits. Rounding never
 * reverses an order, so the distance to a box is never more than that to a point inside it. */
#ifndef RTK_ANIMATION_KERNELS_DISTANCES_H
#define RTK_ANIMATION_KERNELS_DISTANCES_H

#include "platform/platform.h"

enum { RTK_DIMENSIONS = 28, RTK_BLOCK_SIZE = 8 };

/* Each row has one dimension of all eight. */
typedef struct rtk_point_block {
    float rows[RTK_DIMENSIONS][RTK_BLOCK_SIZE];
} rtk_point_block;

typedef struct rtk_box_block {
    rtk_point_block least, most;
} rtk_box_block;

/* Each writes eight distances, and returns a bit for each one that is at most `limit`. */
typedef struct rtk_distance_kernels {
    const char *name;
    unsigned (*to_points)(const float *from, const rtk_point_block *points, float limit,
                          float *out);
    unsigned (*to_boxes)(const float *from, const rtk_box_block *boxes, float limit, float *out);
} rtk_distance_kernels;

/* This is the distance that the kernels give, for one pair of points. */
float rtk_squared_distance(const float *from, const float *to);

/* These are the sets that this processor can run, from the slowest, ending in NULL. */
const rtk_distance_kernels *const *rtk_usable_distance_kernels(void);
const rtk_distance_kernels *rtk_fastest_distance_kernels(void);

#endif
