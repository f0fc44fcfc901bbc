/* A foot lock, as a tick works on it and as the world stores it. Places are in the model's space
 * unless they say otherwise. Pairs of numbers are X and Z, and angles are in degrees. */
#ifndef RTK_ANIMATION_FOOT_LOCK_STATE_H
#define RTK_ANIMATION_FOOT_LOCK_STATE_H

#include "animation/matching/ground.h"
#include "world/entity.h"

typedef struct rtk_locked_foot {
    rtk_vec2 offset;  /* The ball is this far from where the warped animation has it. */
    float twist;      /* The foot is turned this far from the animation's heading. */
    rtk_vec2 drift;   /* The offset was changing by this in a swing's time as the foot left. */
    float swing;      /* Once it has left, this goes from 1 to 0 and fades those three. */
    float swing_rate; /* The swing falls by this in a second. */
    float lift;       /* At 1 the ball is kept clear of the ground, and at 0 it is as animated. */
    float support;    /* At 1 the ground stops a ball that the animation would sink into it. */
    float ground;     /* The ground beneath it is this high. */
    bool is_planted;
    bool is_stepping; /* It starts or takes a step that is not in the animation. */
} rtk_locked_foot;

/* This bends the animation towards the entity's real velocity. All zeros leaves it as it is. */
typedef struct rtk_gait_warp {
    float yaw; /* The hips turn by this, and the spine turns back. */
    /* Before that turn, a foot moves by these for each unit that it is from its hip. */
    rtk_vec2 per_x, per_z;
} rtk_gait_warp;

typedef struct rtk_foot_lock {
    rtk_locked_foot feet[2];
    rtk_gait_warp warp;
    float drop;         /* The hips sink by this, so that the planted feet are within reach. */
    bool holds_hand[2]; /* It has a goal, so it must not move with the hips. */
    float leg_length, ball_height; /* These are of the model that it was last stepped for. */
} rtk_foot_lock;

/* A parent may be a deck that the character stands on, or the body that the game moves. */
typedef enum rtk_parent_role {
    RTK_PARENT_UNKNOWN,
    RTK_PARENT_IS_GROUND,
    RTK_PARENT_IS_BODY
} rtk_parent_role;

RTK_STATE_BEGIN
/* A planted foot's ball is held over this point, and points this way. Both are in the world. */
typedef struct rtk_foot_anchor {
    rtk_vec3 point, heading;
} rtk_foot_anchor;

/* This is what the entity stood on as the last tick ended, and where both were in the world. */
typedef struct rtk_footing {
    rtk_id ground, parent;
    rtk_vec3 position, ground_position;
    rtk_quat ground_rotation;
    rtk_vec3 seat; /* The entity had this place in its parent when it came there. */
    float climb;   /* With no solid near, it rose at this speed, in the model's units. */
    uint32_t warps;
    uint8_t parent_role;
    uint8_t falling_ticks;
    bool is_known;
    uint8_t unused[1];
} rtk_footing;

/* What changes on most ticks is stored in fixed point, which halves its cost in a history. */
typedef struct rtk_stored_foot {
    int32_t offset[2], twist, swing, lift, support, ground;
    rtk_vec2 drift;
    float swing_rate;
    bool is_planted, is_stepping;
    uint8_t unused[2];
    rtk_foot_anchor anchor;
} rtk_stored_foot;

typedef struct rtk_foot_lock_state {
    rtk_object object;
    uint8_t identity[8]; /* It is all zeros; see RTK_LIST_MODIFIER_KIND. */
    rtk_footing footing;
    int32_t yaw, per_x[2], per_z[2], drop;
    rtk_stored_foot feet[2];
    float leg_length, ball_height;
    bool is_lifted; /* Until its step, a tick's poses are without it. */
    bool holds_hand[2];
    uint8_t unused[5];
} rtk_foot_lock_state;
RTK_STATE_END

extern const rtk_struct rtk_foot_lock_table;

rtk_foot_lock rtk_load_foot_lock(const rtk_foot_lock_state *state);
/* It leaves the footing and the anchors as they are. */
void rtk_store_foot_lock(const rtk_foot_lock *lock, rtk_foot_lock_state *state);

static inline rtk_vec3 rtk_level(rtk_vec3 vector) {
    return (rtk_vec3){vector.x, 0, vector.z};
}

static inline float rtk_bearing(rtk_vec3 vector) {
    return (float)rtk_bearing_of(rtk_on_ground(vector));
}

/* It eases from 0 to 1 as the value goes from `from` to `to`. */
static inline float rtk_smoothstep(float from, float to, float value) {
    float t = rtk_clampf((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

#endif
