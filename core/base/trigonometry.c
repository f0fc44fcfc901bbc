/* Sines, cosines and tangents. Each reduces its angle to a small one, and sums a Taylor series. */
#include "base/error.h"
#include "base/pair.h"
#include "base/scalar.h"

/* ---- Taking whole quarter turns off an angle ---- */

typedef struct reduced {
    rtk_pair rest; /* It is within an eighth of a turn of zero. */
    unsigned quarters;
} reduced;

/* These are the bits of 2/π, enough for the largest double. Two words of zeros go before the
 * point. */
static const uint32_t quarters_a_radian[] = {
    0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
    0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
    0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
    0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
    0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
    0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB, 0xF0CFBC20};

/* Payne and Hanek's method: the bits of 2/π that give only whole turns are skipped, and the next
 * 192 are multiplied by the angle as integers. */
static reduced reduce_huge(double angle) {
    enum { WORDS = 6 };
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(angle), &exponent), 53);
    unsigned first = (unsigned)(exponent - 53 - 2 + 64);
    uint32_t product[WORDS];
    uint64_t carry = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        const uint32_t *words = quarters_a_radian + first / 32 + i;
        uint64_t word = (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - first % 32));
        uint64_t low = word * (uint32_t)mantissa + (uint32_t)carry;
        product[i] = (uint32_t)low;
        carry = (low >> 32) + word * (mantissa >> 32) + (carry >> 32);
    }
    /* The top two bits count quarters, and the rest are a fraction of one. */
    unsigned quarters = (unsigned)(((uint64_t)product[0] + (1U << 29)) >> 30);
    rtk_pair fraction = {product[0] * 0x1p-30 - quarters, 0};
    for (int i = 1; i < WORDS; i++)
        fraction = rtk_pair_add(fraction, (rtk_pair){ldexp(product[i], -30 - 32 * i), 0});
    rtk_pair rest = rtk_pair_mul(fraction, RTK_QUARTER_TURN);
    return angle < 0 ? (reduced){rtk_pair_negate(rest), -quarters} : (reduced){rest, quarters};
}

/* Cody and Waite's method: π/2 comes in parts so short that their multiples are exact. */
static inline reduced reduce(double angle) {
    static const double parts[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};
    if (fabs(angle) <= RTK_PI / 4)
        return (reduced){{angle, 0}, 0};
    if (!(fabs(angle) < 1e6))
        return isfinite(angle) ? reduce_huge(angle) : (reduced){{NAN, 0}, 0};
    double quarters = rtk_nearest_whole(angle * (2 / RTK_PI));
    double near = angle - quarters * parts[0];
    /* Unless the angle is very close to a whole quarter, the other parts may be added first. */
    if (fabs(near) > 0x1p-6)
        return (reduced){rtk_ordered_sum(near, -quarters * (parts[1] + parts[2])),
                         (unsigned)(int)quarters};
    rtk_pair first = rtk_exact_sum(near, -quarters * parts[1]);
    rtk_pair second = rtk_exact_sum(first.high, -quarters * parts[2]);
    return (reduced){{second.high, first.low + second.low - quarters * parts[3]},
                     (unsigned)(int)quarters};
}

/* ---- Sine, cosine and tangent ---- */

static inline rtk_pair small_sine(rtk_pair x) {
    static const double terms[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    return (rtk_pair){x.high, x.high * square * rtk_polynomial(square, terms, RTK_COUNT(terms)) +
                                  x.low * (1 - square / 2)};
}

static inline rtk_pair small_cosine(rtk_pair x) {
    static const double terms[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    double square = x.high * x.high;
    rtk_pair start = rtk_ordered_sum(1, -square / 2);
    return (rtk_pair){
        start.high, start.low + (square * square * rtk_polynomial(square, terms, RTK_COUNT(terms)) -
                                 x.high * x.low)};
}

static inline double sine_of(rtk_pair rest, unsigned quarters) {
    double size = rtk_pair_round(quarters & 1 ? small_cosine(rest) : small_sine(rest));
    return quarters & 2 ? -size : size;
}

double rtk_sin(double angle) {
    if (fabs(angle) < RTK_TINY_ANGLE)
        return angle;
    reduced at = reduce(angle);
    return sine_of(at.rest, at.quarters);
}

double rtk_cos(double angle) {
    reduced at = reduce(angle);
    return sine_of(at.rest, at.quarters + 1);
}

double rtk_tan(double angle) {
    if (fabs(angle) < RTK_TINY_ANGLE)
        return angle;
    reduced at = reduce(angle);
    /* A quotient would add up the errors of two series. So the tangent is x + x³/3 and a small
     * quotient, whose top is the series of sin x - (x + x³/3) cos x. */
    static const double terms[] = {2.0 / 15,           -4.0 / 315,           1.0 / 2268,
                                   -1.0 / 124740,      1.0 / 11119680,       -1.0 / 1459458000,
                                   1.0 / 264648384000, -1.0 / 63356823129600};
    double x = at.rest.high, cosine = rtk_pair_round(small_cosine((rtk_pair){x, 0}));
    rtk_pair square = rtk_exact_product(x, x);
    double cube = x * square.high;
    double top = cube * square.high * rtk_polynomial(square.high, terms, RTK_COUNT(terms));
    rtk_pair start = rtk_ordered_sum(x, cube / 3);
    rtk_pair tangent = rtk_ordered_sum(start.high, start.low + x * square.low / 3 + top / cosine);
    tangent.low += at.rest.low * (1 + tangent.high * tangent.high);
    return rtk_pair_round(at.quarters & 1 ? rtk_pair_div((rtk_pair){-1, 0}, tangent) : tangent);
}
