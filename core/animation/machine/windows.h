/* Clips' windows, as an animator plays them.
 *
 * Which windows are open follows from the play heads. The animator also records those that it has
 * announced, and so can close each of them however its clip is cut short. */
#ifndef RTK_ANIMATION_MACHINE_WINDOWS_H
#define RTK_ANIMATION_MACHINE_WINDOWS_H

#include "animation/machine/machine.h"

enum { RTK_MAX_WINDOW_EDGES = 256 }; /* That cut one layer's tick. */

/* The record. Its one list is of rtk_open_window. */
extern const rtk_kind rtk_open_windows_kind;

static inline rtk_condition_inputs rtk_condition_inputs_of(const rtk_animator_view *view) {
    rtk_id id = view->animator->windows;
    const void *record = id ? rtk_lookup_any(view->world, id) : NULL;
    return (rtk_condition_inputs){view->parameters, record ? rtk_items(record, 0) : NULL,
                                  record ? rtk_item_count(record, 0) : 0};
}

/* Announces what has changed for a layer and those that are synced to it. `pace` is of its latest
 * head. Returns the seconds until a window next opens or closes, if that is within some; or
 * infinity. */
double rtk_update_windows(rtk_animator_view *view, uint32_t leader, const rtk_pace *pace,
                          double within);
/* Closes the windows of a layer and of those that are synced to it. */
void rtk_close_windows(rtk_animator_view *view, uint32_t leader);
/* For the clip that a sequence shows on the entity, or NULL for none. */
void rtk_show_sequence_windows(rtk_world *world, rtk_id entity, const rtk_clip *clip, double time);

#endif
