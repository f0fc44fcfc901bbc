/* Names for ticks, kept in a list of their recorder's, earliest first. */
#ifndef RTK_REWIND_MARKERS_H
#define RTK_REWIND_MARKERS_H

#include "world/store.h"

enum { RTK_MARKERS };

RTK_STATE_BEGIN
typedef struct rtk_stored_marker {
    rtk_name name;
    int64_t tick;
} rtk_stored_marker;
RTK_STATE_END

rtk_status rtk_find_marker(rtk_world *world, const void *recorder, const char *name, int64_t *out);
/* Drops those outside the two ticks. */
void rtk_keep_markers(const void *recorder, int64_t first, int64_t last);

#endif
