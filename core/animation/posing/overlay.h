/* Clips that something else, such as a sequencer, lays over whatever animates an entity.
 *
 * An overlay is state, owned by the entity, and stays until it is changed. It needs no animator. It
 * moves nodes and morph weights; what its clips do not drive shows through. Their events, property
 * tracks and root motion are for whoever sets it. */
#ifndef RTK_ANIMATION_OVERLAY_H
#define RTK_ANIMATION_OVERLAY_H

#include "animation/machine/state.h"

RTK_STATE_BEGIN
typedef struct rtk_overlay {
    rtk_object object;
    double weight;
} rtk_overlay;

typedef struct rtk_overlay_clip {
    rtk_asset_key clip;
    double time;
    float weight;
    /* The part that is being played, which a pose between ticks keeps within. */
    float from, length;
    uint32_t loops;
    double
        stride; /* How far its time came in the last tick, laps included. It is 0 after a jump. */
} rtk_overlay_clip;
RTK_STATE_END

enum { RTK_OVERLAY_CLIPS }; /* A list of rtk_overlay_clip. */

extern const rtk_kind rtk_overlay_kind;
extern const rtk_struct rtk_overlay_clip_table;

static inline const rtk_overlay *rtk_overlay_of(const rtk_world *world, rtk_id entity) {
    return rtk_first_owned(world, entity, &rtk_overlay_kind);
}

/* The clips' weights are shares of their sum, and their times do not loop. `weight`, from 0 to 1,
 * is how much of their blend shows; at 0, or with no clips, the overlay is gone. Fails, changing
 * nothing, for a clip that does not suit the entity's model. */
rtk_status rtk_overlay_set(rtk_world *world, const rtk_entity_state *entity,
                           const rtk_overlay_clip *clips, uint32_t count, double weight);

#endif
