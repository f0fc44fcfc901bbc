/* What compiling has in common for every kind of track. */
#include "base/scalar.h"
#include "sequence/compiler.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- Overlaps ---- */

static int compare_starts(const void *first, const void *second) {
    const rtk_section_def *a = *(rtk_section_def *const *)first;
    const rtk_section_def *b = *(rtk_section_def *const *)second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a > b) - (a < b);
}

/* Where a section runs on into the next, the overlap is the ease of each that gives none. One that
 * lies wholly within another is an insert, and is left as it is. */
static rtk_status ease_overlaps(rtk_compiler *compiler, rtk_overlap overlap,
                                rtk_section_def *sections, size_t count, rtk_arena *scratch) {
    rtk_section_def **order = rtk_arena_new(scratch, rtk_section_def *, count);
    if (!order)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0; i < count; i++)
        order[i] = &sections[i];
    qsort((void *)order, count, sizeof(rtk_section_def *), compare_starts);
    rtk_section_def *leaving = order[0];
    for (size_t i = 1; i < count; i++) {
        rtk_section_def *coming = order[i];
        if (coming->stop < leaving->stop)
            continue;
        double shared = leaving->stop - coming->start;
        if (shared > 0 && coming->start > leaving->start) {
            if (coming->ease_in == 0)
                coming->ease_in = shared;
            if (overlap == RTK_OVERLAP_IS_COVERED) {
                coming->ease_in = rtk_min(coming->ease_in, shared);
                leaving->ease_out = 0;
            } else if (leaving->ease_out == 0) {
                leaving->ease_out = shared;
            }
        }
        leaving = coming;
    }
    return RTK_OK;
}

/* ---- The listing ---- */

static rtk_status describe_track(rtk_compiler *compiler, size_t number, rtk_track_info *info) {
    const rtk_track_def *def = compiler->track;
    const char *sequence = compiler->sequence->asset.name;
    rtk_error label = {0};
    *info = (rtk_track_info){rtk_track_type_describe(def->type)->name, def->name, def->target,
                             def->property ? def->property : def->parameter};
    if (def->name)
        rtk_error_append(&label, "%s track '%.100s'", info->kind, def->name);
    else
        rtk_error_append(&label, "%s track %zu", info->kind, number);
    if (*sequence)
        rtk_error_append(&label, " of '%.100s'", sequence);
    info->label = label.message;
    rtk_compiler_digest(compiler, def->finish + 4 * def->optional + 8 * def->mute);
    RTK_TRY(rtk_compiler_text(compiler, &info->label));
    RTK_TRY(rtk_compiler_text(compiler, &info->name));
    RTK_TRY(rtk_compiler_text(compiler, &info->target));
    return rtk_compiler_text(compiler, &info->property);
}

static const char *title_of(const rtk_section_def *def) {
    const void *asset = def->clip ? (const void *)def->clip : (const void *)def->sequence;
    if (def->name)
        return def->name;
    if (asset)
        return rtk_asset_name(asset);
    const char *const others[] = {def->vcam, def->parent, def->object, def->text, def->file};
    for (size_t i = 0; i < RTK_COUNT(others); i++) {
        if (others[i])
            return others[i];
    }
    return NULL;
}

static rtk_status describe_media(rtk_compiler *compiler, const rtk_section_def *def,
                                 rtk_section_info *row) {
    row->text = def->text;
    row->speaker = def->speaker;
    row->file = def->file;
    row->offset = def->offset;
    row->rate = def->rate;
    row->loop = def->file && (def->loop_sound || def->until_released);
    row->until_released = def->until_released;
    RTK_TRY(rtk_compiler_text(compiler, &row->text));
    RTK_TRY(rtk_compiler_text(compiler, &row->speaker));
    return rtk_compiler_text(compiler, &row->file);
}

static rtk_status describe_sections(rtk_compiler *compiler, const rtk_section_def *sections,
                                    rtk_track_info *info) {
    const rtk_track_def *def = compiler->track;
    info->section_count = def->section_count + def->event_count;
    rtk_section_info *row =
        rtk_arena_new(&compiler->sequence->asset.arena, rtk_section_info, info->section_count);
    if (!row)
        return rtk_out_of_memory(compiler->error);
    info->sections = row;
    for (size_t i = 0; i < def->section_count; i++, row++) {
        const rtk_section_def *each = &sections[i];
        *row = (rtk_section_info){title_of(each), each->start,    each->stop,  each->ease_in,
                                  each->ease_out, each->sequence, each->spline};
        RTK_TRY(describe_media(compiler, each, row));
        RTK_TRY(rtk_compiler_use(compiler, row->spline));
        RTK_TRY(rtk_compiler_use(compiler, row->sequence));
        RTK_TRY(rtk_compiler_text(compiler, &row->name));
    }
    for (size_t i = 0; i < def->event_count; i++, row++) {
        *row = (rtk_section_info){def->events[i].name, def->events[i].time, def->events[i].time};
        RTK_TRY(rtk_compiler_text(compiler, &row->name));
    }
    return RTK_OK;
}

/* ---- A track ---- */

static rtk_status check_track(rtk_compiler *compiler) {
    const rtk_track_def *def = compiler->track;
    RTK_TRY(rtk_check_track_options(compiler));
    if (rtk_track_type_describe(def->type)->event.count ? def->section_count : def->event_count)
        return rtk_fail(compiler->error, RTK_INVALID,
                        "an event track has events, and any other sections");
    const rtk_track_kind *kind = rtk_track_kind_of(def->type);
    return kind->check ? kind->check(def, compiler->error) : RTK_OK;
}

static rtk_status prepare_section(rtk_compiler *compiler, rtk_section_def *def) {
    if (!def->curve)
        def->curve = compiler->defaults.curve;
    RTK_TRY(rtk_check_section_options(compiler, def));
    return rtk_compiler_settle(compiler, def);
}

static rtk_status warn_of_late_parts(rtk_compiler *compiler, const rtk_track_info *info) {
    for (size_t i = 0; i < info->section_count; i++) {
        if (rtk_compiler_flicks(compiler, info->sections[i].start) <= compiler->sequence->duration)
            continue;
        rtk_error warning = {0};
        rtk_error_append(&warning,
                         "%s: what starts at %g s never plays, since the duration is %g s",
                         info->label, info->sections[i].start, compiler->sequence->info.duration);
        return rtk_compiler_warn(compiler, warning.message);
    }
    return RTK_OK;
}

static rtk_status add_sections(rtk_compiler *compiler, size_t number, rtk_track_info *info,
                               rtk_arena *scratch) {
    const rtk_track_def *def = compiler->track;
    const rtk_track_kind *kind = rtk_track_kind_of(def->type);
    size_t count = def->section_count;
    rtk_section_def *sections = rtk_arena_copy(scratch, def->sections, count, sizeof *sections);
    if (!sections)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(prepare_section(compiler, &sections[i]), compiler->error,
                   "tracks[%zu][%zu]: ", number, i + 1);
    if (kind->overlap != RTK_OVERLAP_MIXES && count > 1)
        RTK_TRY(ease_overlaps(compiler, kind->overlap, sections, count, scratch));
    RTK_TRY(describe_sections(compiler, sections, info));
    if (def->mute)
        return RTK_OK;
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(kind->add_section(compiler, &sections[i]), compiler->error,
                   "tracks[%zu][%zu]: ", number, i + 1);
    if (kind->add_track)
        RTK_TRY_AT(kind->add_track(compiler, sections), compiler->error, "tracks[%zu]: ", number);
    return warn_of_late_parts(compiler, info);
}

rtk_status rtk_compile_track(rtk_compiler *compiler, const rtk_track_def *def, size_t number,
                             rtk_track_info *info) {
    compiler->track = def;
    compiler->info = info;
    RTK_TRY(describe_track(compiler, number, info));
    RTK_TRY_AT(check_track(compiler), compiler->error, "tracks[%zu]: ", number);
    rtk_arena scratch = {.allocator = compiler->sequence->asset.arena.allocator};
    rtk_status status = add_sections(compiler, number, info, &scratch);
    rtk_arena_free(&scratch);
    return status;
}
