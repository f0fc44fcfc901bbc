/* Where a camera stands for a named shot of one or two figures. Nothing here has a memory. */
#ifndef RTK_CAMERA_COMPOSITION_H
#define RTK_CAMERA_COMPOSITION_H

#include "camera/figure.h"

#include <retake/shots.h>

typedef struct rtk_staging {
    const rtk_shot_def *shot;
    const rtk_figure *subject, *other; /* The other is NULL for a subject that is alone. */
    float line; /* This is the yaw from the subject to the other, or that the subject faces. */
    float side; /* It is 1 if the camera is to the left of that direction, and otherwise -1. */
    float slope, aspect; /* The picture is `slope` metres high for each metre of depth. */
    rtk_vec3 up;
    rtk_quat level;
} rtk_staging;

/* The camera stands `distance` from the pivot, `angle` degrees round from the line and `elevation`
 * degrees above it, and shows the pivot at `screen`. */
typedef struct rtk_setup {
    rtk_vec3 pivot;
    float distance, angle, elevation;
    rtk_vec2 screen;
} rtk_setup;

rtk_setup rtk_compose_shot(const rtk_staging *staging);
/* The camera looks at the pivot in this rotation. */
rtk_quat rtk_setup_rotation(const rtk_staging *staging, float angle, float elevation);

#endif
