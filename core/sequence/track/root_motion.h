/* An animation track's root motion: its own route, and the chain that routes make together. */
#ifndef RTK_SEQUENCE_TRACK_ROOT_MOTION_H
#define RTK_SEQUENCE_TRACK_ROOT_MOTION_H

#include "animation/sampling/root_scale.h"
#include "sequence/values.h"

/* Where a route's blend of clips changes. */
typedef struct rtk_route_knot {
    double time;
    size_t started; /* This many legs have started by then. */
    bool is_filler; /* It only cuts a long blend short. */
} rtk_route_knot;

/* The `detail` of a track's root motion sections. */
typedef struct rtk_route {
    const struct rtk_leg *legs; /* By start. */
    const rtk_route_knot *knots;
    size_t leg_count, knot_count;
} rtk_route;

/* The key among a sequencer's root paths for a route or a channel. Addresses and asset keys both
 * lie close together, so each is mixed before it meets the next. */
static inline uint64_t rtk_root_path_key(const void *source, rtk_step_part part,
                                         rtk_asset_key model) {
    return rtk_hash_word(rtk_hash_word(0, (uintptr_t)source + part), model) | 1;
}

/* Blending cuts the corner of a path that turns, so a long blend is made in this many steps. */
static inline int rtk_blend_steps(double seconds) {
    const double steps_a_second = 16, most_steps = 4096, rounding = 1e-3;
    return (int)rtk_clamp(ceil(seconds * steps_a_second - rounding), 1, most_steps);
}

/* How far one placement's own route has taken the sampled entity, by an outermost time. */
rtk_travel rtk_route_travel(const rtk_sampling *sampling, const rtk_placement *placement,
                            rtk_step_part part, rtk_flicks outer_time);
/* The sampled placement's part of what all the routes of its channel have travelled. */
rtk_travel rtk_chained_travel(const rtk_sampling *sampling, rtk_step_part part);

#endif
