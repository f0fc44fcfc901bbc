/* The standard body's muscles: three to a bone, each with a name and a range in degrees. */
#ifndef RTK_ANIMATION_SKELETON_MUSCLE_LIMITS_H
#define RTK_ANIMATION_SKELETON_MUSCLE_LIMITS_H

#include "animation/skeleton/bones.h"

enum { RTK_BEND, RTK_TILT, RTK_TWIST, RTK_MUSCLES_PER_BONE };

static inline uint32_t rtk_muscle_of(rtk_bone bone, int which) {
    return (uint32_t)(RTK_MUSCLES_PER_BONE * (bone - 1) + which);
}

static inline rtk_bone rtk_muscle_bone(uint32_t muscle) {
    return (rtk_bone)(muscle / RTK_MUSCLES_PER_BONE + 1);
}

double rtk_muscle_degrees(uint32_t muscle, float value);
float rtk_muscle_value(uint32_t muscle, double degrees);

#endif
