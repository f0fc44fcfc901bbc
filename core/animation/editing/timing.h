/* The frames on which a reduced clip's tracks are stored, and the times at which it is checked. */
#ifndef RTK_ANIMATION_EDITING_TIMING_H
#define RTK_ANIMATION_EDITING_TIMING_H

#include "animation/editing/coordinates.h"

typedef RTK_ARRAY(double) rtk_times;

/* Each returns false when out of memory. */

bool rtk_times_add_keys(const rtk_allocator *allocator, rtk_times *self, const rtk_keys *keys);
/* Sorts them, drops those that repeat, and cuts each span into so many pieces. */
bool rtk_times_settle(const rtk_allocator *allocator, rtk_times *self, uint32_t pieces);
/* Moves two or more times on to an even grid, if they are only rounded off one, and says so. */
bool rtk_times_make_even(rtk_times *self);
/* Adds times inside each span of the frames: at least `fewest`, and more where a track turns
 * fast. */
bool rtk_times_add_probes(const rtk_allocator *allocator, rtk_times *self, const rtk_times *frames,
                          const rtk_track_coordinates *tracks, uint32_t count, uint32_t fewest);

#endif
