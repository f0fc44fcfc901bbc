#include "io/export/subtitles.h"

#include "base/scalar.h"

static rtk_status list_present(rtk_subtitle_log *log, rtk_world *world, rtk_error *error) {
    size_t count = 0;
    if (rtk_world_subtitles(world, NULL, 0, &count) != RTK_OK ||
        !rtk_array_reserve(&log->arena.allocator, &log->present, count) ||
        rtk_world_subtitles(world, log->present.items, count, &log->present.count) != RTK_OK)
        return rtk_out_of_memory(error);
    return RTK_OK;
}

/* The real seconds until its sequencer comes to a time, which are negative once it has. */
static double seconds_to(const rtk_subtitle *subtitle, double time) {
    return subtitle->rate == 0 ? INFINITY : (time - subtitle->time) / subtitle->rate;
}

static bool is_showing_of(const rtk_shown_subtitle *shown, const rtk_subtitle *subtitle) {
    return shown->is_showing && shown->sequencer == subtitle->sequencer.id &&
           shown->section == subtitle->section;
}

/* A subtitle begins between two captures, and its sequencer's time tells where. */
static rtk_shown_subtitle *begin(rtk_subtitle_log *log, const rtk_subtitle *subtitle, double time,
                                 double previous_time) {
    double start =
        time + seconds_to(subtitle, subtitle->rate < 0 ? subtitle->stop : subtitle->start);
    bool came_by_playing = start >= previous_time - RTK_TIME_TOLERANCE && start <= time;
    const char *speaker = subtitle->speaker ? subtitle->speaker : "";
    rtk_shown_subtitle shown = {subtitle->sequencer.id,
                                subtitle->section,
                                rtk_arena_text(&log->arena, subtitle->text),
                                rtk_arena_text(&log->arena, speaker),
                                came_by_playing ? rtk_max(start, previous_time) : time,
                                .is_showing = true};
    if (!shown.text || !shown.speaker || !rtk_array_push(&log->arena.allocator, &log->shown, shown))
        return NULL;
    return &log->shown.items[log->shown.count - 1];
}

static rtk_shown_subtitle *find_showing(const rtk_subtitle_log *log, const rtk_subtitle *subtitle) {
    for (size_t i = log->first_showing; i < log->shown.count; i++) {
        if (is_showing_of(&log->shown.items[i], subtitle))
            return &log->shown.items[i];
    }
    return NULL;
}

rtk_status rtk_subtitle_log_note(rtk_subtitle_log *log, rtk_world *world, double time,
                                 double previous_time, rtk_error *error) {
    RTK_TRY(list_present(log, world, error));
    for (size_t i = 0; i < log->present.count; i++) {
        const rtk_subtitle *subtitle = &log->present.items[i];
        rtk_shown_subtitle *shown = find_showing(log, subtitle);
        shown = shown ? shown : begin(log, subtitle, time, previous_time);
        if (!shown)
            return rtk_out_of_memory(error);
        shown->stop = time;
        shown->due =
            time + seconds_to(subtitle, subtitle->rate < 0 ? subtitle->start : subtitle->stop);
    }
    for (size_t i = log->first_showing; i < log->shown.count; i++) {
        rtk_shown_subtitle *shown = &log->shown.items[i];
        if (shown->is_showing && shown->stop < time) {
            shown->stop = rtk_min(shown->due, time);
            shown->is_showing = false;
        }
        log->first_showing += i == log->first_showing && !shown->is_showing;
    }
    return RTK_OK;
}

void rtk_subtitle_log_free(rtk_subtitle_log *log) {
    rtk_array_free(&log->arena.allocator, &log->shown);
    rtk_array_free(&log->arena.allocator, &log->present);
    rtk_arena_free(&log->arena);
}
