/* Characters that move through the world and reach for things: root motion, matching a target,
 * inverse kinematics and gaits. */
#ifndef RETAKE_CHARACTER_H
#define RETAKE_CHARACTER_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

/* ---- Root motion ----
 *
 * A clip whose options have an rtk_root_motion gives up its root's travel and its turning about Y.
 * An animator reports that as "delta_position" and "delta_rotation", and moves its entity by it if
 * "root_motion" is set; or hands it to its "move" handlers, if it has any. */

/* Where the entity stands and how it faces, within the clip's first frame. */
typedef enum rtk_root_reference {
    RTK_BASED_ON_ORIGINAL, /* At the model's origin, as the clip was made. */
    RTK_BASED_ON_BODY,     /* At the node, or the centre of mass; facing as that does. */
    RTK_BASED_ON_FEET,     /* For height: at the lower foot. Otherwise as RTK_BASED_ON_BODY. */
} rtk_root_reference;

typedef struct rtk_root_motion_def {
    /* A node or a bone. With NULL, or in a humanoid clip, a humanoid's centre of mass; on another
     * rig, the highest node that the clip moves. */
    const char *node;
    bool bake_x, bake_y, bake_z, bake_rotation; /* What stays in the pose. */
    rtk_root_reference ground, height, turning;
    rtk_vec3 offset; /* Moves the whole clip from its reference... */
    float turn;      /* ...and turns it, in degrees. */
    /* The path is averaged over this many seconds each way, and its turning over twice as many. The
     * sway of each step then stays in the pose. */
    float smoothing;
    /* The clip travels by this as well, in the model's space and units a second. It is for a clip
     * that runs in place. */
    rtk_vec3 velocity;
} rtk_root_motion_def;

/* All zeros is the default. The result is for rtk_clip_options. */
RTK_API rtk_status rtk_root_motion_create(const rtk_allocator *allocator,
                                          const rtk_root_motion_def *def, rtk_root_motion **out,
                                          rtk_error *error);

/* ---- Looking ahead ----
 *
 * A part is "root" (the entity), "body" (the centre of mass), a humanoid bone, or a node. Times are
 * the normalized time of the first layer's latest state. In a motion that loops, a time up to 1
 * is within the present lap. */

/* Where the part will be in the world, if the state plays on and the parameters stay. */
RTK_API rtk_status rtk_animator_predict(rtk_world *world, rtk_animator animator, const char *part,
                                        double normalized_time, rtk_transform *out);

typedef struct rtk_match_def {
    const char *part;
    const rtk_vec3 *position; /* In the world. Either may be NULL. */
    const rtk_quat *rotation;
    rtk_vec3 weight; /* Along each of the world's axes. */
    float rotation_weight;
    double start, stop; /* If a looping motion is past `stop`, they are in its next lap. */
} rtk_match_def;

RTK_API rtk_match_def rtk_match_default(void);
/* Moves the entity a little on each tick from `start`, through solids if need be, so that the part
 * is at the target at `stop`. It ends early if the state does. It replaces any earlier match, and
 * NULL just ends that. The property "matching" says whether one is to come or under way. */
RTK_API rtk_status rtk_animator_match_target(rtk_world *world, rtk_animator animator,
                                             const rtk_match_def *def);

/* ---- Inverse kinematics ----
 *
 * Goals are state, in world space, and hold until changed. They are solved after a layer that has
 * `ik`, or after the last layer of an animator with no controller. A goal set in an "ik" callback
 * belongs to that callback's layer, and any other to the last such layer. While the callback runs,
 * the entity's pose is without that layer's goals. */

typedef struct rtk_limb_goal {
    /* With all three NULL, the limb's present goal keeps its own and only the weights change. */
    const rtk_vec3 *position;
    const rtk_quat *rotation; /* Of the end node. */
    const rtk_vec3 *hint;     /* What the elbow or knee points at. */
    float weight, position_weight, rotation_weight, hint_weight;
    /* Optional: the limb's other two nodes. By default, its bones, or the end's two parents. */
    const char *upper, *lower;
} rtk_limb_goal;

RTK_API rtk_limb_goal rtk_limb_goal_default(void);
/* `end` is a hand or foot, such as "left_foot", or any node. A NULL goal removes it. */
RTK_API rtk_status rtk_animator_set_ik(rtk_world *world, rtk_animator animator, const char *end,
                                       const rtk_limb_goal *goal);

/* Moves the hips, in the world, before any other goal is solved. Zero removes it. */
RTK_API rtk_status rtk_animator_set_body_offset(rtk_world *world, rtk_animator animator,
                                                rtk_vec3 offset);

typedef struct rtk_look_goal {
    const rtk_vec3 *position; /* With NULL, the present goal keeps its own. */
    float weight;
    float body, head, eyes; /* The share of what is left that each turns by, in that order. */
    float limit, eye_limit; /* In degrees from where the animation has the head, and the eyes. */
} rtk_look_goal;

RTK_API rtk_look_goal rtk_look_goal_default(void);
/* For a humanoid. It lets go smoothly of a target far past the limit. A NULL goal removes it. */
RTK_API rtk_status rtk_animator_look_at(rtk_world *world, rtk_animator animator,
                                        const rtk_look_goal *goal);

typedef struct rtk_aim_goal {
    const rtk_vec3 *position; /* With NULL, the present goal keeps its own. */
    rtk_vec3 axis;            /* Of the node: the one to point. */
    float weight;
    float limit;
} rtk_aim_goal;

RTK_API rtk_aim_goal rtk_aim_goal_default(void);
/* Turns one node or bone of any rig. A NULL goal removes it. */
RTK_API rtk_status rtk_animator_aim(rtk_world *world, rtk_animator animator, const char *node,
                                    const rtk_aim_goal *goal);

/* ---- Gaits: how fast a clip covers ground, and when its feet are down ---- */

/* An asset. It is found from the poses of one clip on one humanoid. */
typedef struct rtk_gait rtk_gait;

typedef enum rtk_foot { RTK_LEFT_FOOT, RTK_RIGHT_FOOT } rtk_foot;

typedef struct rtk_footfall {
    double down;   /* The foot lands at this time, in the clip's seconds. */
    double up;     /* It leaves at this time, which may lie beyond the end of a cycle. */
    rtk_foot foot; /* This says which foot it is. */
} rtk_footfall;

typedef struct rtk_gait_info {
    /* This is the mean speed along the clip's path, in the model's units a second. For a clip that
     * runs in place, it is the speed at which the planted feet would stand still. */
    float speed;
    rtk_vec3 velocity; /* This is the mean velocity in the model's space. Its y is 0. */
    bool in_place;     /* The body stays where it is, with or without root motion. */
    /* These are in order of `down`, and last as long as the gait. A foot that is down from the
     * start has not landed, so a clip that only stands has none. */
    const rtk_footfall *footfalls;
    uint32_t footfall_count;
} rtk_gait_info;

/* The model must have an avatar. With NULL, it is the rig that the clip came with. */
RTK_API rtk_status rtk_gait_create(const rtk_allocator *allocator, const rtk_model *model,
                                   const rtk_clip *clip, rtk_gait **out, rtk_error *error);
RTK_API rtk_gait_info rtk_gait_describe(const rtk_gait *gait);
/* The time is in the clip's seconds, and is clamped to its length. */
RTK_API bool rtk_gait_is_planted(const rtk_gait *gait, rtk_foot foot, double time);

/* ---- Foot placement ---- */

typedef struct rtk_foot_placement_def {
    double reach;   /* It looks for ground this many metres above and below the entity. */
    double damping; /* A foot settles on a new height in this many seconds. */
} rtk_foot_placement_def;

RTK_API rtk_foot_placement_def rtk_foot_placement_default(void);
/* Keeps a humanoid's feet on uneven ground. On each tick, before the "ik" handlers, it sets both
 * feet's goals and the body offset. Destroy `out`, and remove those goals, to stop. */
RTK_API rtk_status rtk_animator_plant_feet(rtk_world *world, rtk_animator animator,
                                           const rtk_foot_placement_def *def, rtk_id *out);

RTK_END_DECLS

#endif
