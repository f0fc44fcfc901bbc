/* Times, timecodes and frame rates as text. An input is a time, and perhaps "@" and its rate. */
#include "fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_timecode(const char *text, rtk_frame_rate rate) {
    rtk_error error = {0};
    int64_t frame, again;
    if (!fuzz_accepted(rtk_timecode_parse(text, rate, &frame, &error), &error))
        return;
    rtk_timecode written;
    REQUIRE(rtk_timecode_of(frame, rate, strchr(text, ';'), &written, NULL) == RTK_OK);
    REQUIRE(rtk_timecode_parse(written.text, rate, &again, NULL) == RTK_OK && again == frame);

    rtk_frame_time film;
    rtk_status status =
        rtk_convert_frame((rtk_frame_time){frame}, rate, (rtk_frame_rate){24, 1}, &film, &error);
    if (fuzz_accepted(status, &error))
        REQUIRE(film.subframe >= 0 && film.subframe < 1);
}

static void check_time(const char *text, rtk_frame_rate rate) {
    rtk_error error = {0};
    double seconds;
    if (fuzz_accepted(rtk_time_parse(text, rate, &seconds, &error), &error))
        REQUIRE(isfinite(seconds));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size), *mark = strchr(text, '@');
    rtk_frame_rate rate = {30000, 1001};
    rtk_error error = {0};
    if (mark)
        *mark = '\0';
    if (!mark || fuzz_accepted(rtk_frame_rate_parse(mark + 1, &rate, &error), &error)) {
        REQUIRE(rate.numerator > 0 && rate.denominator > 0);
        check_timecode(text, rate);
        check_time(text, rate);
    }
    free(text);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    static const char *const texts[] = {
        "00:01:00;02",     "-01:59:59:23@24",       "100:00:00;00@59.94",
        "12.5f@23.976",    " 2.5 s @ 24000 / 1001", "999999999999999999:59:59:00@0.001",
        "1f@1000000000/1",
    };
    for (size_t i = 0; i < RTK_COUNT(texts); i++) {
        char name[32];
        snprintf(name, sizeof name, "time_%zu", i);
        seed(name, texts[i], strlen(texts[i]));
    }
}
