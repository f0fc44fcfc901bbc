/* A numbered run of states, which grows at one end and may be cut at both.
 *
 * It is kept in segments: a table, then the deltas to the states that follow. A seek shares one
 * table and reads at most one segment, however long history is.
 *
 * A table holds the whole of each object that changed, however little. So a segment gives up its
 * table for an undo log, which leads back from the start of the next segment. A run of such logs
 * stays smaller than one table, so a seek still does not grow with history. */
#ifndef RTK_REWIND_HISTORY_H
#define RTK_REWIND_HISTORY_H

#include "rewind/stream.h"
#include "rewind/tracker.h"
#include "rewind/undo.h"

typedef struct rtk_segment {
    int64_t start; /* The number of the state that `undo` makes of `table`. */
    rtk_age age;
    rtk_table table;
    rtk_undo undo;
    bool is_packed; /* It has no table, and the next segment's first state stands in for one. */
    rtk_stream entries;
} rtk_segment;

/* A tracker whose table is one of history's states. */
typedef struct rtk_cursor {
    rtk_tracker tracker;
    int64_t at;
    uint64_t branch;   /* Unless this is history's, it is nowhere. */
    rtk_table earlier; /* The state before, if it was asked for. */
} rtk_cursor;

typedef struct rtk_history_limits {
    int64_t length; /* From the first state to the last. */
    size_t bytes;
    int64_t pinned; /* `length` drops no state from this one on. */
} rtk_history_limits;

#define RTK_NO_HISTORY_LIMITS ((rtk_history_limits){INT64_MAX, SIZE_MAX, INT64_MAX})

typedef struct rtk_history {
    rtk_blocks blocks;
    RTK_ARRAY(rtk_segment) segments; /* None while it is empty. */
    int64_t first, last;
    uint64_t branch; /* Counts the times that a future was discarded. */
    rtk_cursor head; /* Records, and so must be at the last state to do so. */
    rtk_buffer scratch;
    size_t most_bytes; /* As last given. */
    size_t kept_bytes; /* It took this much when it last grew or was trimmed. */
    bool has_wrapped;
} rtk_history;

void rtk_history_open(rtk_history *self, rtk_world *world, rtk_tracker **trackers,
                      const rtk_coverage *scope);
/* After any other cursors and trackers that use its blocks. */
void rtk_history_close(rtk_history *self);
void rtk_cursor_close(rtk_cursor *cursor);

static inline bool rtk_history_has(const rtk_history *self, int64_t number) {
    return self->segments.count && number >= self->first && number <= self->last;
}

/* The memory that it holds, beyond the present and the working copies that a seek makes. */
size_t rtk_history_bytes(const rtk_history *self);
/* Gives back the spare blocks that would take it past its limit. */
void rtk_history_trim_spares(rtk_history *self);

/* These fail only when out of memory, and then leave it empty. The world has been gathered. */

/* Starts afresh with the world as it is. */
rtk_status rtk_history_begin(rtk_history *self, int64_t number);
/* Adds the world as it is, with a note of the caller's own, and drops what is past the limits. */
rtk_status rtk_history_append(rtk_history *self, const rtk_buffer *note, rtk_history_limits limits);
/* Drops what is past new limits. After a seek it leaves that to the next append. */
rtk_status rtk_history_limit(rtk_history *self, rtk_history_limits limits);
/* Discards all that follows a state which it has. */
rtk_status rtk_history_cut(rtk_history *self, int64_t number);

rtk_status rtk_history_seek(rtk_history *self, rtk_cursor *cursor, int64_t number,
                            bool with_earlier);
/* Moves only its table, for a cursor that will restore nothing. False when out of memory. */
bool rtk_history_read(rtk_history *self, rtk_cursor *cursor, int64_t number);
/* One of the cursor's objects as it is in another of history's states, or NULL. */
const rtk_copy *rtk_cursor_find_in(const rtk_cursor *cursor, const rtk_table *table, rtk_id id);

/* The note that came with each state after the first. It is good only during the call. */
typedef rtk_status rtk_note_visitor(void *context, int64_t number, const rtk_buffer *note);
rtk_status rtk_history_each_note(rtk_history *self, rtk_note_visitor *visit, void *context);

#endif
