#include "sequence/waits.h"

#include "sequence/player.h"

#include <stdlib.h>

/* Sums of waits and times stay far from the end of 64 bits. */
#define LONGEST_WAIT ((rtk_flicks)RTK_MAX_SEQUENCE_SECONDS * RTK_FLICKS_A_SECOND)

static const rtk_field wait_fields[] = {
    RTK_STATE(rtk_wait, time),       RTK_STATE_IN(rtk_wait, length, 0, LONGEST_WAIT),
    RTK_STATE(rtk_wait, is_waiting), RTK_STATE(rtk_wait, is_released),
    RTK_PADDING(rtk_wait, unused),
};

const rtk_struct rtk_wait_table = {RTK_STRUCT("wait", rtk_wait, wait_fields)};

/* ---- The points of a sequence ---- */

/* This is the last moment before the section eases out, when nothing that follows it has begun. */
static rtk_flicks wait_time_of(const rtk_sequence *sequence, const rtk_placement *placement) {
    const rtk_section *section = placement->section;
    const rtk_scope *scope = &sequence->scopes.items[placement->scope];
    double seconds = (section->stop - section->ease_out - scope->shift) / scope->scale;
    rtk_flicks time = rtk_flicks_of(seconds, sequence->info.rate);
    time = time < placement->stop ? time : placement->stop;
    return time > placement->start ? time - 1 : placement->start;
}

static int compare_points(const void *first, const void *second) {
    const rtk_wait_point *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->placement > b->placement) - (a->placement < b->placement);
}

bool rtk_find_wait_points(rtk_sequence *sequence) {
    for (uint32_t i = 0; i < sequence->placements.count; i++) {
        const rtk_placement *placement = &sequence->placements.items[i];
        if (!placement->section->until_released)
            continue;
        rtk_wait_point point = {wait_time_of(sequence, placement), i};
        if (!rtk_array_push(&sequence->asset.arena.allocator, &sequence->wait_points, point))
            return false;
    }
    if (sequence->wait_points.count)
        qsort(sequence->wait_points.items, sequence->wait_points.count, sizeof(rtk_wait_point),
              compare_points);
    return true;
}

static size_t points_before(const rtk_sequence *sequence, rtk_flicks time) {
    size_t low = 0, high = sequence->wait_points.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sequence->wait_points.items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- What a sequencer remembers ---- */

static uint32_t wait_count(const rtk_sequencer_state *sequencer) {
    return rtk_item_count(sequencer, RTK_SEQUENCER_WAITS);
}

static const rtk_wait *waits_of(const rtk_sequencer_state *sequencer) {
    return rtk_items(sequencer, RTK_SEQUENCER_WAITS);
}

static const rtk_wait *find_wait(const rtk_sequencer_state *sequencer, rtk_flicks time) {
    for (uint32_t i = wait_count(sequencer); i-- > 0;) {
        if (waits_of(sequencer)[i].time == time)
            return &waits_of(sequencer)[i];
    }
    return NULL;
}

/* Adds it if need be. NULL comes with the world's error set. */
static rtk_wait *edit_wait(const rtk_sequencer_state *sequencer, rtk_flicks time) {
    if (!find_wait(sequencer, time) &&
        rtk_append_item(sequencer, RTK_SEQUENCER_WAITS, &(rtk_wait){time}) != RTK_OK)
        return NULL;
    rtk_wait *waits = rtk_edit_items(sequencer, RTK_SEQUENCER_WAITS);
    return waits + (find_wait(sequencer, time) - waits);
}

static rtk_flicks longer_by(rtk_flicks length, rtk_flicks more) {
    return more < LONGEST_WAIT - length ? length + more : LONGEST_WAIT;
}

const rtk_wait_point *rtk_next_wait_point(const rtk_pass *pass, rtk_flicks end) {
    const rtk_sequence *sequence = pass->sequence;
    for (size_t i = points_before(sequence, pass->sequencer->playhead);
         i < sequence->wait_points.count && sequence->wait_points.items[i].time <= end; i++) {
        const rtk_wait *wait = find_wait(pass->sequencer, sequence->wait_points.items[i].time);
        if (!wait || !wait->is_released)
            return &sequence->wait_points.items[i];
    }
    return NULL;
}

void rtk_wait_at(rtk_pass *pass, const rtk_wait_point *point, rtk_wide distance) {
    rtk_wait *wait = edit_wait(pass->sequencer, point->time);
    if (!wait) {
        rtk_defer(pass->world, pass->world->error.status);
        return;
    }
    const char *name = pass->sequence->placements.items[point->placement].section->name;
    if (!wait->is_waiting)
        rtk_sequencer_emit(pass, "waiting", 1, name ? rtk_text_value(name) : rtk_nil_value(),
                           rtk_nil_value());
    rtk_flicks before = wait->length;
    wait->is_waiting = true;
    wait->length =
        longer_by(before, rtk_wide_fits(distance) ? rtk_wide_narrow(distance) : INT64_MAX);
    pass->waited = wait->length - before;
    rtk_fire_waiting_clip_events(pass);
}

void rtk_rearm_waits(const rtk_pass *pass) {
    for (uint32_t i = 0; i < wait_count(pass->sequencer); i++) {
        rtk_wait *wait = (rtk_wait *)rtk_edit_items(pass->sequencer, RTK_SEQUENCER_WAITS) + i;
        wait->is_waiting = wait->is_released = false;
    }
}

void rtk_forget_waits(const rtk_pass *pass) {
    if (wait_count(pass->sequencer))
        rtk_defer(pass->world, rtk_resize_items(pass->sequencer, RTK_SEQUENCER_WAITS, 0));
}

rtk_status rtk_release_wait(const rtk_pass *pass, bool *released) {
    const rtk_sequence *sequence = pass->sequence;
    const rtk_sequencer_state *sequencer = pass->sequencer;
    for (size_t i = points_before(sequence, sequencer->playhead); i < sequence->wait_points.count;
         i++) {
        const rtk_wait_point *point = &sequence->wait_points.items[i];
        if (sequence->placements.items[point->placement].start > sequencer->now)
            continue;
        rtk_wait *wait = edit_wait(sequencer, point->time);
        if (!wait)
            return pass->world->error.status;
        *released = !wait->is_released;
        wait->is_released = true;
        wait->is_waiting = false;
        break;
    }
    return RTK_OK;
}

bool rtk_is_waiting(const rtk_sequencer_state *sequencer) {
    const rtk_wait *wait = find_wait(sequencer, sequencer->playhead);
    return wait && wait->is_waiting;
}

rtk_flicks rtk_time_waited(const rtk_pass *pass, const rtk_placement *placement) {
    rtk_flicks total = 0;
    for (uint32_t i = 0; i < wait_count(pass->sequencer); i++) {
        const rtk_wait *wait = &waits_of(pass->sequencer)[i];
        if (wait->length > 0 && rtk_placement_covers(placement, wait->time))
            total = longer_by(total, wait->length);
    }
    return total;
}

double rtk_own_time_waited(const rtk_pass *pass, const rtk_placement *placement) {
    return rtk_flicks_to_seconds(rtk_time_waited(pass, placement)) *
           pass->sequence->scopes.items[placement->scope].scale;
}
