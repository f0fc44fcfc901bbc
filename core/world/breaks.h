/* Finds where an animated place breaks off, so that `interpolate` draws only its travel. */
#ifndef RTK_WORLD_BREAKS_H
#define RTK_WORLD_BREAKS_H

#include "world/property.h"

#define RTK_NEGLIGIBLE_MOVE 1e-4

/* One property, as a function of a time in any fine unit. It gives nil where it fails. */
typedef struct rtk_value_curve {
    rtk_value (*at)(const void *context, int64_t time);
    const void *context;
} rtk_value_curve;

/* The parts of an entity's place that the property is. It is 0 unless they are being
 * interpolated. */
unsigned rtk_interpolated_parts(const rtk_world *world, const rtk_property *property);

/* In units or in radians. It is 0 for values of different types. */
double rtk_place_distance(rtk_value a, rtk_value b);
bool rtk_has_break(const rtk_value_curve *curve, int64_t from, int64_t to);

#endif
