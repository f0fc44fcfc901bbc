#include "animation/matching/warp.h"

/* These are dampings, in seconds. */
#define TEMPO_DAMPING 1.0
#define STRIDE_DAMPING 0.5
#define VEER_DAMPING 0.9
#define TURN_DAMPING 0.35

rtk_vec2 rtk_warp_vector(const rtk_root_warp *warp, rtk_vec2 vector) {
    return rtk_ground_scale(rtk_ground_turn(vector, warp->veer * RTK_WARP_DEGREE_STEP),
                            rtk_warp_stride(warp));
}

rtk_travel rtk_warp_travel(const rtk_root_warp *warp, rtk_travel travel, double seconds) {
    rtk_vec2 ground = rtk_warp_vector(warp, (rtk_vec2){(float)travel.x, (float)travel.z});
    return (rtk_travel){ground.x, travel.y, ground.y,
                        rtk_warp_turn(warp, travel.yaw) +
                            warp->turn_rate * RTK_WARP_DEGREE_STEP * seconds};
}

/* The value and the result count in steps. The gap is rounded down, so it closes completely. */
static int32_t approach(double value, double target, double step, double damping, double seconds) {
    double end = floor(rtk_clamp(target / step, -1e6, 1e6) + 0.5);
    return (int32_t)(end + trunc((value - end) * (1 - rtk_damp_share(damping, seconds))));
}

/* A gain is the character's speed over that of its clip: the tempo times the stride. While moving,
 * it keeps the character on the wanted path, as far as a stride can stretch. */
static double gain_for_moving(const rtk_motion_database *database, const rtk_features *frame,
                              const rtk_motion_goal *goal, rtk_vec2 velocity, double usual) {
    double wanted = rtk_ground_length(
        rtk_wanted_travel(database, velocity, goal->velocity, rtk_future_seconds(0)));
    double matched = rtk_max(rtk_ground_length(frame->path[0]), 1e-3 * database->figure.size);
    return rtk_clamp(wanted / matched, 0.7 * usual, 1.3 * usual);
}

/* A clip that is braking keeps its stride, and so its footing. Any other loses it, so that an idle
 * does not wander and a database with no stops still comes to rest. */
static double gain_for_stopping(const rtk_motion_database *database, const rtk_features *frame,
                                double gain) {
    double now = rtk_ground_length(rtk_on_ground(frame->velocity));
    double later = rtk_ground_length(rtk_final_velocity(frame));
    bool brakes = now > 0.1 * database->figure.size && later < 0.6 * now;
    return brakes ? gain : gain < 0.1 ? 0 : 0.6 * gain;
}

/* The pace points only roughly the wanted way, and the playing clip only roughly along the pace.
 * The character may also have a little turning left to do. */
static double veer_for(const rtk_features *frame, const rtk_motion_goal *goal, rtk_vec2 pace) {
    double paced = rtk_bearing_of(pace);
    double matched = rtk_bearing_of(frame->path[0]) - rtk_bearing_of(frame->turns[0]) / 2;
    double under_way = rtk_min(
        rtk_ground_length(frame->path[0]) / (rtk_future_seconds(0) * rtk_ground_length(pace)), 1);
    double left_to_turn = goal->turn * rtk_max(1 - fabs(goal->turn) / 60, 0);
    return rtk_bearing_of(goal->velocity) - goal->turn - paced +
           under_way * rtk_clamp(rtk_wrap_degrees(paced - matched) + left_to_turn, -25, 25);
}

/* Gives the degrees a second that make up for what the clip will not have turned by a point. */
static double missing_turn(const rtk_motion_database *database, const rtk_features *frame,
                           const rtk_motion_goal *goal, const rtk_root_warp *warp, int point) {
    double wanted = rtk_wanted_turn(database, goal, rtk_future_seconds(point));
    return 3.5 *
           rtk_wrap_degrees(wanted - rtk_warp_turn(warp, rtk_bearing_of(frame->turns[point])));
}

/* A wide turn waits for the clip to do its part. On a straight course, looking that far ahead would
 * cancel a bend of the clip before it comes. A foot stays down for longer at a low speed, and bears
 * less turning. */
static double turn_rate_for(const rtk_motion_database *database, const rtk_features *frame,
                            const rtk_motion_goal *goal, const rtk_root_warp *warp) {
    double wide = rtk_clamp((fabs(goal->turn) - 20) / 40, 0, 1);
    double rate = (1 - wide) * missing_turn(database, frame, goal, warp, 0) +
                  wide * missing_turn(database, frame, goal, warp, 1);
    double most =
        120 + 40 * rtk_ground_length(rtk_on_ground(frame->velocity)) / database->figure.size;
    return rtk_clamp(rate, -most, most);
}

void rtk_adjust_warp(const rtk_motion_database *database, const rtk_features *frame,
                     const rtk_motion_goal *goal, rtk_vec2 pace, double seconds,
                     rtk_root_warp *warp, float *tempo) {
    bool stands = rtk_ground_length(pace) == 0 || rtk_goal_stands(goal);
    double gain = rtk_warp_stride(warp) * *tempo, usual = 1, wanted_gain, veer;
    if (stands) {
        wanted_gain = gain_for_stopping(database, frame, gain);
        veer = gain == 0 ? 0 : warp->veer * RTK_WARP_DEGREE_STEP;
    } else {
        usual = rtk_min(rtk_ground_length(goal->velocity) / rtk_ground_length(pace), 4);
        rtk_vec2 velocity =
            rtk_ground_scale(rtk_warp_vector(warp, rtk_on_ground(frame->velocity)), *tempo);
        wanted_gain = gain_for_moving(database, frame, goal, velocity, usual);
        veer = rtk_wrap_degrees(veer_for(frame, goal, pace));
    }
    bool holds_still = stands && gain < 0.3 && fabs(goal->turn) < 10;
    double turn_rate = turn_rate_for(database, frame, goal, warp);

    /* People change their speed about equally by cadence and by stride. */
    const double ratio = RTK_WARP_RATIO_STEP, degree = RTK_WARP_DEGREE_STEP;
    double cadence = rtk_clamp(sqrt(usual), 0.65, 1.5), present = floor(*tempo / ratio + 0.5);
    *tempo = (float)(ratio * approach(present, cadence, ratio, TEMPO_DAMPING, seconds));
    warp->stride = approach(warp->stride, wanted_gain / *tempo, ratio, STRIDE_DAMPING, seconds);
    double laps = floor((warp->veer * degree - veer) / 360 + 0.5);
    warp->veer = approach(warp->veer - laps * 360 / degree, veer, degree, VEER_DAMPING, seconds);
    warp->turn_share = approach(warp->turn_share, !holds_still, ratio, TURN_DAMPING, seconds);
    warp->turn_rate = approach(warp->turn_rate, turn_rate / *tempo, degree, TURN_DAMPING, seconds);
}
