/* What a blend tree learns from its clips as it is built. */
#ifndef RTK_ANIMATION_MOTION_TREE_GAITS_H
#define RTK_ANIMATION_MOTION_TREE_GAITS_H

#include "animation/motion/blend_tree.h"

/* Places each child at its clip's ground speed, or in two dimensions at its velocity. */
rtk_status rtk_place_by_speed(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                              rtk_blend_child *children, rtk_error *error);

/* Gives a tree that has its children a track for each clip with markers. */
rtk_status rtk_sync_tree(rtk_blend_tree *tree, rtk_error *error);

/* Lists the tree's event sources, once it has any tracks. It is false when out of memory. */
bool rtk_list_event_sources(rtk_blend_tree *tree);

#endif
