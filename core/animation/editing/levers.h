/* How much an error in each track matters, given how much one at each joint does. */
#ifndef RTK_ANIMATION_EDITING_LEVERS_H
#define RTK_ANIMATION_EDITING_LEVERS_H

#include "animation/editing/reduction.h"

typedef struct rtk_levers {
    const rtk_skeleton *skeleton;
    struct rtk_ball *balls; /* They are the joints, in a few of the clip's poses. */
    struct rtk_load *loads;
    /* These are the results, by joint. Each sums, over the joints that it carries, their price
     * times the square of how far they move for a radian, or for a unit of position. */
    double *of_rotation, *of_position;
} rtk_levers;

/* `pose` is scratch. */
rtk_status rtk_levers_open(rtk_levers *self, rtk_arena *arena, const rtk_reduction *job,
                           rtk_pose *pose, rtk_error *error);
void rtk_levers_weigh(const rtk_levers *self, const double *prices);

#endif
