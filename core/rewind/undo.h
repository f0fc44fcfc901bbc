/* The way back from one table to an earlier one, as bytes.
 *
 * A table that is kept holds on to a whole copy and a whole page for each object that changes
 * later. An undo log holds only the lanes that differ, but it needs the later table. */
#ifndef RTK_REWIND_UNDO_H
#define RTK_REWIND_UNDO_H

#include "rewind/bytes.h"
#include "rewind/stream.h"
#include "rewind/table.h"

/* It starts as all zeros. Logs vary in size, and as streams each can use the memory of another. */
typedef struct rtk_undo {
    rtk_stream steps;
    size_t size;
} rtk_undo;

/* These three are false when out of memory. */

/* Appends the steps from `later` to `earlier`, for the slots from `first` up to `end`. */
bool rtk_undo_encode(const rtk_allocator *allocator, const rtk_table *later,
                     const rtk_table *earlier, size_t first, size_t end, rtk_buffer *steps);
/* The new steps will be taken before those that the log already has. It spoils `steps`. */
bool rtk_undo_prepend(rtk_blocks *blocks, rtk_undo *undo, rtk_buffer *steps);
bool rtk_undo_apply(rtk_blocks *blocks, const rtk_undo *undo, rtk_buffer *scratch,
                    rtk_table *table);

void rtk_undo_clear(rtk_blocks *blocks, rtk_undo *undo);

#endif
