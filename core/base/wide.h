/* Signed integers of 128 bits, which have room for the product of a time and a rate. */
#ifndef RTK_BASE_WIDE_H
#define RTK_BASE_WIDE_H

#include "platform/platform.h"

/* The halves are in two's complement. */
typedef struct rtk_wide {
    uint64_t low, high;
} rtk_wide;

static inline rtk_wide rtk_wide_of(int64_t number) {
    return (rtk_wide){(uint64_t)number, number < 0 ? UINT64_MAX : 0};
}

static inline bool rtk_wide_is_negative(rtk_wide number) {
    return number.high >> 63;
}

/* Keeps the low half, which is the whole number if rtk_wide_fits says so. */
static inline int64_t rtk_wide_narrow(rtk_wide number) {
    return (int64_t)number.low;
}

static inline bool rtk_wide_fits(rtk_wide number) {
    return number.high == rtk_wide_of(rtk_wide_narrow(number)).high;
}

/* Drops the fraction. The number must be above -2^63 and below 2^127. */
static inline rtk_wide rtk_wide_of_double(double number) {
    if (number < 0x1p63)
        return rtk_wide_of((int64_t)number);
    uint64_t high = (uint64_t)(number * 0x1p-64);
    return (rtk_wide){(uint64_t)(number - (double)high * 0x1p64), high};
}

static inline rtk_wide rtk_wide_add(rtk_wide a, rtk_wide b) {
    uint64_t low = a.low + b.low;
    return (rtk_wide){low, a.high + b.high + (low < a.low)};
}

static inline rtk_wide rtk_wide_sub(rtk_wide a, rtk_wide b) {
    return (rtk_wide){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

static inline bool rtk_wide_less(rtk_wide a, rtk_wide b) {
    return a.high == b.high ? a.low < b.low : (int64_t)a.high < (int64_t)b.high;
}

static inline rtk_wide rtk_wide_scale(rtk_wide number, int64_t factor) {
    rtk_wide by = rtk_wide_of(factor), product;
    product.low = rtk_multiply_128(number.low, by.low, &product.high);
    product.high += number.high * by.low + number.low * by.high;
    return product;
}

static inline rtk_wide rtk_wide_product(int64_t a, int64_t b) {
    return rtk_wide_scale(rtk_wide_of(a), b);
}

/* Rounds down, also below zero. The divisor must be positive. */
static inline rtk_wide rtk_wide_divide(rtk_wide dividend, int64_t divisor) {
    /* Flipping every bit turns x into -x - 1, and that turns rounding down into truncation. */
    uint64_t flip = rtk_wide_is_negative(dividend) ? UINT64_MAX : 0, by = (uint64_t)divisor;
    uint64_t low = dividend.low ^ flip, high = dividend.high ^ flip;
    uint64_t above = high < by ? 0 : high / by;
    return (rtk_wide){rtk_divide_128(high - above * by, low, by) ^ flip, above ^ flip};
}

/* Returns what is left of the dividend, which must fit in 64 bits. */
static inline int64_t rtk_wide_remainder(rtk_wide dividend, int64_t divisor, rtk_wide quotient) {
    return (int64_t)(dividend.low - quotient.low * (uint64_t)divisor);
}

#endif
