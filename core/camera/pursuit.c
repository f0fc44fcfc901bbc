#include "camera/pursuit.h"

#include "world/store.h"

#define ACCELERATION 120.0F /* In m/s², beyond what the camera would do with no solids. */
#define TURN_RATE 240.0F    /* In degrees a second round the target, likewise. */
#define BODY_RADIUS 0.6F    /* It goes round its target at this many metres, if there is room. */
#define TRAIL_SPACING 0.6F  /* In metres. */
#define GIVE_UP_AFTER 0.5F  /* In seconds. */

static const rtk_field pursuit_fields[] = {
    RTK_STATE_POINT(rtk_pursuit, position), RTK_STATE(rtk_pursuit, velocity),
    RTK_STATE_POINT(rtk_pursuit, goal),     RTK_STATE(rtk_pursuit, free_velocity),
    RTK_STATE_POINT(rtk_pursuit, trail),    RTK_STATE(rtk_pursuit, lost_for),
    RTK_STATE_POINT(rtk_pursuit, target),
};

const rtk_struct rtk_pursuit_table = {RTK_STRUCT("pursuit", rtk_pursuit, pursuit_fields)};

void rtk_pursuit_restart(rtk_pursuit *self, const rtk_chase *chase) {
    *self = (rtk_pursuit){.position = chase->goal, .goal = chase->goal, .target = chase->target};
    for (int i = 0; i < RTK_TRAIL_POINTS; i++)
        self->trail[i] = chase->target;
}

static void lay_trail(rtk_pursuit *self, rtk_vec3 target) {
    if (rtk_vec3_distance(self->trail[0], target) < TRAIL_SPACING)
        return;
    memmove(self->trail + 1, self->trail, sizeof self->trail - sizeof *self->trail);
    self->trail[0] = target;
}

/* A slimmer probe looks for the way, since a slide gets round any edge that the camera grazes. */
static bool is_open(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to) {
    rtk_probe slim = *probe;
    slim.radius *= 0.6F;
    return !rtk_probe_cast(&slim, from, to).found;
}

/* This finds the point nearest the goal, on the line from the target, that the camera can reach. */
static bool find_direct_way(rtk_vec3 at, const rtk_probe *probe, const rtk_chase *chase,
                            rtk_vec3 *out) {
    enum { STOPS = 4 };
    *out = chase->goal;
    if (rtk_vec3_distance(rtk_probe_slide(probe, at, *out), *out) <= probe->radius)
        return true;
    for (int i = 0; i <= STOPS; i++) {
        rtk_vec3 point = rtk_vec3_lerp(chase->goal, chase->target, (float)i / STOPS);
        if (rtk_vec3_distance(at, point) > probe->radius && is_open(probe, at, point)) {
            *out = point;
            return true;
        }
    }
    return false;
}

/* The trail is of no use once the camera is at the newest point of it that it can reach. */
static bool find_trail(const rtk_pursuit *self, const rtk_probe *probe, rtk_vec3 *out) {
    for (int i = 0; i < RTK_TRAIL_POINTS; i++) {
        if (rtk_vec3_distance(self->position, self->trail[i]) <= probe->radius)
            break;
        if (is_open(probe, self->position, self->trail[i])) {
            *out = self->trail[i];
            return true;
        }
    }
    return false;
}

/* This finds a place to the side or above from which the way to the target is open. */
static bool find_side_step(rtk_vec3 at, const rtk_probe *probe, const rtk_chase *chase,
                           rtk_vec3 *out) {
    rtk_vec3 right =
        rtk_vec3_unit_or(rtk_vec3_cross(rtk_vec3_sub(chase->target, at), chase->up), RTK_X);
    const rtk_vec3 sides[] = {right, rtk_vec3_scale(right, -1), chase->up};
    for (int metres = 1; metres <= 4; metres *= 2) {
        for (size_t i = 0; i < RTK_COUNT(sides); i++) {
            rtk_vec3 point = rtk_vec3_add_scaled(at, sides[i], (float)metres);
            if (is_open(probe, point, chase->target) && is_open(probe, at, point)) {
                *out = point;
                return true;
            }
        }
    }
    return false;
}

/* A roundabout way may lead nowhere, so it only makes the camera give up later. */
static rtk_vec3 find_waypoint(rtk_pursuit *self, const rtk_probe *probe, const rtk_chase *chase) {
    rtk_vec3 point;
    if (find_direct_way(self->position, probe, chase, &point))
        self->lost_for = 0;
    else if ((chase->free_distance > 0 && find_trail(self, probe, &point)) ||
             find_side_step(self->position, probe, chase, &point))
        self->lost_for += chase->dt / 3;
    else
        self->lost_for += chase->dt;
    return point;
}

static rtk_vec3 at_most(rtk_vec3 v, float limit) {
    float length = rtk_vec3_length(v);
    return length > limit ? rtk_vec3_scale(v, limit / length) : v;
}

/* A camera that faces its target would spin if it took a short cut through it, or close past it. */
static rtk_vec3 go_round(const rtk_pursuit *self, const rtk_chase *chase, rtk_vec3 next) {
    rtk_vec3 up = chase->up, arm = rtk_vec3_sub(next, chase->target);
    rtk_vec3 was = rtk_vec3_flatten(rtk_vec3_sub(self->position, self->target), up);
    rtk_vec3 level = rtk_vec3_flatten(arm, up);
    float final = rtk_vec3_length(rtk_vec3_flatten(rtk_vec3_sub(chase->goal, chase->target), up));
    float least = rtk_minf(rtk_minf(BODY_RADIUS, final), rtk_vec3_length(was) + 3 * chase->dt);
    double turn = rtk_degrees(
        rtk_atan2(rtk_vec3_dot(rtk_vec3_cross(was, level), up), rtk_vec3_dot(was, level)));
    double most = TURN_RATE * chase->dt +
                  rtk_degrees(rtk_vec3_length(chase->free_move) / chase->free_distance);
    if (rtk_vec3_length(was) < 0.01F || (fabs(turn) <= most && rtk_vec3_length(level) >= least))
        return next;
    rtk_quat allowed = rtk_quat_axis_angle(up, rtk_clamp(turn, -most, most));
    rtk_vec3 way = rtk_quat_rotate(allowed, rtk_vec3_unit_or(was, RTK_ZERO));
    return rtk_vec3_add_scaled(rtk_vec3_sub(next, level), way,
                               rtk_maxf(rtk_vec3_dot(level, way), least));
}

/* It speeds up evenly, and slows down in time to stop at the goal. */
static rtk_vec3 steer(const rtk_pursuit *self, const rtk_chase *chase, rtk_vec3 waypoint,
                      float longest) {
    float dt = chase->dt;
    float goal_move = rtk_vec3_distance(self->goal, chase->goal);
    float gap = rtk_maxf(rtk_vec3_distance(self->position, chase->goal) - goal_move, 0);
    rtk_vec3 move = at_most(rtk_vec3_sub(waypoint, self->position),
                            rtk_minf(longest, goal_move + sqrtf(ACCELERATION * gap) * dt));
    rtk_vec3 coasting = rtk_vec3_scale(self->velocity, dt);
    float free_change =
        rtk_vec3_distance(chase->free_move, rtk_vec3_scale(self->free_velocity, dt));
    rtk_vec3 change = at_most(rtk_vec3_sub(move, coasting), ACCELERATION * dt * dt + free_change);
    rtk_vec3 next = rtk_vec3_add(self->position, at_most(rtk_vec3_add(coasting, change), longest));
    if (chase->free_distance > 0)
        next = go_round(self, chase, next);
    return rtk_vec3_add(self->position, at_most(rtk_vec3_sub(next, self->position), longest));
}

static void arrive(rtk_pursuit *self, const rtk_chase *chase, rtk_vec3 next) {
    lay_trail(self, chase->target);
    if (chase->dt > 0) {
        self->velocity = rtk_vec3_scale(rtk_vec3_sub(next, self->position), 1 / chase->dt);
        self->free_velocity = rtk_vec3_scale(chase->free_move, 1 / chase->dt);
    }
    self->position = next;
    self->goal = chase->goal;
    self->target = chase->target;
}

void rtk_pursuit_keep_up(rtk_pursuit *self, const rtk_chase *chase) {
    arrive(self, chase, chase->goal);
}

bool rtk_pursue(rtk_pursuit *self, const rtk_probe *probe, const rtk_chase *chase) {
    rtk_vec3 start = self->position, next = chase->goal;
    if (!rtk_probe_push_out(probe, &self->position))
        return false;

    float longest = rtk_maxf(chase->max_speed * chase->dt, rtk_vec3_length(chase->free_move));
    bool is_free = chase->is_undisturbed && rtk_vec3_equal(self->position, self->goal) &&
                   rtk_vec3_distance(start, next) <= longest + RTK_TOO_CLOSE &&
                   !rtk_probe_cast(probe, start, next).found;
    if (is_free) {
        self->lost_for = 0;
    } else {
        next = steer(self, chase, find_waypoint(self, probe, chase), longest);
        if (rtk_vec3_distance(next, chase->goal) < 1e-4F || rtk_is_rounding(next, chase->goal))
            next = chase->goal;
        next = rtk_probe_slide(probe, self->position, next);
    }
    arrive(self, chase, next);
    return self->lost_for < GIVE_UP_AFTER && rtk_vec3_finite(next);
}
