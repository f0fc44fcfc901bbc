/* Where a foot lock puts the legs. The tick decides by these functions and the pose is built by
 * them, so the two agree. None changes state. */
#ifndef RTK_ANIMATION_FOOT_LOCK_LEGS_H
#define RTK_ANIMATION_FOOT_LOCK_LEGS_H

#include "animation/foot_lock/state.h"
#include "animation/humanoid/avatar.h"

/* This is one leg of the animated pose, once the hips have turned. */
typedef struct rtk_posed_leg {
    rtk_vec3 hip, ball;
    rtk_vec3 instep;   /* It goes from the ball to the ankle. */
    rtk_vec3 warped;   /* The stride's warp and the ground's support move the ball here. */
    rtk_quat rotation; /* It is the ankle's. */
    float heading;
    float length, extension; /* The first is the leg's when straight, and the second as it is. */
    float ball_gap, gap; /* The ball, and the lower end of the foot, are this far off the ground. */
    float clearance;     /* See rtk_foot_clearance. */
} rtk_posed_leg;

rtk_posed_leg rtk_leg_of(const rtk_foot_lock *lock, const rtk_avatar *avatar, const float *pose,
                         rtk_side side);

typedef struct rtk_foot_place {
    rtk_vec3 ball, ankle;
    float twist;
    rtk_quat
        heel_lift; /* The foot turns about its ball by this, to spare a leg that is too short. */
    float drop;    /* The hips would have to sink by this for the leg to reach. */
} rtk_foot_place;

/* The lift keeps the ball this far above the animation's. */
float rtk_raise_of(const rtk_locked_foot *foot, const rtk_posed_leg *leg);
/* A foot that is not planted is drawn in until the leg reaches it. */
rtk_foot_place rtk_place_foot(const rtk_locked_foot *foot, const rtk_posed_leg *leg, float drop);

void rtk_pose_legs(const rtk_foot_lock *lock, const rtk_model *model, float *pose);

#endif
