/* States that were recorded before the origin was shifted, or after a shift that was rewound. */
#ifndef RTK_REWIND_OLD_ORIGIN_H
#define RTK_REWIND_OLD_ORIGIN_H

#include "rewind/tracker.h"

/* Gives what to add to a point of the table to make it a point of the world as it is now. The table
 * is the tracker's own, or another from the same history. */
rtk_vec3 rtk_offset_to_present(const rtk_tracker *tracker, const rtk_table *table);
/* Moves a table that is only shown, and never restored, to the world's origin. It returns false
 * when memory runs out. */
bool rtk_move_to_present_origin(const rtk_tracker *tracker, rtk_blocks *blocks, rtk_table *table);

#endif
