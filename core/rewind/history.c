#include "rewind/history.h"

/* Longer segments store changing objects whole less often; shorter ones are quicker to seek in. */
enum { LONGEST_SEGMENT = 96, SHORTEST_SEGMENT = 4, SEGMENTS_IN_A_RING = 8 };

typedef struct entry_header {
    uint32_t note_size, delta_size;
} entry_header;

static rtk_world *world_of(const rtk_history *self) {
    return self->head.tracker.world;
}

static rtk_segment *last_segment(const rtk_history *self) {
    return &self->segments.items[self->segments.count - 1];
}

static rtk_segment *segment_of(const rtk_history *self, int64_t number) {
    size_t low = 0, high = self->segments.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(self->segments.items[middle].start <= number ? &low : &high) = middle;
    }
    return &self->segments.items[low];
}

/* Where the entry that follows that state begins. */
static rtk_stream_place place_after(const rtk_segment *segment, int64_t number) {
    rtk_stream_place place = rtk_stream_start(&segment->entries);
    for (int64_t at = segment->start; at < number; at++) {
        entry_header header;
        rtk_stream_read(&place, &header, sizeof header);
        rtk_stream_read(&place, NULL, (size_t)header.note_size + header.delta_size);
    }
    return place;
}

static void free_segment(rtk_history *self, rtk_segment *segment) {
    rtk_table_clear(&self->blocks, &segment->table);
    rtk_undo_clear(&self->blocks, &segment->undo);
    rtk_stream_clear(&self->blocks, &segment->entries);
}

static void drop_segments_from(rtk_history *self, size_t count) {
    while (self->segments.count > count)
        free_segment(self, &self->segments.items[--self->segments.count]);
    self->branch++;
}

static rtk_status give_up(rtk_history *self) {
    drop_segments_from(self, 0);
    rtk_tracker_reset(&self->head.tracker);
    rtk_blocks_trim(&self->blocks, 0);
    self->kept_bytes = 0;
    return rtk_out_of_memory(&world_of(self)->error);
}

void rtk_history_open(rtk_history *self, rtk_world *world, rtk_tracker **trackers,
                      const rtk_coverage *scope) {
    *self =
        (rtk_history){.blocks.allocator = &world->allocator, .branch = 1, .most_bytes = SIZE_MAX};
    rtk_tracker_open(&self->head.tracker, world, trackers, &self->blocks, scope);
}

void rtk_cursor_close(rtk_cursor *cursor) {
    rtk_table_clear(cursor->tracker.coder.blocks, &cursor->earlier);
    rtk_tracker_close(&cursor->tracker);
}

void rtk_history_close(rtk_history *self) {
    drop_segments_from(self, 0);
    rtk_cursor_close(&self->head);
    rtk_blocks_trim(&self->blocks, 0);
    rtk_array_free(self->blocks.allocator, &self->segments);
    rtk_array_free(self->blocks.allocator, &self->scratch);
}

/* With no past at all there is still the head, and one segment's list of its pages. */
static size_t bytes_in_use(const rtk_history *self) {
    if (!self->segments.count)
        return 0;
    size_t present = self->head.tracker.coder.table.bytes +
                     last_segment(self)->table.page_count * sizeof(void *);
    return self->blocks.used - present + self->segments.count * sizeof(rtk_segment);
}

void rtk_history_trim_spares(rtk_history *self) {
    size_t used = self->kept_bytes;
    rtk_blocks_trim(&self->blocks, used < self->most_bytes ? self->most_bytes - used : 0);
}

size_t rtk_history_bytes(const rtk_history *self) {
    return self->kept_bytes + self->blocks.spare;
}

/* ---- Undo logs ---- */

enum {
    RUNS_OF_LOGS_IN_A_TABLE = 4,
    CATCH_UP_SPACING = 4, /* The last segment's table catches up after this many ticks. */
    MOST_PAGES_TO_CATCH_UP = 32,
    FEWEST_SHARED_OBJECTS = 256, /* With fewer, or among many more others, it never does. */
    MOST_OBJECTS_TO_ONE_SHARED = 4,
};

static bool has_large_script_tables(const rtk_history *self) {
    const rtk_store *store = &world_of(self)->store;
    size_t shared = 0, kept = self->head.tracker.slots.count;
    for (size_t i = 0; i < store->pools.count; i++) {
        if (store->pools.items[i]->kind->flags & RTK_KIND_SHARED)
            shared += store->pools.items[i]->count;
    }
    shared = shared < kept ? shared : kept;
    return shared >= FEWEST_SHARED_OBJECTS && shared * MOST_OBJECTS_TO_ONE_SHARED >= kept;
}

/* This is what a seek would read through this segment and the packed ones before it. */
static size_t run_of_logs(const rtk_history *self, const rtk_segment *segment) {
    size_t bytes = segment->undo.size;
    for (; segment > self->segments.items && segment[-1].is_packed; segment--)
        bytes += sizeof *segment + segment[-1].undo.size;
    return bytes;
}

static bool has_room_for_steps(const rtk_history *self, const rtk_segment *segment) {
    return run_of_logs(self, segment) + self->scratch.count <=
           self->head.tracker.coder.table.bytes / RUNS_OF_LOGS_IN_A_TABLE;
}

/* Only a full ring promises not to allocate. Until then, the copies that a log has freed go
 * back. */
static void give_back_spares(rtk_history *self) {
    if (!self->has_wrapped)
        rtk_blocks_trim(&self->blocks, 0);
}

/* Trades the table of a segment that has just closed for steps back from the present. */
static bool pack(rtk_history *self, rtk_segment *segment) {
    self->scratch.count = 0;
    if (!rtk_undo_encode(self->blocks.allocator, &self->head.tracker.coder.table, &segment->table,
                         0, SIZE_MAX, &self->scratch))
        return false;
    if (!has_room_for_steps(self, segment))
        return true;
    if (!rtk_undo_prepend(&self->blocks, &segment->undo, &self->scratch))
        return false;
    segment->is_packed = true;
    rtk_table_clear(&self->blocks, &segment->table);
    give_back_spares(self);
    return true;
}

/* Lists the first slots of the pages whose first change is to a shared object. Gives 0 if there are
 * too many, as those objects are then changing on every tick, and a log would only repeat them. */
static size_t list_pages_to_catch_up(const rtk_history *self, size_t *firsts) {
    const rtk_table *present = &self->head.tracker.coder.table, *old = &last_segment(self)->table;
    size_t count = 0;
    for (size_t slot = 0; (slot = rtk_table_next_difference(present, old, slot)) != SIZE_MAX;
         slot = rtk_align_up(slot + 1, RTK_PAGE_SLOTS)) {
        const rtk_copy *copy = rtk_table_get(old, slot);
        if (!copy || !rtk_table_get(present, slot) ||
            !(rtk_kind_of_id(world_of(self), rtk_copy_object(copy)->id)->flags & RTK_KIND_SHARED))
            continue;
        if (count == MOST_PAGES_TO_CATCH_UP)
            return 0;
        firsts[count++] = slot - slot % RTK_PAGE_SLOTS;
    }
    return count;
}

/* The last segment needs a table, but that table can take the present's pages of shared objects. */
static bool catch_up(rtk_history *self) {
    rtk_segment *segment = last_segment(self);
    if ((self->last - segment->start) % CATCH_UP_SPACING || !has_large_script_tables(self))
        return true;
    const rtk_table *present = &self->head.tracker.coder.table;
    size_t firsts[MOST_PAGES_TO_CATCH_UP], count = list_pages_to_catch_up(self, firsts);
    self->scratch.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!rtk_undo_encode(self->blocks.allocator, present, &segment->table, firsts[i],
                             firsts[i] + RTK_PAGE_SLOTS, &self->scratch))
            return false;
    }
    if (!count || !has_room_for_steps(self, segment))
        return true;
    if (!rtk_undo_prepend(&self->blocks, &segment->undo, &self->scratch))
        return false;
    for (size_t i = 0; i < count; i++)
        rtk_table_share_page(&self->blocks, &segment->table, present, firsts[i]);
    give_back_spares(self);
    return true;
}

static bool share_first_state(rtk_history *self, rtk_blocks *blocks, rtk_table *table,
                              const rtk_segment *segment) {
    const rtk_segment *source = segment;
    while (source->is_packed)
        source++;
    bool ok = rtk_table_share(blocks, table, &source->table);
    for (; ok && source > segment; source--)
        ok = rtk_undo_apply(blocks, &source->undo, &self->scratch, table);
    return ok && rtk_undo_apply(blocks, &segment->undo, &self->scratch, table);
}

/* A segment must stand alone before those that follow it are cut off. */
static bool unpack(rtk_history *self, rtk_segment *segment) {
    if (!segment->is_packed)
        return true;
    if (!share_first_state(self, &self->blocks, &segment->table, segment + 1))
        return false;
    segment->is_packed = false;
    return true;
}

/* ---- Growing ---- */

static bool start_segment(rtk_history *self) {
    rtk_segment segment = {self->last, self->head.tracker.newest};
    rtk_coder *coder = &self->head.tracker.coder;
    if (!rtk_array_reserve(self->blocks.allocator, &self->segments, self->segments.count + 1) ||
        !rtk_table_share(&self->blocks, &segment.table, &coder->table))
        return false;
    self->segments.items[self->segments.count++] = segment;
    rtk_coder_restart(coder);
    return self->segments.count == 1 || pack(self, last_segment(self) - 1);
}

rtk_status rtk_history_begin(rtk_history *self, int64_t number) {
    drop_segments_from(self, 0);
    self->first = self->last = self->head.at = number;
    self->head.branch = self->branch;
    self->head.tracker.oldest = rtk_age_of(world_of(self));
    if (!rtk_tracker_capture(&self->head.tracker, NULL) || !start_segment(self))
        return give_up(self);
    self->kept_bytes = sizeof(rtk_segment);
    rtk_history_trim_spares(self);
    return RTK_OK;
}

/* A table costs its list of pages even if nothing has changed, so a quiet world has few. */
static bool segment_is_full(const rtk_history *self, rtk_history_limits limits) {
    const rtk_segment *segment = last_segment(self);
    int64_t length = self->last - segment->start;
    size_t bytes = segment->entries.chunk_count * RTK_CHUNK_SIZE;
    if (bytes > RTK_CHUNK_SIZE && bytes >= limits.bytes / SEGMENTS_IN_A_RING / 2)
        return true;
    if (length >= SHORTEST_SEGMENT && length >= limits.length / SEGMENTS_IN_A_RING)
        return true;
    return length >= LONGEST_SEGMENT && bytes >= segment->table.page_count * sizeof(void *);
}

static void drop_first_segment(rtk_history *self) {
    rtk_segment *segments = self->segments.items;
    free_segment(self, segments);
    memmove(segments, segments + 1, --self->segments.count * sizeof *segments);
    if (self->first < segments->start)
        self->first = segments->start;
    self->head.tracker.oldest = segments->age;
    /* Deltas and logs vary in size, so a ring that is just full gets some room to breathe. */
    size_t chunks = segments->entries.chunk_count + segments->undo.steps.chunk_count;
    if (!self->has_wrapped)
        rtk_blocks_stock(&self->blocks, RTK_CHUNK_SIZE, chunks / 2 + 1);
    self->has_wrapped = true;
}

static bool keep_within(rtk_history *self, rtk_history_limits limits) {
    int64_t wanted = self->last - limits.length;
    wanted = wanted < limits.pinned ? wanted : limits.pinned;
    if (self->first < wanted)
        self->first = wanted;
    /* It drops early, so that the next ticks find the room that they need already there. */
    size_t comfortable = limits.bytes - limits.bytes / SEGMENTS_IN_A_RING;
    while (self->segments.count > 1 &&
           (self->segments.items[1].start <= self->first || bytes_in_use(self) > comfortable))
        drop_first_segment(self);
    if (bytes_in_use(self) > limits.bytes && last_segment(self)->start < self->last) {
        if (!start_segment(self))
            return false;
        drop_first_segment(self);
    }
    self->most_bytes = limits.bytes;
    /* With no past, whatever else is in use is a cursor's working copy. */
    bool has_past = self->segments.count > 1 || last_segment(self)->start < self->last;
    self->kept_bytes = has_past ? bytes_in_use(self) : sizeof(rtk_segment);
    rtk_history_trim_spares(self);
    return true;
}

rtk_status rtk_history_append(rtk_history *self, const rtk_buffer *note,
                              rtk_history_limits limits) {
    rtk_buffer *delta = &self->scratch;
    delta->count = 0;
    if (!rtk_tracker_capture(&self->head.tracker, delta))
        return give_up(self);
    entry_header header = {(uint32_t)note->count, (uint32_t)delta->count};
    rtk_stream *entries = &last_segment(self)->entries;
    self->head.at = ++self->last;
    bool ok = rtk_stream_write(&self->blocks, entries, &header, sizeof header) &&
              rtk_stream_write(&self->blocks, entries, note->items, note->count) &&
              rtk_stream_write(&self->blocks, entries, delta->items, delta->count) &&
              (segment_is_full(self, limits) ? start_segment(self) : catch_up(self)) &&
              keep_within(self, limits);
    return ok ? RTK_OK : give_up(self);
}

rtk_status rtk_history_limit(rtk_history *self, rtk_history_limits limits) {
    if (!self->segments.count || self->head.at != self->last || self->head.branch != self->branch)
        return RTK_OK;
    return keep_within(self, limits) ? RTK_OK : give_up(self);
}

rtk_status rtk_history_cut(rtk_history *self, int64_t number) {
    if (rtk_history_seek(self, &self->head, number, false) != RTK_OK)
        return give_up(self);
    if (number == self->last)
        return RTK_OK;
    rtk_segment *segment = segment_of(self, number);
    if (!unpack(self, segment))
        return give_up(self);
    rtk_stream_cut(&self->blocks, &segment->entries, place_after(segment, number));
    drop_segments_from(self, (size_t)(segment - self->segments.items) + 1);
    self->last = number;
    self->head.branch = self->branch;
    rtk_history_trim_spares(self);
    return RTK_OK;
}

/* ---- Reading ---- */

static bool read_into(const rtk_history *self, rtk_buffer *buffer, rtk_stream_place *place,
                      size_t size) {
    if (!rtk_array_reserve(self->blocks.allocator, buffer, size + RTK_DELTA_SLACK))
        return false;
    rtk_stream_read(place, buffer->items, size);
    memset(buffer->items + size, 0, RTK_DELTA_SLACK);
    buffer->count = size;
    return true;
}

bool rtk_history_read(rtk_history *self, rtk_cursor *cursor, int64_t number) {
    const rtk_segment *segment = segment_of(self, number);
    rtk_coder *coder = &cursor->tracker.coder;
    if (cursor->branch != self->branch || cursor->at <= segment->start || cursor->at > number) {
        if (!share_first_state(self, coder->blocks, &coder->table, segment))
            return false;
        rtk_coder_restart(coder);
        cursor->at = segment->start;
        cursor->branch = self->branch;
    }
    for (rtk_stream_place place = place_after(segment, cursor->at); cursor->at < number;
         cursor->at++) {
        entry_header header;
        rtk_stream_read(&place, &header, sizeof header);
        rtk_stream_read(&place, NULL, header.note_size);
        if (!read_into(self, &self->scratch, &place, header.delta_size) ||
            !rtk_decode(coder, self->scratch.items, header.delta_size))
            return false;
    }
    return true;
}

rtk_status rtk_history_seek(rtk_history *self, rtk_cursor *cursor, int64_t number,
                            bool with_earlier) {
    with_earlier = with_earlier && rtk_history_has(self, number - 1);
    bool is_there = cursor->branch == self->branch && cursor->at == number;
    if (!is_there || !with_earlier)
        rtk_table_clear(&self->blocks, &cursor->earlier);
    if (is_there && (!with_earlier || cursor->earlier.pages))
        return RTK_OK;

    const rtk_table *table = &cursor->tracker.coder.table;
    rtk_table before = {0};
    bool ok = rtk_table_share(&self->blocks, &before, table) &&
              (!with_earlier || (rtk_history_read(self, cursor, number - 1) &&
                                 rtk_table_share(&self->blocks, &cursor->earlier, table))) &&
              rtk_history_read(self, cursor, number) &&
              rtk_tracker_reindex(&cursor->tracker, &before);
    rtk_table_clear(&self->blocks, &before);
    rtk_history_trim_spares(self);
    if (ok)
        return RTK_OK;
    rtk_tracker_reset(&cursor->tracker);
    cursor->branch = 0;
    return rtk_out_of_memory(&world_of(self)->error);
}

const rtk_copy *rtk_cursor_find_in(const rtk_cursor *cursor, const rtk_table *table, rtk_id id) {
    const rtk_map_entry *slot = rtk_map_find(&cursor->tracker.slots, id);
    const rtk_copy *copy = slot ? rtk_table_get(table, slot->number) : NULL;
    return copy && rtk_copy_object(copy)->id == id ? copy : NULL;
}

rtk_status rtk_history_each_note(rtk_history *self, rtk_note_visitor *visit, void *context) {
    rtk_buffer note = {0};
    rtk_stream_place place = {0};
    rtk_status status = RTK_OK;
    for (int64_t at = self->first; status == RTK_OK && rtk_history_has(self, at + 1); at++) {
        const rtk_segment *segment = segment_of(self, at);
        if (at == self->first || at == segment->start)
            place = place_after(segment, at);
        entry_header header;
        rtk_stream_read(&place, &header, sizeof header);
        status = read_into(self, &note, &place, header.note_size)
                     ? visit(context, at + 1, &note)
                     : rtk_out_of_memory(&world_of(self)->error);
        rtk_stream_read(&place, NULL, status == RTK_OK ? header.delta_size : 0);
    }
    rtk_array_free(self->blocks.allocator, &note);
    return status;
}
