/* One property of one object, as one channel sees it, and the shares that make up its value. */
#ifndef RTK_SEQUENCE_SUBJECT_H
#define RTK_SEQUENCE_SUBJECT_H

#include "sequence/claim.h"
#include "sequence/values.h"

typedef struct rtk_subject {
    const rtk_pass *pass;
    const rtk_track_channel *channel;
    const rtk_object *object;
    rtk_outlet outlet;
} rtk_subject;

static inline rtk_claim rtk_subject_claim(const rtk_subject *self) {
    return rtk_claim_of(self->pass, self->channel);
}

static inline const rtk_placement *rtk_subject_placement(const rtk_subject *self, uint32_t index) {
    return &self->pass->sequence->placements.items[index];
}

static inline rtk_status rtk_subject_find_outlet(rtk_subject *self) {
    return rtk_outlet_find(self->pass->world, self->object->id, self->channel->path, &self->outlet);
}

/* The value is nil where the section gives none. */
rtk_status rtk_subject_sample(const rtk_subject *self, const rtk_placement *placement,
                              rtk_flicks time, rtk_value *out);
rtk_status rtk_subject_share(const rtk_subject *self, const rtk_placement *placement,
                             rtk_flicks time, rtk_share *out);
/* Whether the section leaves its last value behind. */
bool rtk_subject_keeps(const rtk_subject *self, const rtk_placement *placement);
/* How many of the channel's sections have stopped by that time. */
uint32_t rtk_count_stopped(const rtk_subject *self, rtk_flicks time);
/* When the last section that keeps its value stopped, or RTK_NOWHERE if none has by that time. */
rtk_flicks rtk_last_kept_stop(const rtk_subject *self, rtk_flicks time);

/* ---- Gathering. These add to the shares of the pass's context. ---- */

rtk_status rtk_add_shares(const rtk_subject *self, rtk_placements placements, rtk_flicks time,
                          bool only_kept);
rtk_status rtk_add_shares_kept_by(const rtk_subject *self, rtk_flicks time);
/* Of every claim: the active sections, or what the newest one to have kept anything has kept. */
rtk_status rtk_add_claimed_shares(const rtk_subject *self, const rtk_original *original, bool kept);
/* Another sequencer's active sections come first, then what this one keeps as it ends, then what
 * any has kept before. */
rtk_status rtk_add_remaining_shares(const rtk_subject *self, const rtk_original *original,
                                    bool is_ending);

static inline bool rtk_has_shares(const rtk_subject *self) {
    return self->pass->context->shares.count > 0;
}

/* Mixes the shares that were added, and clears them. */
rtk_value rtk_mixed_shares(const rtk_subject *self, const rtk_original *original);

#endif
