/* Entities' poses, built when they are read and kept until the state behind them changes. */
#ifndef RTK_ANIMATION_ENTITY_POSE_H
#define RTK_ANIMATION_ENTITY_POSE_H

#include "animation/pose.h"
#include "world/entity.h"

/* The derived data of what animates an entity. */
typedef struct rtk_pose_cache {
    rtk_pose *pose;
    uint64_t animator_revision; /* What it was built from. */
} rtk_pose_cache;

void rtk_pose_cache_forget(rtk_world *world, const void *object);

/* Fails for an entity with no model. */
rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out);

#endif
