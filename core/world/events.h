/* Connections, and the two ways to reach a script: now, or through the queue of events. */
#ifndef RTK_WORLD_EVENTS_H
#define RTK_WORLD_EVENTS_H

#include "world/store.h"

enum { RTK_MAX_GENERATIONS = 64, RTK_MAX_EVENTS_A_TICK = 1000000 };

/* The callbacks that every tick or frame makes have pools of their own, to be walked whole. */
extern const rtk_kind rtk_connection_kind;
extern const rtk_kind rtk_tick_connection_kind;
extern const rtk_kind rtk_late_tick_connection_kind;
extern const rtk_kind rtk_frame_connection_kind;
extern const rtk_kind rtk_draw_connection_kind;

/* clang-format off */
#define RTK_CLOCK_EVENTS \
    {"tick", "dt: number", "Each tick, after timers and before sequencers and animators."}, \
    {"late_tick", "dt: number", "Each tick, after physics and events."}, \
    {"frame", "dt: number", "Each frame, after its ticks and before cameras."}, \
    {"draw", "draw: retake.Draw", "Each frame, after cameras. It may only read and draw."}
/* clang-format on */

bool rtk_is_built_in_event(const void *source, const char *event);
/* It refuses an event that is past a tick's limit. */
rtk_status rtk_count_event(rtk_world *world, const char *event);

/* Refuses a source that is not alive, and an event that it does not have. */
rtk_status rtk_check_event(rtk_world *world, rtk_id source, const char *event);

/* None of these fails: a failure, a callback's included, is deferred to the end of the frame. */

bool rtk_has_handler(const rtk_world *world, rtk_id source, const char *event);
/* A handler is one of the source's connections, or a system that listens. These two let a stage
 * that visits many objects leave out those that can have none. */
bool rtk_has_connection(const rtk_world *world, rtk_id source, const char *event);
bool rtk_has_listening_system(const rtk_world *world);

/* Calls one function now. False if it failed. */
bool rtk_call(rtk_world *world, const rtk_host_value *function, const rtk_event *event);
/* Calls the source's handlers now. */
void rtk_announce(rtk_world *world, const rtk_event *event);

/* The same two, but queued until the events stage, or the end of the tick or frame. The event's
 * name must be static; its arguments are kept. */
void rtk_post(rtk_world *world, const rtk_host_value *function, const rtk_event *event);
void rtk_emit(rtk_world *world, const rtk_event *event);

/* For what is probably a mistake but stops nothing. It is queued as the world's "warning" event;
 * with no handler for that, observers are told at once. */
void rtk_warn(rtk_world *world, const char *format, ...) RTK_PRINTF(2);

/* Ends each public call that may have queued events or called scripts. Outside a frame it runs the
 * queue, sweeps, and returns the first failure; inside one, the frame will. */
rtk_status rtk_settle(rtk_world *world);

void rtk_run_events(rtk_world *world);
void rtk_run_connections(rtk_world *world, const rtk_kind *kind, const char *event, double dt);
void rtk_call_connections(rtk_world *world, const rtk_kind *kind, const char *event,
                          rtk_value argument);

/* Whether the object was created after the store had that serial number. */
static inline bool rtk_is_newer(const void *object, uint64_t serial) {
    return (((const rtk_object *)object)->id & RTK_KEY_PAYLOAD_MASK) >> RTK_POOL_BITS > serial;
}

#endif
