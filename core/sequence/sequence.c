/* Reading a compiled sequence. */
#include "sequence/sequence.h"

#include "base/error.h"
#include "base/scalar.h"
#include "base/suggest.h"

#include <string.h>

static void destroy(void *asset) {
    rtk_sequence *self = asset;
    const rtk_allocator *allocator = &self->asset.arena.allocator;
    rtk_array_free(allocator, &self->targets);
    rtk_array_free(allocator, &self->channels);
    rtk_array_free(allocator, &self->scopes);
    rtk_array_free(allocator, &self->placements);
    rtk_array_free(allocator, &self->cues);
    rtk_array_free(allocator, &self->wait_points);
    rtk_array_free(allocator, &self->warnings);
}

const rtk_asset_kind rtk_sequence_kind = {
    .name = "sequence", .size = sizeof(rtk_sequence), .destroy = destroy};

const char *const rtk_finish_names[] = {"inherit", "restore", "keep", NULL};
const char *const rtk_sequencer_status_names[] = {"stopped", "playing", "paused", NULL};

const rtk_sequence_info *rtk_sequence_describe(const rtk_sequence *sequence) {
    return &sequence->info;
}

/* Markers usually come in the order of their names, but a host's need not. */
static const rtk_sequence_marker *find_marker(const rtk_sequence_def *def, const char *name) {
    const rtk_sequence_marker *markers = def->markers;
    for (size_t low = 0, high = def->marker_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = markers[middle].name ? strcmp(markers[middle].name, name) : -1;
        if (!order)
            return &markers[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = 0; i < def->marker_count; i++) {
        if (markers[i].name && strcmp(markers[i].name, name) == 0)
            return &markers[i];
    }
    return NULL;
}

rtk_status rtk_sequence_def_time(const rtk_sequence_def *def, const char *text, double *seconds,
                                 rtk_error *error) {
    const rtk_sequence_marker *marker = text ? find_marker(def, text) : NULL;
    if (marker) {
        *seconds = marker->time;
        return RTK_OK;
    }
    if (!text || strspn(text, " -.0123456789"))
        return rtk_time_parse(text, def->rate, seconds, error);
    rtk_suggestion suggestion = {.wrong = text};
    for (size_t i = 0; i < def->marker_count; i++)
        rtk_suggest(&suggestion, def->markers[i].name);
    return rtk_fail_unknown(error, "marker", &suggestion);
}

rtk_status rtk_sequence_time(const rtk_sequence *sequence, const char *text, double *seconds,
                             rtk_error *error) {
    const rtk_sequence_info *info = &sequence->info;
    const rtk_sequence_def def = {.rate = info->rate,
                                  .markers = sequence->markers_by_name,
                                  .marker_count = info->marker_count};
    return rtk_sequence_def_time(&def, text, seconds, error);
}

double rtk_scope_time(const rtk_scope *scope, rtk_flicks time) {
    double own = rtk_min(rtk_flicks_to_seconds(time), scope->frozen) * scope->scale + scope->shift;
    /* Back on a whole flick, so that a sub-sequence too meets its ends exactly. */
    const double per_second = (double)RTK_FLICKS_A_SECOND;
    return scope->depth ? floor(own * per_second + 0.5) / per_second : own;
}

rtk_flicks rtk_outermost_time(const rtk_sequence *sequence, const rtk_placement *placement,
                              double own_time) {
    const rtk_scope *scope = &sequence->scopes.items[placement->scope];
    double seconds = (own_time - scope->shift) / scope->scale;
    return seconds <= scope->frozen + RTK_TIME_TOLERANCE
               ? rtk_flicks_of(seconds, sequence->info.rate)
               : RTK_NOWHERE;
}

float rtk_section_weight(const rtk_section *section, double time) {
    float weight = section->weight;
    double since = rtk_max(time - section->start, 0), left = rtk_max(section->stop - time, 0);
    if (since < section->ease_in)
        weight *= rtk_curve_at(section->curve, since / section->ease_in);
    if (left < section->ease_out)
        weight *= 1 - rtk_curve_at(section->curve, 1 - left / section->ease_out);
    return rtk_maxf(weight, 0);
}

float rtk_placement_weight(const rtk_sequence *sequence, const rtk_placement *placement,
                           rtk_flicks time) {
    float weight = 1;
    const rtk_scope *scope = &sequence->scopes.items[placement->scope];
    for (const rtk_section *section = placement->section; section;) {
        weight *= rtk_section_weight(section, rtk_scope_time(scope, time));
        section = scope->section;
        scope = &sequence->scopes.items[scope->parent];
    }
    return weight;
}

static rtk_value step_at(const rtk_keyed *keyed, double time) {
    uint32_t low = 0, high = keyed->keys.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (keyed->keys.times[middle] <= time + RTK_TIME_TOLERANCE)
            low = middle;
        else
            high = middle;
    }
    return keyed->steps[low];
}

rtk_value rtk_keyed_at(const rtk_keyed *keyed, double time) {
    static const rtk_type by_width[] = {RTK_TYPE_NIL, RTK_TYPE_NUMBER, RTK_TYPE_VEC2, RTK_TYPE_VEC3,
                                        RTK_TYPE_COLOR};
    if (!keyed->keys.count)
        return keyed->constant;
    if (keyed->steps)
        return step_at(keyed, time);
    rtk_value value = {.type = keyed->keys.rotation ? RTK_TYPE_QUAT : by_width[keyed->keys.width],
                       .floats = {0, 0, 0, 0}};
    rtk_keys_sample(&keyed->keys, time, value.floats);
    return value.type == RTK_TYPE_NUMBER ? rtk_number_value(value.floats[0]) : value;
}
