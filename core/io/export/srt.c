/* Subtitles as SubRip. The format has no overlaps, so a new cue begins wherever the set of
 * subtitles changes, and it holds the lines of all of them. */
#include "io/export/subtitles.h"

#include <retake/io.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct srt_writer {
    const rtk_subtitle_log *log;
    RTK_ARRAY(uint8_t) text;
    size_t cue_count;
    bool has_failed;
} srt_writer;

static void put_bytes(srt_writer *self, const char *bytes, size_t size) {
    self->has_failed |=
        !rtk_array_reserve(&self->log->arena.allocator, &self->text, self->text.count + size);
    if (self->has_failed || !size)
        return;
    memcpy(self->text.items + self->text.count, bytes, size);
    self->text.count += size;
}

static void put(srt_writer *self, const char *text) {
    put_bytes(self, text, strlen(text));
}

static long long milliseconds(double seconds) {
    return llround(seconds * 1000);
}

static void put_time(srt_writer *self, long long time) {
    char text[64];
    snprintf(text, sizeof text, "%02lld:%02lld:%02lld,%03lld", time / 3600000, time / 60000 % 60,
             time / 1000 % 60, time % 1000);
    put(self, text);
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* A blank line would end the cue, so none is written. */
static void put_lines(srt_writer *self, const char *text, const char *ending) {
    for (text = skip_blanks(text); *text;) {
        size_t length = strcspn(text, "\r\n");
        put_bytes(self, text, length);
        text = skip_blanks(text + length);
        put(self, *text ? "\n" : ending);
    }
}

static bool shows_at(const rtk_shown_subtitle *subtitle, long long time) {
    return milliseconds(subtitle->start) <= time && time < milliseconds(subtitle->stop) &&
           *skip_blanks(subtitle->text);
}

static void put_cue(srt_writer *self, long long start, long long stop) {
    bool has_begun = false;
    for (size_t i = 0; i < self->log->shown.count; i++) {
        const rtk_shown_subtitle *subtitle = &self->log->shown.items[i];
        if (!shows_at(subtitle, start))
            continue;
        if (!has_begun) {
            char number[32];
            snprintf(number, sizeof number, "%zu\n", ++self->cue_count);
            put(self, number);
            put_time(self, start);
            put(self, " --> ");
            put_time(self, stop);
            put(self, "\n");
            has_begun = true;
        }
        put_lines(self, subtitle->speaker, ": ");
        put_lines(self, subtitle->text, "\n");
    }
    put(self, has_begun ? "\n" : "");
}

/* The first time after `time` at which a subtitle starts or stops, or `time` if there is none. */
static long long next_change(const rtk_subtitle_log *log, long long time) {
    long long next = time;
    for (size_t i = 0; i < 2 * log->shown.count; i++) {
        const rtk_shown_subtitle *subtitle = &log->shown.items[i / 2];
        long long end = milliseconds(i % 2 ? subtitle->stop : subtitle->start);
        if (end > time && (next == time || end < next))
            next = end;
    }
    return next;
}

rtk_status rtk_subtitle_log_save_srt(const rtk_subtitle_log *log, const char *path,
                                     rtk_error *error) {
    srt_writer self = {log};
    for (long long time = 0, next; (next = next_change(log, time)) > time; time = next)
        put_cue(&self, time, next);
    rtk_bytes whole = {self.text.items, self.text.count};
    rtk_status status = self.has_failed ? rtk_out_of_memory(error)
                                        : rtk_file_write(path, &whole, whole.size ? 1 : 0, error);
    rtk_array_free(&log->arena.allocator, &self.text);
    return status;
}
