/* Exponentials, logarithms and powers. Each takes most of its answer from a small table, and sums
 * a short Taylor series for the rest. */
#include "base/error.h"
#include "base/pair.h"
#include "base/scalar.h"

#include <float.h>

_Static_assert(FLT_EVAL_METHOD == 0,
               "x87 arithmetic would give other bits; compile with -msse2 -mfpmath=sse");

/* ---- Exponentials ---- */

enum { STEPS_A_DOUBLING = 32 };

/* Row j is 2^(j/32). */
static const rtk_pair step_powers[STEPS_A_DOUBLING] = {
    {0x1p+0, 0},
    {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
    {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
    {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
    {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
    {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
    {0x1.44e086061892dp+0, 0x1.89b7a04ef80dp-59},
    {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
    {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
    {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
    {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
    {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
    {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
    {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
    {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
    {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
    {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    {0x1.f50765b6e454p+0, 0x1.9d3e12dd8a18bp-54},
};

/* Past this, an exponential is zero or infinite. */
#define LARGEST_EXPONENT 746

/* It stands for size * 2^doublings, which may be too large or too small for a double. */
typedef struct scaled {
    rtk_pair size;
    int doublings;
} scaled;

static inline scaled exp_of(rtk_pair x) {
    /* This is log(2) / 32. The high part is short, so its product with any count is exact. */
    static const rtk_pair step = {0x1.62e42fefap-6, 0x1.cf79abc9e3b3ap-45};
    static const double terms[] = {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
    double steps = rtk_nearest_whole(x.high * (STEPS_A_DOUBLING * 1.4426950408889634));
    double rest = (x.high - steps * step.high) + (x.low - steps * step.low);
    double growth = rest + rest * rest * rtk_polynomial(rest, terms, RTK_COUNT(terms));
    int row = (int)((unsigned)(int)steps % STEPS_A_DOUBLING);
    rtk_pair power = step_powers[row];
    return (scaled){{power.high, power.low + power.high * growth},
                    ((int)steps - row) / STEPS_A_DOUBLING};
}

static inline double power_of_2(int exponent) {
    return rtk_double_of_bits((uint64_t)(exponent + 1023) << 52);
}

static inline double round_scaled(scaled x) {
    double size = rtk_pair_round(x.size);
    if (x.doublings > -1000 && x.doublings < 1000)
        return size * power_of_2(x.doublings);
    int half = x.doublings / 2;
    return size * power_of_2(half) * power_of_2(x.doublings - half);
}

static inline double rounded_exp(rtk_pair x) {
    if (fabs(x.high) < LARGEST_EXPONENT)
        return round_scaled(exp_of(x));
    return isnan(x.high) ? NAN : x.high > 0 ? INFINITY : 0;
}

double rtk_exp(double x) {
    return rounded_exp((rtk_pair){x, 0});
}

double rtk_damp_share(double damping, double dt) {
    const double log_of_one_percent = -4.605170185988091;
    return damping > 0 ? 1 - rtk_exp(log_of_one_percent * dt / damping) : 1;
}

/* ---- Logarithms ---- */

/* The high parts here are multiples of 2^-42, so that any sum of them is exact. */
static const rtk_pair log_of_2 = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

/* A mantissa from 45/64 to 90/64 takes the row of the nearest 64th, whose inverse brings it near 1.
 * Each inverse has only ten bits, and the logarithm is that of 1 / inverse. */
enum { FIRST_64TH = 45 };
static const struct log_row {
    double inverse;
    rtk_pair log;
} log_rows[] = {
    {728 / 512.0, {-0x1.686c81e9b1p-2, -0x1.2bb110af84054p-44}},
    {712 / 512.0, {-0x1.51aad872ep-2, 0x1.f4bd8db0a7cc1p-44}},
    {697 / 512.0, {-0x1.3bdd24eb15p-2, 0x1.257b4970e6ed9p-44}},
    {683 / 512.0, {-0x1.27161913f8p-2, -0x1.4f4f1f61564b4p-44}},
    {669 / 512.0, {-0x1.11e0e2dadap-2, 0x1.a47f88fcce5bap-45}},
    {655 / 512.0, {-0x1.f871b28956p-3, 0x1.f75fd6a526efep-44}},
    {643 / 512.0, {-0x1.d293581b6cp-3, 0x1.83270128aaa5fp-44}},
    {630 / 512.0, {-0x1.a8becfc882p-3, -0x1.e3185cf21b9cfp-44}},
    {618 / 512.0, {-0x1.815c0a1436p-3, 0x1.02a52f9201ce8p-44}},
    {607 / 512.0, {-0x1.5c94007598p-3, 0x1.a8d948cd23322p-44}},
    {596 / 512.0, {-0x1.371fc201e8p-3, -0x1.ee8779b2d8abcp-44}},
    {585 / 512.0, {-0x1.10f8e42254p-3, 0x1.93b3843396307p-45}},
    {575 / 512.0, {-0x1.db5270187cp-4, -0x1.9277856ae181fp-44}},
    {565 / 512.0, {-0x1.9375e55594p-4, -0x1.eddc37380c364p-44}},
    {555 / 512.0, {-0x1.4a50d3aa1cp-4, 0x1.f7fe1308973e2p-45}},
    {546 / 512.0, {-0x1.075983599p-4, 0x1.b8ecfe4b59987p-44}},
    {537 / 512.0, {-0x1.868a83084p-5, 0x1.2623a134ac693p-46}},
    {529 / 512.0, {-0x1.0b94f7c198p-5, 0x1.e89896f022783p-45}},
    {520 / 512.0, {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50}},
    {512 / 512.0, {0, 0}},
    {504 / 512.0, {0x1.020565893p-6, 0x1.611d27c8e8417p-44}},
    {496 / 512.0, {0x1.0415d89e78p-5, -0x1.dddc7f461c516p-44}},
    {489 / 512.0, {0x1.788595a358p-5, -0x1.08b0d083b3a4cp-46}},
    {482 / 512.0, {0x1.eea31c0068p-5, 0x1.c3dd83606d891p-44}},
    {475 / 512.0, {0x1.333d7f8184p-4, -0x1.692b6a81b8848p-49}},
    {468 / 512.0, {0x1.700d30aeacp-4, 0x1.c1e8da99ded32p-49}},
    {462 / 512.0, {0x1.a4e7640b1cp-4, -0x1.e42b6b94407c8p-47}},
    {455 / 512.0, {0x1.e3707ee304p-4, 0x1.0f684e6766abdp-45}},
    {449 / 512.0, {0x1.0ce7ecdcccp-3, 0x1.4652dabff5447p-46}},
    {443 / 512.0, {0x1.28753bc11ap-3, 0x1.7494e359302e6p-44}},
    {437 / 512.0, {0x1.4462b9dc9cp-3, -0x1.84858a711b062p-44}},
    {431 / 512.0, {0x1.60b3100b0ap-3, -0x1.71456c988f814p-44}},
    {426 / 512.0, {0x1.7898d85444p-3, 0x1.8e67be3dbaf3fp-44}},
    {420 / 512.0, {0x1.95a5adcf7p-3, 0x1.7f22858a0ff6fp-47}},
    {415 / 512.0, {0x1.ae2ca6f672p-3, 0x1.7a8d5ae54f55p-44}},
    {410 / 512.0, {0x1.c6ffbc6fp-3, 0x1.ee138d3a69d43p-44}},
    {405 / 512.0, {0x1.e020cc6236p-3, -0x1.52b00adb91424p-45}},
    {400 / 512.0, {0x1.f991c6cb3cp-3, -0x1.90d04cd7cc834p-44}},
    {395 / 512.0, {0x1.09aa572e6cp-2, 0x1.b50a1e1734342p-44}},
    {390 / 512.0, {0x1.16b5ccbadp-2, -0x1.23299042d74bfp-44}},
    {386 / 512.0, {0x1.214456d0ecp-2, -0x1.caf0428b728a3p-44}},
    {381 / 512.0, {0x1.2e9e2bce12p-2, 0x1.4300c128d1dc2p-45}},
    {377 / 512.0, {0x1.396ce359bcp-2, -0x1.5839c5663663dp-47}},
    {372 / 512.0, {0x1.4718dc271cp-2, 0x1.06c18fb4c14c5p-44}},
    {368 / 512.0, {0x1.522ae0738ap-2, 0x1.ebe708164c759p-45}},
    {364 / 512.0, {0x1.5d5bddf596p-2, -0x1.a0b2a08a465dcp-47}},
};

/* A finite number above 0 is mantissa * 2^exponent. Its logarithm is `start` + log(1 + rest). */
typedef struct near_one {
    rtk_pair start;
    rtk_pair rest; /* Both parts are exact, and so is the square of the high one. */
} near_one;

static inline near_one bring_near_one(double x) {
    bool is_subnormal = x < 0x1p-1022;
    uint64_t bits = rtk_bits_of_double(is_subnormal ? x * 0x1p54 : x);
    /* The bias keeps the difference above zero, so that it shifts as any unsigned number does. */
    uint64_t above = bits - rtk_bits_of_double(FIRST_64TH / 64.0) + ((uint64_t)1024 << 52);
    int exponent = (int)(above >> 52) - 1024;
    double mantissa = rtk_double_of_bits(bits - ((uint64_t)exponent << 52));
    const struct log_row *row = &log_rows[(int)(mantissa * 64 + 0.5) - FIRST_64TH];
    double doublings = exponent - (is_subnormal ? 54 : 0);
    double coarse = mantissa + 0x1p32 - 0x1p32;
    return (near_one){
        {doublings * log_of_2.high + row->log.high, doublings * log_of_2.low + row->log.low},
        {coarse * row->inverse - 1, (mantissa - coarse) * row->inverse}};
}

/* The series of log(1 + r), from its third term on. */
static inline double log_tail(double r) {
    static const double terms[] = {1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6,
                                   1.0 / 7, -1.0 / 8, 1.0 / 9, -1.0 / 10};
    return r * r * r * rtk_polynomial(r, terms, RTK_COUNT(terms));
}

/* This is good to about 65 bits, which a power needs. */
static inline rtk_pair precise_log(double x) {
    near_one at = bring_near_one(x);
    rtk_pair r = rtk_exact_sum(at.rest.high, at.rest.low);
    rtk_pair first = rtk_ordered_sum(at.start.high, r.high);
    rtk_pair second = rtk_ordered_sum(first.high, -at.rest.high * at.rest.high / 2);
    double left_of_square = at.rest.low * (at.rest.high + r.high) / 2;
    return rtk_ordered_sum(second.high, at.start.low + first.low + second.low + r.low -
                                            left_of_square + log_tail(r.high));
}

static bool has_finite_log(double x) {
    return x > 0 && x < INFINITY;
}

double rtk_log(double x) {
    if (!has_finite_log(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    near_one at = bring_near_one(x);
    double r = at.rest.high + at.rest.low;
    /* The first sum is exact, as neither number has a bit below 2^-42. */
    return (at.start.high + at.rest.high) +
           (at.rest.low + (at.start.low - r * r / 2 + log_tail(r)));
}

double rtk_log_in_base(double x, double base) {
    if (has_finite_log(x) && has_finite_log(base) && base != 1)
        return rtk_pair_round(rtk_pair_div(precise_log(x), precise_log(base)));
    return rtk_log(x) / rtk_log(base);
}

/* ---- Powers ---- */

/* The base is not negative. */
static double size_of_power(double base, double exponent) {
    /* Past 2^63, even the neighbours of 1 give zero or infinity. */
    if (has_finite_log(base) && fabs(exponent) <= 0x1p63)
        return rounded_exp(rtk_pair_mul(precise_log(base), (rtk_pair){exponent, 0}));
    if (exponent == 0 || base == 1)
        return 1;
    if (isnan(base) || isnan(exponent))
        return NAN;
    return (base > 1) == (exponent > 0) ? INFINITY : 0;
}

double rtk_pow(double base, double exponent) {
    double size = size_of_power(fabs(base), exponent);
    if (!signbit(base) || isnan(size))
        return size;
    if (floor(exponent) != exponent)
        return has_finite_log(-base) ? NAN : size;
    return floor(exponent / 2) != exponent / 2 ? -size : size;
}

/* ---- Hyperbolic functions ---- */

/* This is (e^x + sign * e^-x) / 2, for an x that is not negative. */
static scaled half_sum(double x, double sign) {
    scaled grown = exp_of((rtk_pair){x, 0});
    rtk_pair size = rtk_ordered_sum(grown.size.high, grown.size.low);
    if (grown.doublings < 40)
        size = rtk_pair_add(
            size, rtk_pair_div((rtk_pair){sign * power_of_2(-2 * grown.doublings), 0}, size));
    return (scaled){size, grown.doublings - 1};
}

static scaled sinh_of(double x) {
    static const double terms[] = {1.0 / 6,      1.0 / 120,      1.0 / 5040,
                                   1.0 / 362880, 1.0 / 39916800, 1.0 / 6227020800};
    if (x > 0.4)
        return half_sum(x, -1);
    /* Here the two exponentials would cancel. */
    return (scaled){rtk_ordered_sum(x, x * x * x * rtk_polynomial(x * x, terms, RTK_COUNT(terms))),
                    0};
}

double rtk_sinh(double x) {
    return fabs(x) < LARGEST_EXPONENT ? copysign(round_scaled(sinh_of(fabs(x))), x) : x * INFINITY;
}

double rtk_cosh(double x) {
    return fabs(x) < LARGEST_EXPONENT ? round_scaled(half_sum(fabs(x), 1)) : fabs(x) * INFINITY;
}

double rtk_tanh(double x) {
    if (!(fabs(x) > RTK_TINY_ANGLE))
        return x;
    if (fabs(x) >= LARGEST_EXPONENT)
        return copysign(1, x);
    scaled above = sinh_of(fabs(x)), below = half_sum(fabs(x), 1);
    scaled ratio = {rtk_pair_div(above.size, below.size), above.doublings - below.doublings};
    return copysign(round_scaled(ratio), x);
}
