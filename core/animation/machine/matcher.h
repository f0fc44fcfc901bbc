/* The state of motion matching.
 *
 * A head that plays a database names one of its clips, and is in every other way a head of that
 * clip. So poses, events, fades and interpolation need no code for motion matching. */
#ifndef RTK_ANIMATION_MACHINE_MATCHER_H
#define RTK_ANIMATION_MACHINE_MATCHER_H

#include "animation/machine/state.h"
#include "animation/matching/warp.h"

RTK_STATE_BEGIN
/* An animator has one from when it is first steered or given a database. */
typedef struct rtk_matcher {
    rtk_object object;
    uint8_t unused[8];         /* As its identity, this makes it a value of the animator. */
    rtk_vec3 velocity, facing; /* These four are as in rtk_steering. */
    rtk_name tags, without;
} rtk_matcher;

/* Its one list has one of these for each layer, up to the last that has played a database. */
typedef struct rtk_layer_matcher {
    rtk_root_warp warp;
    rtk_vec2 pace;                    /* See rtk_choose_pace. */
    float age;                        /* The last jump was this many seconds ago. */
    float chosen_cost, rejected_cost; /* These and `reason` are as in rtk_motion_choice. */
    uint8_t reason;
    bool is_urgent; /* The steering has changed, so the next search does not wait for its turn. */
    uint8_t unused[2];
} rtk_layer_matcher;
RTK_STATE_END

extern const rtk_kind rtk_matcher_kind;

static inline const rtk_matcher *rtk_matcher_of(const rtk_animator_view *view) {
    return rtk_first_owned(view->world, view->animator->object.id, &rtk_matcher_kind);
}

/* This is its derived data: the epoch of the world's resources in which it last used its clips. */
static inline uint64_t *rtk_bound_epoch_of(const rtk_matcher *matcher) {
    return rtk_derived(matcher);
}

/* It is made if need be. It is NULL, with the world's error set, on failure. */
const rtk_matcher *rtk_require_matcher(const rtk_animator_view *view);
/* It is NULL for a layer that has never played a database. */
const rtk_layer_matcher *rtk_matcher_of_layer(const rtk_matcher *matcher, uint32_t layer);

/* It is NULL for a head that plays anything else. */
static inline const rtk_motion_database *rtk_head_database(const rtk_animator_view *view,
                                                           const rtk_head *head) {
    const rtk_state *state = rtk_head_state(view, head);
    return rtk_as_database(state ? state->def.motion : rtk_held(view->world, head->motion));
}

/* False before the first search, and after a new controller has brought a smaller database. */
static inline bool rtk_head_has_clip(const rtk_motion_database *database, const rtk_head *head) {
    return head->clip > 0 && head->clip <= database->clips.count && head->tempo > 0;
}

rtk_database_place rtk_head_place(const rtk_motion_database *database, const rtk_head *head);
void rtk_place_head(rtk_head *head, rtk_database_place place);

rtk_motion_goal rtk_goal_of(const rtk_animator_view *view, const rtk_matcher *matcher,
                            const rtk_motion_database *database);

/* Refuses a database that the animator's entity cannot play, and readies any other. */
rtk_status rtk_check_database(const rtk_animator_view *view, const rtk_motion_database *database);

/* For a head of a database that is about to start on a layer: finds the frame that best goes on
 * from what the layer shows. It overwrites the view's samples. */
rtk_status rtk_match_first_frame(rtk_animator_view *view, uint32_t layer, rtk_head *head);

/* It is NULL for a layer that has never played a database. */
const rtk_root_warp *rtk_warp_of(const rtk_animator_view *view, uint32_t layer);

#endif
