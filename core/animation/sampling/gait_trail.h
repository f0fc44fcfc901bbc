/* The paths of a clip's hips and feet, and what they tell of the ground. */
#ifndef RTK_ANIMATION_SAMPLING_GAIT_TRAIL_H
#define RTK_ANIMATION_SAMPLING_GAIT_TRAIL_H

#include "animation/sampling/binding.h"
#include "animation/skeleton/bones.h"

/* The points that are followed. A foot's side is added to the first two. */
enum { RTK_GAIT_ANKLE = 0, RTK_GAIT_BALL = 2, RTK_GAIT_HIPS = 4, RTK_GAIT_POINTS };

/* The points have the clip's root motion in them. A foot's are 0 high when it stands flat. */
typedef struct rtk_trail_frame {
    rtk_vec3 points[RTK_GAIT_POINTS];
} rtk_trail_frame;

typedef struct rtk_trail {
    rtk_trail_frame *frames; /* There are steps + 1. */
    float *scratch;          /* It has room for two numbers a frame. */
    uint32_t steps;
    double step_seconds;
    float leg_length, clearance;
    float floor;
} rtk_trail;

/* False when out of memory. Close it either way. */
bool rtk_trail_open(rtk_trail *self, const rtk_allocator *allocator, const rtk_binding *binding,
                    double duration);
void rtk_trail_close(rtk_trail *self, const rtk_allocator *allocator);

/* This is how far the hips go. It is 0 for a clip that only sways or runs in place. */
float rtk_trail_distance(const rtk_trail *self);
/* This is how far the hips end from where they began, along the ground. */
rtk_vec3 rtk_trail_travel(const rtk_trail *self);
/* It says whether the legs end as they began, so that a step can go on round the loop. */
bool rtk_trail_is_cycle(const rtk_trail *self);
/* The body of a clip that runs in place would need this velocity for its feet to stand still. */
rtk_vec3 rtk_trail_implied_velocity(const rtk_trail *self);
/* It says whether a foot is down in a frame, if the whole clip moves at the `implied` velocity. */
bool rtk_trail_is_planted(const rtk_trail *self, uint32_t frame, rtk_side side, rtk_vec3 implied);

#endif
