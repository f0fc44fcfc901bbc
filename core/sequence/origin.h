/* What a sequencer's origin does to the values that it places. */
#ifndef RTK_SEQUENCE_ORIGIN_H
#define RTK_SEQUENCE_ORIGIN_H

#include "sequence/sequencer.h"

/* Where the sequencer puts the sequence's (0, 0, 0). False if the object is not moved by that. */
bool rtk_origin_for(const rtk_pass *pass, const void *object, rtk_transform *out);
/* Gives the rotation in the world of an object that has this one within the origin. */
rtk_quat rtk_origin_turn(const rtk_transform *origin, const void *object, rtk_quat rotation);

/* A track keeps its last value early in a tick, and the origin may move later in that tick. */
typedef struct rtk_kept_place {
    rtk_id sequencer, object;
    uint32_t channel;
    float share; /* The origin places this much of the value. */
    rtk_value value;
    rtk_transform origin;
} rtk_kept_place;

/* Has a value that was just kept follow the origin for the rest of the tick. */
rtk_status rtk_note_kept_place(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_object *object, rtk_value value, float share);

#endif
