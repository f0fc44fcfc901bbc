/* The state of an entity's springs, and the bend that it gives a pose.
 *
 * Springs step and apply as a modifier does. The entity owns them, and not its animator, because a
 * model's springs swing whether or not anything animates it. */
#ifndef RTK_ANIMATION_POSING_SPRINGS_H
#define RTK_ANIMATION_POSING_SPRINGS_H

#include "animation/model/spring_rig.h"
#include "animation/posing/entity_pose.h"

RTK_STATE_BEGIN
/* A bone as the last tick left it, in the model's space or in that of its spring's center. */
typedef struct rtk_swing {
    rtk_vec3 head;     /* It is where the bone starts. */
    rtk_vec3 rest;     /* It leads from there to where the animation has the bone's end. */
    rtk_vec3 bone;     /* It leads from there to where the end really is. */
    rtk_vec3 velocity; /* It is how far the end moves in a 60th of a second. */
} rtk_swing;

/* Where a bone points in the space of its animated joint. Zero leaves it as animated. */
typedef struct rtk_bend {
    rtk_vec3 now, before;
} rtk_bend;

typedef struct rtk_springs {
    rtk_object object;
    uint8_t unused[8];   /* As its identity, this makes it a value of the entity. */
    rtk_asset_key model; /* The lists are for this model. It is 0 while the springs are at rest. */
    float weight;
    rtk_vec3 wind;
    rtk_transform place; /* The last tick left the entity here in the world. */
    rtk_vec3 travel;     /* It came this far in that tick, along its own axes. */
    uint32_t warps;      /* It changes when the entity or an ancestor is warped. */
    bool is_lifted;      /* The pose is without them, as this tick has yet to swing them. */
    uint8_t unused_end[7];
} rtk_springs;
RTK_STATE_END

enum { RTK_SPRINGS_SWINGS, RTK_SPRINGS_BENDS };

/* Its derived data keeps the poses that neither an animator nor an overlay has a place for. */
typedef struct rtk_springs_cache {
    rtk_pose_cache simulated, drawn;
} rtk_springs_cache;

extern const rtk_kind rtk_springs_kind;

static inline const rtk_springs *rtk_springs_of(const rtk_world *world, rtk_id entity) {
    return rtk_first_owned(world, entity, &rtk_springs_kind);
}

/* Turns a joint's local rotation so that its bone points along `bend`. */
rtk_quat rtk_bent_rotation(const rtk_transform *local, const rtk_spring_bone *bone, rtk_vec3 bend,
                           float weight);
/* Bends the pose of an entity whose model has springs, as they were `share` of the way through the
 * last tick. It is safe on any thread. */
void rtk_apply_springs(const rtk_world *world, const rtk_entity_state *entity, float share,
                       float *pose);

#endif
