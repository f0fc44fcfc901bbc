/* All that rewinds one world. It alone watches and drives the world, so that state is gathered once
 * a tick and recorders move time in a known order. */
#ifndef RTK_REWIND_TIMELINE_H
#define RTK_REWIND_TIMELINE_H

#include "rewind/tracker.h"

typedef enum rtk_move { RTK_MOVE_SEEK, RTK_MOVE_REWIND, RTK_MOVE_PLAY, RTK_MOVE_RESUME } rtk_move;

/* A call that moves time, checked and waiting for the world to be still. */
typedef struct rtk_request {
    rtk_id recorder;
    rtk_move move;
    int64_t from, to; /* Ticks, or RTK_NO_TICK for the default. A seek has only `to`. */
    bool hold;
} rtk_request;

#define RTK_NO_TICK INT64_MIN

typedef struct rtk_timeline {
    rtk_observer observer;
    rtk_driver driver;
    rtk_world *world;
    rtk_tracker *trackers;
    struct rtk_recording *recordings; /* Oldest first. */
    struct rtk_recording *has_clock;  /* The one that is rewinding or playing the whole world. */
    RTK_ARRAY(rtk_request) requests;
    struct rtk_check *check;
    bool is_suspended; /* While the check replays, recorders see and do nothing. */
    bool is_gathering;
    bool has_destroyed; /* A recorder has gone, and its recording has yet to be closed. */
} rtk_timeline;

/* Made when first asked for. NULL, with the world's error set, when out of memory. */
rtk_timeline *rtk_timeline_of(rtk_world *world);

/* After a recorder has started or ceased to rewind or play. */
void rtk_timeline_update_driver(rtk_timeline *self);

#endif
