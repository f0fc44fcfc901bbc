/* Following a root path. */
#include "animation/sampling/root_path.h"

#include "animation/model/placing.h"

rtk_travel rtk_travel_then(rtk_travel first, rtk_travel second) {
    double sine = 0, cosine = 1;
    if (first.yaw != 0) {
        sine = rtk_sin(rtk_radians(first.yaw));
        cosine = rtk_cos(rtk_radians(first.yaw));
    }
    return (rtk_travel){first.x + cosine * second.x + sine * second.z, first.y + second.y,
                        first.z - sine * second.x + cosine * second.z, first.yaw + second.yaw};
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

rtk_travel rtk_root_place(const rtk_root_path *path, double time) {
    if (!(time < path->duration))
        return path->places[path->steps];
    double along = rtk_max(time, 0) / path->duration * path->steps;
    uint32_t step = (uint32_t)rtk_min(along, path->steps - 1);
    const rtk_travel *a = &path->places[step], *b = a + 1;
    double t = along - step;
    return (rtk_travel){a->x + (b->x - a->x) * t, a->y + (b->y - a->y) * t,
                        a->z + (b->z - a->z) * t, a->yaw + (b->yaw - a->yaw) * t};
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

void rtk_remove_travel(const rtk_binding *binding, double time, float *pose) {
    const rtk_skeleton *skeleton = &binding->model->skeleton;
    int32_t joint = binding->root_path->joint, above = rtk_joint_parent(skeleton, joint);
    rtk_transform parent = above == RTK_NO_INDEX
                               ? RTK_NO_TRANSFORM
                               : rtk_place_joint(skeleton, pose, above, RTK_NO_INDEX);
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    rtk_transform placed = rtk_transform_mul(&parent, &local);
    rtk_transform entity = rtk_travel_transform(rtk_root_place(binding->root_path, time));
    local.position =
        rtk_transform_inverse_point(&parent, rtk_transform_inverse_point(&entity, placed.position));
    local.rotation = rtk_local_rotation(
        &parent, rtk_quat_mul(rtk_quat_inverse(entity.rotation), placed.rotation));
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}
