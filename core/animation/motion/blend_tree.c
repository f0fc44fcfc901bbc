/* Checks and builds blend trees. */
#include "animation/motion/blend_tree.h"

#include "animation/matching/database.h"
#include "animation/motion/tree_gaits.h"
#include "base/error.h"
#include "base/scalar.h"

#include <string.h>

static void destroy_tree(void *asset) {
    rtk_blend_tree *tree = asset;
    rtk_map_free(&tree->asset.arena.allocator, &tree->sync_tracks);
}

const rtk_asset_kind rtk_blend_tree_kind = {.name = "blend tree",
                                            .family = "motion",
                                            .size = sizeof(rtk_blend_tree),
                                            .destroy = destroy_tree};

static const rtk_field child_fields[] = {
    RTK_ASSET(rtk_blend_child, motion, "motion", "A clip or another tree.", .flags = RTK_REQUIRED),
    RTK_DOUBLE(rtk_blend_child, x, "", .flags = RTK_HIDDEN, RTK_RANGE(-1e30, 1e30)),
    RTK_DOUBLE(rtk_blend_child, y, "", .flags = RTK_HIDDEN, RTK_RANGE(-1e30, 1e30)),
    RTK_TEXT(rtk_blend_child, parameter, "In a direct tree, what gives its weight."),
    RTK_DOUBLE(rtk_blend_child, speed, "Negative plays it backwards.", .initial = {1},
               RTK_RANGE(-1e9, 1e9)),
    RTK_DOUBLE(rtk_blend_child, cycle_offset, "Cycles by which it leads the others.",
               RTK_RANGE(-1e9, 1e9)),
};

const rtk_struct rtk_blend_child_fields = {
    RTK_STRUCT("blend child", rtk_blend_child, child_fields)};

rtk_blend_child rtk_blend_child_default(void) {
    rtk_blend_child child;
    rtk_struct_defaults(&rtk_blend_child_fields, &child);
    return child;
}

rtk_blend_tree_def rtk_blend_tree_default(void) {
    return (rtk_blend_tree_def){.mode = RTK_BLEND_1D};
}

rtk_blend_tree_def rtk_blend_tree_contents(const rtk_blend_tree *tree) {
    rtk_blend_tree_def def = {.name = tree->asset.name,
                              .mode = tree->mode,
                              .children = tree->children,
                              .child_count = tree->child_count,
                              .normalize = tree->normalize,
                              .sync = tree->sync,
                              .model = tree->model};
    for (uint32_t i = 0; tree->mode != RTK_BLEND_DIRECT && i < tree->parameter_count; i++)
        def.parameters[i] = tree->parameters[i];
    return def;
}

rtk_polar rtk_polar_of(double x, double y) {
    return (rtk_polar){rtk_atan2(y, x), sqrt(x * x + y * y)};
}

rtk_status rtk_motion_check(const rtk_motion *motion, rtk_error *error) {
    if (rtk_as_tree(motion) || rtk_as_database(motion) || rtk_asset_is(motion, &rtk_clip_kind))
        return RTK_OK;
    return rtk_fail(error, RTK_INVALID, "expected a clip or a blend tree, got %s",
                    motion ? rtk_asset_kind_name(motion) : "nothing");
}

/* ---- Checking ---- */

static uint32_t parameter_count(const rtk_blend_tree_def *def) {
    if (def->mode == RTK_BLEND_DIRECT)
        return def->child_count;
    return def->mode == RTK_BLEND_1D ? 1 : 2;
}

static const char *parameter_of(const rtk_blend_tree_def *def, uint32_t index) {
    return def->mode == RTK_BLEND_DIRECT ? def->children[index].parameter : def->parameters[index];
}

static rtk_status check_child(const rtk_blend_tree_def *def, const rtk_blend_child *child,
                              rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_blend_child_fields, child, error));
    if (rtk_as_database(child->motion))
        return rtk_fail(error, RTK_INVALID, "motion: a motion database has no cycle to blend by");
    if (fabs(child->speed) < 1e-9)
        return rtk_fail(error, RTK_INVALID, "speed: at 0 it could not stay in phase");
    if ((def->mode == RTK_BLEND_DIRECT) != (child->parameter != NULL))
        return rtk_fail(error, RTK_INVALID,
                        "parameter: each child of a direct tree needs one, and no other does");
    return RTK_OK;
}

/* Equal for two children that the tree could not tell apart. */
static uint64_t place_key(rtk_blend_mode mode, const rtk_blend_child *child) {
    double place[2] = {child->x + 0.0, mode == RTK_BLEND_1D ? 0 : child->y + 0.0};
    if (mode == RTK_BLEND_SIMPLE_DIRECTIONAL) {
        rtk_polar polar = rtk_polar_of(place[0], place[1]);
        place[0] = floor(polar.angle * 1e6 + 0.5);
        place[1] = polar.length > 0;
    }
    return rtk_hash_bytes(0, place, sizeof place) | 1;
}

/* Nobody typed these places, so the error says what was measured. */
static rtk_status refuse_twins(const rtk_blend_tree_def *def, uint32_t first, uint32_t second,
                               rtk_error *error) {
    const rtk_blend_child *child = &def->children[second];
    return rtk_fail(
        error, RTK_INVALID, "thresholds: [%u] '%s' and [%u] '%s' %s", first + 1,
        rtk_asset_name(def->children[first].motion), second + 1, rtk_asset_name(child->motion),
        child->x == 0 && child->y == 0 ? "both stand still, as their gaits cover no ground"
        : def->mode == RTK_BLEND_SIMPLE_DIRECTIONAL
            ? "go the same way, which needs \"freeform_directional\""
            : "have the same speed");
}

static rtk_status check_places(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                               rtk_map *taken, rtk_error *error) {
    if (!rtk_map_reserve(allocator, taken, def->child_count))
        return rtk_out_of_memory(error);
    for (uint32_t i = 0; def->mode != RTK_BLEND_DIRECT && i < def->child_count; i++) {
        rtk_map_entry *entry =
            rtk_map_insert(allocator, taken, place_key(def->mode, &def->children[i]));
        if (entry->number && def->thresholds_from_speed)
            return refuse_twins(def, (uint32_t)entry->number - 1, i, error);
        if (entry->number)
            return rtk_fail(error, RTK_INVALID, "[%u]: it has the same %s as [%u]", i + 1,
                            def->mode == RTK_BLEND_SIMPLE_DIRECTIONAL
                                ? "direction, which needs \"freeform_directional\","
                                : "position",
                            (unsigned)entry->number);
        entry->number = i + 1;
    }
    return RTK_OK;
}

static rtk_status check_def(const rtk_blend_tree_def *def, rtk_error *error) {
    if ((unsigned)def->mode > RTK_BLEND_DIRECT)
        return rtk_fail(error, RTK_INVALID, "mode: it is unknown");
    if (!def->child_count || !def->children)
        return rtk_fail(error, RTK_INVALID, "it needs at least one motion");
    for (uint32_t i = 0; i < def->child_count; i++)
        RTK_TRY_AT(check_child(def, &def->children[i], error), error, "[%u]: ", i + 1);
    for (uint32_t i = 0; i < parameter_count(def); i++) {
        if (!parameter_of(def, i) || !*parameter_of(def, i))
            return rtk_fail(error, RTK_INVALID, "parameter: a name is missing");
    }
    return RTK_OK;
}

/* ---- Building ---- */

static rtk_status measure(rtk_blend_tree *tree, const rtk_blend_tree_def *def, rtk_error *error) {
    tree->depth = tree->expanded_size = 1;
    for (uint32_t i = 0; i < def->child_count; i++) {
        const rtk_blend_tree *inner = rtk_as_tree(def->children[i].motion);
        tree->expanded_size += inner ? inner->expanded_size : 1;
        if (inner && inner->depth >= tree->depth)
            tree->depth = inner->depth + 1;
        if (tree->depth > RTK_MAX_NESTING)
            return rtk_fail(error, RTK_LIMIT, "blend trees are nested past the limit of %d",
                            RTK_MAX_NESTING);
        if (tree->expanded_size > RTK_MAX_EXPANDED)
            return rtk_fail(error, RTK_LIMIT, "once expanded, it is past the limit of %d nodes",
                            RTK_MAX_EXPANDED);
    }
    return RTK_OK;
}

static bool keep_parameters(rtk_blend_tree *tree, const rtk_blend_tree_def *def) {
    rtk_arena *arena = &tree->asset.arena;
    uint32_t count = parameter_count(def);
    const char **names = rtk_arena_new(arena, const char *, count);
    rtk_name *keys = rtk_arena_new(arena, rtk_name, count);
    if (!names || !keys)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = rtk_arena_text(arena, parameter_of(def, i));
        if (!names[i])
            return false;
        keys[i] = rtk_name_of(names[i]);
        tree->asset.digest = rtk_hash_word(tree->asset.digest, keys[i]);
    }
    tree->parameters = names;
    tree->parameter_keys = keys;
    tree->parameter_count = count;
    return true;
}

static bool keep_children(rtk_blend_tree *tree, const rtk_blend_tree_def *def) {
    rtk_asset *asset = &tree->asset;
    rtk_blend_child *children =
        rtk_arena_copy(&asset->arena, def->children, def->child_count, sizeof *children);
    rtk_polar *polar = rtk_arena_new(&asset->arena, rtk_polar, def->child_count);
    if (!children || !polar)
        return false;
    for (uint32_t i = 0; i < def->child_count; i++) {
        rtk_blend_child *child = &children[i];
        child->parameter = def->mode == RTK_BLEND_DIRECT ? tree->parameters[i] : NULL;
        polar[i] = rtk_polar_of(child->x, child->y);
        const double numbers[] = {child->x,  child->y,      child->speed, child->cycle_offset,
                                  def->mode, def->normalize};
        asset->digest = rtk_hash_bytes(asset->digest, numbers, sizeof numbers);
        if (!rtk_asset_use(asset, child->motion))
            return false;
    }
    tree->children = children;
    tree->polar = polar;
    tree->child_count = def->child_count;
    return true;
}

static rtk_status fill(rtk_blend_tree *tree, const rtk_blend_tree_def *def, rtk_error *error) {
    tree->mode = def->mode;
    tree->normalize = def->normalize;
    tree->sync = def->sync;
    tree->model = def->model;
    RTK_TRY(measure(tree, def, error));
    if (!keep_parameters(tree, def) || !keep_children(tree, def) ||
        (def->model && !rtk_asset_use(&tree->asset, def->model)))
        return rtk_out_of_memory(error);
    if (def->sync)
        RTK_TRY_AT(rtk_sync_tree(tree, error), error, "sync: ");
    return rtk_list_event_sources(tree) ? RTK_OK : rtk_out_of_memory(error);
}

/* The children have their places by now. */
static rtk_status create(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                         rtk_blend_tree **out, rtk_error *error) {
    rtk_map taken = {0};
    rtk_status status = check_places(allocator, def, &taken, error);
    rtk_map_free(allocator, &taken);
    RTK_TRY(status);
    rtk_blend_tree *tree = rtk_asset_create(allocator, &rtk_blend_tree_kind, def->name);
    if (!tree)
        return rtk_out_of_memory(error);
    status = fill(tree, def, error);
    if (status == RTK_OK)
        *out = tree;
    else
        rtk_release(tree);
    return status;
}

rtk_status rtk_blend_tree_create(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
                                 rtk_blend_tree **out, rtk_error *error) {
    RTK_TRY(check_def(def, error));
    if (!def->thresholds_from_speed)
        return create(allocator, def, out, error);
    rtk_blend_child *children = rtk_allocate(allocator, def->child_count, sizeof *children);
    if (!children)
        return rtk_out_of_memory(error);
    memcpy(children, def->children, def->child_count * sizeof *children);
    rtk_blend_tree_def placed = *def;
    placed.children = children;
    rtk_status status = rtk_place_by_speed(allocator, def, children, error);
    if (status == RTK_OK)
        status = create(allocator, &placed, out, error);
    rtk_free(allocator, children);
    return status;
}

/* ---- Walking ---- */

typedef struct walk {
    const rtk_allocator *allocator;
    rtk_motion_visitor *visit;
    void *context;
    rtk_error *error;
    rtk_map seen;
} walk;

static rtk_status visit_once(walk *self, const rtk_motion *motion) {
    rtk_map_entry *entry = rtk_map_insert(self->allocator, &self->seen, (uintptr_t)motion);
    if (!entry)
        return rtk_out_of_memory(self->error);
    if (entry->number++)
        return RTK_OK;
    RTK_TRY(self->visit(self->context, motion));
    const rtk_blend_tree *tree = rtk_as_tree(motion);
    for (uint32_t i = 0; tree && i < tree->child_count; i++)
        RTK_TRY(visit_once(self, tree->children[i].motion));
    return RTK_OK;
}

rtk_status rtk_motion_visit(const rtk_allocator *allocator, const rtk_motion *motion,
                            rtk_motion_visitor *visit, void *context, rtk_error *error) {
    if (!rtk_as_tree(motion))
        return motion ? visit(context, motion) : RTK_OK;
    walk self = {allocator, visit, context, error};
    rtk_status status = visit_once(&self, motion);
    rtk_map_free(allocator, &self.seen);
    return status;
}
