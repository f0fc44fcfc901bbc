/* A sequencer's state, and one evaluation of it. */
#ifndef RTK_SEQUENCE_SEQUENCER_H
#define RTK_SEQUENCE_SEQUENCER_H

#include "base/maths.h"
#include "sequence/sequence.h"
#include "world/store.h"

RTK_STATE_BEGIN
/* Where a sequencer's `origin` entity is in the world. */
typedef struct rtk_origin_place {
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 scale;    /* It is 1 unless the sequencer has `use_origin_scale`. */
    uint32_t jumps;    /* It changes when that entity is warped or cut. */
    rtk_vec3 shear[3]; /* With that option, what stretched parents add to each of its axes. */
} rtk_origin_place;

typedef struct rtk_sequencer_state {
    rtk_object object;
    rtk_sequencer_def def;
    rtk_flicks now;      /* What is evaluated. */
    rtk_flicks playhead; /* The same, unless it is locked to frames. */
    int64_t residue;     /* The part of a flick that it is ahead or behind by. */
    /* How far its last tick came, and how far back `interpolate` has shown its cameras. */
    rtk_flicks stride, lag;
    rtk_flicks wait_stride; /* It spent this much of its last tick waiting to be released. */
    rtk_origin_place placed_origin, shown_origin; /* What its tracks, and its cameras, last used. */
    int64_t lap;
    int64_t wraps;    /* From its end to its start since it was last sought, less the other way. */
    rtk_vec3 shifted; /* The world's origin has moved the keys of its property tracks by this. */
    uint32_t unused_word;
    int32_t status;
    bool fresh;     /* The events at `now` are still to fire. */
    bool returning; /* On the way back of a ping-pong. */
    bool finished;
    uint8_t unused;
} rtk_sequencer_state;

/* An object that a target stands for. Lists of these are sorted by target. */
typedef struct rtk_role {
    uint32_t target;
    uint32_t lost; /* It holds the RTK_LOSS flags. */
    rtk_id object;
} rtk_role;
RTK_STATE_END

enum { RTK_LOSS_REPORTED = 1, RTK_LOSS_BY_THE_GAME = 2 };

enum { RTK_SEQUENCER_SPAWNED, RTK_SEQUENCER_WAITS }; /* It has a list of roles, and one of waits. */

extern const rtk_kind rtk_sequencer_kind;
extern const rtk_system rtk_sequence_system;

typedef RTK_ARRAY(uint32_t) rtk_indices;

/* Beside each sequencer. */
typedef struct rtk_sequencer_cache {
    rtk_indices active; /* The placements of `span`. */
    int64_t span;
    bool is_filled;
    rtk_map root_paths; /* For each route or chain of them, and each model: a block to free. */
    /* For the events that are queued: a handler that stops or seeks it begins a new epoch. */
    bool is_announcing;
    int64_t epoch;
    bool is_skipping; /* A handler skipped it, so the skippable ones that are left are dropped. */
} rtk_sequencer_cache;

/* The world's scratch memory for evaluating, which keeps its room from tick to tick. */
typedef struct rtk_sequence_context {
    rtk_observer observer;
    bool has_restored; /* A rewind may have left claims stale. */
    bool is_evaluating;
    rtk_indices gathered, left, marks;
    uint32_t mark;
    RTK_ARRAY(struct rtk_share) shares;
    RTK_ARRAY(struct rtk_pending_write) writes;
    RTK_ARRAY(struct rtk_overlay_clip) clips;
    rtk_indices clip_depths;
    RTK_ARRAY(struct rtk_clip_cue) clip_cues;
    RTK_ARRAY(struct rtk_custom_call) calls;      /* For the queued events to make. */
    RTK_ARRAY(struct rtk_kept_place) kept_places; /* These were written in the present tick. */
} rtk_sequence_context;

/* One update of a sequencer, from where it was to where its state now says. */
typedef struct rtk_pass {
    rtk_world *world;
    rtk_sequence_context *context;
    const rtk_sequencer_state *sequencer;
    const rtk_sequence *sequence;
    const void *cast;
    rtk_flicks previous;   /* What was last evaluated, or RTK_NOWHERE. */
    rtk_flicks range_from; /* Where the last stretch of its travel began. */
    int64_t previous_wraps;
    rtk_flicks waited; /* It has spent this much of the tick waiting to be released. */
    bool jumped;
    bool is_tick;      /* It is the sequencers' stage, and physics is still to run. */
    bool is_idle;      /* It is paused, and only holds its values. */
    bool is_cut_short; /* It ends before its time. */
    bool origin_jumped;
    const rtk_origin_place *origin; /* Unless it is NULL, it stands in for the sequencer's. */
} rtk_pass;

rtk_pass rtk_pass_of(rtk_world *world, const rtk_sequencer_state *sequencer);

static inline const rtk_track_channel *rtk_channel_at(const rtk_pass *pass, uint32_t placement) {
    return &pass->sequence->channels.items[pass->sequence->placements.items[placement].channel];
}

/* 1 or -1. */
static inline int32_t rtk_sequencer_direction(const rtk_sequencer_state *self) {
    return (self->def.rate < 0) != self->returning ? -1 : 1;
}

/* The seconds that pass for an object in a real second. */
static inline double rtk_clock_speed(const rtk_world *world, bool unscaled) {
    return world->paused ? 0 : unscaled ? 1 : world->root->def.time_scale;
}

/* The seconds of its sequence that pass in a real second, unless it is waiting. */
double rtk_sequencer_speed(const rtk_pass *pass);

/* Puts the sequencer, the track and then the world's error into one message. */
rtk_status rtk_blame(const rtk_pass *pass, const rtk_track_info *track, rtk_status status);

/* ---- playback.c ---- */

typedef struct rtk_play_range {
    rtk_flicks low, high;
} rtk_play_range;

rtk_play_range rtk_sequencer_range(const rtk_sequencer_state *self, const rtk_sequence *sequence);
void rtk_run_sequencers(rtk_world *world, const rtk_step *step);
/* rtk_sequencer_seek without rtk_settle, for the `time` and `frame` properties. */
rtk_status rtk_sequencer_jump(rtk_world *world, const rtk_sequencer_state *self, double seconds);
/* Where playing begins: the start of its range, or the end if its rate is negative. */
rtk_flicks rtk_sequencer_home(const rtk_sequencer_state *self, const rtk_sequence *sequence);
/* Refused while a spawner or a track's write is running. */
rtk_status rtk_sequencer_check_free(const rtk_pass *pass);

/* ---- between.c ---- */

void rtk_show_sequencers(rtk_world *world, const rtk_step *step);
/* Gives a property at the moment that is drawn, and changes no state. It is nil unless one track
 * alone drives the property and that moment lies between two ticks. */
rtk_value rtk_value_as_drawn(rtk_world *world, const void *object, const char *path);

/* ---- origin.c ---- */

static inline bool rtk_origin_equal(const rtk_origin_place *a, const rtk_origin_place *b) {
    return rtk_vec3_equal(a->position, b->position) && rtk_quat_equal(a->rotation, b->rotation) &&
           rtk_vec3_equal(a->scale, b->scale) && rtk_vec3_equal(a->shear[0], b->shear[0]) &&
           rtk_vec3_equal(a->shear[1], b->shear[1]) && rtk_vec3_equal(a->shear[2], b->shear[2]);
}

/* Where the origin entity is now: as simulated, or as drawn. */
rtk_origin_place rtk_find_origin(const rtk_world *world, const rtk_sequencer_state *self,
                                 bool as_drawn);
/* Brings the sequencer's record of it up to date. False if it has not moved. */
bool rtk_note_origin(rtk_pass *pass);
/* Places the tracks again if the origin has moved since they were evaluated, and says so. */
bool rtk_follow_origin(rtk_world *world, const rtk_sequencer_state *self);
void rtk_follow_origins(rtk_world *world, const rtk_step *step);

/* ---- stale.c ---- */

/* A partial rewind can take an object back without its sequencer, or the other way round. This
 * puts back whatever no sequencer drives any more. It does nothing unless something was
 * restored. */
void rtk_release_stale_claims(rtk_world *world, rtk_sequence_context *context);

/* ---- evaluate.c ---- */

/* Brings the world to the sequencer's time. Failures are deferred. */
void rtk_evaluate(rtk_pass *pass);
/* Lets go of all that it drives, as last evaluated. */
void rtk_let_go(const rtk_pass *pass);
/* The placements that are active at the sequencer's time. */
rtk_status rtk_active_placements(const rtk_pass *pass, rtk_placements *out);
/* Takes the first channel's off the front of such a list. */
rtk_placements rtk_next_channel_placements(const rtk_pass *pass, rtk_placements *rest);
/* Those of one channel, at any time. They last until the next such call. */
rtk_status rtk_channel_placements(const rtk_pass *pass, const rtk_track_channel *channel,
                                  rtk_flicks time, rtk_placements *out);

#endif
