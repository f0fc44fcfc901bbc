/* A sequence as it is compiled: every section, those of sub-sequences too, placed in one time. */
#ifndef RTK_SEQUENCE_SEQUENCE_H
#define RTK_SEQUENCE_SEQUENCE_H

#include "base/asset.h"
#include "base/frame_time.h"
#include "physics/body.h"

#include <retake/sequence.h>

#define RTK_NO_TARGET UINT32_MAX
/* Where a stopped sequencer stands: before every section. */
#define RTK_NOWHERE ((rtk_flicks)-1)

typedef struct rtk_player rtk_player;
typedef struct rtk_sampling rtk_sampling;

/* What tracks name, and a sequencer binds to objects. */
typedef struct rtk_sequence_target {
    const char *name;                /* NULL for the oldest object of the kind. */
    const char *kind;                /* NULL for any. */
    const rtk_track_info *needed_by; /* NULL if it is optional. */
    const rtk_spawnable_def *spawnable;
    rtk_status (*provide)(rtk_world *world, rtk_id *out); /* For what the world makes on demand. */
    uint32_t last_channel;                                /* Plus one. */
} rtk_sequence_target;

/* One thing about one target that sections drive together, such as a property. */
typedef struct rtk_track_channel {
    const rtk_player *player;
    uint32_t target;
    const char *path;
    uint32_t first, count;   /* Its placements. */
    uint32_t former_channel; /* Of the same target, plus one. */
    bool some_keep, some_inherit, some_require, some_accumulate;
    rtk_grasp grasp; /* On the target's body. */
} rtk_track_channel;

/* An authored section drives one channel or several, and has one of these for each. It belongs to
 * the sequence that it was written in, and has that sequence's times. */
typedef struct rtk_section {
    const rtk_track_info *track;
    const char *name;
    double start, stop, ease_in, ease_out;
    const rtk_curve *curve;
    float weight;
    rtk_section_mode mode;
    rtk_keyed keyed;
    rtk_value (*sample)(const rtk_sampling *sampling); /* Nil for nothing. */
    const void *detail;                                /* Its kind's own data. */
    /* It comes with a clip: it gives way to tracks, and does without a property that is missing. */
    bool is_optional;
    bool accumulates;    /* Its value goes by the sequencer's `wraps` as well as by its time. */
    bool follows_origin; /* The sequencer's origin places its value. */
    bool until_released; /* The sequencer waits in it; see waits.h. */
} rtk_section;

/* One use of a sequence within the outermost, whose own scope is the first. */
typedef struct rtk_scope {
    const rtk_sequence *sequence;
    const rtk_section *section; /* That plays it, in the scope `parent`. */
    uint32_t parent, depth;
    double scale, shift; /* From the outermost time to its own... */
    double frozen;       /* ...which stands still from this outermost time on. */
} rtk_scope;

/* A section in the outermost time. One that reaches the end stops a flick past it. */
typedef struct rtk_placement {
    const rtk_section *section;
    rtk_flicks start, stop;
    uint32_t scope, channel;
    uint32_t operand; /* A second target, such as a shot's vcam. */
    rtk_finish finish;
} rtk_placement;

typedef struct rtk_cue {
    rtk_flicks time;
    const rtk_sequence_event *event;
    uint32_t order; /* Among those of one time. */
} rtk_cue;

/* A time at which a sequencer waits until it is released. */
typedef struct rtk_wait_point {
    rtk_flicks time;
    uint32_t placement;
} rtk_wait_point;

/* Some placements by index, in order. */
typedef struct rtk_placements {
    const uint32_t *items;
    size_t count;
} rtk_placements;

/* The stretches of time in which the same placements are active. Neighbours share most of their
 * lists, so those hang in a segment tree: a span's list is that of its leaf and of each node
 * above. */
typedef struct rtk_spans {
    uint32_t count;
    const rtk_flicks *starts;
    const uint32_t *node_first, *node_items;
    const uint32_t *edge_first, *edge_items; /* The placements that start or stop as each begins. */
} rtk_spans;

struct rtk_sequence {
    rtk_asset asset;
    rtk_sequence_info info;
    const rtk_sequence_marker *markers_by_name;
    rtk_flicks duration;
    uint32_t depth;
    size_t nodes;
    bool has_custom_sections, has_clip_events;

    RTK_ARRAY(rtk_sequence_target) targets;
    RTK_ARRAY(rtk_track_channel) channels;
    RTK_ARRAY(rtk_scope) scopes;
    /* By player and channel; within a channel the deepest first, then by start. */
    RTK_ARRAY(rtk_placement) placements;
    RTK_ARRAY(rtk_cue) cues;
    RTK_ARRAY(rtk_wait_point) wait_points; /* They are in order of time. */
    const uint32_t *by_stop; /* Each channel's range of placements again, in order of stopping. */
    rtk_spans spans;
    /* It has no world until it is played, so its warnings wait here, with its sub-sequences'. */
    RTK_ARRAY(const char *) warnings;
};

extern const rtk_asset_kind rtk_sequence_kind;
extern const char *const rtk_finish_names[];
extern const char *const rtk_sequencer_status_names[];

/* This many tracks may move one entity at once, if any track gives it root motion. */
enum { RTK_MOST_ROOT_TRACKS = 64 };

/* Holds an indexed sequence to that limit. It is defined beside the tracks. */
rtk_status rtk_check_root_motion(const rtk_sequence *sequence, rtk_error *error);

/* ---- Spans ---- */

/* Sorts the placements and cues, and indexes them. False when out of memory. */
bool rtk_spans_build(rtk_sequence *sequence);

/* The span that holds a time, or -1 for RTK_NOWHERE. It is quick at or beside `near`. */
int64_t rtk_span_at(const rtk_sequence *sequence, rtk_flicks time, int64_t near);
/* Writes the active ones among `count` placements from `first`, and returns how many. With no `out`
 * it only counts. */
size_t rtk_span_list(const rtk_sequence *sequence, int64_t span, uint32_t first, uint32_t count,
                     uint32_t *out);
/* Those that start or stop between two spans, in order of time. One that does both comes twice. */
rtk_placements rtk_span_edges(const rtk_sequence *sequence, int64_t span, int64_t other_span);

/* ---- A placement at a time of the outermost sequence ---- */

static inline bool rtk_placement_covers(const rtk_placement *placement, rtk_flicks time) {
    return placement->start <= time && time < placement->stop;
}

double rtk_scope_time(const rtk_scope *scope, rtk_flicks time);
/* The other way, from a time of a placement's own sequence. Negative if that never comes. */
rtk_flicks rtk_outermost_time(const rtk_sequence *sequence, const rtk_placement *placement,
                              double own_time);
/* With its eases, and the weights of the sub-sequences that it is in. */
float rtk_placement_weight(const rtk_sequence *sequence, const rtk_placement *placement,
                           rtk_flicks time);
/* Its own eases alone, at a time of its own sequence. */
float rtk_section_weight(const rtk_section *section, double time);

/* Nil if it is empty. */
rtk_value rtk_keyed_at(const rtk_keyed *keyed, double time);

static inline bool rtk_keyed_is_empty(const rtk_keyed *keyed) {
    return !keyed->keys.count && keyed->constant.type == RTK_TYPE_NIL;
}

#endif
