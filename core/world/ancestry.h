/* What all of an entity's ancestors come to, for chains that are too long to walk at each read.
 *
 * A reader walks the nearest ancestors itself, and asks here for the rest. The answer is always
 * worked out from the root down, so it has the same bits whether or not it was remembered. */
#ifndef RTK_WORLD_ANCESTRY_H
#define RTK_WORLD_ANCESTRY_H

#include "world/entity.h"

enum { RTK_NEAR_ANCESTORS = 16 };

typedef struct rtk_ancestry {
    rtk_mat4 matrix;    /* It keeps shear, so that positions are exact. */
    rtk_transform axes; /* It holds the rotation and the scale. */
    uint32_t depth, warps;
} rtk_ancestry;

/* Each includes the entity itself. */
rtk_ancestry rtk_ancestry_placed(const rtk_world *world, const rtk_entity_state *entity);
rtk_ancestry rtk_ancestry_shown(const rtk_world *world, const rtk_entity_state *entity);

/* Takes a place in the entity's own space to the world. */
rtk_transform rtk_ancestry_apply(const rtk_ancestry *self, rtk_transform inside);

#endif
