#include "physics/tree.h"

#include <stdlib.h>

/* How much taller than its sibling a subtree may be. It bounds the depth of a search. */
enum { MOST_LEAN = 6 };

static double area_of(rtk_bounds bounds) {
    dvec size = dvec_sub(bounds.high, bounds.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static void refit(rtk_tree_node *nodes, uint32_t index) {
    const rtk_tree_node *a = &nodes[nodes[index].children[0]];
    const rtk_tree_node *b = &nodes[nodes[index].children[1]];
    nodes[index].bounds = rtk_bounds_join(a->bounds, b->bounds);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

/* What is gained by swapping a node with one of its sibling's children, the `raised` one. */
static double gain_of_swap(const rtk_tree_node *nodes, const rtk_tree_node *lowered,
                           const rtk_tree_node *sibling, int raised) {
    const rtk_tree_node *rises = &nodes[sibling->children[raised]];
    const rtk_tree_node *stays = &nodes[sibling->children[!raised]];
    if (sibling->height - lowered->height > MOST_LEAN)
        return rises->height >= stays->height ? INFINITY : 0;
    int32_t height = 1 + (lowered->height > stays->height ? lowered->height : stays->height);
    if (abs(lowered->height - stays->height) > MOST_LEAN || abs(height - rises->height) > MOST_LEAN)
        return 0;
    return area_of(sibling->bounds) - area_of(rtk_bounds_join(lowered->bounds, stays->bounds));
}

/* Without this, solids that arrive in rows would make a list. */
static void rotate(rtk_tree_node *nodes, uint32_t index) {
    uint32_t *children = nodes[index].children;
    double most = 0;
    int best = -1;
    for (int swap = 0; swap < 4; swap++) {
        const rtk_tree_node *sibling = &nodes[children[!(swap / 2)]];
        double gain = sibling->height
                          ? gain_of_swap(nodes, &nodes[children[swap / 2]], sibling, swap % 2)
                          : 0;
        if (gain > most) {
            most = gain;
            best = swap;
        }
    }
    if (best < 0)
        return;
    uint32_t lowered = children[best / 2], sibling = children[!(best / 2)];
    uint32_t raised = nodes[sibling].children[best % 2];
    children[best / 2] = raised;
    nodes[raised].parent = index;
    nodes[sibling].children[best % 2] = lowered;
    nodes[lowered].parent = sibling;
    refit(nodes, sibling);
}

static void mend_upwards(rtk_tree_node *nodes, uint32_t index) {
    for (; index; index = nodes[index].parent) {
        rotate(nodes, index);
        refit(nodes, index);
    }
}

static void replace(rtk_tree *tree, uint32_t old, uint32_t with) {
    rtk_tree_node *nodes = tree->nodes.items;
    uint32_t parent = nodes[old].parent;
    nodes[with].parent = parent;
    if (parent)
        nodes[parent].children[nodes[parent].children[1] == old] = with;
    else
        tree->root = with;
}

/* Goes down the side that grows least, for as long as that beats stopping. */
static uint32_t best_sibling(const rtk_tree *tree, rtk_bounds bounds) {
    const rtk_tree_node *nodes = tree->nodes.items;
    uint32_t index = tree->root;
    while (nodes[index].height) {
        const uint32_t *children = nodes[index].children;
        double costs[2];
        for (int i = 0; i < 2; i++) {
            const rtk_tree_node *child = &nodes[children[i]];
            costs[i] = area_of(rtk_bounds_join(child->bounds, bounds)) -
                       (child->height ? area_of(child->bounds) - area_of(bounds) : 0);
        }
        if (nodes[index].height <= MOST_LEAN &&
            area_of(nodes[index].bounds) < rtk_min(costs[0], costs[1]))
            break;
        index =
            children[costs[0] == costs[1] ? nodes[children[1]].height < nodes[children[0]].height
                                          : costs[1] < costs[0]];
    }
    return index;
}

static uint32_t take_node(rtk_tree *tree, rtk_tree_node node) {
    uint32_t index = tree->free ? tree->free : (uint32_t)tree->nodes.count++;
    if (tree->free)
        tree->free = tree->nodes.items[index].parent;
    tree->nodes.items[index] = node;
    return index;
}

static void give_back(rtk_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->free;
    tree->free = index;
}

uint32_t rtk_tree_insert(const rtk_allocator *allocator, rtk_tree *tree, rtk_bounds bounds,
                         const void *item) {
    if (!rtk_array_reserve(allocator, &tree->nodes, tree->nodes.count + 3))
        return 0;
    if (!tree->nodes.count)
        tree->nodes.count = 1;
    uint32_t leaf = take_node(tree, (rtk_tree_node){bounds, item});
    if (!tree->root)
        return tree->root = leaf;
    uint32_t sibling = best_sibling(tree, bounds);
    uint32_t branch = take_node(tree, (rtk_tree_node){.children = {sibling, leaf}});
    replace(tree, sibling, branch);
    tree->nodes.items[sibling].parent = tree->nodes.items[leaf].parent = branch;
    mend_upwards(tree->nodes.items, branch);
    return leaf;
}

void rtk_tree_remove(rtk_tree *tree, uint32_t leaf) {
    rtk_tree_node *nodes = tree->nodes.items;
    uint32_t branch = nodes[leaf].parent;
    if (branch) {
        replace(tree, branch, nodes[branch].children[nodes[branch].children[0] == leaf]);
        mend_upwards(nodes, nodes[branch].parent);
        give_back(tree, branch);
    } else {
        tree->root = 0;
    }
    give_back(tree, leaf);
}

/* ---- Searching ---- */

typedef struct walk {
    const rtk_tree_node *nodes;
    rtk_search *search;
    dvec ahead, behind; /* The corners of the box. */
    dvec slowness;
} walk;

/* How far along the path the box meets a node, or NaN, which fails every comparison. */
static double distance_to(const walk *self, uint32_t index) {
    const rtk_bounds *bounds = &self->nodes[index].bounds;
    dvec a = dvec_mul(dvec_sub(bounds->low, self->ahead), self->slowness);
    dvec b = dvec_mul(dvec_sub(bounds->high, self->behind), self->slowness);
    rtk_bounds span = rtk_bounds_join((rtk_bounds){a, a}, (rtk_bounds){b, b});
    double enters = rtk_max(dvec_greatest(span.low), 0);
    return enters <= dvec_least(span.high) ? enters : NAN;
}

static void descend(const walk *self, uint32_t index, double distance) {
    if (!(distance <= self->search->path.length))
        return;
    const rtk_tree_node *node = &self->nodes[index];
    if (!node->height) {
        self->search->visit(self->search, node->item);
        return;
    }
    double distances[] = {distance_to(self, node->children[0]),
                          distance_to(self, node->children[1])};
    int first = distances[1] < distances[0];
    descend(self, node->children[first], distances[first]);
    descend(self, node->children[!first], distances[!first]);
}

static double slowness_of(double speed) {
    return fabs(speed) > 1e-200 ? 1 / speed : 1e200;
}

void rtk_tree_search(const rtk_tree *tree, rtk_search *search) {
    if (!tree->root)
        return;
    /* Rounding must never hide a leaf that ties with the best so far. */
    double slack = 1e-5 + 1e-9 * dvec_greatest(dvec_abs(search->from));
    dvec extent = dvec_add(search->extent, (dvec){slack, slack, slack});
    dvec way = search->path.direction;
    walk self = {tree->nodes.items,
                 search,
                 dvec_add(search->from, extent),
                 dvec_sub(search->from, extent),
                 {slowness_of(way.x), slowness_of(way.y), slowness_of(way.z)}};
    descend(&self, tree->root, distance_to(&self, tree->root));
}
