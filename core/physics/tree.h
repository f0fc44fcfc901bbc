/* A tree of bounding boxes that takes changes one leaf at a time. It starts as all zeros.
 *
 * Its form depends on its past, so a search must not depend on the order of its visits. */
#ifndef RTK_PHYSICS_TREE_H
#define RTK_PHYSICS_TREE_H

#include "base/memory.h"
#include "physics/hull.h"

typedef struct rtk_tree_node {
    rtk_bounds bounds;
    const void *item;
    uint32_t parent, children[2]; /* 0 is no node. */
    int32_t height;               /* 0 for a leaf. */
} rtk_tree_node;

typedef struct rtk_tree {
    RTK_ARRAY(rtk_tree_node) nodes;
    uint32_t root, free;
} rtk_tree;

/* The new leaf, or 0 when out of memory. */
uint32_t rtk_tree_insert(const rtk_allocator *allocator, rtk_tree *tree, rtk_bounds bounds,
                         const void *item);
void rtk_tree_remove(rtk_tree *tree, uint32_t leaf);

/* A box on a path, which may have no length. Embed it first in a struct of your own. */
typedef struct rtk_search rtk_search;
struct rtk_search {
    dvec from, extent;
    rtk_path path; /* A visit may shorten it. */
    void (*visit)(rtk_search *self, const void *item);
};

/* Visits every leaf that the box may touch, nearer ones first. */
void rtk_tree_search(const rtk_tree *tree, rtk_search *search);

#endif
