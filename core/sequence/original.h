/* What a property was before any sequencer touched it. It belongs to the animated object, is saved
 * by the first sequencer to claim it, and goes when the last lets go. */
#ifndef RTK_SEQUENCE_ORIGINAL_H
#define RTK_SEQUENCE_ORIGINAL_H

#include "sequence/outlet.h"
#include "sequence/sequencer.h"

RTK_STATE_BEGIN
typedef struct rtk_original {
    rtk_object object;
    rtk_name path;
    rtk_stored value;
} rtk_original;

/* Its list, oldest sequencer first. */
typedef struct rtk_claim {
    rtk_id sequencer;
    uint64_t channel;
} rtk_claim;
RTK_STATE_END

extern const rtk_kind rtk_original_kind;

static inline rtk_claim rtk_claim_of(const rtk_pass *pass, const rtk_track_channel *channel) {
    return (rtk_claim){pass->sequencer->object.id,
                       (uint64_t)(channel - pass->sequence->channels.items)};
}

/* The channel behind one of its claims, with a pass of that sequencer. NULL if it has stopped. */
const rtk_track_channel *rtk_claimant(rtk_world *world, const rtk_original *self, uint32_t index,
                                      rtk_pass *pass);

/* NULL if no sequencer holds that property. */
const rtk_original *rtk_original_of(const rtk_world *world, rtk_id object, const char *path);
/* Saves it if need be, unless there is no outlet. NULL, with the world's error set, when out of
 * memory. */
const rtk_original *rtk_original_claim(rtk_world *world, rtk_id object, const char *path,
                                       const rtk_outlet *outlet, rtk_claim claim);
bool rtk_original_has_claim(const rtk_original *self, rtk_claim claim);
/* After the last the original is dead, but can still be read. */
void rtk_original_release(const rtk_original *self, rtk_claim claim);

#endif
