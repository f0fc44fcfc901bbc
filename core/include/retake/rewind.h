/* Rewind: recorders, which keep a world's past and bring it back bit for bit, and snapshots.
 *
 * Both are objects, ended by rtk_destroy, but stand outside the hash and outside history. A call
 * that moves time from inside a callback is checked at once and takes effect when the frame ends.
 * If memory runs out during a restore, the world is left usable but partly restored. */
#ifndef RETAKE_REWIND_H
#define RETAKE_REWIND_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* ---- Recorders ---- */

/* Properties: "first_tick", "last_tick", "bytes", "speed", "status". Event: "finished". */
typedef struct rtk_recorder {
    rtk_id id;
} rtk_recorder;

typedef struct rtk_recorder_def {
    RTK_HELD(char, name);
    double seconds; /* May be infinite. */
    int64_t max_bytes;
} rtk_recorder_def;

RTK_API rtk_recorder_def rtk_recorder_default(void);
/* Records the world now and after every tick. With no selection it covers everything. With `only`,
 * it restores values as ordinary writes: never the clock, lifetimes or random numbers. */
RTK_API rtk_status rtk_recorder_create(rtk_world *world, const rtk_recorder_def *def,
                                       const rtk_selection *selection, rtk_recorder *out);

/* Brings an object, and all that belongs to it, into what the recorder covers; takes it out. */
RTK_API rtk_status rtk_recorder_add(rtk_world *world, rtk_recorder recorder, rtk_id object);
RTK_API rtk_status rtk_recorder_remove(rtk_world *world, rtk_recorder recorder, rtk_id object);

/* ---- Points in history ---- */

typedef enum rtk_point_type {
    RTK_POINT_DEFAULT,
    RTK_POINT_TICK,
    RTK_POINT_AGO,
    RTK_POINT_MARKER
} rtk_point_type;

typedef struct rtk_point {
    rtk_point_type type;
    int64_t tick;
    double ago; /* Unscaled seconds before the world's tick. */
    const char *marker;
} rtk_point;

static inline rtk_point rtk_at_tick(int64_t tick) {
    rtk_point point = {RTK_POINT_TICK, tick, 0, NULL};
    return point;
}

static inline rtk_point rtk_ago(double seconds) {
    rtk_point point = {RTK_POINT_AGO, 0, seconds, NULL};
    return point;
}

static inline rtk_point rtk_at_marker(const char *name) {
    rtk_point point = {RTK_POINT_MARKER, 0, 0, name};
    return point;
}

typedef struct rtk_marker {
    const char *name; /* Good until the world next steps. */
    int64_t tick;
} rtk_marker;

/* Names the world's tick. A name that is in use moves. A marker goes when its tick does. */
RTK_API rtk_status rtk_recorder_mark(rtk_world *world, rtk_recorder recorder, const char *name);
/* Writes up to `capacity` markers, earliest first, and returns how many there are. */
RTK_API size_t rtk_recorder_markers(const rtk_world *world, rtk_recorder recorder, rtk_marker *out,
                                    size_t capacity);

/* ---- Moving in time ---- */

/* Makes what it covers exactly as it was then. The future stays until the next tick runs. */
RTK_API rtk_status rtk_recorder_seek(rtk_world *world, rtk_recorder recorder, rtk_point point);

/* Points outside history stand for its nearer end. */
typedef struct rtk_playback_def {
    rtk_point from; /* By default, a rewind starts here and a play at the start of history. */
    rtk_point to;   /* By default, a rewind ends at the start of history and a play here. */
    double speed;   /* Seconds of history for each second of frames; 0 holds. */
    bool hold;      /* At the end, waits for rtk_recorder_resume. */
} rtk_playback_def;

RTK_API rtk_playback_def rtk_playback_default(void);
/* Goes backwards as the world is stepped, then goes on from there. `def` may be NULL. */
RTK_API rtk_status rtk_recorder_rewind(rtk_world *world, rtk_recorder recorder,
                                       const rtk_playback_def *def);
/* Shows history as the world is stepped, without simulating, then returns to the present. */
RTK_API rtk_status rtk_recorder_play(rtk_world *world, rtk_recorder recorder,
                                     const rtk_playback_def *def);
/* Ends a rewind where it is, or a play by returning to the present. */
RTK_API rtk_status rtk_recorder_resume(rtk_world *world, rtk_recorder recorder);

/* ---- The host's own state ---- */

/* Either function may fail by returning rtk_world_fail(...). */
typedef struct rtk_include_def {
    /* Points `out` at the state, which is copied at once. Only what changes is stored again. */
    rtk_status (*record)(void *context, rtk_world *world, rtk_bytes *out);
    /* Called once the rest of the world is restored. The bytes are aligned to 8. */
    rtk_status (*restore)(void *context, rtk_world *world, rtk_bytes state);
    void *context;
    const rtk_host_value *keeps; /* Optional: held for as long as the functions may be called. */
    const char *name;            /* Optional: what saves and reports of a difference call it. */
} rtk_include_def;

/* Ticks from before this call restore the state as it is now. Destroying `out`, which may be NULL,
 * ends the inclusion. Snapshots cover it too. It is no part of the hash. */
RTK_API rtk_status rtk_recorder_include(rtk_world *world, rtk_recorder recorder,
                                        const rtk_include_def *def, rtk_id *out);
/* The same with no recorder: the state becomes part of the world, so the hash, snapshots, saves and
 * every recorder without `only` cover it. Its bytes must hold no pointer and no padding, and any
 * object's id among them must lie at a multiple of 8. */
RTK_API rtk_status rtk_world_include(rtk_world *world, const rtk_include_def *def, rtk_id *out);

/* ---- Snapshots ---- */

/* One state of the whole world, in memory. Saving and restoring cost only as much as has changed,
 * so rollback netcode keeps a few and uses them in turn. Property: "tick". */
typedef struct rtk_snapshot {
    rtk_id id;
} rtk_snapshot;

/* Saves the world as it is. None of the three may be called from inside a callback. */
RTK_API rtk_status rtk_snapshot_create(rtk_world *world, rtk_snapshot *out);
RTK_API rtk_status rtk_snapshot_save(rtk_world *world, rtk_snapshot snapshot);
/* As a seek, and as often as wanted. */
RTK_API rtk_status rtk_snapshot_restore(rtk_world *world, rtk_snapshot snapshot);

RTK_END_DECLS

#endif
