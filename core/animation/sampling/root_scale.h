/* Root motion under an entity's own scale.
 *
 * A scale that differs along X and Z turns with the entity, so it stretches each step and not the
 * path as a whole. The stretched path is still a sum of two that do not depend on the scale: the
 * path itself, and the one that only the sideways part of each step would trace. */
#ifndef RTK_ANIMATION_SAMPLING_ROOT_SCALE_H
#define RTK_ANIMATION_SAMPLING_ROOT_SCALE_H

#include "animation/sampling/root_path.h"

typedef enum rtk_step_part { RTK_WHOLE_STEPS, RTK_SIDE_STEPS } rtk_step_part;

/* A scale as the product of two. */
typedef struct rtk_root_scale {
    rtk_vec3 even;        /* It has one size along X and Z, so a whole path takes it at once. */
    double across, along; /* The shares of that size that each step has, along X and Z. */
} rtk_root_scale;

static inline bool rtk_stretches_steps(rtk_vec3 scale) {
    return fabsf(scale.x) != fabsf(scale.z);
}

rtk_root_scale rtk_root_scale_of(rtk_vec3 scale);

/* For a step so short that it hardly turns. */
static inline rtk_travel rtk_stretched_chord(const rtk_root_scale *scale, rtk_travel chord) {
    return (rtk_travel){chord.x * scale->across, chord.y, chord.z * scale->along, chord.yaw};
}

/* For any travel, given what its side steps make over the same time. */
rtk_travel rtk_stretched_travel(const rtk_root_scale *scale, rtk_travel whole, rtk_travel side);

/* It turns as `whole` does, and shares its settings. Free it with rtk_free. NULL when out of
 * memory. */
rtk_root_path *rtk_side_path_create(const rtk_allocator *allocator, const rtk_root_path *whole);

#endif
