/* How a kind of channel is played. Nothing here returns a failure from a tick: it is deferred. */
#ifndef RTK_SEQUENCE_PLAYER_H
#define RTK_SEQUENCE_PLAYER_H

#include "sequence/sequencer.h"

/* Channels are played in this order, and left in the opposite one. */
typedef enum rtk_player_stage {
    RTK_PLAY_SPAWNS,
    RTK_PLAY_LINKS,
    RTK_PLAY_PARENTS, /* The origin places only what has no parent, so these come before places. */
    RTK_PLAY_VALUES,
    RTK_PLAY_ANIMATION,
    RTK_PLAY_CAMERAS,
    RTK_PLAY_CUSTOM,
    RTK_PLAYER_STAGES
} rtk_player_stage;

/* All the functions are optional. */
struct rtk_player {
    rtk_player_stage stage;
    /* Whether an object can take what the channel does. It changes nothing. */
    rtk_status (*check)(const rtk_pass *pass, const rtk_track_channel *channel, const void *object);
    void (*play)(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active);
    /* Time has passed an end of one of its sections, and none is active. */
    void (*leave)(const rtk_pass *pass, const rtk_track_channel *channel);
    /* The sequencer is done, whether or not the channel is active. */
    void (*end)(const rtk_pass *pass, const rtk_track_channel *channel);
    /* Fills in the `value` and `written` of an explanation. */
    void (*explain)(const rtk_pass *pass, const rtk_placement *placement, const void *object,
                    rtk_explanation *out);
    /* After every channel's `end`, as one may need another's original. */
    void (*release)(const rtk_pass *pass, const rtk_track_channel *channel);
    /* For a frame between ticks: brings cameras from the time that they were last given to another,
     * at which the same placements are active. False if it drives none. */
    bool (*show)(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active,
                 rtk_flicks last, rtk_flicks time);
};

/* Fires the events from one time to another, and says where it got to: `to`, or a hold. With no
 * `held` it is a skip, which passes holds and leaves out the skippable. */
rtk_flicks rtk_fire_events(const rtk_pass *pass, rtk_flicks from, rtk_flicks to, bool *held);
/* Fires the events that looping clips have passed while the sequencer waited in this tick. */
void rtk_fire_waiting_clip_events(const rtk_pass *pass);
/* Queues one of the sequencer's own events, with up to two arguments. */
void rtk_sequencer_emit(const rtk_pass *pass, const char *name, uint32_t count, rtk_value first,
                        rtk_value second);
/* Tells custom sections that time has moved into or out of them. Either may be RTK_NOWHERE. */
void rtk_cross_custom_sections(const rtk_pass *pass, rtk_flicks from, rtk_flicks to, bool played);

/* Whether the sequencer has a section of that channel at its present time. */
bool rtk_channel_is_active(const rtk_world *world, rtk_id sequencer, uint32_t channel);

#endif
