/* plain_c_test.c runs these again without the compiler's extensions. */
#include "base/wide.h"
#include "support/test.h"

/* Short numbers and long runs of ones are as likely as any, since carries go wrong there. */
static int64_t any_integer(uint64_t *seed) {
    uint64_t bits = (uint64_t)(test_random(seed) * 0x1p32) << 32;
    bits |= (uint64_t)(test_random(seed) * 0x1p32);
    bits = (test_random(seed) < 0.2 ? UINT64_MAX : bits) >> (int)(1 + test_random(seed) * 63);
    return (int64_t)(test_random(seed) < 0.5 ? bits : ~bits);
}

static bool is(rtk_wide number, uint64_t high, uint64_t low) {
    return number.high == high && number.low == low;
}

START_TEST(zeros_are_counted_from_either_end) {
    for (unsigned bit = 0; bit < 64; bit++) {
        ck_assert_uint_eq(rtk_leading_zeros64(UINT64_C(1) << bit | 1), 63 - bit);
        ck_assert_uint_eq(rtk_trailing_zeros64(UINT64_MAX << bit), bit);
    }
    for (unsigned bit = 0; bit < 32; bit++) {
        ck_assert_uint_eq(rtk_leading_zeros32(UINT32_C(1) << bit | 1), 31 - bit);
        ck_assert_uint_eq(rtk_trailing_zeros32(UINT32_MAX << bit), bit);
    }
}

START_TEST(the_largest_products_are_exact) {
    const uint64_t two_to_62 = UINT64_C(1) << 62;
    ck_assert(is(rtk_wide_product(INT64_MIN, INT64_MIN), two_to_62, 0));
    /* (2^63 - 1)^2 = 2^126 - 2^64 + 1 */
    ck_assert(is(rtk_wide_product(INT64_MAX, INT64_MAX), two_to_62 - 1, 1));
    ck_assert(is(rtk_wide_product(-1, 1), UINT64_MAX, UINT64_MAX));
    ck_assert(rtk_wide_fits(rtk_wide_product(INT64_MIN, 1)));
    ck_assert(!rtk_wide_fits(rtk_wide_product(INT64_MIN, -1)));
    ck_assert(is(rtk_wide_of_double(0x1p70 + 0x1p63), 64, UINT64_C(1) << 63));
    ck_assert(is(rtk_wide_of_double(-0.5), 0, 0));
}

START_TEST(division_undoes_a_product_and_rounds_down) {
    uint64_t seed = 1;
    int wrong = 0;
    for (int i = 0; i < 20000; i++) {
        int64_t divisor = (any_integer(&seed) & INT64_MAX) >> i % 60 | 1;
        int64_t remainder = (any_integer(&seed) & INT64_MAX) % divisor;
        /* A small divisor leaves room for a quotient of more than 64 bits. */
        int64_t spare = INT64_MAX / divisor;
        rtk_wide quotient = rtk_wide_product(any_integer(&seed), i % 2 ? spare : 1);
        rtk_wide whole = rtk_wide_scale(quotient, divisor);
        rtk_wide dividend = rtk_wide_add(whole, rtk_wide_of(remainder));
        wrong += !is(rtk_wide_divide(dividend, divisor), quotient.high, quotient.low);
        wrong += rtk_wide_remainder(dividend, divisor, quotient) != remainder;
        wrong += !is(rtk_wide_sub(dividend, whole), 0, (uint64_t)remainder);
        wrong += rtk_wide_less(whole, dividend) != (remainder > 0);
        wrong += rtk_wide_less(dividend, rtk_wide_of(0)) != rtk_wide_is_negative(quotient);
    }
    ck_assert_int_eq(wrong, 0);
}

START_TEST(lanes_wrap_around_without_touching_their_neighbours) {
    uint32_t memory[5] = {7, UINT32_MAX, 0, 5, UINT32_MAX};
    const uint32_t steps[4] = {1, 2, 3, 4};
    rtk_u32x4 start = rtk_u32x4_load(memory + 1), step = rtk_u32x4_load(steps);
    rtk_u32x4_store(memory + 1, rtk_u32x4_add(start, step));
    ck_assert_mem_eq(memory, ((uint32_t[]){7, 0, 2, 8, 3}), sizeof memory);
    rtk_u32x4 less = rtk_u32x4_sub(start, step);
    ck_assert_uint_eq(RTK_LANE(less, 1), UINT32_MAX - 1);
    ck_assert_uint_eq(RTK_LANE(less, 2), 2);
    ck_assert(rtk_u32x4_is_zero(rtk_u32x4_sub(step, step)));
    ck_assert(!rtk_u32x4_is_zero(rtk_u32x4_of_halves(0, UINT64_C(1) << 63)));
    ck_assert(!rtk_u32x4_is_zero(rtk_u32x4_of_halves(1, 0)));
}

TEST_MAIN(zeros_are_counted_from_either_end, the_largest_products_are_exact,
          division_undoes_a_product_and_rounds_down,
          lanes_wrap_around_without_touching_their_neighbours)
