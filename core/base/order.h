/* Orders for qsort. C libraries leave equal items in different orders, so any two items that
 * differ must not compare as equal. */
#ifndef RTK_BASE_ORDER_H
#define RTK_BASE_ORDER_H

#include <math.h>

/* Minus zero comes before zero. Neither number may be NaN. */
static inline int rtk_order_of(double a, double b) {
    return a != b ? (a > b) - (a < b) : !signbit(a) - !signbit(b);
}

static inline int rtk_by_double(const void *a, const void *b) {
    return rtk_order_of(*(const double *)a, *(const double *)b);
}

static inline int rtk_by_float(const void *a, const void *b) {
    return rtk_order_of(*(const float *)a, *(const float *)b);
}

#endif
