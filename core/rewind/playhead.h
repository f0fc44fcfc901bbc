/* A recorder moving time: seeks, rewinds and plays, once the world is still. */
#ifndef RTK_REWIND_PLAYHEAD_H
#define RTK_REWIND_PLAYHEAD_H

#include "rewind/recorder.h"

/* Refuses a move that would take the clock from the recorder that has it. */
rtk_status rtk_playhead_check_turn(const rtk_recording *self, rtk_move move);
rtk_status rtk_playhead_obey(rtk_world *world, rtk_request request);
rtk_status rtk_playhead_resume(rtk_recording *self);
/* After the clock has been set: `only` recorders lose their place in history. */
void rtk_playhead_interrupt_others(rtk_timeline *timeline);

/* The rest are for one that is rewinding or playing. */

/* It moves once a frame, not once a tick, and so is as smooth as the frames are. */
rtk_status rtk_playhead_advance(rtk_recording *self, const rtk_frame *frame);
rtk_status rtk_playhead_end_frame(rtk_recording *self);

/* Moves the neighbouring states, which a slow rewind shows too, to the world's origin. */
rtk_status rtk_playhead_follow_origin(rtk_recording *self);

bool rtk_playhead_holds(const rtk_recording *self, const void *object);
void rtk_playhead_between(const rtk_recording *self, const void *object, rtk_between *out);
bool rtk_playhead_between_frames(const rtk_recording *self, const void *object,
                                 rtk_between_frames *out);

#endif
