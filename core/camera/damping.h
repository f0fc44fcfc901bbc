/* Damping that gives the same motion at any frame rate.
 *
 * A goal that keeps moving was under way all through the step, and the lag behind it has a closed
 * form. Taking its move as a jump instead would make the lag depend on the length of the step. */
#ifndef RTK_CAMERA_DAMPING_H
#define RTK_CAMERA_DAMPING_H

#include "base/maths.h"

#include <retake/camera_components.h>

/* What is left after one step: of a gap that was there from its start, and of steady travel. */
typedef struct rtk_decay {
    float of_gap, of_travel;
} rtk_decay;

rtk_decay rtk_decay_over(float damping, double dt);
/* `gap` includes `travel`. A remainder too small to see is 0, so that a camera comes to rest. */
float rtk_close_gap(rtk_decay decay, float gap, float travel);

/* One damping for what has no axes. */
static inline float rtk_largest(rtk_vec3 damping) {
    return rtk_maxf(damping.x, rtk_maxf(damping.y, damping.z));
}

/* The nearer to zero, or zero if they disagree. */
static inline float rtk_agreed(float a, float b) {
    return a > 0 ? rtk_clampf(b, 0, a) : rtk_clampf(b, a, 0);
}

/* The part of a move that continues the last one: the rest is a jump. Updates `speed`. */
static inline float rtk_frame_travel(float move, float *speed, double dt) {
    if (dt == 0)
        return 0;
    float travel = rtk_agreed(move, *speed * (float)dt);
    *speed = move / (float)dt;
    return travel;
}

/* Each damper follows a goal, and returns where it has got to. It snaps when the step does, and
 * keeps its lag across a warp. */

typedef struct rtk_damper {
    rtk_vec3 goal, speed, lag;
} rtk_damper;

extern const rtk_struct rtk_damper_table;

/* `damping` is along `axes`. */
rtk_vec3 rtk_damp_point(rtk_damper *damper, rtk_vec3 goal, rtk_vec3 damping, rtk_quat axes,
                        const rtk_camera_step *step);
/* Puts it at `at`, to go on from there. */
rtk_vec3 rtk_damper_restart(rtk_damper *damper, rtk_vec3 goal, rtk_vec3 at);

typedef struct rtk_number_damper {
    float goal, speed, lag;
} rtk_number_damper;

extern const rtk_struct rtk_number_damper_table;

float rtk_damp_number(rtk_number_damper *damper, float goal, float damping,
                      const rtk_camera_step *step);
/* For what repeats every `period`, such as an angle: it goes the short way. */
float rtk_damp_cyclic(rtk_number_damper *damper, float goal, float period, float damping,
                      const rtk_camera_step *step);

/* A critically damped spring. Unlike a damper it starts gently, so its goal may jump. */
typedef struct rtk_damped_spring {
    float value, speed;
} rtk_damped_spring;

extern const rtk_struct rtk_damped_spring_table;

/* From rest, it goes 99% of the way in `time` seconds. It returns its new value. */
float rtk_damped_spring_toward(rtk_damped_spring *spring, float goal, float time, double dt);

typedef struct rtk_turn_damper {
    rtk_quat goal;
    rtk_vec3 speed, lag;
} rtk_turn_damper;

extern const rtk_struct rtk_turn_damper_table;

rtk_quat rtk_damp_rotation(rtk_turn_damper *damper, rtk_quat goal, float damping,
                           const rtk_camera_step *step);

/* A rotation as its axis times its angle in radians, the short way; and back. */
rtk_vec3 rtk_turn_vector(rtk_quat rotation);
rtk_quat rtk_turn_by(rtk_vec3 vector);

#endif
