/* From where a character should go to the frame that takes it there best. */
#ifndef RTK_ANIMATION_MATCHING_QUERY_H
#define RTK_ANIMATION_MATCHING_QUERY_H

#include "animation/matching/database.h"

/* This is a steering as the character sees it now, in model space. */
typedef struct rtk_motion_goal {
    rtk_vec2 velocity; /* It is zero for standing. */
    double turn;       /* It should face this many degrees further about Y. */
    uint64_t tags, without;
} rtk_motion_goal;

/* Tags that rule out every clip are dropped, since something has to play. It then returns false. */
bool rtk_set_goal_tags(rtk_motion_goal *goal, const rtk_motion_database *database, const char *tags,
                       const char *without);

static inline bool rtk_goal_allows(const rtk_motion_goal *goal, const rtk_matched_clip *clip) {
    return (clip->tags & goal->tags) == goal->tags && !(clip->tags & goal->without);
}

static inline bool rtk_goal_stands(const rtk_motion_goal *goal) {
    return goal->velocity.x == 0 && goal->velocity.y == 0;
}

/* Gives the velocity to search for, as the character will face. It is the nearest one that the
 * clips can keep up, and warping makes up the difference. Searching for a speed that lies between
 * two gaits would play starts and stops in turn. The last answer, `held`, wins a near tie. */
rtk_vec2 rtk_choose_pace(const rtk_motion_database *database, const rtk_motion_goal *goal,
                         rtk_vec2 held);

/* Gives the wanted path's travel in some seconds, as one velocity gives way to another. */
rtk_vec2 rtk_wanted_travel(const rtk_motion_database *database, rtk_vec2 from, rtk_vec2 to,
                           double seconds);
double rtk_wanted_turn(const rtk_motion_database *database, const rtk_motion_goal *goal,
                       double seconds);

/* Gives the scaled features of the ideal frame, which has this pose and the wanted path. */
rtk_features rtk_make_query(const rtk_motion_database *database, const rtk_features *pose,
                            const rtk_motion_goal *goal, rtk_vec2 pace);
float rtk_cost_of(const rtk_motion_database *database, const rtk_features *query,
                  const rtk_features *features);

/* A velocity within this distance of a pace belongs to the same gait. */
double rtk_pace_tolerance(const rtk_motion_database *database, rtk_vec2 pace);

/* Gives how far the frame's velocity will be from a pace after a second, if it makes no progress
 * towards it, and otherwise 0. Among cycles with no starts or stops, playing on always costs least,
 * so a character would never leave its idle. */
double rtk_stuck_gap(const rtk_motion_database *database, const rtk_features *frame, rtk_vec2 pace);

typedef struct rtk_frame_filter {
    const rtk_motion_goal *goal;
    /* Unless it is NULL, the frames near this place are passed over. */
    const rtk_database_place *playing;
    /* Unless the gap is 0, a frame's velocity after a second must be within it of the pace. */
    rtk_vec2 pace;
    double widest_gap;
    /* It may step back by as little as a stride, because the clip is ending. Otherwise it could
     * replay the first steps of a start for ever. */
    bool may_repeat;
} rtk_frame_filter;

/* Finds the allowed frame of least cost, up to a limit. */
rtk_nearest rtk_find_frame(const rtk_motion_database *database, const rtk_features *query,
                           const rtk_frame_filter *filter, float limit);

#endif
