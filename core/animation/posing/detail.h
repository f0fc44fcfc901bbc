/* Which detail level an entity is drawn at. See <retake/detail.h>. */
#ifndef RTK_ANIMATION_POSING_DETAIL_H
#define RTK_ANIMATION_POSING_DETAIL_H

#include "world/entity.h"

/* A place from which the world is seen. */
typedef struct rtk_viewpoint {
    rtk_id brain;
    rtk_vec3 position;
    float nearness; /* It multiplies squared distances, and is infinite for a dead brain. */
} rtk_viewpoint;

typedef struct rtk_detail_rule {
    float squared_distance, joint_size;
    uint32_t interval;
} rtk_detail_rule;

/* The cameras, which animation does not know, bring a viewpoint up to date with this. */
typedef void rtk_viewpoint_finder(rtk_world *world, float fov, rtk_viewpoint *viewpoint);

typedef struct rtk_detail {
    rtk_observer observer;
    rtk_world *world;
    int64_t tick; /* It is the world's, as of the last frame or restore. */
    uint32_t frame;
    uint32_t era; /* It rises whenever no held pose may be shown any more. */
    RTK_ARRAY(rtk_detail_rule) levels;
    RTK_ARRAY(rtk_viewpoint) viewpoints;
    rtk_viewpoint_finder *find_viewpoint;
    float fov;
    bool has_choices, has_sockets; /* Without any, no entity need be searched for one. */
} rtk_detail;

/* How one entity is drawn. All zeros is the full pose. */
typedef struct rtk_pose_detail {
    int32_t level;
    float joint_size;
    uint64_t period; /* A pose that was built in this period is still shown, unless it is 0. */
} rtk_pose_detail;

/* NULL, with the world's error set, when out of memory. */
rtk_detail *rtk_detail_of(rtk_world *world);
/* Gives the levels as they stand for drawing now, or NULL if every pose is drawn in full. */
const rtk_detail *rtk_detail_for_drawing(rtk_world *world);
/* `self` may be NULL. Only the world's own thread may call it. */
rtk_pose_detail rtk_choose_detail(const rtk_detail *self, const rtk_entity_state *entity);

/* The level that an entity was given, or -1; and giving it one, or taking it away with -1. */
int32_t rtk_chosen_level(const rtk_world *world, rtk_id entity);
rtk_status rtk_choose_level(rtk_world *world, rtk_id entity, int32_t level);

#endif
