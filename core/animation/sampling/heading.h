/* Turns about Y as a cosine and a sine. The turn of one tick is small, and a few terms of a series
 * then give both to within 1e-12, at a fraction of the cost of rtk_cos and rtk_sin. */
#ifndef RTK_ANIMATION_SAMPLING_HEADING_H
#define RTK_ANIMATION_SAMPLING_HEADING_H

#include "base/scalar.h"

typedef struct rtk_heading {
    double cosine, sine;
} rtk_heading;

static inline rtk_heading rtk_heading_of(double degrees) {
    const double small = 0.0625;
    double x = rtk_radians(degrees), xx = x * x;
    if (!(xx <= small * small))
        return (rtk_heading){rtk_cos(x), rtk_sin(x)};
    return (rtk_heading){1 + xx * (-1.0 / 2 + xx * (1.0 / 24 + xx * (-1.0 / 720))),
                         x * (1 + xx * (-1.0 / 6 + xx * (1.0 / 120)))};
}

/* Gives the heading of the sum of their angles. */
static inline rtk_heading rtk_heading_sum(rtk_heading a, rtk_heading b) {
    return (rtk_heading){a.cosine * b.cosine - a.sine * b.sine,
                         a.sine * b.cosine + a.cosine * b.sine};
}

#endif
