#include "animation/sampling/gait_trail.h"

#include "animation/sampling/root_path.h"
#include "animation/sampling/sole.h"
#include "base/order.h"

#include <stdlib.h>

enum { STEPS_A_SECOND = 120, MOST_STEPS = 1 << 19 };
/* Velocities are taken over this many steps on either side, which hides a capture's jitter. */
enum { VELOCITY_REACH = 2 };

/* These are in leg lengths a second. A foot that is slower than the first stands, even when the
 * body does. One that is slower than the second stands at any height, as on a stair. */
static const float creeping = 0.3F, motionless = 0.12F;

/* ---- Tracing ---- */

static rtk_trail_frame frame_at(const rtk_binding *binding, double time, float ball_height,
                                float *pose) {
    const rtk_avatar *avatar = binding->model->avatar;
    const rtk_skeleton *skeleton = &binding->model->skeleton;
    rtk_binding_sample(binding, rtk_fastest_kernels(), time, pose);
    rtk_trail_frame frame;
    frame.points[RTK_GAIT_HIPS] =
        rtk_place_joint(skeleton, pose, avatar->joints[RTK_HIPS], RTK_NO_INDEX).position;
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_transform ankle = rtk_place_joint(
            skeleton, pose, avatar->joints[rtk_sided(RTK_FOOT, side)], RTK_NO_INDEX);
        rtk_vec3 ball = rtk_ball_of_foot(avatar, pose, side, &ankle);
        frame.points[RTK_GAIT_ANKLE + side] =
            rtk_vec3_add_scaled(ankle.position, RTK_Y, -avatar->ankle_height);
        frame.points[RTK_GAIT_BALL + side] = rtk_vec3_add_scaled(ball, RTK_Y, -ball_height);
    }
    if (binding->root_path) {
        rtk_transform entity = rtk_travel_transform(rtk_root_place(binding->root_path, time));
        for (int point = 0; point < RTK_GAIT_POINTS; point++)
            frame.points[point] = rtk_transform_point(&entity, frame.points[point]);
    }
    return frame;
}

/* Adding zero makes the two zeros one. */
static float quantile(float *values, uint32_t count, double share) {
    qsort(values, count, sizeof *values, rtk_by_float);
    return values[(uint32_t)((count - 1) * share)] + 0.0F;
}

static float height_of_foot(const rtk_trail *self, uint32_t frame, rtk_side side) {
    const rtk_vec3 *points = self->frames[frame].points;
    return rtk_minf(points[RTK_GAIT_ANKLE + side].y, points[RTK_GAIT_BALL + side].y);
}

/* The floor is the model's own unless the clip shows another. Feet that dip a little only sink into
 * it. Far from it, feet that stay in one place and keep to no level are flying or swimming. */
static float find_floor(const rtk_trail *self) {
    for (uint32_t i = 0; i <= self->steps; i++)
        self->scratch[i] =
            rtk_minf(height_of_foot(self, i, RTK_LEFT), height_of_foot(self, i, RTK_RIGHT));
    float low = quantile(self->scratch, self->steps + 1, 0.1);
    if (fabsf(low) < 0.1F * self->leg_length)
        return rtk_maxf(low, 0);
    bool is_level = quantile(self->scratch, self->steps + 1, 0.25) - low < self->clearance / 4;
    return is_level || rtk_trail_distance(self) > 0 ? low : -INFINITY;
}

bool rtk_trail_open(rtk_trail *self, const rtk_allocator *allocator, const rtk_binding *binding,
                    double duration) {
    const rtk_avatar *avatar = binding->model->avatar;
    uint32_t steps = (uint32_t)rtk_clamp(floor(duration * STEPS_A_SECOND + 0.5), 1, MOST_STEPS);
    *self = (rtk_trail){.steps = steps,
                        .step_seconds = duration / steps,
                        .leg_length = avatar->leg_length,
                        .clearance = rtk_foot_clearance(avatar)};
    self->frames = rtk_allocate(allocator, steps + 1, sizeof *self->frames);
    self->scratch = rtk_allocate(allocator, steps + 1, 2 * sizeof *self->scratch);
    float *pose = rtk_allocate(allocator, binding->model->skeleton.layout.size, sizeof *pose);
    bool has_room = self->frames && self->scratch && pose;
    if (has_room) {
        float ball_height = rtk_ball_height(avatar);
        for (uint32_t i = 0; i <= steps; i++)
            self->frames[i] = frame_at(binding, duration * i / steps, ball_height, pose);
        self->floor = find_floor(self);
    }
    rtk_free(allocator, pose);
    return has_room;
}

void rtk_trail_close(rtk_trail *self, const rtk_allocator *allocator) {
    rtk_free(allocator, self->frames);
    rtk_free(allocator, self->scratch);
}

/* ---- The body ---- */

static rtk_vec3 level(rtk_vec3 vector) {
    return (rtk_vec3){vector.x, 0, vector.z};
}

static rtk_vec3 moved(const rtk_trail *self, int point, uint32_t from, uint32_t to) {
    return rtk_vec3_sub(self->frames[to].points[point], self->frames[from].points[point]);
}

rtk_vec3 rtk_trail_travel(const rtk_trail *self) {
    return level(moved(self, RTK_GAIT_HIPS, 0, self->steps));
}

/* Chords of about a stride's time follow the path, and not the sway from foot to foot. */
float rtk_trail_distance(const rtk_trail *self) {
    const double chord_seconds = 1.2;
    uint32_t chords =
        (uint32_t)rtk_clamp(self->steps * self->step_seconds / chord_seconds, 1, self->steps);
    float distance = 0, farthest = 0;
    for (uint32_t i = 1, from = 0; i <= chords; i++) {
        uint32_t to = (uint32_t)((uint64_t)self->steps * i / chords);
        distance += rtk_vec3_length(level(moved(self, RTK_GAIT_HIPS, from, to)));
        farthest = rtk_maxf(farthest, rtk_vec3_length(level(moved(self, RTK_GAIT_HIPS, 0, to))));
        from = to;
    }
    return farthest > 0.3F * self->leg_length ? distance : 0;
}

bool rtk_trail_is_cycle(const rtk_trail *self) {
    rtk_vec3 hips = moved(self, RTK_GAIT_HIPS, 0, self->steps);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        const rtk_vec3 *first = self->frames[0].points, *last = self->frames[self->steps].points;
        int ankle = RTK_GAIT_ANKLE + side;
        /* Distances and heights stay the same in a cycle that turns. */
        float reach = rtk_vec3_length(level(rtk_vec3_sub(last[ankle], last[RTK_GAIT_HIPS]))) -
                      rtk_vec3_length(level(rtk_vec3_sub(first[ankle], first[RTK_GAIT_HIPS])));
        float rise = last[ankle].y - first[ankle].y - hips.y;
        if (fabsf(reach) + fabsf(rise) > 0.2F * self->leg_length)
            return false;
    }
    return true;
}

/* ---- The feet ---- */

static rtk_vec3 velocity_of(const rtk_trail *self, int point, uint32_t frame) {
    uint32_t from = frame > VELOCITY_REACH ? frame - VELOCITY_REACH : 0;
    uint32_t to = frame + VELOCITY_REACH < self->steps ? frame + VELOCITY_REACH : self->steps;
    double seconds = (to - from) * self->step_seconds;
    return seconds > RTK_TIME_TOLERANCE
               ? rtk_vec3_scale(moved(self, point, from, to), (float)(1 / seconds))
               : RTK_ZERO;
}

/* A foot rolls from its heel to its ball, and only the end that bears it stands still. */
static int bearing_point(const rtk_trail *self, uint32_t frame, rtk_side side) {
    const rtk_vec3 *points = self->frames[frame].points;
    bool on_heel =
        points[RTK_GAIT_ANKLE + side].y + self->clearance / 4 < points[RTK_GAIT_BALL + side].y;
    return (on_heel ? RTK_GAIT_ANKLE : RTK_GAIT_BALL) + side;
}

static bool is_low(const rtk_trail *self, uint32_t frame, rtk_side side, float clearances) {
    return height_of_foot(self, frame, side) < self->floor + clearances * self->clearance;
}

/* The median leaves out the moments in which a low foot lands, skids or leaves. */
static rtk_vec3 implied_by(const rtk_trail *self, rtk_side side) {
    float *along_x = self->scratch, *along_z = along_x + self->steps + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i <= self->steps; i++) {
        float above_other = height_of_foot(self, i, side) - height_of_foot(self, i, !side);
        if (above_other > 0 || !is_low(self, i, side, 0.5F))
            continue;
        rtk_vec3 velocity = velocity_of(self, bearing_point(self, i, side), i);
        along_x[count] = -velocity.x;
        along_z[count++] = -velocity.z;
    }
    return count ? (rtk_vec3){quantile(along_x, count, 0.5), 0, quantile(along_z, count, 0.5)}
                 : RTK_ZERO;
}

/* Feet that disagree about the ground are only shuffling. */
rtk_vec3 rtk_trail_implied_velocity(const rtk_trail *self) {
    rtk_vec3 left = implied_by(self, RTK_LEFT), right = implied_by(self, RTK_RIGHT);
    rtk_vec3 mean = rtk_vec3_lerp(left, right, 0.5F);
    float speed = rtk_vec3_length(mean);
    bool agree = rtk_vec3_distance(left, right) < 0.75F * speed;
    return agree && speed > motionless * self->leg_length ? mean : RTK_ZERO;
}

bool rtk_trail_is_planted(const rtk_trail *self, uint32_t frame, rtk_side side, rtk_vec3 implied) {
    rtk_vec3 slip =
        rtk_vec3_add(velocity_of(self, bearing_point(self, frame, side), frame), implied);
    rtk_vec3 body = rtk_vec3_add(level(velocity_of(self, RTK_GAIT_HIPS, frame)), implied);
    float speed = rtk_vec3_length(body), least = creeping * self->leg_length;
    if (!is_low(self, frame, side, 1))
        return speed > least && rtk_vec3_length(slip) < motionless * self->leg_length;
    /* A swinging foot overtakes the body. One that slips backwards is still pushing it. */
    rtk_vec3 ahead = rtk_vec3_unit_or(body, RTK_ZERO);
    float backwards = rtk_clampf(-rtk_vec3_dot(slip, ahead), 0, speed);
    slip = rtk_vec3_add_scaled(level(slip), ahead, backwards);
    return rtk_vec3_length(slip) < rtk_maxf(least, speed / 2);
}
