/* Detail levels: fewer joints and fewer updates for the poses of far characters.
 *
 * They change only what a host draws, which is what rtk_entity_pose, rtk_entity_skin_matrices and
 * rtk_world_update_poses do between frames. The simulation, and any callback, sees the full
 * pose. */
#ifndef RETAKE_DETAIL_H
#define RETAKE_DETAIL_H

#include <retake/camera.h>

RTK_BEGIN_DECLS

#define RTK_MAX_DETAIL_LEVELS 16

/* Levels count from 1. Level 0 is the full pose on every frame. */
#define RTK_FULL_DETAIL 0
#define RTK_DETAIL_BY_DISTANCE (-1)

typedef struct rtk_detail_level {
    float distance;   /* The level begins this many metres from the nearest brain. */
    int32_t interval; /* The pose is built once in this many frames. It is at least 1. */
    /* A joint may stay at rest if all that it carries is within this many metres of it. */
    float joint_size;
} rtk_detail_level;

typedef struct rtk_detail_def {
    const rtk_detail_level *levels; /* With any brains, their distances must rise. */
    uint32_t level_count;
    const rtk_brain *brains; /* With none alive, only rtk_entity_set_detail gives a level. */
    uint32_t brain_count;
    /* The distances are for a lens of this many degrees, and grow as a brain zooms in. With 0, the
     * lens changes nothing. */
    float fov;
} rtk_detail_def;

RTK_API rtk_detail_level rtk_detail_level_default(void);
/* Replaces the world's levels; NULL removes them. Like its threads, they are the host's setting,
 * which neither rewinds nor is saved. */
RTK_API rtk_status rtk_world_set_detail(rtk_world *world, const rtk_detail_def *def);

/* Gives an entity a level at any distance, or RTK_DETAIL_BY_DISTANCE again. A level past the last
 * means the last. This rewinds with the entity, but is no part of the hash. */
RTK_API rtk_status rtk_entity_set_detail(rtk_world *world, rtk_entity entity, int32_t level);
/* Returns what was set, or RTK_DETAIL_BY_DISTANCE. */
RTK_API int32_t rtk_entity_detail(const rtk_world *world, rtk_entity entity);

typedef struct rtk_drawn_detail {
    int32_t level;
    uint32_t joint_count; /* This many of the model's nodes are posed. */
    /* While this stays the same, a host may keep what it made from the pose. It is 0 for a pose
     * that is built on every frame. */
    uint64_t period;
} rtk_drawn_detail;

/* Says how the entity is drawn now, and builds no pose. It fails for an entity with no model. */
RTK_API rtk_status rtk_entity_drawn_detail(rtk_world *world, rtk_entity entity,
                                           rtk_drawn_detail *out);

RTK_END_DECLS

#endif
