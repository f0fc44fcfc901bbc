#include "support/test.h"

static float sample(rtk_keys keys, double time) {
    float value = NAN;
    rtk_keys_sample(&keys, time, &value);
    return value;
}

static const double times[] = {0, 1, 3};
static const float values[] = {0, 10, 0};
static const rtk_keys peak = {.count = 3, .width = 1, .times = times, .values = values};

START_TEST(keys_clamp_loop_and_ping_pong) {
    rtk_keys keys = peak;
    assert_near(sample(keys, 2), 5, 1e-6);
    assert_near(sample(keys, 3.5), 0, 1e-6);
    keys.wrap = RTK_WRAP_LOOP;
    assert_near(sample(keys, 3.5), 5, 1e-6);
    assert_near(sample(keys, -0.5), 2.5, 1e-6);
    keys.wrap = RTK_WRAP_PING_PONG;
    assert_near(sample(keys, 3.5), 2.5, 1e-6);
}
END_TEST

START_TEST(a_step_lands_on_its_time_despite_rounding) {
    rtk_keys keys = peak;
    keys.interpolation = RTK_STEP;
    ck_assert_float_eq(sample(keys, 0.999), 0);
    ck_assert_float_eq(sample(keys, 1 - 1e-9), 10);
}
END_TEST

START_TEST(automatic_tangents_never_overshoot) {
    rtk_keys keys = {.count = 4,
                     .width = 1,
                     .interpolation = RTK_CUBIC,
                     .times = (const double[]){0, 1, 2, 3},
                     .values = (const float[]){0, 0.01F, 9.99F, 10}};
    for (int i = 0; i < 300; i++)
        ck_assert_float_le(sample(keys, i / 100.0), sample(keys, (i + 1) / 100.0));
}
END_TEST

START_TEST(stock_curves_are_their_polynomials) {
    const double t = 0.3;
    assert_near(rtk_curve_at(rtk_stock_curve("cut"), t), 1, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("linear"), t), t, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("ease_in"), t), 2 * t * t - t * t * t, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("ease_out"), t), t + t * t - t * t * t, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("ease_in_out"), t), 3 * t * t - 2 * t * t * t, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("hard_in"), t), t * t * t, 1e-6);
    assert_near(rtk_curve_at(rtk_stock_curve("hard_out"), t), 1 - 0.7 * 0.7 * 0.7, 1e-6);
}
END_TEST

START_TEST(bad_keys_are_refused_by_number) {
    rtk_error error;
    rtk_keys keys = peak;
    keys.times = (const double[]){0, 2, 1};
    ck_assert_int_eq(rtk_keys_check(&keys, &error), RTK_INVALID);
    assert_contains(error.message, "key 3");
    keys = peak;
    keys.values = (const float[]){0, NAN, 1};
    ck_assert_int_eq(rtk_keys_check(&keys, &error), RTK_INVALID);
    assert_contains(error.message, "key 2");
}
END_TEST

TEST_MAIN(keys_clamp_loop_and_ping_pong, a_step_lands_on_its_time_despite_rounding,
          automatic_tangents_never_overshoot, stock_curves_are_their_polynomials,
          bad_keys_are_refused_by_number)
