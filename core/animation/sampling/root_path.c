/* Following a root path. */
#include "animation/sampling/root_path.h"

#include "animation/model/placing.h"

rtk_travel rtk_travel_then(rtk_travel first, rtk_travel second) {
    return rtk_chord_add(first, rtk_travel_turned(second, rtk_heading_of(first.yaw)), 1);
}

rtk_travel rtk_travel_inverse(rtk_travel travel) {
    return rtk_travel_then((rtk_travel){.yaw = -travel.yaw},
                           (rtk_travel){-travel.x, -travel.y, -travel.z, 0});
}

rtk_transform rtk_travel_transform(rtk_travel travel) {
    return (rtk_transform){{(float)travel.x, (float)travel.y, (float)travel.z},
                           travel.yaw != 0 ? rtk_quat_axis_angle(RTK_Y, travel.yaw) : RTK_IDENTITY,
                           RTK_ONE};
}

/* A place, and the step that it follows. */
typedef struct waypoint {
    rtk_travel place;
    const rtk_root_step *step;
} waypoint;

/* The time is not negative, and is below the duration. */
static inline waypoint waypoint_within(const rtk_root_path *path, double time) {
    double along = time * path->steps_a_second;
    int32_t index = (int32_t)along, last = (int32_t)path->step_count - 1;
    index = index < last ? index : last;
    const rtk_root_step *step = &path->steps[index];
    const rtk_travel a = step[0].place, b = step[1].place;
    rtk_travel between = {b.x - a.x, b.y - a.y, b.z - a.z, b.yaw - a.yaw};
    return (waypoint){rtk_chord_add(a, between, along - index), step};
}

static inline waypoint waypoint_at(const rtk_root_path *path, double time) {
    if (time < path->duration)
        return waypoint_within(path, rtk_max(time, 0));
    const rtk_root_step *end = &path->steps[path->step_count];
    return (waypoint){end->place, end};
}

static inline rtk_heading half_of_yaw_near(const rtk_root_step *step, double yaw) {
    return rtk_heading_sum(step->half_yaw, rtk_heading_of((yaw - step->place.yaw) / 2));
}

/* Gives the heading that undoes the whole of a yaw. */
static inline rtk_heading undoing(rtk_heading half) {
    half.sine = -half.sine;
    return rtk_heading_sum(half, half);
}

rtk_travel rtk_root_place(const rtk_root_path *path, double time) {
    return waypoint_at(path, time).place;
}

/* By squaring, since a tick may hold any number of laps. */
rtk_travel rtk_travel_repeated(rtk_travel lap, double times) {
    rtk_travel total = {0};
    if (times < 0)
        lap = rtk_travel_inverse(lap);
    for (uint64_t left = (uint64_t)rtk_min(fabs(times), 0x1p52); left; left /= 2) {
        if (left % 2)
            total = rtk_travel_then(total, lap);
        lap = rtk_travel_then(lap, lap);
    }
    return total;
}

rtk_travel rtk_root_travel(const rtk_root_path *path, double from, double to, double laps,
                           double start, double stop) {
    rtk_travel travel = rtk_travel_inverse(rtk_root_place(path, from));
    if (laps != 0) {
        rtk_travel lap = rtk_travel_then(rtk_root_place(path, stop),
                                         rtk_travel_inverse(rtk_root_place(path, start)));
        travel = rtk_travel_then(travel, rtk_travel_repeated(lap, laps));
    }
    return rtk_travel_then(travel, rtk_root_place(path, to));
}

rtk_travel rtk_clip_travel(const rtk_root_path *path, bool loops, double from, double to) {
    if (!path || path->duration == 0 || from == to)
        return (rtk_travel){0};
    double length = path->duration;
    if (!loops && rtk_clamp(from, 0, length) == rtk_clamp(to, 0, length))
        return (rtk_travel){0};
    double first = loops ? floor(from / length) : 0, last = loops ? floor(to / length) : 0;
    return rtk_root_travel(path, from - first * length, to - last * length, last - first, 0,
                           length);
}

rtk_travel rtk_clip_chord(const rtk_root_path *path, bool loops, double from, double to) {
    if (!path)
        return (rtk_travel){0};
    double length = path->duration, laps = from / length;
    double lap_start = loops && fabs(laps) < INT32_MAX ? ((int32_t)laps - (laps < 0)) * length : 0;
    double first = from - lap_start, last = to - lap_start;
    if (!(rtk_min(first, last) >= 0 && rtk_max(first, last) < length))
        return rtk_chord_of(rtk_clip_travel(path, loops, from, to));
    /* Within one lap, the chord is the difference of two places, seen from the yaw between them. */
    waypoint start = waypoint_within(path, first);
    rtk_travel change = rtk_chord_add(waypoint_within(path, last).place, start.place, -1);
    return rtk_travel_turned(
        change, undoing(half_of_yaw_near(start.step, start.place.yaw + change.yaw / 2)));
}

/* ---- Taking the travel out of a pose ---- */

rtk_root_space rtk_root_space_in(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    rtk_transform parent =
        rtk_place_joint(skeleton, pose, rtk_joint_parent(skeleton, joint), RTK_NO_INDEX);
    rtk_quat back = rtk_quat_inverse(parent.rotation);
    rtk_vec3 y = rtk_quat_rotate(back, RTK_Y);
    rtk_quat up = rtk_quat_reflect((rtk_quat){y.x, y.y, y.z, 0}, parent.scale);
    rtk_root_space space = {.origin = {parent.position.x, parent.position.y, parent.position.z},
                            .about_up = {{0, up.z, -up.y, -up.x},
                                         {-up.z, 0, up.x, -up.y},
                                         {up.y, -up.x, 0, -up.z},
                                         {up.x, up.y, up.z, 0}}};
    parent.position = RTK_ZERO;
    const rtk_vec3 axes[] = {RTK_X, RTK_Y, RTK_Z};
    for (size_t i = 0; i < 3; i++) {
        rtk_vec3 to = rtk_transform_point(&parent, axes[i]);
        rtk_vec3 from = rtk_transform_inverse_point(&parent, axes[i]);
        memcpy(space.to_model[i], &to, sizeof to);
        memcpy(space.from_model[i], &from, sizeof from);
    }
    return space;
}

static void remove_in(const rtk_root_space *space, const rtk_pose_travel *travel,
                      float *restrict rotation, float *restrict position) {
    const float(*to)[4] = space->to_model, (*from)[4] = space->from_model;
    const float(*up)[4] = space->about_up, *origin = space->origin;

    const float p[] = {position[0], position[1], position[2]};
    const float place[] = {travel->x, travel->y, travel->z, 0};
    float seen[4];
    RTK_UNROLL(1)
    for (size_t i = 0; i < 4; i++)
        seen[i] = (to[0][i] * p[0] + to[1][i] * p[1]) + (to[2][i] * p[2] + origin[i]) - place[i];
    float x = (travel->back_cosine * seen[0] + travel->back_sine * seen[2]) - origin[0];
    float z = (travel->back_cosine * seen[2] - travel->back_sine * seen[0]) - origin[2];
    float y = seen[1] - origin[1];
    RTK_UNROLL(1)
    for (size_t i = 0; i < 4; i++)
        position[i] = (from[0][i] * x + from[1][i] * y) + from[2][i] * z;
    position[3] = 1;

    const float q[] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    RTK_UNROLL(1)
    for (size_t i = 0; i < 4; i++) {
        float turned = (up[0][i] * q[0] + up[1][i] * q[1]) + (up[2][i] * q[2] + up[3][i] * q[3]);
        rotation[i] = travel->half_cosine * rotation[i] - travel->half_sine * turned;
    }
}

void rtk_find_pose_travel(const rtk_root_path *path, double time, rtk_pose_travel *out) {
    waypoint entity = waypoint_at(path, time);
    if (path->runs_in_place)
        entity.place =
            rtk_chord_add(entity.place, path->velocity, -rtk_clamp(time, 0, path->duration));
    rtk_heading half = half_of_yaw_near(entity.step, entity.place.yaw), back = undoing(half);
    *out = (rtk_pose_travel){(float)entity.place.x, (float)entity.place.y, (float)entity.place.z,
                             (float)half.cosine,    (float)half.sine,      (float)back.cosine,
                             (float)back.sine};
}

void rtk_remove_travel(const rtk_binding *binding, const rtk_pose_travel *travel, bool is_on_base,
                       float *pose) {
    const rtk_skeleton *skeleton = &binding->model->skeleton;
    const rtk_root_path *path = binding->root_path;
    const rtk_root_space *space = &path->space;
    rtk_root_space moved;
    if (path->parent_moves || !is_on_base) {
        moved = rtk_root_space_in(skeleton, pose, path->joint);
        space = &moved;
    }
    float *rotation = pose + 4 * (size_t)path->joint;
    remove_in(space, travel, rotation, rotation + skeleton->layout.positions);
}
