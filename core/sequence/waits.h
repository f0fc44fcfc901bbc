/* Sections that last until they are released.
 *
 * The sequencer waits at a fixed time of its sequence, so every value still follows from the time.
 * It only remembers how long it waited there, and looping clips and sounds are that much ahead. */
#ifndef RTK_SEQUENCE_WAITS_H
#define RTK_SEQUENCE_WAITS_H

#include "base/wide.h"
#include "sequence/sequencer.h"

RTK_STATE_BEGIN
/* A wait point that the sequencer has reached, or been released from, since it last jumped. */
typedef struct rtk_wait {
    rtk_flicks time, length;
    bool is_waiting, is_released;
    uint8_t unused[6];
} rtk_wait;
RTK_STATE_END

extern const rtk_struct rtk_wait_table;

/* Lists the wait points of a sequence whose placements are sorted. False when out of memory. */
bool rtk_find_wait_points(rtk_sequence *sequence);

/* The first one that is not released, from the playhead up to `end`, or NULL. */
const rtk_wait_point *rtk_next_wait_point(const rtk_pass *pass, rtk_flicks end);
/* Spends the rest of a tick at the point, where the sequencer stands. */
void rtk_wait_at(rtk_pass *pass, const rtk_wait_point *point, rtk_wide distance);
/* A sequencer that runs backwards waits nowhere, and waits again once it has turned round. */
void rtk_rearm_waits(const rtk_pass *pass);
void rtk_forget_waits(const rtk_pass *pass);
/* Releases the nearest point ahead whose section is active. It sets `released` if that is news. */
rtk_status rtk_release_wait(const rtk_pass *pass, bool *released);

bool rtk_is_waiting(const rtk_sequencer_state *sequencer);
/* How long the sequencer has waited within the placement. */
rtk_flicks rtk_time_waited(const rtk_pass *pass, const rtk_placement *placement);
/* The same, in seconds of the placement's own sequence. */
double rtk_own_time_waited(const rtk_pass *pass, const rtk_placement *placement);

#endif
