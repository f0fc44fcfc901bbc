#include "animation/skeleton/muscle_limits.h"

#include "base/error.h"

#include <math.h>

/* In degrees from the T pose: bend, tilt and twist, each from its least to its most. */
static const float limits[][RTK_MUSCLES_PER_BONE][2] = {
    [RTK_SPINE] = {{-40, 60}, {-40, 40}, {-45, 45}},
    [RTK_CHEST] = {{-40, 60}, {-40, 40}, {-45, 45}},
    [RTK_UPPER_CHEST] = {{-30, 40}, {-30, 30}, {-40, 40}},
    [RTK_NECK] = {{-50, 50}, {-40, 40}, {-50, 50}},
    [RTK_HEAD] = {{-60, 60}, {-45, 45}, {-70, 70}},
    [RTK_JAW] = {{-10, 35}, {-15, 15}, {-10, 10}},
    [RTK_EYE] = {{-30, 30}, {-40, 40}, {-10, 10}},
    [RTK_UPPER_LEG] = {{-60, 130}, {-45, 80}, {-70, 70}},
    [RTK_LOWER_LEG] = {{-20, 160}, {-20, 20}, {-45, 45}},
    [RTK_FOOT] = {{-70, 60}, {-40, 40}, {-45, 45}},
    [RTK_TOES] = {{-45, 80}, {-20, 20}, {-20, 20}},
    [RTK_SHOULDER] = {{-35, 35}, {-30, 45}, {-30, 30}},
    [RTK_UPPER_ARM] = {{-90, 135}, {-110, 110}, {-110, 110}},
    [RTK_LOWER_ARM] = {{-20, 160}, {-30, 30}, {-110, 110}},
    [RTK_HAND] = {{-80, 90}, {-45, 45}, {-90, 90}},
    [RTK_THUMB] = {{-50, 90}, {-70, 70}, {-60, 60}},
    [RTK_THUMB + 1] = {{-40, 110}, {-30, 30}, {-30, 30}}, /* The other fingers. */
};

static const float *limits_of(uint32_t muscle) {
    rtk_bone bone = rtk_bone_on_left(rtk_muscle_bone(muscle));
    if (bone > RTK_THUMB)
        bone = RTK_THUMB + (bone >= RTK_THUMB + RTK_FINGER_BONES);
    return limits[bone][muscle % RTK_MUSCLES_PER_BONE];
}

#define BONE(name) name "_bend", name "_tilt", name "_twist",
static const char *const muscle_names[] = {RTK_BONES_BUT_HIPS(BONE)};
_Static_assert(RTK_COUNT(muscle_names) == RTK_MUSCLE_COUNT, "every muscle has a name");

rtk_muscle_info rtk_muscle_describe(uint32_t muscle) {
    if (muscle >= RTK_MUSCLE_COUNT)
        return (rtk_muscle_info){0};
    return (rtk_muscle_info){muscle_names[muscle], rtk_bone_names[rtk_muscle_bone(muscle)],
                             limits_of(muscle)[0], limits_of(muscle)[1]};
}

double rtk_muscle_degrees(uint32_t muscle, float value) {
    return (double)fabsf(value) * limits_of(muscle)[value > 0];
}

float rtk_muscle_value(uint32_t muscle, double degrees) {
    return (float)(degrees / fabsf(limits_of(muscle)[degrees > 0]));
}
