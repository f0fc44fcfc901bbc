/* A camera in pursuit travels to its goal as a solid ball with a top speed. So it never jumps, and
 * it never enters a solid, whatever the goal does. */
#ifndef RTK_CAMERA_PURSUIT_H
#define RTK_CAMERA_PURSUIT_H

#include "camera/probe.h"

enum { RTK_TRAIL_POINTS = 12 };

typedef struct rtk_pursuit {
    rtk_vec3 position, velocity;
    rtk_vec3 goal, target, free_velocity; /* These are from the last update. */
    /* The target was at these places, newest first. They show a way through any door it took. */
    rtk_vec3 trail[RTK_TRAIL_POINTS];
    float lost_for; /* It has found no way for this many seconds. */
} rtk_pursuit;

extern const rtk_struct rtk_pursuit_table;

typedef struct rtk_chase {
    rtk_vec3 goal;
    rtk_vec3 target; /* The goal can be reached from this point in a straight line. */
    /* The camera would make this move if there were no solids. It may always go so fast. */
    rtk_vec3 free_move;
    float max_speed, dt;
    bool is_undisturbed; /* No solid has moved the goal. */
    rtk_vec3 up;
    /* The camera would be this far from the target. It is 0 if the camera does not face it. */
    float free_distance;
} rtk_chase;

/* It starts again at the goal. */
void rtk_pursuit_restart(rtk_pursuit *self, const rtk_chase *chase);
/* It goes straight to the goal, and remembers the move for a pursuit that may follow. */
void rtk_pursuit_keep_up(rtk_pursuit *self, const rtk_chase *chase);
/* This returns false when the camera is shut out or buried, and so has to start again. */
bool rtk_pursue(rtk_pursuit *self, const rtk_probe *probe, const rtk_chase *chase);

#endif
