#include "base/frame_time.h"
#include "support/test.h"

#include <stdio.h>

static const rtk_frame_rate film = {24, 1}, ntsc_film = {24000, 1001}, ntsc = {30000, 1001};

static rtk_frame_time converted(int64_t frame, double subframe, rtk_frame_rate from,
                                rtk_frame_rate to) {
    rtk_frame_time out;
    assert_ok(rtk_convert_frame((rtk_frame_time){frame, subframe}, from, to, &out, NULL));
    return out;
}

static void assert_frame(rtk_frame_time time, int64_t frame, double subframe) {
    ck_assert_int_eq(time.frame, frame);
    ck_assert_double_eq(time.subframe, subframe);
}

START_TEST(conversion_is_exact_below_zero_and_beyond_a_double) {
    const int64_t huge = (INT64_C(1) << 52) + 1;
    assert_frame(converted(1001 * huge, 0, film, ntsc_film), 1000 * huge, 0);
    assert_frame(converted(-1001 * huge, 0, film, ntsc_film), -1000 * huge, 0);
    assert_frame(converted(-1, 0, (rtk_frame_rate){96, 1}, film), -1, 0.75);
    assert_frame(converted(-1, 0.5, film, (rtk_frame_rate){60, 1}), -2, 0.75);
    assert_frame(converted(INT64_MIN, 0, film, film), INT64_MIN, 0);
}

START_TEST(a_whole_frame_survives_a_round_trip) {
    const rtk_frame_rate rates[] = {film, ntsc_film, ntsc, {25, 1}, {7, 3}, {48000, 1}};
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        rtk_frame_rate from = rates[(int)(test_random(&seed) * 6)];
        rtk_frame_rate to = rates[(int)(test_random(&seed) * 6)];
        int64_t frame = (int64_t)((test_random(&seed) - 0.5) * 1e14);
        rtk_frame_time there = converted(frame, 0, from, to);
        assert_frame(converted(there.frame, there.subframe, to, from), frame, 0);
    }
}

START_TEST(what_cannot_be_converted_is_refused) {
    rtk_frame_time out;
    rtk_frame_rate none = {0, 1};
    ck_assert_int_eq(rtk_convert_frame((rtk_frame_time){INT64_MAX}, film, ntsc, &out, NULL),
                     RTK_LIMIT);
    ck_assert_int_eq(rtk_convert_frame((rtk_frame_time){0, 1}, film, ntsc, &out, NULL),
                     RTK_INVALID);
    ck_assert_int_eq(rtk_convert_frame((rtk_frame_time){0}, none, ntsc, &out, NULL), RTK_INVALID);
}

START_TEST(rates_are_read_as_people_write_them) {
    const struct {
        const char *text;
        rtk_frame_rate rate;
    } cases[] = {{"30", {30, 1}}, {"12.5", {25, 2}},     {" 24000 / 1001 ", ntsc_film},
                 {"29.97", ntsc}, {"23.976", ntsc_film}, {"23.98", ntsc_film},
                 {"0.1", {1, 10}}};
    rtk_frame_rate rate;
    for (size_t i = 0; i < RTK_COUNT(cases); i++) {
        assert_ok(rtk_frame_rate_parse(cases[i].text, &rate, NULL));
        ck_assert_int_eq(rate.numerator, cases[i].rate.numerator);
        ck_assert_int_eq(rate.denominator, cases[i].rate.denominator);
    }
    const char *const wrong[] = {"", "0", "-24", "24/0", "24/", "1.5/2", "fast"};
    for (size_t i = 0; i < RTK_COUNT(wrong); i++)
        ck_assert_int_eq(rtk_frame_rate_parse(wrong[i], &rate, NULL), RTK_INVALID);
}

/* Counts as a clock would: labels 0 and 1 are skipped as each minute starts, but for every
 * tenth. */
START_TEST(drop_frame_timecodes_follow_the_counting_rule) {
    int64_t frame = 0, wrong = 0;
    for (int label = 0; label < 21 * 60 * 30; label++) {
        int minute = label / 1800, second = label / 30 % 60;
        char text[32];
        snprintf(text, sizeof text, "00:%02d:%02d;%02d", minute, second, label % 30);
        int64_t read = -1;
        rtk_timecode written;
        rtk_status status = rtk_timecode_parse(text, ntsc, &read, NULL);
        if (minute % 10 && label % 1800 < 2) {
            wrong += status != RTK_INVALID;
            continue;
        }
        rtk_timecode_of(frame, ntsc, true, &written, NULL);
        wrong += read != frame++ || strcmp(written.text, text) != 0;
    }
    ck_assert_int_eq(wrong, 0);
}

START_TEST(times_are_frames_seconds_or_timecodes) {
    const char *const texts[] = {"60f", "2.5s", "00:00:02:12", "-00:00:02:12", "-60.0 f"};
    double seconds;
    for (size_t i = 0; i < RTK_COUNT(texts); i++) {
        assert_ok(rtk_time_parse(texts[i], film, &seconds, NULL));
        ck_assert_double_eq(seconds, texts[i][0] == '-' ? -2.5 : 2.5);
    }
    const char *const wrong[] = {"60",          "f",           "00:00:02",
                                 "00:00:02:24", "00:60:00:00", "00:00:02;12"};
    for (size_t i = 0; i < RTK_COUNT(wrong); i++)
        ck_assert_int_eq(rtk_time_parse(wrong[i], film, &seconds, NULL), RTK_INVALID);
}

START_TEST(a_frame_starts_where_the_one_before_ends) {
    const rtk_frame_rate awkward = {11, 1};
    for (int64_t frame = -30; frame < 30; frame++) {
        ck_assert_int_eq(rtk_frame_at(rtk_frame_start(frame, awkward), awkward), frame);
        ck_assert_int_eq(rtk_frame_at(rtk_frame_start(frame, awkward) - 1, awkward), frame - 1);
    }
    ck_assert_int_eq(rtk_flicks_of(0.7F, film), RTK_FLICKS_A_SECOND * 7 / 10);
}

TEST_MAIN(conversion_is_exact_below_zero_and_beyond_a_double, a_whole_frame_survives_a_round_trip,
          what_cannot_be_converted_is_refused, rates_are_read_as_people_write_them,
          drop_frame_timecodes_follow_the_counting_rule, times_are_frames_seconds_or_timecodes,
          a_frame_starts_where_the_one_before_ends)
