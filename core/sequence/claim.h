/* A sequencer's claims on originals. It has one for each channel that drives the property. */
#ifndef RTK_SEQUENCE_CLAIM_H
#define RTK_SEQUENCE_CLAIM_H

#include "sequence/sequencer.h"
#include "world/original.h"

/* An entity has one overlay, so sequencers claim it as they would a property. */
#define RTK_OVERLAY_PATH "(animation)"
/* A spawnable carries a claim too, so that it knows its sequencer after a rewind of either. */
#define RTK_SPAWNED_PATH "(spawned)"

static inline rtk_claim rtk_claim_of(const rtk_pass *pass, const rtk_track_channel *channel) {
    return (rtk_claim){pass->sequencer->object.id,
                       (uint64_t)(channel - pass->sequence->channels.items)};
}

/* Gives the channel behind a claim, with a pass of its sequencer. It is NULL if the sequencer has
 * stopped, or if the holder is an animator. */
static inline const rtk_track_channel *rtk_claiming_channel(rtk_world *world, rtk_claim claim,
                                                            rtk_pass *pass) {
    const rtk_sequencer_state *sequencer = rtk_lookup(world, claim.holder, &rtk_sequencer_kind);
    if (!sequencer || sequencer->status == RTK_SEQUENCER_STOPPED)
        return NULL;
    *pass = rtk_pass_of(world, sequencer);
    return &pass->sequence->channels.items[claim.channel];
}

extern const rtk_claimant rtk_sequencer_claimant;

#endif
