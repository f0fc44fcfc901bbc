/* Entities' poses, built when they are read and kept until the state behind them changes. */
#ifndef RTK_ANIMATION_ENTITY_POSE_H
#define RTK_ANIMATION_ENTITY_POSE_H

#include "animation/sampling/pose.h"
#include "world/entity.h"

/* The derived data of an entity's animator, or failing that of its overlay. */
typedef struct rtk_pose_cache {
    rtk_pose *pose;
    uint64_t animator_revision, overlay_revision, modifiers_revision; /* What it was built from. */
} rtk_pose_cache;

void rtk_pose_cache_forget(rtk_world *world, const void *object);

/* Fails for an entity with no model. */
rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out);
/* For public calls: fails also for a dead entity, or a node that its model lacks. */
rtk_status rtk_pose_with_node(rtk_world *world, rtk_entity entity, int32_t node,
                              const rtk_pose **out);

#endif
