#include "animation/sampling/pose_offsets.h"

/* These are the values of one step of a packed turn and of its velocity. */
static const float turn_unit = 1.0F / INT16_MAX, velocity_unit = 16.0F / INT16_MAX;

/* ---- Measuring ---- */

static rtk_quat rotation_at(const float *pose, size_t joint) {
    rtk_quat rotation;
    memcpy(&rotation, pose + 4 * joint, sizeof rotation);
    return rotation;
}

static rtk_quat on_side_of(rtk_quat q, rtk_quat side) {
    return rtk_quat_dot(q, side) < 0 ? (rtk_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* The turn is in the parent's space, and takes the short way. */
static rtk_quat turn_from(const float *start, const float *end, size_t joint) {
    rtk_quat undone = rtk_quat_inverse(rotation_at(start, joint));
    return on_side_of(rtk_quat_mul(rotation_at(end, joint), undone), RTK_IDENTITY);
}

static rtk_vec3 turn_vector(rtk_quat turn) {
    return rtk_vec3_scale((rtk_vec3){turn.x, turn.y, turn.z}, 1 / (1 + turn.w));
}

static rtk_quat turn_in_a_step(const rtk_moving_pose *pose, size_t joint) {
    rtk_quat first = turn_from(pose->near[0], pose->near[1], joint);
    rtk_quat second = turn_from(pose->near[1], pose->near[2], joint);
    bool first_is_shorter =
        rtk_vec3_length(turn_vector(first)) < rtk_vec3_length(turn_vector(second));
    return first_is_shorter ? first : second;
}

static rtk_vec3 vector_at(const float *floats, bool is_scalar) {
    return is_scalar ? (rtk_vec3){floats[0], 0, 0} : (rtk_vec3){floats[0], floats[1], floats[2]};
}

static rtk_vec3 move_from(const float *start, const float *end, size_t place, bool is_scalar) {
    return rtk_vec3_sub(vector_at(end + place, is_scalar), vector_at(start + place, is_scalar));
}

static rtk_vec3 move_in_a_step(const rtk_moving_pose *pose, size_t place, bool is_scalar) {
    rtk_vec3 first = move_from(pose->near[0], pose->near[1], place, is_scalar);
    rtk_vec3 second = move_from(pose->near[1], pose->near[2], place, is_scalar);
    return rtk_vec3_length(first) < rtk_vec3_length(second) ? first : second;
}

/* Two poses that are this near for their speed differ only by rounding. If that counted as an
 * offset, its sign would decide whether the velocity is kept or is stopped short of an
 * overshoot. */
static rtk_vec3 without_rounding(rtk_vec3 offset, rtk_vec3 velocity) {
    const float seconds = 2e-4F;
    return rtk_vec3_length(offset) < rtk_vec3_length(velocity) * seconds ? RTK_ZERO : offset;
}

/* It returns whether anything is left of the vector. */
static bool pack(rtk_vec3 v, float unit, int16_t out[3]) {
    const float parts[3] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++)
        out[i] = (int16_t)floorf(rtk_clampf(parts[i] / unit, -INT16_MAX, INT16_MAX) + 0.5F);
    return out[0] || out[1] || out[2];
}

static bool are_alike(const rtk_moving_pose *a, const rtk_moving_pose *b, size_t place,
                      size_t count) {
    for (size_t i = place; i < place + count; i++) {
        if (a->now[i] != b->now[i] || a->near[1][i] != b->near[1][i])
            return false;
    }
    return true;
}

bool rtk_measure_turn(const rtk_moving_pose *from, const rtk_moving_pose *to, uint32_t joint,
                      rtk_turn_offset *out) {
    if (are_alike(from, to, 4 * (size_t)joint, 4))
        return false;
    rtk_quat now = turn_from(to->now, from->now, joint);
    rtk_quat later = rtk_quat_mul(rtk_quat_mul(turn_in_a_step(from, joint), now),
                                  rtk_quat_inverse(turn_in_a_step(to, joint)));
    rtk_vec3 offset = turn_vector(now);
    rtk_vec3 velocity = rtk_vec3_scale(rtk_vec3_sub(turn_vector(on_side_of(later, now)), offset),
                                       (float)(1 / RTK_OFFSET_STEP));
    if (!rtk_vec3_finite(offset) || !rtk_vec3_finite(velocity))
        return false;
    *out = (rtk_turn_offset){.joint = (uint16_t)joint};
    bool turns = pack(without_rounding(offset, velocity), turn_unit, out->turn);
    bool moves = pack(velocity, velocity_unit, out->velocity);
    return turns || moves;
}

bool rtk_measure_vector(const rtk_pose_layout *layout, const rtk_moving_pose *from,
                        const rtk_moving_pose *to, uint32_t place, rtk_vector_offset *out) {
    bool is_scalar = rtk_place_stride(layout, place) == 1;
    if (are_alike(from, to, place, is_scalar ? 1 : 3))
        return false;
    rtk_vec3 offset = move_from(to->now, from->now, place, is_scalar);
    rtk_vec3 step =
        rtk_vec3_sub(move_in_a_step(from, place, is_scalar), move_in_a_step(to, place, is_scalar));
    rtk_vec3 velocity = rtk_vec3_scale(step, (float)(1 / RTK_OFFSET_STEP));
    *out = (rtk_vector_offset){place, without_rounding(offset, velocity), velocity};
    /* Exporters leave noise in the last digits even of a bone whose length never changes. */
    float noise = 2e-6F + 2e-5F * rtk_vec3_length(vector_at(to->now + place, is_scalar));
    return rtk_vec3_finite(offset) && rtk_vec3_finite(velocity) &&
           (rtk_vec3_length(offset) > noise || rtk_vec3_length(step) > noise / 16);
}

/* ---- Dying away ---- */

double rtk_share_left(double progress) {
    double u = rtk_clamp(progress, 0, 1), left = 1 - u;
    return left * left * left * (1 + u * (3 + 6 * u));
}

double rtk_share_left_integral(double progress) {
    double u = rtk_clamp(progress, 0, 1);
    return u - u * u * u * u * (2.5 + u * (u - 3));
}

/* The share that is left of an offset which begins to close at `rate` shares a second. It is a
 * quintic that never passes 0: when the offset closes fast it brakes from the start, and when even
 * that is not enough it ends early. */
static float closing_share(float rate, rtk_offset_decay decay) {
    const float steepest = 5;
    float slope = rtk_minf(rate * decay.duration, steepest);
    float u = rtk_minf(decay.seconds * rtk_maxf(1 / decay.duration, rate / steepest), 1);
    float stiff = slope - 4, left = 1 - u;
    float bend = rtk_lerpf(rtk_maxf(6 - 3 * slope, stiff), stiff, decay.stiffness);
    return left * left * left * (1 + u * (3 - slope + bend * u));
}

/* How far a velocity of 1 has carried an offset that it must bring back to where it began. */
static float swing_of(rtk_offset_decay decay) {
    float u = rtk_minf(decay.seconds / decay.swing, 1), left = 1 - u;
    return decay.seconds * left * left * left * (1 + (3 - 4 * decay.stiffness) * u);
}

static rtk_vec3 decayed(rtk_vec3 offset, rtk_vec3 velocity, rtk_offset_decay decay, float swing) {
    if (decay.seconds <= 0)
        return rtk_vec3_scale(rtk_vec3_add_scaled(offset, velocity, decay.seconds), decay.scale);
    float square = rtk_vec3_dot(offset, offset), inwards = -rtk_vec3_dot(offset, velocity);
    float rate = inwards > 0 && square > 0 ? inwards / square : 0;
    rtk_vec3 sideways = rtk_vec3_add_scaled(velocity, offset, rate);
    rtk_vec3 left = rtk_vec3_scale(offset, closing_share(rate, decay));
    return rtk_vec3_scale(rtk_vec3_add_scaled(left, sideways, swing), decay.scale);
}

static rtk_vec3 unpack(const int16_t parts[3], float unit) {
    return rtk_vec3_scale((rtk_vec3){parts[0], parts[1], parts[2]}, unit);
}

void rtk_add_turn_offsets(const rtk_skeleton *skeleton, const rtk_turn_offset *offsets,
                          uint32_t count, rtk_offset_decay decay, float *pose) {
    float swing = swing_of(decay);
    for (const rtk_turn_offset *each = offsets; count > 0; each++, count--) {
        if (each->joint >= skeleton->joint_count)
            continue;
        rtk_vec3 v = decayed(unpack(each->turn, turn_unit), unpack(each->velocity, velocity_unit),
                             decay, swing);
        float twice = 2 / (1 + rtk_vec3_dot(v, v));
        rtk_quat turned = rtk_quat_mul((rtk_quat){v.x * twice, v.y * twice, v.z * twice, twice - 1},
                                       rotation_at(pose, each->joint));
        memcpy(pose + 4 * (size_t)each->joint, &turned, sizeof turned);
    }
}

void rtk_add_vector_offsets(const rtk_skeleton *skeleton, const rtk_vector_offset *offsets,
                            uint32_t count, rtk_offset_decay decay, float *pose) {
    const rtk_pose_layout *layout = &skeleton->layout;
    float swing = swing_of(decay);
    for (const rtk_vector_offset *each = offsets; count > 0; each++, count--) {
        rtk_vec3 v = decayed(each->offset, each->velocity, decay, swing);
        if (each->place < layout->positions || each->place >= layout->spare || !rtk_vec3_finite(v))
            continue;
        pose[each->place] += v.x;
        if (rtk_place_stride(layout, each->place) > 1) {
            pose[each->place + 1] += v.y;
            pose[each->place + 2] += v.z;
        }
    }
}
