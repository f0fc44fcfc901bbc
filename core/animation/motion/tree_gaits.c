#include "animation/motion/tree_gaits.h"

#include "base/error.h"
#include "base/scalar.h"

#include <string.h>

/* ---- Thresholds ---- */

static rtk_status place_child(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                              rtk_blend_child *child, rtk_error *error) {
    if (rtk_as_tree(child->motion))
        return rtk_fail(error, RTK_INVALID, "a blend tree has no one speed; give a clip");
    rtk_gait *gait;
    RTK_TRY(rtk_gait_create(allocator, def->model, child->motion, &gait, error));
    rtk_gait_info info = rtk_gait_describe(gait);
    rtk_release(gait);
    /* An idle sways a little, but must stand exactly at the origin, which has no direction. */
    double scale = info.footfall_count ? child->speed : 0;
    child->x = (def->mode == RTK_BLEND_1D ? info.speed : info.velocity.x) * scale + 0.0;
    child->y = def->mode == RTK_BLEND_1D ? 0 : info.velocity.z * scale + 0.0;
    return RTK_OK;
}

rtk_status rtk_place_by_speed(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                              rtk_blend_child *children, rtk_error *error) {
    if (def->mode == RTK_BLEND_DIRECT)
        return rtk_fail(error, RTK_INVALID, "thresholds: a direct tree has none");
    for (uint32_t i = 0; i < def->child_count; i++)
        RTK_TRY_AT(place_child(allocator, def, &children[i], error), error,
                   "thresholds: [%u]: ", i + 1);
    return RTK_OK;
}

/* ---- Sync tracks ---- */

typedef struct syncing {
    rtk_blend_tree *tree;
    rtk_error *error;
    const rtk_clip *first; /* It is the first clip with markers, and gives the pattern. */
    rtk_markers pattern;
    uint32_t steps;
} syncing;

/* A clip that is not of a humanoid has no footfalls, which is no error. */
static rtk_status markers_of(const syncing *self, const rtk_clip *clip, rtk_markers *out) {
    const rtk_allocator *allocator = &self->tree->asset.arena.allocator;
    rtk_gait *gait = NULL;
    if (!clip->marker_count && clip->loop && (self->tree->model || clip->avatar))
        RTK_TRY_AT(rtk_gait_create(allocator, self->tree->model, clip, &gait, self->error),
                   self->error, "clip '%s': ", clip->asset.name);
    rtk_find_markers(clip, gait, out);
    rtk_release(gait);
    return RTK_OK;
}

static void list_names(rtk_error *error, const rtk_clip *clip, const rtk_markers *markers) {
    rtk_error_append(error, "'%s' has", clip->asset.name);
    for (uint32_t i = 0; i < markers->count && i < 8; i++)
        rtk_error_append(error, "%s %s", i ? "," : "", markers->names[i]);
}

static rtk_status refuse_markers(const syncing *self, const rtk_clip *clip,
                                 const rtk_markers *markers) {
    rtk_error both = {0};
    list_names(&both, self->first, &self->pattern);
    rtk_error_append(&both, ", but ");
    list_names(&both, clip, markers);
    return rtk_fail(self->error, RTK_INVALID,
                    "the clips' markers must repeat the same names in the same order; %s",
                    both.message);
}

static rtk_status sync_clip(void *context, const rtk_motion *motion) {
    syncing *self = context;
    rtk_asset *asset = &self->tree->asset;
    rtk_markers markers;
    if (rtk_as_tree(motion))
        return RTK_OK;
    RTK_TRY(markers_of(self, motion, &markers));
    if (!markers.count)
        return RTK_OK;
    if (!self->first) {
        self->first = motion;
        self->pattern = markers;
        self->steps = rtk_markers_period(&markers);
    }
    const rtk_sync_track *track = NULL;
    rtk_status status =
        rtk_sync_track_create(&asset->arena, &markers, &self->pattern, self->steps, &track);
    if (status == RTK_NOT_FOUND)
        return refuse_markers(self, motion, &markers);
    if (status != RTK_OK || !rtk_map_put(&asset->arena.allocator, &self->tree->sync_tracks,
                                         (uintptr_t)motion, (void *)track))
        return rtk_out_of_memory(self->error);
    asset->digest = rtk_hash_bytes(rtk_hash_word(asset->digest, track->steps), track->places,
                                   track->count * sizeof *track->places);
    return RTK_OK;
}

rtk_status rtk_sync_tree(rtk_blend_tree *tree, rtk_error *error) {
    syncing self = {tree, error};
    RTK_TRY(rtk_motion_visit(&tree->asset.arena.allocator, tree, sync_clip, &self, error));
    if (!self.first)
        return rtk_fail(error, RTK_INVALID,
                        "none of its clips is a loop with markers, footfalls or events; give them "
                        "`markers`, or give the tree the `model` that they move");
    return RTK_OK;
}

/* ---- Event sources ---- */

typedef struct source_list {
    rtk_event_source items[UINT8_MAX];
    uint32_t count;
} source_list;

static void add_source(const rtk_blend_tree *tree, const rtk_blend_child *child,
                       rtk_event_source source, source_list *list) {
    source.offset += child->cycle_offset;
    source.backwards ^= child->speed < 0;
    if (tree->sync)
        source.sync = rtk_sync_track_of(tree, source.clip);
    if (source.clip->loop && source.clip->duration > 0 && list->count < RTK_COUNT(list->items))
        list->items[list->count++] = source;
}

bool rtk_list_event_sources(rtk_blend_tree *tree) {
    source_list list;
    list.count = 0;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const rtk_blend_child *child = &tree->children[i];
        const rtk_blend_tree *inner = rtk_as_tree(child->motion);
        if (child->motion && !inner)
            add_source(tree, child, (rtk_event_source){child->motion}, &list);
        for (uint32_t n = 0; inner && n < inner->event_source_count; n++)
            add_source(tree, child, inner->event_sources[n], &list);
    }
    tree->event_sources =
        rtk_arena_copy(&tree->asset.arena, list.items, list.count, sizeof *list.items);
    tree->event_source_count = list.count;
    return tree->event_sources || !list.count;
}
