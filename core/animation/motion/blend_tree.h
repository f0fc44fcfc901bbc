/* A blend tree. It names its parameters by key, so one tree serves any controller, or none. */
#ifndef RTK_ANIMATION_BLEND_TREE_H
#define RTK_ANIMATION_BLEND_TREE_H

#include "animation/motion/sync.h"
#include "base/key.h"
#include "base/map.h"

/* A child's place about the origin, for the directional modes. */
typedef struct rtk_polar {
    double angle, length;
} rtk_polar;

/* A looping clip anywhere in a tree, and how it keeps to the tree's phase. */
typedef struct rtk_event_source {
    const rtk_clip *clip;
    const rtk_sync_track *sync; /* It may be NULL. */
    double offset;
    bool backwards;
} rtk_event_source;

struct rtk_blend_tree {
    rtk_asset asset;
    rtk_blend_mode mode;
    bool normalize, sync;
    const rtk_blend_child *children;
    const rtk_polar *polar;
    uint32_t child_count;
    /* One for each dimension, or in a direct tree for each child. */
    const char *const *parameters;
    const rtk_name *parameter_keys;
    uint32_t parameter_count;
    uint32_t depth, expanded_size;
    const rtk_model *model;
    rtk_map sync_tracks;                   /* It leads from a clip's address to its track. */
    const rtk_event_source *event_sources; /* These are the first 255, which a byte can number. */
    uint32_t event_source_count;
};

extern const rtk_asset_kind rtk_blend_tree_kind;
extern const rtk_struct rtk_blend_child_fields;

/* NULL for a clip. */
static inline const rtk_blend_tree *rtk_as_tree(const rtk_motion *motion) {
    return rtk_asset_is(motion, &rtk_blend_tree_kind) ? motion : NULL;
}

/* It is NULL for a clip with no markers, which keeps to the tree's phase evenly. */
static inline const rtk_sync_track *rtk_sync_track_of(const rtk_blend_tree *tree,
                                                      const rtk_clip *clip) {
    return rtk_map_get(&tree->sync_tracks, (uintptr_t)clip);
}

/* The children of a 1D tree on each side of a value. Past the ends, one of them is NULL. */
typedef struct rtk_neighbours {
    const rtk_blend_child *below, *above;
    double share; /* Of the one above. */
} rtk_neighbours;

static inline rtk_neighbours rtk_neighbours_of(const rtk_blend_tree *tree, double value) {
    const rtk_blend_child *below = NULL, *above = NULL, *end = tree->children + tree->child_count;
    for (const rtk_blend_child *child = tree->children; child < end; child++) {
        if (child->x <= value)
            below = !below || child->x > below->x ? child : below;
        else
            above = !above || child->x < above->x ? child : above;
    }
    double share = below && above ? (value - below->x) / (above->x - below->x) : !below;
    return (rtk_neighbours){below, above, share};
}

rtk_polar rtk_polar_of(double x, double y);
rtk_status rtk_motion_check(const rtk_motion *motion, rtk_error *error);

typedef rtk_status rtk_motion_visitor(void *context, const rtk_motion *motion);
/* Calls `visit` for a motion, which may be NULL, and for all that is in it; once each, however
 * often it appears. */
rtk_status rtk_motion_visit(const rtk_allocator *allocator, const rtk_motion *motion,
                            rtk_motion_visitor *visit, void *context, rtk_error *error);

#endif
