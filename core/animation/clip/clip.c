/* Checks, makes and derives clips. */
#include "animation/clip/clip.h"

#include "animation/clip/muscle_tracks.h"
#include "base/error.h"
#include "base/key.h"
#include "base/scalar.h"
#include "base/value.h"

#include <stdlib.h>
#include <string.h>

const rtk_asset_kind rtk_clip_kind = {.name = "clip", .family = "motion", .size = sizeof(rtk_clip)};

const char *const rtk_channel_names[] = {"position", "rotation",  "scale",  "morph_weights",
                                         "property", "parameter", "muscle", NULL};

rtk_clip_def rtk_clip_default(void) {
    return (rtk_clip_def){.duration = -1, .loop = true};
}

static rtk_status check_track(const rtk_clip_track *track, rtk_error *error) {
    static const struct {
        uint32_t least, most;
    } widths[] = {{3, 3}, {4, 4}, {3, 3}, {1, RTK_MAX_MORPH_TARGETS}, {1, 4}, {1, 1}, {1, 4}};
    if ((unsigned)track->channel > RTK_CHANNEL_MUSCLE)
        return rtk_fail(error, RTK_INVALID, "the channel is unknown");
    if (!track->target || !*track->target)
        return rtk_fail(error, RTK_INVALID, "it names nothing to animate");
    const rtk_keys *keys = &track->keys;
    const char *channel = rtk_channel_names[track->channel];
    uint32_t least = widths[track->channel].least, most = widths[track->channel].most, part;
    if (track->channel == RTK_CHANNEL_MUSCLE) {
        RTK_TRY(rtk_motion_part_find(track->target, &part, error));
        least = most = rtk_motion_part_width(part);
    }
    if (keys->count && (keys->width < least || keys->width > most))
        return rtk_fail(error, RTK_INVALID, "%s '%s': keys cannot be %u numbers wide", channel,
                        track->target, keys->width);
    RTK_TRY_AT(rtk_keys_check(keys, error), error, "%s '%s': ", channel, track->target);
    return RTK_OK;
}

rtk_status rtk_clip_check_tracks(const rtk_clip_track *tracks, uint32_t count, rtk_error *error) {
    if (count && !tracks)
        return rtk_fail(error, RTK_INVALID, "tracks: the list is missing");
    uint64_t key_count = 0;
    for (uint32_t i = 0; i < count; i++)
        key_count += tracks[i].keys.count;
    if (key_count > RTK_MAX_KEYS)
        return rtk_fail(error, RTK_LIMIT, "%llu keys are past the limit of %d a clip",
                        (unsigned long long)key_count, RTK_MAX_KEYS);
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY_AT(check_track(&tracks[i], error), error, "tracks[%u]: ", i + 1);
    return RTK_OK;
}

/* A file's duration was a float, so a time on the very end may be a little past it. */
static bool is_within(double time, double duration) {
    return time >= 0 && time <= duration + RTK_TIME_TOLERANCE * rtk_max(duration, 1) &&
           isfinite(time);
}

static bool is_finite_value(rtk_value value) {
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++) {
        if (!isfinite(value.floats[i]))
            return false;
    }
    return value.type != RTK_TYPE_NUMBER || !isnan(value.number);
}

static rtk_status check_event(const rtk_clip_event *event, double duration, rtk_error *error) {
    if (!event->name || !*event->name)
        return rtk_fail(error, RTK_INVALID, "it needs a name");
    if (!is_within(event->time, duration))
        return rtk_fail(error, RTK_INVALID, "its time, %g, is outside the clip's 0 to %g seconds",
                        event->time, duration);
    if (event->payload.type == RTK_TYPE_OBJECT || (unsigned)event->payload.type > RTK_TYPE_ASSET)
        return rtk_fail(error, RTK_INVALID, "its payload cannot be %s",
                        rtk_type_name(event->payload.type));
    if (!is_finite_value(event->payload))
        return rtk_fail(error, RTK_INVALID, "its payload is NaN or infinite");
    return RTK_OK;
}

static rtk_status check_window(const rtk_clip_window *window, double duration, rtk_error *error) {
    if (!window->name || !*window->name)
        return rtk_fail(error, RTK_INVALID, "it needs a name");
    /* Durations are quoted to the millisecond, so a stop that was rounded up is the end. */
    if (!(window->start >= 0 && window->start < rtk_min(window->stop, duration) &&
          window->stop <= duration + 1e-3))
        return rtk_fail(error, RTK_INVALID,
                        "%g to %g does not run forwards within the clip's 0 to %g seconds",
                        window->start, window->stop, duration);
    return RTK_OK;
}

static rtk_status check_markers(const rtk_clip_options *options, double duration,
                                rtk_error *error) {
    if (options->marker_count && !options->markers)
        return rtk_fail(error, RTK_INVALID, "markers: the list is missing");
    if (options->marker_count > RTK_MAX_MARKERS)
        return rtk_fail(error, RTK_LIMIT, "markers: past the limit of %d", RTK_MAX_MARKERS);
    for (uint32_t i = 0; i < options->marker_count; i++) {
        const rtk_clip_event event = {options->markers[i].time, options->markers[i].name};
        RTK_TRY_AT(check_event(&event, duration, error), error, "markers[%u]: ", i + 1);
    }
    return RTK_OK;
}

static rtk_status check_options(const rtk_clip_options *options, double duration,
                                rtk_error *error) {
    if (options->event_count && !options->events)
        return rtk_fail(error, RTK_INVALID, "events: the list is missing");
    for (uint32_t i = 0; i < options->event_count; i++)
        RTK_TRY_AT(check_event(&options->events[i], duration, error), error, "events[%u]: ", i + 1);
    if (options->window_count && !options->windows)
        return rtk_fail(error, RTK_INVALID, "windows: the list is missing");
    for (uint32_t i = 0; i < options->window_count; i++)
        RTK_TRY_AT(check_window(&options->windows[i], duration, error), error,
                   "windows[%u]: ", i + 1);
    return check_markers(options, duration, error);
}

static double natural_duration(const rtk_clip_def *def) {
    double duration = 0;
    for (uint32_t i = 0; i < def->track_count; i++) {
        const rtk_keys *keys = &def->tracks[i].keys;
        if (keys->count)
            duration = rtk_max(keys->times[keys->count - 1], duration);
    }
    for (uint32_t i = 0; def->events && i < def->event_count; i++)
        duration = rtk_max(def->events[i].time, duration);
    for (uint32_t i = 0; def->windows && i < def->window_count; i++)
        duration =
            isfinite(def->windows[i].stop) ? rtk_max(def->windows[i].stop, duration) : duration;
    return duration;
}

/* Events at one time stay as given, which their addresses tell. */
static int compare_events(const void *left, const void *right) {
    const rtk_clip_event *a = *(const rtk_clip_event *const *)left;
    const rtk_clip_event *b = *(const rtk_clip_event *const *)right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : (a > b) - (a < b);
}

static bool keep_event(rtk_clip *clip, rtk_clip_event *event) {
    rtk_asset *asset = &clip->asset;
    char payload[128] = "";
    if (event->payload.type != RTK_TYPE_ASSET)
        rtk_value_format(event->payload, payload, sizeof payload);
    event->time = rtk_min(event->time, clip->duration);
    asset->digest = rtk_hash_bytes(asset->digest, &event->time, sizeof event->time);
    asset->digest = rtk_hash_word(asset->digest, rtk_name_of(event->name));
    asset->digest = rtk_hash_word(asset->digest, rtk_name_of(payload));
    event->name = rtk_arena_text(&asset->arena, event->name);
    return event->name && rtk_asset_keep_value(asset, &event->payload);
}

static bool keep_events(rtk_clip *clip, const rtk_clip_event *given, uint32_t count) {
    rtk_arena *arena = &clip->asset.arena;
    rtk_clip_event *events = rtk_arena_new(arena, rtk_clip_event, count);
    const rtk_clip_event **sorted =
        rtk_allocate(&arena->allocator, count, sizeof(const rtk_clip_event *));
    bool ok = events && sorted;
    for (uint32_t i = 0; ok && i < count; i++)
        sorted[i] = &given[i];
    if (ok)
        qsort(sorted, count, sizeof(const rtk_clip_event *), compare_events);
    for (uint32_t i = 0; ok && i < count; i++) {
        events[i] = *sorted[i];
        ok = keep_event(clip, &events[i]);
    }
    rtk_free(&arena->allocator, sorted);
    clip->events = events;
    clip->event_count = count;
    return ok;
}

static bool keep_windows(rtk_clip *clip, const rtk_clip_window *given, uint32_t count) {
    rtk_asset *asset = &clip->asset;
    if (!count)
        return true;
    rtk_clip_window *windows = rtk_arena_copy(&asset->arena, given, count, sizeof *given);
    rtk_name *names = rtk_arena_new(&asset->arena, rtk_name, count);
    if (!windows || !names)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        double times[] = {given[i].start + 0.0, rtk_min(given[i].stop, clip->duration)};
        windows[i] =
            (rtk_clip_window){times[0], times[1], rtk_arena_text(&asset->arena, given[i].name)};
        if (!windows[i].name)
            return false;
        names[i] = rtk_name_of(given[i].name);
        asset->digest = rtk_hash_word(rtk_hash_bytes(asset->digest, times, sizeof times), names[i]);
    }
    clip->windows = windows;
    clip->window_names = names;
    clip->window_count = count;
    return true;
}

static bool keep_markers(rtk_clip *clip, const rtk_clip_marker *given, uint32_t count) {
    rtk_asset *asset = &clip->asset;
    if (!count)
        return true;
    rtk_clip_marker *markers = rtk_arena_new(&asset->arena, rtk_clip_marker, count);
    if (!markers)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        double time = rtk_min(given[i].time + 0.0, clip->duration);
        markers[i] = (rtk_clip_marker){time, rtk_arena_text(&asset->arena, given[i].name)};
        if (!markers[i].name)
            return false;
        asset->digest = rtk_hash_bytes(rtk_hash_word(asset->digest, rtk_name_of(given[i].name)),
                                       &time, sizeof time);
    }
    clip->markers = markers;
    clip->marker_count = count;
    return true;
}

static rtk_status assemble(const rtk_allocator *allocator, const rtk_clip_keys *keys,
                           double duration, const rtk_clip_options *options, rtk_clip **out,
                           rtk_error *error) {
    rtk_clip *clip = rtk_asset_create(allocator, &rtk_clip_kind, options->name);
    if (!clip)
        return rtk_out_of_memory(error);
    clip->keys = keys;
    clip->duration = duration;
    clip->loop = options->loop;
    clip->additive_reference = options->additive_reference;
    clip->avatar = options->avatar;
    clip->mirror = options->mirror;
    clip->root_motion = options->root_motion;
    clip->asset.digest =
        rtk_hash_bytes(rtk_hash_word(clip->asset.digest, clip->loop + 2U * clip->mirror), &duration,
                       sizeof duration);
    if (!rtk_asset_use(&clip->asset, keys) || !rtk_asset_use(&clip->asset, clip->avatar) ||
        !rtk_asset_use(&clip->asset, clip->root_motion) ||
        (clip->additive_reference && !rtk_asset_use(&clip->asset, clip->additive_reference)) ||
        !keep_events(clip, options->events, options->event_count) ||
        !keep_windows(clip, options->windows, options->window_count) ||
        !keep_markers(clip, options->markers, options->marker_count)) {
        rtk_release(clip);
        return rtk_out_of_memory(error);
    }
    *out = clip;
    return RTK_OK;
}

rtk_status rtk_clip_create(const rtk_allocator *allocator, const rtk_clip_def *def, rtk_clip **out,
                           rtk_error *error) {
    return rtk_clip_pack(allocator, def, NULL, out, error);
}

rtk_status rtk_clip_pack(const rtk_allocator *allocator, const rtk_clip_def *def,
                         const rtk_quantized_tracks *quantized, rtk_clip **out, rtk_error *error) {
    if (!isfinite(def->duration))
        return rtk_fail(error, RTK_INVALID, "duration: it is NaN or infinite");
    RTK_TRY(rtk_clip_check_tracks(def->tracks, def->track_count, error));
    double duration = def->duration < 0 ? natural_duration(def) : def->duration;
    rtk_clip_options options = {def->name,
                                def->loop,
                                def->events,
                                def->event_count,
                                .windows = def->windows,
                                .window_count = def->window_count,
                                .markers = def->markers,
                                .marker_count = def->marker_count};
    RTK_TRY(check_options(&options, duration, error));
    rtk_clip_keys *keys =
        rtk_clip_keys_create(allocator, def->name, def->tracks, def->track_count, quantized);
    if (!keys)
        return rtk_out_of_memory(error);
    rtk_status status = assemble(allocator, keys, duration, &options, out, error);
    rtk_release(keys);
    return status;
}

rtk_clip_options rtk_clip_get_options(const rtk_clip *clip) {
    return (rtk_clip_options){clip->asset.name,
                              clip->loop,
                              clip->events,
                              clip->event_count,
                              .additive_reference = clip->additive_reference,
                              .avatar = clip->avatar,
                              .mirror = clip->mirror,
                              .root_motion = clip->root_motion,
                              .windows = clip->windows,
                              .window_count = clip->window_count,
                              .markers = clip->markers,
                              .marker_count = clip->marker_count};
}

rtk_status rtk_clip_derive(const rtk_allocator *allocator, const rtk_clip *source,
                           const rtk_clip_options *options, rtk_clip **out, rtk_error *error) {
    RTK_TRY(check_options(options, source->duration, error));
    return assemble(allocator, source->keys, source->duration, options, out, error);
}

double rtk_clip_duration(const rtk_clip *clip) {
    return clip->duration;
}

size_t rtk_clip_bytes(const rtk_clip *clip) {
    return rtk_asset_bytes(clip) + rtk_asset_bytes(clip->keys);
}
