#include "animation/sampling/root_scale.h"

#include "base/memory.h"

rtk_root_scale rtk_root_scale_of(rtk_vec3 scale) {
    if (!rtk_stretches_steps(scale))
        return (rtk_root_scale){scale, 1, 1};
    double across = fabsf(scale.x), along = fabsf(scale.z), size = rtk_max(across, along);
    rtk_vec3 even = {(float)(scale.x < 0 ? -size : size), scale.y,
                     (float)(scale.z < 0 ? -size : size)};
    return (rtk_root_scale){even, across / size, along / size};
}

rtk_travel rtk_stretched_travel(const rtk_root_scale *scale, rtk_travel whole, rtk_travel side) {
    double wider = scale->across - scale->along;
    return (rtk_travel){whole.x * scale->along + side.x * wider, whole.y,
                        whole.z * scale->along + side.z * wider, whole.yaw};
}

rtk_root_path *rtk_side_path_create(const rtk_allocator *allocator, const rtk_root_path *whole) {
    const rtk_root_step *steps = whole->steps;
    rtk_root_path *side =
        rtk_allocate(allocator, 1, sizeof *side + (whole->step_count + 1) * sizeof *steps);
    if (!side)
        return NULL;
    *side = *whole;
    rtk_travel place = {.yaw = steps[0].place.yaw};
    side->steps[0] = (rtk_root_step){place, steps[0].half_yaw};
    for (uint32_t i = 1; i <= whole->step_count; i++) {
        rtk_travel step = rtk_chord_add(steps[i].place, steps[i - 1].place, -1);
        rtk_heading midway = rtk_heading_sum(steps[i - 1].half_yaw, steps[i].half_yaw);
        rtk_travel across = {.x = step.x * midway.cosine - step.z * midway.sine};
        place = rtk_chord_add(place, rtk_travel_turned(across, midway), 1);
        place.yaw = steps[i].place.yaw;
        side->steps[i] = (rtk_root_step){place, steps[i].half_yaw};
    }
    return side;
}
