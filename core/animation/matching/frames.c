#include "animation/matching/frames.h"

#include "animation/sampling/root_path.h"

/* The root is smoothed across a glitch, which spoils this many frames on each side. */
enum { SPOILED_FRAMES = 10 };

static void measure_runways(const rtk_prepared_clip *clip, const rtk_landmarks *marks,
                            rtk_motion_frame *frames) {
    for (uint32_t i = 0; i <= clip->steps; i++)
        frames[i].runway = INFINITY;
    if (clip->clip->loop || !clip->steps)
        return;
    for (uint32_t i = 1; i < clip->steps; i++) {
        if (!rtk_is_glitch(clip->figure, &marks[i - 1]))
            continue;
        for (uint32_t near = i > SPOILED_FRAMES ? i - SPOILED_FRAMES : 0;
             near <= i + SPOILED_FRAMES && near <= clip->steps; near++)
            frames[near].runway = 0;
    }
    for (uint32_t i = clip->steps + 1, end = clip->steps; i-- > 0;) {
        end = frames[i].runway == 0 ? i : end;
        frames[i].runway = (float)rtk_time_of_frame(clip, end - i);
    }
}

/* Past the end of its runway, the path goes straight on as it was going. Leaving those frames out
 * instead would lose most of a short capture. */
static void measure_path(const rtk_prepared_clip *clip, double time, rtk_motion_frame *frame) {
    const rtk_root_path *path = clip->binding->root_path;
    bool loops = clip->clip->loop;
    for (int i = 0; i < RTK_FUTURE_POINTS; i++) {
        double wanted = rtk_future_seconds(i), end = time + rtk_min(wanted, frame->runway);
        rtk_travel travel = rtk_clip_travel(path, loops, time, end);
        double last = rtk_min(end, 0.1);
        if (wanted > frame->runway && last > 0) {
            rtk_travel back = rtk_clip_travel(path, false, end, end - last);
            double times = (frame->runway - wanted) / last;
            travel = rtk_travel_then(travel, (rtk_travel){back.x * times, 0, back.z * times});
        }
        frame->features.path[i] = (rtk_vec2){(float)travel.x, (float)travel.z};
        frame->features.turns[i] = rtk_from_bearing(travel.yaw);
    }
}

/* Gives the hands' mean speed in the next second, in leg lengths. */
static double hand_speed(const rtk_prepared_clip *clip, const rtk_landmarks *marks,
                         uint32_t first) {
    double moved = 0;
    uint32_t count = 0;
    for (uint32_t i = first; i < clip->steps && count < RTK_FRAMES_A_SECOND; i++, count++) {
        for (int hand = RTK_LANDMARKS - 2; hand < RTK_LANDMARKS; hand++)
            moved += rtk_vec3_distance(marks[i].points[hand], marks[i + 1].points[hand]) / 2;
    }
    return count ? moved / clip->figure->size * RTK_FRAMES_A_SECOND / count : 0;
}

/* Feet and path cannot tell a calm idle from one that waves its arms. A jump also shows most on a
 * character that stands, so there the end of a clip counts from further off. As a moving clip
 * begins, its root is smoothed from one side only, and so is less true. */
static double penalty_of(const rtk_prepared_clip *clip, const rtk_landmarks *marks, uint32_t index,
                         const rtk_motion_frame *frame) {
    double travel = rtk_ground_length(frame->features.path[RTK_FUTURE_POINTS - 1]);
    double standing = rtk_max(1 - travel / (0.25 * clip->figure->size), 0);
    double ending = (1 + standing / 2) * rtk_max(1 - frame->runway / (1 + 2 * standing), 0);
    double restless = standing > 0 ? standing * rtk_min(2 * hand_speed(clip, marks, index), 1) : 0;
    double age = clip->clip->loop ? INFINITY : rtk_time_of_frame(clip, index);
    double beginning = (1 - standing) * rtk_max(1 - age / 0.5, 0);
    return 3 * (ending * ending + beginning * beginning + restless);
}

bool rtk_measure_frames(const rtk_prepared_clip *clip, float cost, rtk_motion_frame *frames) {
    rtk_landmarks *marks = rtk_allocate(clip->allocator, clip->steps + 1, sizeof *marks);
    if (!marks)
        return false;
    for (uint32_t i = 0; i <= clip->steps; i++)
        marks[i] = rtk_landmarks_at(clip, i);
    measure_runways(clip, marks, frames);
    for (uint32_t i = 0; i <= clip->steps; i++) {
        rtk_motion_frame *frame = &frames[i];
        double time = rtk_time_of_frame(clip, i);
        frame->features =
            rtk_pose_features(clip->figure, clip->binding, clip->clip->duration, time, clip->pose);
        frame->features.feet[0].y += clip->lift;
        frame->features.feet[1].y += clip->lift;
        measure_path(clip, time, frame);
        frame->features.penalty = (float)sqrt(cost + penalty_of(clip, marks, i, frame));
    }
    rtk_free(clip->allocator, marks);
    return true;
}

bool rtk_frame_is_steady(const rtk_matched_figure *figure, const rtk_motion_frame *frame,
                         rtk_vec2 *velocity) {
    const rtk_features *features = &frame->features;
    rtk_vec2 whole = features->path[RTK_FUTURE_POINTS - 1], before = {0};
    double speed = rtk_ground_length(whole), mean_turn = 0;
    bool is_steady = frame->runway > 0.7F && speed > 0.2 * figure->size;
    for (int i = 0; i < RTK_FUTURE_POINTS; before = features->path[i++]) {
        rtk_vec2 leg = rtk_ground_add_scaled(features->path[i], before, -1);
        double turn = rtk_bearing_of(features->turns[i]);
        is_steady &=
            fabs(turn) < 20 &&
            rtk_ground_distance(rtk_ground_scale(leg, RTK_FUTURE_POINTS), whole) < 0.15 * speed;
        mean_turn += turn / (RTK_FUTURE_POINTS + 1);
    }
    *velocity = rtk_ground_turn(whole, -mean_turn);
    return is_steady;
}
