#include "animation/matching/query.h"

bool rtk_set_goal_tags(rtk_motion_goal *goal, const rtk_motion_database *database, const char *tags,
                       const char *without) {
    goal->tags = rtk_tag_bits(database, tags, NULL);
    goal->without = rtk_tag_bits(database, without, NULL);
    for (size_t i = 0; i < database->clips.count; i++) {
        if (rtk_goal_allows(goal, &database->clips.items[i]))
            return true;
    }
    goal->tags = goal->without = 0;
    return false;
}

/* ---- The wanted path ---- */

/* A leg can shorten its stride more easily than it can lengthen it. A pace that few frames keep up
 * may be only the middle of a start or a stop. */
static double misfit_of(const rtk_steady_pace *pace, rtk_vec2 wanted, double bearing) {
    double faster = rtk_log(rtk_ground_length(wanted) / rtk_ground_length(pace->velocity));
    double stretch = faster > 0 ? 1.5 * faster : faster;
    double veer = rtk_wrap_degrees(bearing - rtk_bearing_of(pace->velocity)) / 60;
    return stretch * stretch + veer * veer + 1.0 / pace->frame_count;
}

rtk_vec2 rtk_choose_pace(const rtk_motion_database *database, const rtk_motion_goal *goal,
                         rtk_vec2 held) {
    if (rtk_goal_stands(goal))
        return goal->velocity;
    rtk_vec2 wanted = rtk_ground_turn(goal->velocity, -goal->turn), best = wanted;
    double bearing = rtk_bearing_of(wanted), least = INFINITY;
    for (size_t i = 0; database->def.warp && i < database->paces.count; i++) {
        const rtk_steady_pace *pace = &database->paces.items[i];
        if (!rtk_goal_allows(goal, &database->clips.items[pace->clip]))
            continue;
        bool is_held = pace->velocity.x == held.x && pace->velocity.y == held.y;
        double misfit = misfit_of(pace, wanted, bearing) - (is_held ? 0.1 : 0);
        best = misfit < least ? pace->velocity : best;
        least = rtk_min(misfit, least);
    }
    return best;
}

rtk_vec2 rtk_wanted_travel(const rtk_motion_database *database, rtk_vec2 from, rtk_vec2 to,
                           double seconds) {
    const double log_of_100 = 4.605170185988092; /* A damping closes 99% of the gap. */
    double damping = database->def.damping;
    double lag = damping / log_of_100 * rtk_damp_share(damping, seconds);
    return rtk_ground_add_scaled(rtk_ground_scale(from, lag), to, seconds - lag);
}

double rtk_wanted_turn(const rtk_motion_database *database, const rtk_motion_goal *goal,
                       double seconds) {
    return goal->turn * rtk_damp_share(database->def.damping, seconds);
}

rtk_features rtk_make_query(const rtk_motion_database *database, const rtk_features *pose,
                            const rtk_motion_goal *goal, rtk_vec2 pace) {
    rtk_features query = *pose;
    rtk_vec2 velocity = rtk_ground_turn(pace, goal->turn);
    for (int i = 0; i < RTK_FUTURE_POINTS; i++) {
        double seconds = rtk_future_seconds(i);
        query.path[i] =
            rtk_wanted_travel(database, rtk_on_ground(pose->velocity), velocity, seconds);
        query.turns[i] = rtk_from_bearing(rtk_wanted_turn(database, goal, seconds));
    }
    query.penalty = 0;
    return rtk_features_scaled(&query, &database->scales);
}

/* ---- Searching ---- */

float rtk_cost_of(const rtk_motion_database *database, const rtk_features *query,
                  const rtk_features *features) {
    return rtk_squared_distance(query->all, rtk_features_scaled(features, &database->scales).all);
}

double rtk_pace_tolerance(const rtk_motion_database *database, rtk_vec2 pace) {
    return 0.35 * rtk_ground_length(pace) + 0.1 * database->figure.size;
}

double rtk_stuck_gap(const rtk_motion_database *database, const rtk_features *frame,
                     rtk_vec2 pace) {
    rtk_vec2 later = rtk_final_velocity(frame);
    double gap = rtk_ground_distance(later, pace);
    bool is_far =
        gap > rtk_max(rtk_pace_tolerance(database, pace), rtk_pace_tolerance(database, later));
    bool is_changing = rtk_ground_distance(later, rtk_on_ground(frame->velocity)) > 0.3 * gap ||
                       fabs(rtk_bearing_of(frame->turns[RTK_FUTURE_POINTS - 1])) > 30;
    return is_far && !is_changing ? gap : 0;
}

typedef struct frame_test {
    const rtk_motion_database *database;
    const rtk_frame_filter *filter;
} frame_test;

static bool allows_frame(const void *context, uint32_t index) {
    const rtk_motion_database *database = ((const frame_test *)context)->database;
    const rtk_frame_filter *filter = ((const frame_test *)context)->filter;
    const rtk_motion_frame *frame = &database->frames.items[index];
    const rtk_matched_clip *clip = &database->clips.items[frame->clip];
    if (!rtk_goal_allows(filter->goal, clip))
        return false;
    if (filter->widest_gap > 0 && rtk_ground_distance(rtk_final_velocity(&frame->features),
                                                      filter->pace) >= filter->widest_gap)
        return false;
    if (!filter->playing || filter->playing->clip != frame->clip)
        return true;
    /* A loop comes round to all of its frames by itself. */
    double apart = rtk_place_of_frame(database, index).fraction - filter->playing->fraction;
    double ahead = apart * clip->clip->duration;
    return !clip->clip->loop && (ahead > 0.4 || ahead < (filter->may_repeat ? -0.4 : -1.5));
}

rtk_nearest rtk_find_frame(const rtk_motion_database *database, const rtk_features *query,
                           const rtk_frame_filter *filter, float limit) {
    const frame_test test = {database, filter};
    return rtk_search_nearest(&database->tree, rtk_fastest_distance_kernels(),
                              &(rtk_point_query){query->all, limit, allows_frame, &test});
}
