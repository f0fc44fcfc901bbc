/* Times and rates as text. Digits are read here, as strtod would follow the host's locale. */
#include "base/error.h"
#include "base/frame_time.h"

#include <stdio.h>
#include <string.h>

/* ---- Scanning. Each moves on only past what it matched. ---- */

static bool take(const char **text, const char *expected) {
    size_t length = strlen(expected);
    bool matches = strncmp(*text, expected, length) == 0;
    *text += matches ? length : 0;
    return matches;
}

static void take_spaces(const char **text) {
    *text += strspn(*text, " \t\r\n");
}

static bool take_integer(const char **text, int64_t *out) {
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || digits > 18)
        return false;
    for (*out = 0; digits > 0; digits--)
        *out = *out * 10 + (*(*text)++ - '0');
    return true;
}

static bool take_number(const char **text, double *out) {
    double sign = take(text, "-") ? -1 : 1, scale = 1;
    int64_t whole = 0, fraction = 0;
    bool has_digits = take_integer(text, &whole);
    if (take(text, ".")) {
        const char *first = *text;
        has_digits |= take_integer(text, &fraction);
        for (; first < *text; first++)
            scale *= 10;
    }
    *out = sign * ((double)whole + (double)fraction / scale);
    take_spaces(text);
    return has_digits;
}

static bool at_end(const char *text) {
    take_spaces(&text);
    return !*text;
}

/* ---- Rates ---- */

rtk_status rtk_frame_rate_parse(const char *text, rtk_frame_rate *out, rtk_error *error) {
    const char *at = text ? text : "";
    double top, bottom;
    take_spaces(&at);
    bool has_top = take_number(&at, &top);
    if (has_top && at_end(at))
        return rtk_frame_rate_of(top, out, error);
    if (has_top && take(&at, "/")) {
        take_spaces(&at);
        if (take_number(&at, &bottom) && at_end(at) && top >= 1 && top <= INT32_MAX &&
            bottom >= 1 && bottom <= INT32_MAX && top == (int32_t)top &&
            bottom == (int32_t)bottom) {
            *out = (rtk_frame_rate){(int32_t)top, (int32_t)bottom};
            return rtk_frame_rate_check(*out, error);
        }
    }
    return rtk_fail(error, RTK_INVALID, "'%.60s' is not a frame rate such as 30 or \"24000/1001\"",
                    text ? text : "");
}

/* ---- Timecodes ---- */

/* How a timecode counts: the labels in a second, and those skipped as nine minutes in ten begin. */
typedef struct counting {
    int64_t labels, dropped;
} counting;

static rtk_status counting_of(rtk_frame_rate rate, bool drop_frame, counting *out,
                              rtk_error *error) {
    RTK_TRY(rtk_frame_rate_check(rate, error));
    int64_t labels = ((int64_t)rate.numerator + rate.denominator - 1) / rate.denominator;
    bool can_drop =
        labels % 30 == 0 && (int64_t)rate.numerator * 1001 == labels * 1000 * rate.denominator;
    if (drop_frame && !can_drop)
        return rtk_fail(error, RTK_INVALID,
                        "drop-frame timecode is for 30000/1001 and its multiples, not %d/%d",
                        rate.numerator, rate.denominator);
    *out = (counting){labels, drop_frame ? labels / 15 : 0};
    return RTK_OK;
}

rtk_status rtk_timecode_of(int64_t frame, rtk_frame_rate rate, bool drop_frame, rtk_timecode *out,
                           rtk_error *error) {
    counting count;
    RTK_TRY(counting_of(rate, drop_frame, &count, error));
    /* Unsigned, there is room for the lowest frame's size, and for the labels that are skipped. */
    uint64_t label = frame < 0 ? 0 - (uint64_t)frame : (uint64_t)frame;
    int64_t minute = 60 * count.labels - count.dropped;
    uint64_t ten_minutes = (uint64_t)(10 * minute + count.dropped);
    int64_t tens = (int64_t)(label / ten_minutes), rest = (int64_t)(label % ten_minutes);
    label += (uint64_t)(count.dropped * (9 * tens + (rest - count.dropped) / minute));
    uint64_t seconds = label / (uint64_t)count.labels;
    snprintf(out->text, sizeof out->text, "%s%02lld:%02d:%02d%c%02d", frame < 0 ? "-" : "",
             (long long)(seconds / 3600), (int)(seconds / 60 % 60), (int)(seconds % 60),
             drop_frame ? ';' : ':', (int)(label % (uint64_t)count.labels));
    return RTK_OK;
}

rtk_status rtk_timecode_parse(const char *text, rtk_frame_rate rate, int64_t *frame,
                              rtk_error *error) {
    enum { HOURS, MINUTES, SECONDS, FRAMES, PARTS };
    text = text ? text : "";
    const char *at = text;
    take_spaces(&at);
    bool negative = take(&at, "-");
    int64_t part[PARTS] = {0};
    bool well_formed = take_integer(&at, &part[HOURS]);
    for (int i = MINUTES; i < PARTS && well_formed; i++)
        well_formed = (take(&at, ":") || take(&at, ";")) && take_integer(&at, &part[i]);
    if (!well_formed || !at_end(at))
        return rtk_fail(error, RTK_INVALID, "'%.60s' is not a timecode such as \"00:01:30:12\"",
                        text);

    counting count;
    RTK_TRY_AT(counting_of(rate, strchr(text, ';'), &count, error), error, "'%.60s': ", text);
    if (part[MINUTES] > 59 || part[SECONDS] > 59 || part[FRAMES] >= count.labels)
        return rtk_fail(error, RTK_INVALID,
                        "timecode '%.60s': minutes and seconds go up to 59, and frames to %lld",
                        text, (long long)count.labels - 1);
    if (part[MINUTES] % 10 && !part[SECONDS] && part[FRAMES] < count.dropped)
        return rtk_fail(error, RTK_INVALID, "timecode '%.60s' is one that drop-frame skips", text);
    int64_t hour = 3600 * count.labels - 54 * count.dropped;
    int64_t rest = (part[MINUTES] * 60 + part[SECONDS]) * count.labels + part[FRAMES] -
                   count.dropped * (part[MINUTES] - part[MINUTES] / 10);
    if (part[HOURS] > (INT64_MAX - rest) / hour)
        return rtk_fail(error, RTK_LIMIT, "timecode '%.60s' is past the limit of 64 bits", text);
    int64_t total = part[HOURS] * hour + rest;
    *frame = negative ? -total : total;
    return RTK_OK;
}

/* ---- Any time ---- */

rtk_status rtk_time_parse(const char *text, rtk_frame_rate rate, double *seconds,
                          rtk_error *error) {
    RTK_TRY(rtk_frame_rate_check(rate, error));
    text = text ? text : "";
    const char *at = text;
    double number;
    take_spaces(&at);
    bool is_number = take_number(&at, &number);
    if (is_number && (*at == ':' || *at == ';')) {
        int64_t frame;
        RTK_TRY(rtk_timecode_parse(text, rate, &frame, error));
        *seconds = (double)frame * rate.denominator / rate.numerator;
        return RTK_OK;
    }
    bool in_frames = take(&at, "f");
    if (!is_number || !(in_frames || take(&at, "s")) || !at_end(at))
        return rtk_fail(
            error, RTK_INVALID,
            "'%.60s' is not a time: give seconds, frames such as \"60f\", or a timecode "
            "such as \"00:00:04:00\"",
            text);
    *seconds = in_frames ? number * rate.denominator / rate.numerator : number;
    return RTK_OK;
}
