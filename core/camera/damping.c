#include "camera/damping.h"

#define UNSEEN 1e-6F

rtk_decay rtk_decay_over(float damping, double dt) {
    const double log_of_hundred = 4.605170185988091;
    if (damping <= 0)
        return (rtk_decay){0, 0};
    double exponent = log_of_hundred * dt / damping;
    double closed = rtk_damp_share(damping, dt);
    return (rtk_decay){(float)(1 - closed), exponent > 1e-9 ? (float)(closed / exponent) : 1};
}

float rtk_close_gap(rtk_decay decay, float gap, float travel) {
    float left = (gap - travel) * decay.of_gap + travel * decay.of_travel;
    return fabsf(left) > UNSEEN ? left : 0;
}

static bool is_uniform(rtk_vec3 v) {
    return v.x == v.y && v.x == v.z;
}

static rtk_vec3 close_gaps(rtk_vec3 damping, double dt, rtk_vec3 gap, rtk_vec3 travel) {
    rtk_decay x = rtk_decay_over(damping.x, dt);
    rtk_decay y = damping.y == damping.x ? x : rtk_decay_over(damping.y, dt);
    rtk_decay z = damping.z == damping.x ? x : rtk_decay_over(damping.z, dt);
    return (rtk_vec3){rtk_close_gap(x, gap.x, travel.x), rtk_close_gap(y, gap.y, travel.y),
                      rtk_close_gap(z, gap.z, travel.z)};
}

static rtk_vec3 travel_of(rtk_vec3 move, rtk_vec3 *speed, double dt) {
    return (rtk_vec3){rtk_frame_travel(move.x, &speed->x, dt),
                      rtk_frame_travel(move.y, &speed->y, dt),
                      rtk_frame_travel(move.z, &speed->z, dt)};
}

/* ---- Points ---- */

static const rtk_field damper_fields[] = {
    RTK_VEC3(rtk_damper, goal, "", .flags = RTK_WORLD_POINT),
    RTK_VEC3(rtk_damper, speed, ""),
    RTK_VEC3(rtk_damper, lag, ""),
};

const rtk_struct rtk_damper_table = {RTK_STRUCT("damper", rtk_damper, damper_fields)};

rtk_vec3 rtk_damper_restart(rtk_damper *damper, rtk_vec3 goal, rtk_vec3 at) {
    *damper = (rtk_damper){.goal = goal, .lag = rtk_vec3_sub(goal, at)};
    return at;
}

rtk_vec3 rtk_damp_point(rtk_damper *damper, rtk_vec3 goal, rtk_vec3 damping, rtk_quat axes,
                        const rtk_camera_step *step) {
    if (step->snap)
        return rtk_damper_restart(damper, goal, goal);
    rtk_vec3 move = step->warped ? rtk_vec3_scale(damper->speed, (float)step->dt)
                                 : rtk_vec3_sub(goal, damper->goal);
    rtk_vec3 travel = travel_of(move, &damper->speed, step->dt);
    rtk_vec3 gap = rtk_vec3_add(damper->lag, move);
    damper->goal = goal;
    if (is_uniform(damping)) {
        damper->lag = close_gaps(damping, step->dt, gap, travel);
    } else {
        rtk_quat inverse = rtk_quat_inverse(axes);
        gap = close_gaps(damping, step->dt, rtk_quat_rotate(inverse, gap),
                         rtk_quat_rotate(inverse, travel));
        damper->lag = rtk_quat_rotate(axes, gap);
    }
    return rtk_vec3_sub(goal, damper->lag);
}

/* ---- Numbers ---- */

static const rtk_field number_damper_fields[] = {
    RTK_FLOAT(rtk_number_damper, goal, ""),
    RTK_FLOAT(rtk_number_damper, speed, ""),
    RTK_FLOAT(rtk_number_damper, lag, ""),
};

const rtk_struct rtk_number_damper_table = {
    RTK_STRUCT("number damper", rtk_number_damper, number_damper_fields)};

static float follow_number(rtk_number_damper *damper, float goal, float move, float damping,
                           const rtk_camera_step *step) {
    if (step->snap) {
        *damper = (rtk_number_damper){.goal = goal};
        return goal;
    }
    if (step->warped)
        move = damper->speed * (float)step->dt;
    float travel = rtk_frame_travel(move, &damper->speed, step->dt);
    damper->lag = rtk_close_gap(rtk_decay_over(damping, step->dt), damper->lag + move, travel);
    damper->goal = goal;
    return goal - damper->lag;
}

float rtk_damp_number(rtk_number_damper *damper, float goal, float damping,
                      const rtk_camera_step *step) {
    return follow_number(damper, goal, goal - damper->goal, damping, step);
}

float rtk_damp_cyclic(rtk_number_damper *damper, float goal, float period, float damping,
                      const rtk_camera_step *step) {
    return follow_number(damper, goal, remainderf(goal - damper->goal, period), damping, step);
}

/* ---- Springs ---- */

static const rtk_field spring_fields[] = {
    RTK_FLOAT(rtk_damped_spring, value, ""),
    RTK_FLOAT(rtk_damped_spring, speed, ""),
};

const rtk_struct rtk_damped_spring_table = {RTK_STRUCT("spring", rtk_damped_spring, spring_fields)};

float rtk_damped_spring_toward(rtk_damped_spring *spring, float goal, float time, double dt) {
    const double settles = 6.638352068; /* (1 + x) / exp(x) is 1% at this x. */
    double gap = spring->value - goal;
    if (time <= 0 || fabs(gap) + fabsf(spring->speed) < 1e-4) {
        *spring = (rtk_damped_spring){goal, 0};
        return goal;
    }
    double rate = settles / time, left = rtk_exp(-rate * dt);
    double drift = (spring->speed + rate * gap) * dt;
    *spring = (rtk_damped_spring){(float)(goal + (gap + drift) * left),
                                  (float)((spring->speed - rate * drift) * left)};
    return spring->value;
}

/* ---- Rotations ---- */

static const rtk_field turn_damper_fields[] = {
    RTK_QUAT(rtk_turn_damper, goal, ""),
    RTK_VEC3(rtk_turn_damper, speed, ""),
    RTK_VEC3(rtk_turn_damper, lag, ""),
};

const rtk_struct rtk_turn_damper_table = {
    RTK_STRUCT("turn damper", rtk_turn_damper, turn_damper_fields)};

rtk_vec3 rtk_turn_vector(rtk_quat rotation) {
    rtk_vec3 axis = {rotation.x, rotation.y, rotation.z};
    double sine = rtk_vec3_exact_length(axis);
    if (sine == 0)
        return RTK_ZERO;
    double angle = 2 * rtk_atan2(sine, fabsf(rotation.w));
    return rtk_vec3_scale(axis, (float)((rotation.w < 0 ? -angle : angle) / sine));
}

rtk_quat rtk_turn_by(rtk_vec3 vector) {
    return rtk_quat_axis_angle(vector, rtk_degrees(rtk_vec3_exact_length(vector)));
}

rtk_quat rtk_damp_rotation(rtk_turn_damper *damper, rtk_quat goal, float damping,
                           const rtk_camera_step *step) {
    bool at_rest = rtk_quat_equal(goal, damper->goal) && rtk_vec3_equal(damper->lag, RTK_ZERO);
    if (step->snap || step->warped || damping <= 0 || at_rest) {
        *damper = (rtk_turn_damper){.goal = goal};
        return goal;
    }
    rtk_quat turn = rtk_quat_equal(goal, damper->goal)
                        ? RTK_IDENTITY
                        : rtk_quat_mul(goal, rtk_quat_inverse(damper->goal));
    rtk_vec3 travel = travel_of(rtk_turn_vector(turn), &damper->speed, step->dt);
    rtk_vec3 gap = rtk_turn_vector(rtk_quat_mul(turn, rtk_turn_by(damper->lag)));
    damper->lag = close_gaps((rtk_vec3){damping, damping, damping}, step->dt, gap, travel);
    damper->goal = goal;
    return rtk_quat_normalize(rtk_quat_mul(rtk_quat_inverse(rtk_turn_by(damper->lag)), goal));
}
