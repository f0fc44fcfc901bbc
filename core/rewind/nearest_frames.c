#include "rewind/nearest_frames.h"

#include <math.h>

static const rtk_frame_clock *clock_in(const rtk_history *history, const rtk_table *table) {
    rtk_id id = history->head.tracker.world->frame_clock->object.id;
    return (const rtk_frame_clock *)rtk_copy_object(rtk_cursor_find_in(&history->head, table, id));
}

/* How far short of its tick a record's frame was. */
static double lag_of(const rtk_history *history, const rtk_table *table) {
    bool interpolates = history->head.tracker.world->root->def.interpolate;
    return interpolates ? 1 - clock_in(history, table)->shown : 0;
}

static bool is_own_frame(const rtk_history *history, const rtk_table *table) {
    return !clock_in(history, table)->unshown_ticks && lag_of(history, table) == 0;
}

static bool ticks_were_frames(const rtk_history *history) {
    const rtk_cursor *head = &history->head;
    return is_own_frame(history, &head->tracker.coder.table) &&
           (!head->earlier.pages || is_own_frame(history, &head->earlier));
}

static const rtk_table *table_of(const rtk_nearest_frames *self) {
    return &self->cursor.tracker.coder.table;
}

/* Takes the cursor's record as the later frame. */
static bool take_frame(rtk_nearest_frames *self, const rtk_history *history) {
    rtk_table_clear(&self->blocks, &self->before.table);
    self->before = self->after;
    self->after =
        (rtk_recorded_frame){.tick = self->cursor.at,
                             .moment = (double)self->cursor.at - lag_of(history, table_of(self))};
    return rtk_table_share(&self->blocks, &self->after.table, table_of(self));
}

/* Makes both frames the last that was recorded by that tick. */
static bool start_at(rtk_nearest_frames *self, rtk_history *history, int64_t tick) {
    for (int64_t back = 1; back; tick -= back) {
        if (!rtk_history_read(history, &self->cursor, tick))
            return false;
        back = clock_in(history, table_of(self))->unshown_ticks;
        back = back < tick - history->first ? back : tick - history->first;
    }
    if (!take_frame(self, history))
        return false;
    return take_frame(self, history); /* Again, which makes it the earlier one too. */
}

static bool wind(rtk_nearest_frames *self, rtk_history *history, double moment) {
    int64_t tick = (int64_t)floor(moment);
    bool is_near =
        rtk_nearest_frames_found(self) && self->before.moment <= moment && tick <= self->after.tick;
    if (!is_near && !start_at(self, history, tick))
        return false;
    while (self->after.moment < moment && self->cursor.at < history->last) {
        if (!rtk_history_read(history, &self->cursor, self->cursor.at + 1) ||
            (!clock_in(history, table_of(self))->unshown_ticks && !take_frame(self, history)))
            return false;
    }
    return true;
}

rtk_status rtk_nearest_frames_find(rtk_nearest_frames *self, rtk_history *history, double moment) {
    if (ticks_were_frames(history)) {
        rtk_nearest_frames_clear(self);
        return RTK_OK;
    }
    self->blocks.allocator = history->blocks.allocator;
    self->cursor.tracker.coder.blocks = &self->blocks;
    if (wind(self, history, moment))
        return RTK_OK;
    rtk_nearest_frames_clear(self);
    return rtk_out_of_memory(&history->head.tracker.world->error);
}

void rtk_nearest_frames_clear(rtk_nearest_frames *self) {
    if (!self->blocks.allocator)
        return;
    rtk_table_clear(&self->blocks, &self->before.table);
    rtk_table_clear(&self->blocks, &self->after.table);
    rtk_coder_free(&self->cursor.tracker.coder);
    rtk_blocks_trim(&self->blocks, 0);
    *self = (rtk_nearest_frames){0};
}
