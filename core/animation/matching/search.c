#include "animation/matching/search.h"

#include "base/scalar.h"

#include <float.h>
#include <stdlib.h>

/* ---- Building ---- */

typedef struct sort_key {
    float value;
    uint32_t point;
} sort_key;

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->point > b->point) - (a->point < b->point);
}

static int widest_dimension(const rtk_search_point *points, const sort_key *keys, uint32_t count) {
    double sums[RTK_DIMENSIONS] = {0}, squares[RTK_DIMENSIONS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (int d = 0; d < RTK_DIMENSIONS; d++) {
            double value = points[keys[i].point].at[d];
            sums[d] += value;
            squares[d] += value * value;
        }
    }
    int widest = 0;
    for (int d = 0; d < RTK_DIMENSIONS; d++) {
        squares[d] -= sums[d] * sums[d] / count;
        widest = squares[d] > squares[widest] ? d : widest;
    }
    return widest;
}

/* Each cut falls on a power of two, so that no block of any level lies across one. */
static void sort_into_cells(const rtk_search_point *points, sort_key *keys, uint32_t count) {
    if (count <= RTK_BLOCK_SIZE)
        return;
    int dimension = widest_dimension(points, keys, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i].value = points[keys[i].point].at[dimension];
    qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t cut = RTK_BLOCK_SIZE;
    while (cut < count - cut)
        cut *= 2;
    sort_into_cells(points, keys, cut);
    sort_into_cells(points, keys + cut, count - cut);
}

static uint32_t blocks_for(uint32_t count) {
    return (count - 1) / RTK_BLOCK_SIZE + 1;
}

/* The spare places of a last block are infinitely far away, here and in the boxes. */
static bool store_points(rtk_search_tree *tree, rtk_arena *arena, const rtk_search_point *points,
                         const sort_key *keys, uint32_t count) {
    size_t places = (size_t)blocks_for(count) * RTK_BLOCK_SIZE;
    rtk_point_block *blocks = rtk_arena_new(arena, rtk_point_block, blocks_for(count));
    uint32_t *ids = rtk_arena_new(arena, uint32_t, places);
    if (!blocks || !ids)
        return false;
    for (size_t i = 0; i < places; i++) {
        const rtk_search_point *point = i < count ? &points[keys[i].point] : NULL;
        ids[i] = point ? point->id : RTK_NO_POINT;
        for (int d = 0; d < RTK_DIMENSIONS; d++)
            blocks[i / RTK_BLOCK_SIZE].rows[d][i % RTK_BLOCK_SIZE] =
                point ? point->at[d] : INFINITY;
    }
    *tree = (rtk_search_tree){.points = blocks, .ids = ids, .point_count = count};
    return true;
}

/* Makes one box hold the first `count` places of a block. */
static void enclose(rtk_box_block *boxes, uint32_t lane, const rtk_point_block *least,
                    const rtk_point_block *most, uint32_t count) {
    for (int d = 0; d < RTK_DIMENSIONS; d++) {
        float low = INFINITY, high = count ? -INFINITY : INFINITY;
        for (uint32_t i = 0; i < count && i < RTK_BLOCK_SIZE; i++) {
            low = rtk_minf(low, least->rows[d][i]);
            high = rtk_maxf(high, most->rows[d][i]);
        }
        boxes->least.rows[d][lane] = low;
        boxes->most.rows[d][lane] = high;
    }
}

/* `count` is of the points or boxes in the level below. */
static bool add_level(rtk_search_tree *tree, rtk_arena *arena, uint32_t count) {
    const rtk_box_block *below = tree->level_count ? tree->levels[tree->level_count - 1] : NULL;
    uint32_t boxes = blocks_for(count);
    rtk_box_block *level = rtk_arena_new(arena, rtk_box_block, blocks_for(boxes));
    if (!level)
        return false;
    for (uint32_t i = 0; i < blocks_for(boxes) * RTK_BLOCK_SIZE; i++) {
        uint32_t block = i < boxes ? i : 0;
        enclose(&level[i / RTK_BLOCK_SIZE], i % RTK_BLOCK_SIZE,
                below ? &below[block].least : &tree->points[block],
                below ? &below[block].most : &tree->points[block],
                i < boxes ? count - i * RTK_BLOCK_SIZE : 0);
    }
    tree->levels[tree->level_count++] = level;
    return true;
}

bool rtk_search_tree_build(rtk_search_tree *tree, rtk_arena *arena, const rtk_search_point *points,
                           uint32_t count) {
    sort_key *keys = rtk_allocate(&arena->allocator, count, sizeof *keys);
    if (!keys)
        return false;
    for (uint32_t i = 0; i < count; i++)
        keys[i].point = i;
    sort_into_cells(points, keys, count);
    bool built = store_points(tree, arena, points, keys, count);
    rtk_free(&arena->allocator, keys);
    for (; built && count > RTK_BLOCK_SIZE; count = blocks_for(count))
        built = add_level(tree, arena, count);
    return built;
}

/* ---- Searching ---- */

typedef struct descent {
    const rtk_search_tree *tree;
    const rtk_distance_kernels *kernels;
    const rtk_point_query *search;
    rtk_nearest best;
} descent;

static void try_points(descent *self, size_t block) {
    const rtk_point_query *search = self->search;
    float distances[RTK_BLOCK_SIZE];
    unsigned within = self->kernels->to_points(search->from, &self->tree->points[block],
                                               self->best.distance, distances);
    for (; within; within &= within - 1) {
        unsigned lane = rtk_trailing_zeros64(within);
        rtk_nearest found = {self->tree->ids[block * RTK_BLOCK_SIZE + lane], distances[lane]};
        bool is_better = found.distance < self->best.distance ||
                         (found.distance == self->best.distance && found.id < self->best.id);
        if (is_better && (!search->allows || search->allows(search->context, found.id)))
            self->best = found;
    }
}

static unsigned nearest_lane(const float *distances, unsigned lanes) {
    unsigned nearest = rtk_trailing_zeros64(lanes);
    for (lanes &= lanes - 1; lanes; lanes &= lanes - 1) {
        unsigned lane = rtk_trailing_zeros64(lanes);
        nearest = distances[lane] < distances[nearest] ? lane : nearest;
    }
    return nearest;
}

/* The nearest box comes first, since what it holds may rule the others out. A box that is exactly
 * as far as the best point is still opened, because it may hold a lower id. */
static void try_boxes(descent *self, uint32_t level, size_t block) {
    float distances[RTK_BLOCK_SIZE];
    unsigned within = self->kernels->to_boxes(self->search->from, &self->tree->levels[level][block],
                                              self->best.distance, distances);
    while (within) {
        unsigned lane = nearest_lane(distances, within);
        if (distances[lane] > self->best.distance)
            return;
        within &= ~(1U << lane);
        if (level)
            try_boxes(self, level - 1, block * RTK_BLOCK_SIZE + lane);
        else
            try_points(self, block * RTK_BLOCK_SIZE + lane);
    }
}

rtk_nearest rtk_search_nearest(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                               const rtk_point_query *search) {
    /* A finite limit keeps the spare places out. */
    descent self = {tree, kernels, search, {RTK_NO_POINT, rtk_minf(search->limit, FLT_MAX)}};
    if (tree->level_count)
        try_boxes(&self, tree->level_count - 1, 0);
    else
        try_points(&self, 0);
    return self.best;
}
