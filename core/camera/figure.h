/* An actor as a camera operator sees it: where its head is, and how far its body reaches. */
#ifndef RTK_CAMERA_FIGURE_H
#define RTK_CAMERA_FIGURE_H

#include "camera/component.h"

#include <retake/animation.h>

/* This is a box in the world, or the ellipsoid inside it. */
typedef struct rtk_extent {
    rtk_vec3 center;
    rtk_vec3 half_axes[3];
} rtk_extent;

/* It borrows the actor's pose, so it lasts for one update. */
typedef struct rtk_figure {
    const rtk_pose *pose; /* With NULL, `body` is all that is known of it. */
    rtk_mat4 placement;
    rtk_extent head, body;
    rtk_vec3 chin, hips;
    rtk_vec3 facing;
    float half_shoulders; /* This is in metres, as is the head's radius across. */
    float head_radius;
} rtk_figure;

/* Measures the target's posed model, or else its shape. One with neither is taken for an adult. */
rtk_figure rtk_measure_figure(rtk_world *world, const rtk_target *target);

/* Each gives the greatest dot product of a point of that part with the direction. */
float rtk_head_reach(const rtk_figure *figure, rtk_vec3 direction);
float rtk_body_reach(const rtk_figure *figure, rtk_vec3 direction);

#endif
