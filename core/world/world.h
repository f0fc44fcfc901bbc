/* The world as its systems see it. */
#ifndef RTK_WORLD_WORLD_H
#define RTK_WORLD_WORLD_H

#include "base/error.h"
#include "base/parallel.h"
#include "world/input.h"
#include "world/record.h"
#include "world/resources.h"

#include <retake/world.h>

RTK_STATE_BEGIN
/* This is rtk_world_def without its allocator, whose size depends on the target. */
typedef struct rtk_world_settings {
    int32_t tick_rate;
    int32_t threads;
    int64_t seed;
    double time_scale;
    double max_frame_time;
    bool interpolate;
    bool paused;
    uint8_t unused[22];
} rtk_world_settings;

/* The world's own object: its settings, its clock and its random numbers. */
typedef struct rtk_root {
    rtk_object object;
    rtk_world_settings def;
    int64_t tick;
    int64_t subticks; /* Scaled time. */
    int64_t random_draws;
    double origin[3]; /* This is the sum of all shifts of the origin. */
} rtk_root;

/* Where frames stand between ticks. It rewinds, so that the same frames bring the same ticks, but
 * it is not hashed: the frame rate is no part of the simulation. */
typedef struct rtk_frame_clock {
    rtk_object object;
    double owed;  /* The part of a tick that has passed and not run. */
    double shown; /* How far what is drawn has come from the tick before to the last, 0 to 1. */
    int64_t unshown_ticks;       /* Those that have run since the last frame stage. */
    double time_scale;           /* The last tick's, which `interpolate` is still showing. */
    int64_t has_warned_of_range; /* It is kept here to stay out of the hash. */
} rtk_frame_clock;
RTK_STATE_END

extern const rtk_kind rtk_world_kind;
extern const rtk_kind rtk_frame_clock_kind;

/* How a frame was asked for: with its input, this is enough to run it again. */
typedef struct rtk_frame {
    double dt;
    bool is_step;       /* Exactly one tick. What `dt` differs from a tick by is left owed. */
    uint32_t cut_after; /* Unless 0, it ends after this many ticks, with no frame stage. */
    bool is_replay;
} rtk_frame;

/* Watches a world from outside its state: a recorder, a script's tables, a test. Embed it first in
 * a struct of your own. Every function is optional; they report failure with rtk_defer. */
typedef struct rtk_observer rtk_observer;
struct rtk_observer {
    void (*frame_begins)(rtk_observer *self, const rtk_frame *frame);
    void (*tick_begins)(rtk_observer *self);
    void (*tick_done)(rtk_observer *self, bool ends_frame); /* The moment to record. */
    void (*frame_done)(rtk_observer *self);
    void (*settled)(rtk_observer *self); /* No frame or callback is running: it may restore. */
    void (*removed)(rtk_observer *self, const void *object); /* Destroyed, or taken by a restore. */

    /* For state that lives outside the pools and is mirrored in them: copy it in, copy it out. */
    rtk_status (*gather)(rtk_observer *self);
    void (*restored)(rtk_observer *self);

    /* The world has begun or ceased to hold an asset that has host values. */
    bool (*holds)(rtk_observer *self, const rtk_asset *asset, bool held);
    /* For whoever keeps old states: whether it took one in these epochs of the resources. */
    bool (*keeps_epochs)(const rtk_observer *self, uint64_t first, uint64_t last);
    void (*origin_shifted)(rtk_observer *self);

    void (*warned)(rtk_observer *self, const char *message); /* When no handler takes it. */
    void (*world_ends)(rtk_observer *self); /* It is already detached, and may free itself. */
    rtk_observer *next;
};

/* Calls a function of every observer that has it, oldest first. Those may detach themselves. */
#define RTK_NOTIFY(world, function, ...)                                                           \
    for (rtk_observer *observer = (world)->observers, *following; observer;                        \
         observer = following) {                                                                   \
        following = observer->next;                                                                \
        if (observer->function)                                                                    \
            observer->function(__VA_ARGS__);                                                       \
    }

/* How to show an object during a rewind, which may stand between two ticks. */
typedef struct rtk_between {
    rtk_part earlier[1 + RTK_MAX_LISTS]; /* The object, a tick before its state. */
    float share;                         /* How far it has come from there. At 1, ignore it. */
} rtk_between;

/* The same for one that moves on frames: as it was in the two on either side of what is shown. */
typedef struct rtk_between_frames {
    const void *earlier, *later;
    float share;
} rtk_between_frames;

/* Takes over time while something rewinds. Embed it first in a struct of your own. */
typedef struct rtk_driver rtk_driver;
struct rtk_driver {
    /* At the start of each tick. True if it has set the clock, which then does not advance. */
    bool (*tick)(rtk_driver *self);
    bool (*runs)(const rtk_driver *self, const void *object);
    bool (*between)(const rtk_driver *self, const void *object, rtk_between *out);
    bool (*between_frames)(const rtk_driver *self, const void *object, rtk_between_frames *out);
};

typedef struct rtk_installed_system {
    const rtk_system *system;
    void *context;
} rtk_installed_system;

struct rtk_world {
    rtk_allocator allocator;
    rtk_store store;
    rtk_resources resources;
    const rtk_root *root;
    const rtk_frame_clock *frame_clock;
    rtk_error error; /* Of the last call that failed. */

    RTK_ARRAY(rtk_installed_system) systems;
    void (*stages[RTK_STAGE_COUNT])(rtk_world *world, const rtk_step *step);
    rtk_observer *observers;
    rtk_driver *driver; /* NULL while nothing rewinds. */
    rtk_parallel parallel;
    /* Gives the local place in which a socket is drawn, and is false for any other entity. It is
     * NULL until the world has animation. */
    bool (*socket_shown)(rtk_world *world, const void *entity, rtk_transform *out);

    /* Changes `out` to the local place that a socket had after a share of this tick. It is false
     * for any other entity. With no `out`, it only says which. */
    bool (*socket_during)(rtk_world *world, rtk_id entity, float share, rtk_transform *out);

    /* Live: the host's to set, and never rewound. */
    rtk_input input;
    bool paused;
    /* After a snapshot was restored, and until the next frame, this is what was owed before. */
    bool has_restored;
    bool has_stepped_none; /* Since the restore, `step` was asked for no frames. */
    double owed_before_restore;
    int64_t furthest_tick; /* The ticks up to this one have run before. */
    bool is_resimulating;  /* The running or last tick is one of those. */

    /* The rest is empty or zero between frames. */
    bool in_frame, in_tick, in_stage;
    uint32_t callback_depth;
    RTK_ARRAY(struct rtk_queued_event) events;
    size_t events_this_tick;
    rtk_error deferred;
    RTK_ARRAY(struct rtk_reparented) reparented; /* In this tick, if the world interpolates. */
    rtk_map reparented_by_id;                    /* It gives their places in that list. */
    uint64_t settled_revision; /* Entities unchanged since have no motion left to interpolate. */
};

/* The asset that rtk_hold gave the key for; NULL for 0. */
static inline const void *rtk_held(const rtk_world *world, rtk_asset_key key) {
    const rtk_resource *known = key ? rtk_map_get(&world->resources.by_key, key) : NULL;
    return known ? known->asset : NULL;
}

/* For `return rtk_refuse(world, RTK_INVALID, "...")`. */
#define rtk_refuse(world, ...) rtk_fail(&(world)->error, __VA_ARGS__)

/* Keeps the world's error, if it is the first, to be returned once the frame is complete. */
void rtk_defer(rtk_world *world, rtk_status status);
/* Gives what was deferred, as the world's error, and forgets it. */
rtk_status rtk_take_deferred(rtk_world *world);

/* Inside a frame or a callback, where the world can be neither stepped nor restored. */
static inline bool rtk_is_busy(const rtk_world *world) {
    return world->in_frame || world->callback_depth;
}

/* False for an object that is being rewound: it gets no updates, callbacks or timers. */
static inline bool rtk_runs(const rtk_world *world, const void *object) {
    return !world->driver || world->driver->runs(world->driver, object);
}

/* False unless it is being rewound. This is for what is shown, and must never reach its state. */
static inline bool rtk_shown_between(const rtk_world *world, const void *object, rtk_between *out) {
    out->share = 1;
    return world->driver && world->driver->between(world->driver, object, out);
}

/* How far what is drawn of an object has come from the tick before to the last one. Inside a tick
 * it is 1, so that the frame rate never reaches the simulation. */
static inline float rtk_shown_share(const rtk_world *world, const void *object) {
    rtk_between between;
    if (rtk_shown_between(world, object, &between))
        return between.share;
    return world->root->def.interpolate && !world->in_tick ? (float)world->frame_clock->shown : 1;
}

/* False also where the frames that were recorded were ticks. */
static inline bool rtk_shown_between_frames(const rtk_world *world, const void *object,
                                            rtk_between_frames *out) {
    return world->driver && world->driver->between_frames(world->driver, object, out);
}

/* Installs the system if need be. NULL, with the world's error set, when out of memory. */
void *rtk_system_context(rtk_world *world, const rtk_system *system);

void rtk_observe(rtk_world *world, rtk_observer *observer);
void rtk_stop_observing(rtk_world *world, rtk_observer *observer);
/* Brings mirrored state into the pools. Call it before hashing, recording or restoring. What can
 * be gathered is, even when it fails. */
rtk_status rtk_gather(rtk_world *world);

rtk_status rtk_run_frame(rtk_world *world, const rtk_frame *frame);

/* Warns, the first time, that the entity is beyond RTK_USABLE_RANGE. */
void rtk_warn_of_range(rtk_world *world, const void *entity);

/* To the nearest subtick, and short of overflow. */
int64_t rtk_subticks_of(const rtk_world *world, double seconds);
double rtk_seconds_of(const rtk_world *world, int64_t subticks);

#endif
