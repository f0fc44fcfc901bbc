/* The inverses of the sine, the cosine and the tangent. */
#include "base/error.h"
#include "base/pair.h"
#include "base/scalar.h"

/* This is that many quarter turns, plus the angle times the factor, which is a power of 2. */
static inline double from_quarters(double quarters, rtk_pair angle, double factor) {
    rtk_pair sum = rtk_ordered_sum(quarters * RTK_QUARTER_TURN.high, factor * angle.high);
    return sum.high + (sum.low + quarters * RTK_QUARTER_TURN.low + factor * angle.low);
}

/* ---- From a slope ---- */

/* These are the angles whose tangents are 3/16 to 16/16. */
enum { FIRST_16TH = 3 };
static const rtk_pair sixteenths[] = {
    {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},  {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57}, {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56}, {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},  {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},  {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},  {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56}, {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

/* The angle of a slope from 0 to 1. The point is turned back by one of those angles first. */
static inline rtk_pair gentle_angle(double rise, double run) {
    static const double terms[] = {-1.0 / 3, 1.0 / 5,   -1.0 / 7, 1.0 / 9,   -1.0 / 11,
                                   1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19, 1.0 / 21};
    enum { TERMS_AFTER_TURNING = 6 };
    double slope = rise / run;
    rtk_pair x = rtk_halves(run);
    /* What is left must be far smaller than the row's angle, so a low slope is not turned. */
    if (slope < (FIRST_16TH - 0.5) / 16) {
        double coarse = rtk_halves(slope).high, square = slope * slope;
        double fine = (rise - coarse * x.high - coarse * x.low) / run;
        return (rtk_pair){coarse,
                          fine + slope * square * rtk_polynomial(square, terms, RTK_COUNT(terms))};
    }
    int row = (int)(16 * slope + 0.5);
    double back = row / 16.0;
    double rest = (rise - back * x.high - back * x.low) / (run + back * rise), square = rest * rest;
    rtk_pair start = sixteenths[row - FIRST_16TH];
    return (rtk_pair){
        start.high,
        rest + (start.low + rest * square * rtk_polynomial(square, terms, TERMS_AFTER_TURNING))};
}

double rtk_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x), larger = rtk_max(rise, run);
    bool is_behind = signbit(x);
    if (!is_behind && rise < run * RTK_TINY_ANGLE)
        return y / x;
    if (!(rise + run > 0x1p-500 && rise + run < 0x1p500)) {
        if (isnan(x) || isnan(y))
            return NAN;
        if (isinf(larger) || larger == 0) {
            rise = isinf(rise) ? 1 : 0;
            run = isinf(run) || larger == 0;
        } else {
            /* Exact products need room above and below. */
            rise *= larger > 1 ? 0x1p-600 : 0x1p600;
            run *= larger > 1 ? 0x1p-600 : 0x1p600;
        }
    }
    bool is_steep = rise > run;
    rtk_pair angle = gentle_angle(is_steep ? run : rise, is_steep ? rise : run);
    double quarters = is_steep ? 1 : is_behind ? 2 : 0;
    return copysign(from_quarters(quarters, angle, is_steep != is_behind ? -1 : 1), y);
}

/* ---- From a sine or a cosine ---- */

/* This is asin(s) / s - 1, for a sine up to 1/2. Taylor's series is slow there, so the terms are
 * those of the polynomial that agrees with it at the Chebyshev points of [0, 1/4]. */
static inline double arcsine_excess(double square) {
    static const double terms[] = {
        0x1.5555555555555p-3,  0x1.3333333333388p-4, 0x1.6db6db6dac1ep-5,  0x1.f1c71c7a52ba3p-6,
        0x1.6e8ba123e494cp-6,  0x1.1c4efce23019fp-6, 0x1.c990ad3d8fdcap-7, 0x1.7b027ee1dd585p-7,
        0x1.3b49de7121487p-7,  0x1.31622469ce5adp-7, 0x1.8f19374341901p-9, 0x1.406192d124629p-6,
        -0x1.3b416bb7d9256p-6, 0x1.e529c6fce9bb3p-6};
    return square * rtk_polynomial(square, terms, RTK_COUNT(terms));
}

/* This is half the angle of a cosine from 1/2 to 1. Its sine is the root of (1 - cosine) / 2. */
static inline rtk_pair half_angle(double cosine) {
    double square = (1 - cosine) / 2, sine = sqrt(square), coarse = rtk_halves(sine).high;
    double fine = sine > 0 ? (square - coarse * coarse) / (sine + coarse) : 0;
    return (rtk_pair){coarse, fine + sine * arcsine_excess(square)};
}

static inline rtk_pair small_arcsine(double sine) {
    return (rtk_pair){sine, sine * arcsine_excess(sine * sine)};
}

double rtk_asin(double sine) {
    sine = rtk_clamp(sine, -1, 1);
    if (fabs(sine) <= 0.5)
        return rtk_pair_round(small_arcsine(sine));
    return copysign(from_quarters(1, half_angle(fabs(sine)), -2), sine);
}

double rtk_acos(double cosine) {
    cosine = rtk_clamp(cosine, -1, 1);
    if (fabs(cosine) <= 0.5)
        return from_quarters(1, small_arcsine(cosine), -1);
    rtk_pair half = half_angle(fabs(cosine));
    return cosine > 0 ? 2 * rtk_pair_round(half) : from_quarters(2, half, -2);
}
