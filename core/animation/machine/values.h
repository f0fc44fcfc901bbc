/* Clips' tracks for an entity's properties and an animator's parameters. They blend as nodes do,
 * with the original value, or what a sequence gives, in place of the rest pose. */
#ifndef RTK_ANIMATION_MACHINE_VALUES_H
#define RTK_ANIMATION_MACHINE_VALUES_H

#include "animation/machine/state.h"
#include "world/original.h"

RTK_STATE_BEGIN
/* The animator lists one of these, and claims its original, while some clip drives the value. */
typedef struct rtk_driven_value {
    rtk_name name; /* The clip's track has this name and channel. */
    uint64_t channel;
    rtk_name path; /* The original has this path from the entity. */
} rtk_driven_value;
RTK_STATE_END

extern const rtk_struct rtk_driven_value_table;
extern const rtk_claimant rtk_animator_claimant;

/* The blend of one of those, while it is being made. */
typedef struct rtk_driven {
    rtk_value beneath;         /* The blend starts from this, and it is put back at the end. */
    double start[4], value[4]; /* These are the numbers of `beneath`, and of the blend so far. */
    double mean[4], weight;    /* Of the present layer. */
    const void *last_sample;
    bool is_rotation, is_driven;
} rtk_driven;

/* Blends the first `layer_count` layers into the system's `driven`, and writes no value. */
rtk_status rtk_blend_values(rtk_animator_view *view, uint32_t layer_count);
/* Writes what the clips now playing say. Defers any failure. */
void rtk_apply_value_tracks(rtk_animator_view *view);

/* This is for an animator that is being destroyed. The values stay as they are. */
void rtk_abandon_value_tracks(rtk_world *world, const void *animator);

/* Binds a clip to the animator's entity. A track with nothing to drive is warned of once, and a
 * clip with nothing at all is refused. Parameters are looked for in `controller`, if given. */
rtk_status rtk_check_tracks(const rtk_animator_view *view, const rtk_controller *controller,
                            const rtk_clip *clip);

#endif
