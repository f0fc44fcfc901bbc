/* <retake/maths.h> against MPFR, which rounds correctly at any precision. */
#include "support/test.h"

#include <mpfr.h>

#include <float.h>

enum { PRECISION = 96, SAMPLES = 2000 };

typedef int exact_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int exact_function_of_two(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

/* It is infinite for a wrong NaN, infinity or sign. */
static double ulps_from(double actual, mpfr_ptr exact) {
    double rounded = mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(rounded) || isnan(actual))
        return isnan(rounded) && isnan(actual) ? 0 : INFINITY;
    if (!signbit(rounded) != !signbit(actual))
        return INFINITY;
    if (isinf(rounded) || isinf(actual) || mpfr_zero_p(exact))
        return rounded == actual ? 0 : INFINITY;
    long exponent = mpfr_get_exp(exact) > DBL_MIN_EXP ? mpfr_get_exp(exact) : DBL_MIN_EXP;
    mpfr_sub_d(exact, exact, actual, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, DBL_MANT_DIG - exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

static void check_one(double (*function)(double), exact_function *exact, double x) {
    MPFR_DECL_INIT(value, PRECISION);
    mpfr_set_d(value, x, MPFR_RNDN);
    exact(value, value, MPFR_RNDN);
    double error = ulps_from(function(x), value);
    if (error >= 1)
        ck_abort_msg("%g ulps off at %a", error, x);
}

static void check_two(double (*function)(double, double), exact_function_of_two *exact, double x,
                      double y) {
    MPFR_DECL_INIT(first, PRECISION);
    MPFR_DECL_INIT(second, PRECISION);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    exact(first, first, second, MPFR_RNDN);
    double error = ulps_from(function(x, y), first);
    if (error >= 1)
        ck_abort_msg("%g ulps off at %a, %a", error, x, y);
}

static double between(uint64_t *seed, double low, double high) {
    double coarse = test_random(seed);
    return low + (high - low) * (coarse + test_random(seed) * 0x1p-30);
}

static double of_any_size(uint64_t *seed) {
    double mantissa = between(seed, -1, 1);
    return ldexp(mantissa, (int)between(seed, -1074, 1024));
}

static const double edges[] = {0,       -0.0,     1,         -1,       0.5,       -0.5,
                               2,       -2,       3,         -3,       709.78,    710.4,
                               -745.1,  746,      -746,      DBL_MIN,  1e22,      1e-22,
                               DBL_MAX, -DBL_MAX, 0x1p-1074, INFINITY, -INFINITY, NAN};

/* The range is where the function does most of its work. */
static void check_everywhere(double (*function)(double), exact_function *exact, double low,
                             double high) {
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        check_one(function, exact, between(&seed, low, high));
        check_one(function, exact, of_any_size(&seed));
    }
    for (size_t i = 0; i < RTK_COUNT(edges); i++)
        check_one(function, exact, edges[i]);
}

START_TEST(sines_and_tangents_are_within_an_ulp) {
    check_everywhere(rtk_sin, mpfr_sin, -8, 8);
    check_everywhere(rtk_cos, mpfr_cos, -8, 8);
    check_everywhere(rtk_tan, mpfr_tan, -8, 8);
}

START_TEST(angles_near_whole_quarter_turns_lose_nothing) {
    for (int quarters = 1; quarters < 3000000; quarters += 1 + quarters / 64) {
        check_one(rtk_sin, mpfr_sin, quarters * (RTK_PI / 2));
        check_one(rtk_cos, mpfr_cos, quarters * (RTK_PI / 2));
        check_one(rtk_tan, mpfr_tan, quarters * (RTK_PI / 2));
    }
    /* Of all doubles, this is the closest to a multiple of a quarter turn. */
    check_one(rtk_cos, mpfr_cos, 6381956970095103 * 0x1p797);
}

START_TEST(inverse_sines_are_within_an_ulp_and_clamp) {
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double anywhere = between(&seed, -1, 1), small = ldexp(fabs(anywhere), -i % 60);
        const double cases[] = {anywhere, small, 1 - small, small - 1};
        for (size_t each = 0; each < RTK_COUNT(cases); each++) {
            check_one(rtk_asin, mpfr_asin, cases[each]);
            check_one(rtk_acos, mpfr_acos, cases[each]);
        }
    }
    check_one(rtk_asin, mpfr_asin, -0.0);
    ck_assert_double_eq(rtk_asin(1.001), RTK_PI / 2);
    ck_assert_double_eq(rtk_acos(-1.001), RTK_PI);
}

START_TEST(exponentials_and_logarithms_are_within_an_ulp) {
    check_everywhere(rtk_exp, mpfr_exp, -750, 720);
    check_everywhere(rtk_log, mpfr_log, 0.5, 2);
    check_everywhere(rtk_sinh, mpfr_sinh, -3, 3);
    check_everywhere(rtk_cosh, mpfr_cosh, -3, 3);
    check_everywhere(rtk_tanh, mpfr_tanh, -3, 3);
}

static int exact_log_in_base(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr base, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(below, PRECISION);
    mpfr_log(below, base, rounding);
    mpfr_log(out, x, rounding);
    return mpfr_div(out, out, below, rounding);
}

START_TEST(functions_of_two_numbers_are_within_an_ulp) {
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        double x = between(&seed, -9, 9), y = between(&seed, -9, 9);
        double wide = of_any_size(&seed), other = of_any_size(&seed);
        check_two(rtk_atan2, mpfr_atan2, x, y);
        check_two(rtk_atan2, mpfr_atan2, wide, other);
        check_two(rtk_pow, mpfr_pow, fabs(x), y);
        check_two(rtk_pow, mpfr_pow, x, floor(y));
        check_two(rtk_pow, mpfr_pow, wide, y / 8);
        /* A huge exponent shows any error in the logarithm. */
        check_two(rtk_pow, mpfr_pow, 1 + x / 25, y * 220);
        check_two(rtk_log_in_base, exact_log_in_base, fabs(wide), fabs(y));
    }
    for (size_t i = 0; i < RTK_COUNT(edges); i++) {
        for (size_t j = 0; j < RTK_COUNT(edges); j++) {
            check_two(rtk_atan2, mpfr_atan2, edges[i], edges[j]);
            check_two(rtk_pow, mpfr_pow, edges[i], edges[j]);
        }
    }
}

START_TEST(whole_powers_and_their_logarithms_are_exact) {
    for (int base = 2; base <= 100; base++) {
        int exponent = 0;
        for (int64_t power = 1; power < INT64_C(1) << 53; power *= base, exponent++) {
            ck_assert_double_eq(rtk_pow(base, exponent), (double)power);
            ck_assert_double_eq(rtk_log_in_base((double)power, base), exponent);
        }
        ck_assert_double_eq(rtk_pow(base * base, 0.5), base);
    }
}

TEST_MAIN(sines_and_tangents_are_within_an_ulp, angles_near_whole_quarter_turns_lose_nothing,
          inverse_sines_are_within_an_ulp_and_clamp, exponentials_and_logarithms_are_within_an_ulp,
          functions_of_two_numbers_are_within_an_ulp, whole_powers_and_their_logarithms_are_exact)
