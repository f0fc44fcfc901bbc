/* Entities' poses, built when they are read and kept until the state behind them changes. */
#ifndef RTK_ANIMATION_ENTITY_POSE_H
#define RTK_ANIMATION_ENTITY_POSE_H

#include "animation/sampling/pose.h"
#include "world/entity.h"

/* It says what a pose was built from. */
typedef struct rtk_pose_stamp {
    uint64_t animator_revision, overlay_revision, modifiers_revision, previous_revision;
    float share;
} rtk_pose_stamp;

/* The derived data of an entity's animator, or failing that of its overlay. Its previous pose has
 * another, for what is drawn. */
typedef struct rtk_pose_cache {
    rtk_pose *pose;
    rtk_pose_stamp stamp;
    /* These are periods of a detail level: the one for which the pose is held, and the last in
     * which rtk_world_update_poses saw to the entity. */
    uint64_t held_period, updated_period;
} rtk_pose_cache;

void rtk_pose_cache_forget(rtk_world *world, const void *object);

/* As the last tick left it, and as it is drawn. Each fails for an entity with no model. */
rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out);
rtk_status rtk_shown_pose_of(rtk_world *world, const rtk_entity_state *entity,
                             const rtk_pose **out);
/* Builds the tick's poses of some animated entities together, on all threads, for a stage that is
 * about to read them. A pose that fails here fails again when it is read. */
void rtk_prepare_poses(rtk_world *world, bool (*is_needed)(const rtk_world *, rtk_id entity));
/* Builds the tick's pose, and brings the entity's windings up to date on the way. */
rtk_status rtk_note_windings_of(rtk_world *world, const rtk_entity_state *entity);
/* For public calls: fails also for a dead entity, or a node that its model lacks. */
rtk_status rtk_pose_with_node(rtk_world *world, rtk_entity entity, int32_t node,
                              const rtk_pose **out);

#endif
