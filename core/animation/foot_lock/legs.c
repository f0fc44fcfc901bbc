#include "animation/foot_lock/legs.h"

#include "animation/humanoid/detached.h"
#include "animation/ik/solvers.h"
#include "animation/sampling/sole.h"

static rtk_quat yaw_by(float degrees) {
    return degrees == 0 ? RTK_IDENTITY : rtk_quat_axis_angle(RTK_Y, degrees);
}

static rtk_transform place_bone(const rtk_avatar *avatar, const float *pose, rtk_bone bone) {
    return rtk_place_joint(&avatar->rig->skeleton, pose, avatar->joints[bone], RTK_NO_INDEX);
}

/* It saves going up to the root again for each bone of the leg. */
static rtk_transform place_under(const rtk_avatar *avatar, const float *pose, rtk_bone bone,
                                 rtk_bone above, const rtk_transform *placed) {
    if (rtk_detached_tip(avatar, bone))
        return place_bone(avatar, pose, bone);
    rtk_transform inside =
        rtk_place_joint(&avatar->rig->skeleton, pose, avatar->joints[bone], avatar->joints[above]);
    return rtk_transform_mul(placed, &inside);
}

static rtk_vec3 turned_about(rtk_vec3 pivot, rtk_quat turn, rtk_vec3 point) {
    return rtk_vec3_add(pivot, rtk_quat_rotate(turn, rtk_vec3_sub(point, pivot)));
}

rtk_posed_leg rtk_leg_of(const rtk_foot_lock *lock, const rtk_avatar *avatar, const float *pose,
                         rtk_side side) {
    rtk_bone upper = rtk_sided(RTK_UPPER_LEG, side), lower = rtk_sided(RTK_LOWER_LEG, side);
    rtk_bone foot = rtk_sided(RTK_FOOT, side);
    rtk_transform hips = place_bone(avatar, pose, RTK_HIPS);
    rtk_transform hip = place_under(avatar, pose, upper, RTK_HIPS, &hips);
    rtk_transform knee = place_under(avatar, pose, lower, upper, &hip);
    rtk_transform ankle = place_under(avatar, pose, foot, lower, &knee);
    rtk_vec3 ball = rtk_ball_of_foot(avatar, pose, side, &ankle);

    rtk_vec3 reach = rtk_vec3_sub(ankle.position, hip.position);
    rtk_vec3 warped = rtk_vec3_add_scaled(ball, rtk_from_ground(lock->warp.per_x), reach.x);
    warped = rtk_vec3_add_scaled(warped, rtk_from_ground(lock->warp.per_z), reach.z);
    rtk_quat yaw = yaw_by(lock->warp.yaw);
    rtk_posed_leg leg = {
        turned_about(hips.position, yaw, hip.position), turned_about(hips.position, yaw, ball),
        rtk_quat_rotate(yaw, rtk_vec3_sub(ankle.position, ball)),
        turned_about(hips.position, yaw, warped), rtk_quat_mul(yaw, ankle.rotation)};
    /* The axis across a foot keeps its direction however far the toes point down. */
    rtk_vec3 across = rtk_quat_rotate(rtk_quat_mul(leg.rotation, avatar->frames[foot]), RTK_X);
    leg.heading = rtk_bearing(across) - 90;
    leg.length = rtk_vec3_distance(hip.position, knee.position) +
                 rtk_vec3_distance(knee.position, ankle.position);
    leg.extension = rtk_vec3_length(reach);
    float ground = lock->feet[side].ground;
    leg.ball_gap = ball.y - lock->ball_height - ground;
    leg.gap = rtk_minf(leg.ball_gap, ankle.position.y - avatar->ankle_height - ground);
    leg.clearance = rtk_foot_clearance(avatar);
    /* Blends, and the settling after a jump, swing a foot through the floor. */
    float sunk = rtk_maxf(-leg.ball_gap, 0) * rtk_smoothstep(0, 1, lock->feet[side].support);
    leg.warped.y += sunk;
    leg.ball_gap += sunk;
    leg.gap += sunk;
    return leg;
}

/* ---- One foot ---- */

float rtk_raise_of(const rtk_locked_foot *foot, const rtk_posed_leg *leg) {
    return rtk_maxf(leg->clearance - leg->ball_gap, 0) * rtk_smoothstep(0, 1, foot->lift);
}

/* A foot that is let go starts with the offset and the drift that it had, and ends with neither. */
static rtk_vec3 ball_of(const rtk_locked_foot *foot, const rtk_posed_leg *leg) {
    float left = foot->is_planted ? 1 : foot->swing, squared = left * left;
    rtk_vec3 ball =
        rtk_vec3_add_scaled(leg->warped, rtk_from_ground(foot->offset), rtk_smoothstep(0, 1, left));
    ball = rtk_vec3_add_scaled(ball, rtk_from_ground(foot->drift), (1 - left) * squared * squared);
    ball.y += rtk_raise_of(foot, leg);
    return ball;
}

/* A knee turns infinitely fast as the leg comes straight, so only the animation may straighten it,
 * and less so the further the foot is moved. */
static float farthest_reach(const rtk_posed_leg *leg, rtk_vec3 ball) {
    const float easy = 0.98F;
    return rtk_maxf(easy * leg->length,
                    leg->extension - 0.25F * rtk_vec3_distance(ball, leg->ball));
}

/* The heel starts to rise well before the leg is at its farthest, so the knee comes to rest
 * gently. */
static float easy_reach(const rtk_posed_leg *leg, float distance, float farthest) {
    float from = rtk_maxf(leg->extension, 0.85F * leg->length), room = farthest - from;
    if (!(room > 0) || distance <= from)
        return farthest;
    return farthest - room * (float)rtk_exp((from - distance) / room);
}

/* This is the least turn about the ball that brings the ankle within reach of the hip. Only a foot
 * that is behind the hip rises on its toes. */
static rtk_quat heel_lift_for(rtk_vec3 to_hip, rtk_vec3 instep, float heading, float reach) {
    const double most = rtk_radians(35);
    if (rtk_vec3_distance(to_hip, instep) <= reach)
        return RTK_IDENTITY;
    rtk_vec3 ahead = rtk_quat_rotate(yaw_by(heading), RTK_Z), axis = rtk_vec3_cross(RTK_Y, ahead);
    /* The dot product of the two vectors is `fixed + a cos + b sin` of the angle. */
    double fixed = rtk_vec3_dot(to_hip, axis) * rtk_vec3_dot(instep, axis);
    double a = rtk_vec3_dot(to_hip, instep) - fixed;
    double b = rtk_vec3_dot(to_hip, rtk_vec3_cross(axis, instep));
    double needed =
        (rtk_vec3_dot(to_hip, to_hip) + rtk_vec3_dot(instep, instep) - reach * reach) / 2 - fixed;
    double best = rtk_atan2(b, a), size = sqrt(a * a + b * b);
    if (!(size > 0 && best > 0))
        return RTK_IDENTITY;
    /* Near the best angle, the foot would turn very fast to gain very little. */
    double limit = rtk_min(most, 0.7 * best) *
                   rtk_smoothstep(-0.2F * reach, 0.1F * reach, rtk_vec3_dot(to_hip, ahead));
    return rtk_quat_axis_angle(axis,
                               rtk_degrees(rtk_clamp(best - rtk_acos(needed / size), 0, limit)));
}

/* This is the third side of a right triangle. */
static float side_of(float hypotenuse, float side) {
    return sqrtf(rtk_maxf(hypotenuse * hypotenuse - side * side, 0));
}

/* A foot that is about to land must still be within reach when it has come down. Drawing it in does
 * little for a leg that is nearly upright, so the rest is left to the hips. */
static rtk_vec3 drawn_in(const rtk_locked_foot *foot, const rtk_posed_leg *leg, rtk_vec3 span,
                         float reach) {
    span.y -= rtk_raise_of(foot, leg) * rtk_smoothstep(1, 0, foot->swing);
    float excess = rtk_vec3_length(span) - reach, far = rtk_vec3_length(rtk_level(span));
    if (!(excess > 0 && far > 0))
        return RTK_ZERO;
    return rtk_vec3_scale(rtk_level(span),
                          -rtk_minf(far - side_of(reach, span.y), 3 * excess) / far);
}

/* It finds the heel's lift and the ankle for the place's ball, and returns the leg's reach. */
static float place_ankle(rtk_foot_place *place, const rtk_posed_leg *leg, rtk_vec3 hip) {
    rtk_vec3 instep = rtk_quat_rotate(yaw_by(place->twist), leg->instep);
    float reach = farthest_reach(leg, place->ball);
    rtk_vec3 to_hip = rtk_vec3_sub(hip, place->ball);
    place->heel_lift = heel_lift_for(to_hip, instep, leg->heading + place->twist,
                                     easy_reach(leg, rtk_vec3_distance(to_hip, instep), reach));
    place->ankle = rtk_vec3_add(place->ball, rtk_quat_rotate(place->heel_lift, instep));
    return reach;
}

/* Past the choice of the ball's place, nothing asks whether the foot is planted. So the leg and the
 * hips do not jump as it lands. */
rtk_foot_place rtk_place_foot(const rtk_locked_foot *foot, const rtk_posed_leg *leg, float drop) {
    rtk_foot_place place = {ball_of(foot, leg)};
    place.twist = foot->twist * (foot->is_planted ? 1 : rtk_smoothstep(0, 1, foot->swing));
    rtk_vec3 hip = rtk_vec3_add_scaled(leg->hip, RTK_Y, -drop);
    float reach = place_ankle(&place, leg, hip);
    rtk_vec3 back =
        foot->is_planted ? RTK_ZERO : drawn_in(foot, leg, rtk_vec3_sub(place.ankle, hip), reach);
    if (!rtk_vec3_equal(back, RTK_ZERO)) {
        place.ball = rtk_vec3_add(place.ball, back);
        reach = place_ankle(&place, leg, hip);
    }
    rtk_vec3 span = rtk_vec3_sub(place.ankle, hip);
    float lack = -span.y - side_of(reach, rtk_vec3_length(rtk_level(span)));
    if (lack > 1e-5F * leg->length)
        place.drop = (drop + lack) * rtk_smoothstep(3 * leg->clearance, leg->clearance, leg->gap);
    return place;
}

/* ---- The pose ---- */

/* The spine turns back as far as the hips turn, so the chest faces as it did. */
static void move_hips(const rtk_foot_lock *lock, const rtk_model *model, float *pose) {
    const rtk_avatar *avatar = model->avatar;
    const rtk_skeleton *skeleton = &model->skeleton;
    rtk_joint_hold holds[RTK_LIMB_COUNT];
    rtk_hold_ends(avatar, pose, holds);
    if (lock->drop != 0)
        rtk_move_joint(skeleton, pose, avatar->joints[RTK_HIPS], (rtk_vec3){0, -lock->drop, 0});
    if (lock->warp.yaw != 0) {
        rtk_turn_joint(skeleton, pose, avatar->joints[RTK_HIPS], yaw_by(lock->warp.yaw));
        int count = 1 + rtk_avatar_has(avatar, RTK_CHEST) + rtk_avatar_has(avatar, RTK_UPPER_CHEST);
        rtk_quat back = yaw_by(-lock->warp.yaw / (float)count);
        for (rtk_bone bone = RTK_SPINE; bone <= RTK_UPPER_CHEST; bone++) {
            if (rtk_avatar_has(avatar, bone))
                rtk_turn_joint(skeleton, pose, avatar->joints[bone], back);
        }
    }
    rtk_carry_ends(avatar, pose, holds);
}

/* Goals were solved before the hips moved, so the hands that have them reach back. */
static void move_trunk(const rtk_foot_lock *lock, const rtk_model *model, float *pose) {
    if (lock->drop == 0 && lock->warp.yaw == 0)
        return;
    rtk_transform hands[2] = {0};
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        if (lock->holds_hand[side])
            hands[side] = place_bone(model->avatar, pose, rtk_sided(RTK_HAND, side));
    }
    move_hips(lock, model, pose);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        if (!lock->holds_hand[side])
            continue;
        rtk_limb_reach reach = rtk_reach_of_bone(model->avatar, rtk_sided(RTK_HAND, side));
        reach.position = hands[side].position;
        reach.rotation = hands[side].rotation;
        reach.position_weight = reach.rotation_weight = 1;
        rtk_solve_reach(&model->skeleton, pose, &reach);
    }
}

static void pose_leg(const rtk_model *model, float *pose, rtk_side side, const rtk_posed_leg *leg,
                     const rtk_foot_place *place) {
    const rtk_avatar *avatar = model->avatar;
    rtk_limb_reach reach = rtk_reach_of_bone(avatar, rtk_sided(RTK_FOOT, side));
    /* The knee goes half way with a foot that is twisted. */
    if (place->twist != 0) {
        rtk_vec3 up = rtk_vec3_sub(leg->hip, rtk_vec3_add(leg->ball, leg->instep));
        rtk_turn_joint(&model->skeleton, pose, reach.upper,
                       rtk_quat_axis_angle(rtk_vec3_unit_or(up, RTK_Y), place->twist / 2));
    }
    reach.position = place->ankle;
    reach.rotation =
        rtk_quat_mul(place->heel_lift, rtk_quat_mul(yaw_by(place->twist), leg->rotation));
    reach.position_weight = reach.rotation_weight = 1;
    rtk_solve_reach(&model->skeleton, pose, &reach);
    rtk_bone toes = rtk_sided(RTK_TOES, side);
    if (rtk_avatar_has(avatar, toes) && !rtk_quat_equal(place->heel_lift, RTK_IDENTITY))
        rtk_turn_joint(&model->skeleton, pose, avatar->joints[toes],
                       rtk_quat_inverse(place->heel_lift));
}

void rtk_pose_legs(const rtk_foot_lock *lock, const rtk_model *model, float *pose) {
    const rtk_posed_leg legs[] = {rtk_leg_of(lock, model->avatar, pose, RTK_LEFT),
                                  rtk_leg_of(lock, model->avatar, pose, RTK_RIGHT)};
    move_trunk(lock, model, pose);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_foot_place place = rtk_place_foot(&lock->feet[side], &legs[side], lock->drop);
        pose_leg(model, pose, side, &legs[side], &place);
    }
}
