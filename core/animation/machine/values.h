/* Clips' tracks for an entity's properties and an animator's parameters. They blend as nodes do,
 * with the value that the first of them found in place of the rest pose. */
#ifndef RTK_ANIMATION_MACHINE_VALUES_H
#define RTK_ANIMATION_MACHINE_VALUES_H

#include "animation/machine/state.h"

RTK_STATE_BEGIN
/* Kept while some clip drives the value, and then put back. */
typedef struct rtk_original {
    rtk_name name;
    uint64_t channel;
    rtk_stored value;
} rtk_original;
RTK_STATE_END

/* The blend of one of those, while it is being made. */
typedef struct rtk_driven {
    double value[4];
    double mean[4], weight; /* Of the present layer. */
    const void *last_sample;
    bool is_rotation, is_driven;
} rtk_driven;

/* Writes what the clips now playing say. Defers any failure. */
void rtk_apply_value_tracks(rtk_animator_view *view);

/* Binds a clip to the animator's entity. A track with nothing to drive is warned of once, and a
 * clip with nothing at all is refused. Parameters are looked for in `controller`, if given. */
rtk_status rtk_check_tracks(const rtk_animator_view *view, const rtk_controller *controller,
                            const rtk_clip *clip);

#endif
