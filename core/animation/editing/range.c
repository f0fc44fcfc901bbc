/* Cuts a range out of a clip. */
#include "animation/clip/tracks.h"
#include "base/error.h"
#include "base/scalar.h"

/* The last key that a time has reached, or the first. */
static uint32_t key_at(const rtk_keys *keys, double time) {
    uint32_t key = 0;
    while (key + 1 < keys->count && keys->times[key + 1] <= time + RTK_TIME_TOLERANCE)
        key++;
    return key;
}

/* A cubic that is split at a point, with its slope there, is the same curve. */
static void split_cubic(const rtk_keys *keys, uint32_t key, double time, float *value,
                        float *tangents) {
    rtk_keys raw = *keys;
    raw.rotation = false;
    rtk_keys_sample(&raw, time, value);
    size_t width = keys->width;
    double span = keys->times[key + 1] - keys->times[key], t = (time - keys->times[key]) / span;
    const float *from = keys->values + key * width;
    const float *leaving = keys->tangents + (2 * (size_t)key + 1) * width;
    for (size_t i = 0; i < width; i++)
        tangents[i] = tangents[width + i] =
            (float)(6 * t * (1 - t) * ((double)from[width + i] - from[i]) / span +
                    (1 - t) * (1 - 3 * t) * leaving[i] + t * (3 * t - 2) * leaving[width + i]);
}

/* Writes a key at a time that `key` has reached, if the time is within the track. */
static void add_end(rtk_key_writer *writer, const rtk_keys *keys, uint32_t key, double time) {
    size_t at = rtk_key_writer_copy(writer, keys, key), width = keys->width;
    if (key + 1 == keys->count || time <= keys->times[key] + RTK_TIME_TOLERANCE)
        return;
    writer->times[at] = time;
    if (rtk_key_mode(keys, key) == RTK_CUBIC)
        split_cubic(keys, key, time, writer->values + at * width,
                    writer->tangents + 2 * at * width);
    else
        rtk_keys_sample(keys, time, writer->values + at * width);
}

static bool cut_keys(rtk_arena *arena, rtk_keys *keys, double start, double stop) {
    rtk_key_writer writer;
    if (!rtk_keys_spell_out(arena, keys))
        return false;
    /* A track that wraps needs all of its cycle. */
    bool whole = keys->wrap != RTK_WRAP_CLAMP;
    uint32_t first = whole ? 0 : key_at(keys, start);
    uint32_t last = whole ? keys->count - 1 : key_at(keys, stop);
    if (!rtk_key_writer_open(&writer, arena, keys, last - first + 2))
        return false;
    add_end(&writer, keys, first, whole ? keys->times[0] : start);
    for (uint32_t key = first + 1; key <= last; key++)
        rtk_key_writer_copy(&writer, keys, key);
    if (last + 1 < keys->count && stop > writer.times[writer.keys.count - 1] + RTK_TIME_TOLERANCE)
        add_end(&writer, keys, last, stop);
    for (uint32_t key = 0; key < writer.keys.count; key++)
        writer.times[key] -= start;
    *keys = writer.keys;
    return true;
}

static bool cut_events(rtk_arena *arena, rtk_clip_options *options, double start, double stop) {
    rtk_clip_event *kept = rtk_arena_new(arena, rtk_clip_event, options->event_count);
    uint32_t count = 0;
    for (uint32_t i = 0; kept && i < options->event_count; i++) {
        rtk_clip_event event = options->events[i];
        if (event.time < start - RTK_TIME_TOLERANCE || event.time > stop + RTK_TIME_TOLERANCE)
            continue;
        event.time = rtk_clamp(event.time - start, 0, stop - start);
        kept[count++] = event;
    }
    options->events = kept;
    options->event_count = count;
    return kept != NULL;
}

static bool cut_windows(rtk_arena *arena, rtk_clip_options *options, double start, double stop) {
    rtk_clip_window *kept = rtk_arena_new(arena, rtk_clip_window, options->window_count);
    uint32_t count = 0;
    for (uint32_t i = 0; kept && i < options->window_count; i++) {
        rtk_clip_window window = options->windows[i];
        window.start = rtk_max(window.start, start) - start;
        window.stop = rtk_min(window.stop, stop) - start;
        if (window.stop - window.start > RTK_TIME_TOLERANCE)
            kept[count++] = window;
    }
    options->windows = kept;
    options->window_count = count;
    return kept != NULL;
}

static bool cut_markers(rtk_arena *arena, rtk_clip_options *options, double start, double stop) {
    rtk_clip_marker *kept = rtk_arena_new(arena, rtk_clip_marker, options->marker_count);
    uint32_t count = 0;
    for (uint32_t i = 0; kept && i < options->marker_count; i++) {
        rtk_clip_marker marker = options->markers[i];
        if (marker.time >= start - RTK_TIME_TOLERANCE && marker.time <= stop + RTK_TIME_TOLERANCE)
            kept[count++] =
                (rtk_clip_marker){rtk_clamp(marker.time - start, 0, stop - start), marker.name};
    }
    options->markers = kept;
    options->marker_count = count;
    return kept != NULL;
}

rtk_status rtk_clip_cut(const rtk_allocator *allocator, const rtk_clip *source, double start,
                        double stop, rtk_clip **out, rtk_error *error) {
    /* Durations are quoted to the millisecond, so an end that was rounded up is the end. */
    if (!(start >= 0 && start <= stop && stop <= source->duration + 1e-3))
        return rtk_fail(error, RTK_INVALID,
                        "range: %g to %g does not run forwards within the clip's 0 to %g seconds",
                        start, stop, source->duration);
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_tracks tracks;
    bool ok = rtk_tracks_unpack(&tracks, allocator, source) &&
              cut_events(&tracks.arena, &options, start, stop) &&
              cut_windows(&tracks.arena, &options, start, stop) &&
              cut_markers(&tracks.arena, &options, start, stop);
    for (uint32_t i = 0; ok && i < tracks.count; i++)
        ok = cut_keys(&tracks.arena, &tracks.items[i].keys, start, stop);
    rtk_status status = ok ? rtk_tracks_pack(&tracks, stop - start, &options, out, error)
                           : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    return status;
}
