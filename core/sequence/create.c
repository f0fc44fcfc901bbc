/* From a sequence's definition to the asset. */
#include "base/key.h"
#include "base/scalar.h"
#include "sequence/compiler.h"
#include "sequence/waits.h"

#include <stdlib.h>
#include <string.h>

rtk_sequence_def rtk_sequence_default(void) {
    return (rtk_sequence_def){.rate = {30, 1}, .duration = INFINITY};
}

/* ---- The duration ---- */

/* Times that are not finite are left for their own checks to refuse. */
static double later(double time, double other) {
    return isfinite(other) && other > time ? other : time;
}

static double end_of_section(const rtk_track_kind *kind, const rtk_section_def *def) {
    if (isfinite(def->stop))
        return def->stop;
    double end = def->start + (kind->natural_length ? kind->natural_length(def) : 0);
    const rtk_keyed *keyed[] = {&def->value, &def->position, &def->rotation, &def->scale,
                                &def->volume};
    for (size_t i = 0; i < RTK_COUNT(keyed); i++) {
        if (keyed[i]->keys.count && keyed[i]->keys.times)
            end = later(end, keyed[i]->keys.times[keyed[i]->keys.count - 1]);
    }
    return end;
}

static double natural_duration(const rtk_sequence_def *def) {
    double end = 0;
    for (size_t i = 0; i < def->track_count; i++) {
        const rtk_track_def *track = &def->tracks[i];
        for (size_t j = 0; j < track->section_count; j++)
            end = later(end, end_of_section(rtk_track_kind_of(track->type), &track->sections[j]));
        for (size_t j = 0; j < track->event_count; j++)
            end = later(end, track->events[j].time);
    }
    for (size_t i = 0; i < def->spawnable_count; i++)
        end = later(later(end, def->spawnables[i].start), def->spawnables[i].stop);
    for (size_t i = 0; i < def->marker_count; i++)
        end = later(end, def->markers[i].time);
    return end;
}

static rtk_status set_duration(rtk_compiler *compiler, const rtk_sequence_def *def) {
    rtk_sequence *sequence = compiler->sequence;
    RTK_TRY_AT(rtk_frame_rate_check(def->rate, compiler->error), compiler->error, "rate: ");
    if (!(def->duration >= 0))
        return rtk_fail(compiler->error, RTK_INVALID, "duration: must be at least 0, not %g",
                        def->duration);
    double seconds = isinf(def->duration) ? natural_duration(def) : def->duration;
    if (seconds > RTK_MAX_SEQUENCE_SECONDS)
        return rtk_fail(compiler->error, RTK_LIMIT, "duration: %g is past the limit of %g seconds",
                        seconds, RTK_MAX_SEQUENCE_SECONDS);
    sequence->info.rate = def->rate;
    sequence->duration = rtk_compiler_flicks(compiler, seconds);
    sequence->info.duration = rtk_flicks_to_seconds(sequence->duration);
    rtk_compiler_digest(compiler, sequence->info.duration);
    rtk_compiler_digest(compiler, (double)def->rate.numerator / def->rate.denominator);
    rtk_scope own = {.sequence = sequence, .scale = 1, .frozen = sequence->info.duration};
    return rtk_array_push(&sequence->asset.arena.allocator, &sequence->scopes, own)
               ? RTK_OK
               : rtk_out_of_memory(compiler->error);
}

/* ---- Markers ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(((const rtk_sequence_marker *)a)->name, ((const rtk_sequence_marker *)b)->name);
}

static int compare_times(const void *first, const void *second) {
    const rtk_sequence_marker *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : compare_names(a, b);
}

static rtk_status add_markers(rtk_compiler *compiler, const rtk_sequence_def *def) {
    rtk_sequence_info *info = &compiler->sequence->info;
    size_t count = def->marker_count;
    rtk_sequence_marker *markers =
        rtk_arena_copy(&compiler->sequence->asset.arena, def->markers, count, sizeof *markers);
    if (!markers)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0; i < count; i++) {
        if (!markers[i].name)
            return rtk_fail(compiler->error, RTK_INVALID, "markers[%zu]: it needs a name", i + 1);
        if (!(markers[i].time >= 0 && markers[i].time <= info->duration + RTK_TIME_TOLERANCE))
            return rtk_fail(compiler->error, RTK_INVALID, "marker '%.100s': %g is outside 0 to %g",
                            markers[i].name, markers[i].time, info->duration);
        rtk_compiler_digest(compiler, markers[i].time);
        RTK_TRY(rtk_compiler_text(compiler, &markers[i].name));
    }
    qsort(markers, count, sizeof *markers, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&markers[i - 1], &markers[i]) == 0)
            return rtk_fail(compiler->error, RTK_INVALID, "two markers are named '%.100s'",
                            markers[i].name);
    }
    compiler->sequence->markers_by_name =
        rtk_arena_copy(&compiler->sequence->asset.arena, markers, count, sizeof *markers);
    if (!compiler->sequence->markers_by_name)
        return rtk_out_of_memory(compiler->error);
    qsort(markers, count, sizeof *markers, compare_times);
    info->markers = markers;
    info->marker_count = count;
    return RTK_OK;
}

/* ---- The whole ---- */

/* Before any memory is taken, so that a graph that doubles at each level is refused at once. */
static rtk_status check_size(rtk_compiler *compiler, const rtk_sequence_def *def) {
    if ((def->track_count && !def->tracks) || (def->spawnable_count && !def->spawnables) ||
        (def->marker_count && !def->markers))
        return rtk_fail(compiler->error, RTK_INVALID, "a list has a count but no items");
    RTK_TRY(rtk_compiler_count(compiler, def->spawnable_count));
    for (size_t i = 0; i < def->track_count; i++) {
        const rtk_track_def *track = &def->tracks[i];
        if (!rtk_track_kind_of(track->type) || (track->section_count && !track->sections) ||
            (track->event_count && !track->events))
            return rtk_fail(compiler->error, RTK_INVALID,
                            "tracks[%zu]: its type is unknown, or a list has no items", i + 1);
        RTK_TRY(rtk_compiler_count(compiler, track->section_count));
        RTK_TRY(rtk_compiler_count(compiler, track->event_count));
        for (size_t j = 0; track->type == RTK_TRACK_SEQUENCE && j < track->section_count; j++) {
            if (rtk_asset_is(track->sections[j].sequence, &rtk_sequence_kind))
                RTK_TRY(rtk_compiler_count(compiler, track->sections[j].sequence->nodes));
        }
    }
    return RTK_OK;
}

static rtk_status build(rtk_compiler *compiler, const rtk_sequence_def *def) {
    rtk_sequence *sequence = compiler->sequence;
    RTK_TRY(check_size(compiler, def));
    RTK_TRY(set_duration(compiler, def));
    RTK_TRY(add_markers(compiler, def));
    sequence->info.track_count = def->track_count + def->spawnable_count;
    rtk_track_info *rows =
        rtk_arena_new(&sequence->asset.arena, rtk_track_info, sequence->info.track_count);
    if (!rows)
        return rtk_out_of_memory(compiler->error);
    sequence->info.tracks = rows;

    /* Every spawnable is declared before anything can name one. */
    rtk_track_info *spawnable_rows = rows + def->track_count;
    for (size_t i = 0; i < def->spawnable_count; i++)
        RTK_TRY_AT(rtk_declare_spawnable(compiler, &def->spawnables[i], &spawnable_rows[i]),
                   compiler->error,
                   "spawnables.%.100s: ", def->spawnables[i].name ? def->spawnables[i].name : "?");
    for (size_t i = 0; i < def->spawnable_count; i++)
        RTK_TRY(rtk_place_spawnable(compiler, &spawnable_rows[i]));
    for (size_t i = 0; i < def->track_count; i++)
        RTK_TRY(rtk_compile_track(compiler, &def->tracks[i], i + 1, &rows[i]));
    if (!rtk_spans_build(sequence) || !rtk_find_wait_points(sequence))
        return rtk_out_of_memory(compiler->error);
    return rtk_check_root_motion(sequence, compiler->error);
}

rtk_status rtk_sequence_create(const rtk_allocator *allocator, const rtk_sequence_def *def,
                               rtk_sequence **out, rtk_error *error) {
    if (!def)
        return rtk_fail(error, RTK_INVALID, "sequence: the definition is missing");
    rtk_compiler compiler = {rtk_asset_create(allocator, &rtk_sequence_kind, def->name), error};
    if (!compiler.sequence)
        return rtk_out_of_memory(error);
    compiler.defaults = rtk_section_default();
    rtk_status status = build(&compiler, def);
    rtk_map_free(allocator, &compiler.spawnables);
    rtk_map_free(allocator, &compiler.targets);
    rtk_map_free(allocator, &compiler.channels);
    if (status == RTK_OK) {
        *out = compiler.sequence;
        return RTK_OK;
    }
    rtk_release(compiler.sequence);
    if (def->name)
        rtk_error_prepend(error, "sequence '%.100s': ", def->name);
    else
        rtk_error_prepend(error, "sequence: ");
    return status;
}
