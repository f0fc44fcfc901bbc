/* Frame rates, and exact conversion between them. */
#include "base/frame_time.h"

#include "base/error.h"
#include "base/scalar.h"
#include "base/wide.h"

enum { LARGEST_PART = 1000000000 };

rtk_status rtk_frame_rate_check(rtk_frame_rate rate, rtk_error *error) {
    if (rate.numerator < 1 || rate.numerator > LARGEST_PART || rate.denominator < 1 ||
        rate.denominator > LARGEST_PART)
        return rtk_fail(error, RTK_INVALID,
                        "%d/%d is not a frame rate: both parts must be from 1 to %d",
                        rate.numerator, rate.denominator, LARGEST_PART);
    return RTK_OK;
}

/* The first convergent of the continued fraction that equals the number, or the last that fits. */
static rtk_frame_rate simplest_fraction(double number) {
    double top = 1, bottom = 0, former_top = 0, former_bottom = 1;
    for (double rest = number; bottom == 0 || fabs(top / bottom - number) > number * 1e-14;) {
        double whole = floor(rest);
        double next_top = whole * top + former_top, next_bottom = whole * bottom + former_bottom;
        if (!(next_top <= LARGEST_PART && next_bottom <= LARGEST_PART))
            break;
        former_top = top;
        former_bottom = bottom;
        top = next_top;
        bottom = next_bottom;
        rest = 1 / (rest - whole);
    }
    return (rtk_frame_rate){(int32_t)top, (int32_t)bottom};
}

rtk_status rtk_frame_rate_of(double per_second, rtk_frame_rate *out, rtk_error *error) {
    static const int32_t ntsc_rates[] = {24, 30, 48, 60, 120};
    if (!(per_second >= 1e-6 && per_second <= LARGEST_PART))
        return rtk_fail(error, RTK_INVALID, "a frame rate must be from 1e-6 to %d, not %g",
                        LARGEST_PART, per_second);
    *out = simplest_fraction(per_second);
    for (size_t i = 0; i < RTK_COUNT(ntsc_rates); i++) {
        if (fabs(per_second - ntsc_rates[i] / 1.001) < 0.005)
            *out = (rtk_frame_rate){ntsc_rates[i] * 1000, 1001};
    }
    return RTK_OK;
}

rtk_status rtk_convert_frame(rtk_frame_time time, rtk_frame_rate from, rtk_frame_rate to,
                             rtk_frame_time *out, rtk_error *error) {
    RTK_TRY(rtk_frame_rate_check(from, error));
    RTK_TRY(rtk_frame_rate_check(to, error));
    if (!(time.subframe >= 0 && time.subframe < 1))
        return rtk_fail(error, RTK_INVALID, "a subframe must be at least 0 and below 1, not %g",
                        time.subframe);
    int64_t multiplier = (int64_t)to.numerator * from.denominator;
    int64_t divisor = (int64_t)to.denominator * from.numerator;
    rtk_wide scaled = rtk_wide_product(time.frame, multiplier);
    rtk_wide frame = rtk_wide_divide(scaled, divisor);
    double remainder = (double)rtk_wide_remainder(scaled, divisor, frame);
    double rest = (remainder + time.subframe * (double)multiplier) / (double)divisor;

    /* A subframe such as a third is rounded, yet three of them make a whole frame. */
    double rounding = 0x1p-50 * (rest + (double)multiplier / (double)divisor);
    if (time.subframe > 0 && fabs(rest - floor(rest + 0.5)) <= rounding && multiplier != divisor)
        rest = floor(rest + 0.5);
    frame = rtk_wide_add(frame, rtk_wide_of((int64_t)floor(rest)));
    if (!rtk_wide_fits(frame))
        return rtk_fail(error, RTK_LIMIT, "frame %lld is past the limit of 64 bits at that rate",
                        (long long)time.frame);
    *out = (rtk_frame_time){rtk_wide_narrow(frame), rest - floor(rest)};
    return RTK_OK;
}

rtk_flicks rtk_frame_start(int64_t frame, rtk_frame_rate rate) {
    rtk_wide doubled = rtk_wide_product(frame, 2 * RTK_FLICKS_A_SECOND * rate.denominator);
    rtk_wide rounded = rtk_wide_add(doubled, rtk_wide_of(rate.numerator));
    return rtk_wide_narrow(rtk_wide_divide(rounded, INT64_C(2) * rate.numerator));
}

int64_t rtk_frame_at(rtk_flicks time, rtk_frame_rate rate) {
    /* Frames start on the nearest flick, which may be up to half a flick early. */
    rtk_wide doubled = rtk_wide_product(time, INT64_C(2) * rate.numerator);
    rtk_wide late = rtk_wide_add(doubled, rtk_wide_of(rate.numerator - 1));
    return rtk_wide_narrow(rtk_wide_divide(late, 2 * RTK_FLICKS_A_SECOND * rate.denominator));
}

rtk_flicks rtk_flicks_of(double seconds, rtk_frame_rate rate) {
    const rtk_frame_rate grids[] = {rate, {6000, 1}};
    const double beyond_any = 4e9;
    seconds = rtk_clamp(seconds, -beyond_any, beyond_any);
    for (size_t i = 0; i < RTK_COUNT(grids); i++) {
        double per_second = (double)grids[i].numerator / grids[i].denominator;
        double frame = floor(seconds * per_second + 0.5);
        if (fabs(frame / per_second - seconds) <= RTK_TIME_TOLERANCE)
            return rtk_frame_start((int64_t)frame, grids[i]);
    }
    return (rtk_flicks)floor(seconds * (double)RTK_FLICKS_A_SECOND + 0.5);
}
