/* Channels that drive a property.
 *
 * A property's value is a function of its original and of the times of the sequencers that claim
 * it, never of how they came there: this is why a seek gives what playing gives. */
#ifndef RTK_SEQUENCE_VALUES_H
#define RTK_SEQUENCE_VALUES_H

#include "sequence/outlet.h"
#include "sequence/player.h"
#include "sequence/shares.h"
#include "world/original.h"

#include <string.h>

/* What a section is given to produce its value. It must not change the world. */
struct rtk_sampling {
    const rtk_pass *pass;
    const rtk_placement *placement;
    const rtk_section *section;
    const void *object;
    double time; /* Of the section's own sequence. */
    rtk_flicks outer_time;
    const rtk_outlet *outlet;
};

typedef struct rtk_pending_write {
    rtk_outlet outlet;
    rtk_value value;
    const rtk_track_info *track;
    unsigned cuts; /* The parts of an entity's place that jump with it. */
} rtk_pending_write;

extern const rtk_player rtk_value_player, rtk_parent_player;

static inline rtk_track_channel rtk_value_channel(uint32_t target, const char *path) {
    bool is_parent = path && strcmp(path, "parent") == 0;
    return (rtk_track_channel){is_parent ? &rtk_parent_player : &rtk_value_player, target, path};
}

/* Playing such a channel only works out its value. This writes all that are waiting. */
void rtk_apply_values(const rtk_pass *pass);

/* The channel of another property of the sampled target, or NULL. */
const rtk_track_channel *rtk_sibling_channel(const rtk_sampling *sampling, const char *path);
/* A key that is a point in the world stays at that place when the world's origin shifts. */
rtk_value rtk_shift_key(const rtk_sampling *sampling, rtk_value value);
/* The rotation of the sampled object without additive sections. It may be asked while sampling. */
rtk_quat rtk_steady_rotation(const rtk_sampling *sampling);
/* The scale of the sampled entity at the sampled time, which may not have been written yet. */
rtk_vec3 rtk_sampled_scale(const rtk_sampling *sampling);

/* Whether the channel is active, or has kept a value, at its sequencer's time. */
bool rtk_channel_holds(const rtk_pass *pass, const rtk_track_channel *channel);
/* Whether the channel is active, or has passed no section since it last wrote for this claim. */
bool rtk_claim_is_current(const rtk_pass *pass, const rtk_track_channel *channel, rtk_claim claim);
/* Writes what an idle channel has kept, as if it had just been left. */
rtk_status rtk_write_kept_anew(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_original *original);
/* What the channel left of a property when its sequencer finished. */
rtk_status rtk_write_as_finished(const rtk_pass *pass, const rtk_track_channel *channel,
                                 const rtk_original *original);

/* What the channel alone makes of a property at an earlier time with the same sections. It is nil
 * if the property no longer holds the channel's present value. */
rtk_value rtk_earlier_value(const rtk_pass *pass, const rtk_track_channel *channel,
                            const rtk_original *original, rtk_flicks time);

#endif
