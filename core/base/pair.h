/* Numbers of twice a double's precision, as the sum of two. They use only the operations that IEEE
 * 754 defines exactly, and no fused multiply-add, so every machine gives the same bits. */
#ifndef RTK_BASE_PAIR_H
#define RTK_BASE_PAIR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct rtk_pair {
    double high, low; /* The low part is much the smaller. */
} rtk_pair;

#define RTK_QUARTER_TURN ((rtk_pair){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54})

/* Below this, a sine or a tangent rounds to its angle. */
#define RTK_TINY_ANGLE 0x1p-27

static inline uint64_t rtk_bits_of_double(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double rtk_double_of_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* This is exact if `large` is zero or is at least as large as `small`. */
static inline rtk_pair rtk_ordered_sum(double large, double small) {
    double sum = large + small;
    return (rtk_pair){sum, small - (sum - large)};
}

static inline rtk_pair rtk_exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (rtk_pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* The halves have 26 bits each, so their products are exact. */
static inline rtk_pair rtk_halves(double x) {
    double spread = x * (0x1p27 + 1), high = spread - (spread - x);
    return (rtk_pair){high, x - high};
}

static inline rtk_pair rtk_exact_product(double a, double b) {
    rtk_pair x = rtk_halves(a), y = rtk_halves(b);
    double product = a * b;
    return (rtk_pair){product,
                      x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline rtk_pair rtk_pair_add(rtk_pair a, rtk_pair b) {
    rtk_pair sum = rtk_exact_sum(a.high, b.high);
    return rtk_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline rtk_pair rtk_pair_negate(rtk_pair a) {
    return (rtk_pair){-a.high, -a.low};
}

static inline rtk_pair rtk_pair_mul(rtk_pair a, rtk_pair b) {
    rtk_pair product = rtk_exact_product(a.high, b.high);
    return (rtk_pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static inline rtk_pair rtk_pair_div(rtk_pair a, rtk_pair b) {
    double quotient = a.high / b.high;
    rtk_pair back = rtk_exact_product(quotient, b.high);
    return (rtk_pair){quotient,
                      (a.high - back.high - back.low + a.low - quotient * b.low) / b.high};
}

static inline double rtk_pair_round(rtk_pair a) {
    return a.high + a.low;
}

/* This rounds to the nearest whole number, for a value below 2^51. */
static inline double rtk_nearest_whole(double x) {
    return x + 0x1.8p52 - 0x1.8p52;
}

/* The terms start with the constant, and their count is even. Odd and even ones are summed apart,
 * which halves the chain that the processor has to wait for. */
static inline double rtk_polynomial(double x, const double *terms, size_t count) {
    double square = x * x, even = terms[count - 2], odd = terms[count - 1];
    for (size_t i = count - 2; i > 0; i -= 2) {
        even = even * square + terms[i - 2];
        odd = odd * square + terms[i - 1];
    }
    return even + odd * x;
}

#endif
