/* Key reduction to a bound in model space. A node's error is at most the sum of what each track
 * above it adds, so each track gets a share of the bound: the smaller, the more tracks move on its
 * chain, and the farther it reaches. That assumes the worst, so looser shares are tried first, and
 * kept if the result measures within the bound. */
#include "animation/editing/deviation.h"
#include "animation/editing/thinning.h"
#include "animation/model/model.h"
#include "base/error.h"
#include "base/maths.h"

/* A node stands for what is around it too, as far out as this share of the longest bone. */
#define FLESH 0.25
/* Of the bound, for a measured result: leaves room for what happens between two samples. */
#define MEASURED_SHARE 0.9
enum { BOLDEST = 16, UNMEASURED = 0 };

/* Bounds that hold all through the clip. */
typedef struct limb {
    double offset, scale;          /* Local. */
    double parent_scale;           /* In model space. */
    double reach;                  /* To the farthest thing that it carries, in its own space. */
    uint32_t moving, above, below; /* Tracks: its own, and on the chain each way. */
} limb;

static double largest_scale(rtk_vec3 scale) {
    return rtk_maxf(fabsf(scale.x), rtk_maxf(fabsf(scale.y), fabsf(scale.z)));
}

static void measure_track(limb *self, const rtk_clip_track *track) {
    const rtk_keys *keys = &track->keys;
    self->moving += keys->count > 1;
    for (uint32_t i = 0; !keys->rotation && i < keys->count; i++) {
        const float *value = keys->values + 3 * (size_t)i;
        rtk_vec3 v = {value[0], value[1], value[2]};
        if (track->channel == RTK_CHANNEL_POSITION)
            self->offset = rtk_max(self->offset, rtk_vec3_exact_length(v));
        else
            self->scale = rtk_max(self->scale, largest_scale(v));
    }
}

/* NULL for a track that moves none of the model's nodes. */
static limb *limb_of(limb *limbs, const rtk_model *model, const rtk_clip_track *track) {
    int32_t node = rtk_model_find_node(model, track->target, track->occurrence);
    return track->channel > RTK_CHANNEL_SCALE || node == RTK_NO_INDEX ? NULL : &limbs[node];
}

static void measure_meshes(limb *limbs, const rtk_model_def *model) {
    for (const rtk_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; mesh->skin == RTK_NO_INDEX && i < mesh->vertex_count; i++)
            limbs[mesh->node].reach =
                rtk_max(limbs[mesh->node].reach, rtk_vec3_exact_length(mesh->positions[i]));
    }
}

/* Returns the longest bone at rest, or 1 if there is none. */
static double measure_downwards(limb *limbs, const rtk_model *model) {
    double size = 0;
    for (uint32_t joint = 0; joint < model->skeleton.joint_count; joint++) {
        uint32_t index = model->skeleton.node_of_joint[joint];
        const rtk_node *node = &model->contents.nodes[index];
        limbs[index].parent_scale = 1;
        if (node->parent == RTK_NO_INDEX)
            continue;
        const limb *parent = &limbs[node->parent];
        limbs[index].parent_scale = parent->parent_scale * parent->scale;
        limbs[index].above = parent->above + parent->moving;
        size =
            rtk_max(size, limbs[index].parent_scale * rtk_vec3_exact_length(node->rest.position));
    }
    return size > 0 ? size : 1;
}

/* `radii` gets what each node carries itself. */
static void measure(limb *limbs, double *radii, const rtk_model *model, const rtk_tracks *tracks) {
    const rtk_node *nodes = model->contents.nodes;
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        limbs[i] = (limb){rtk_vec3_exact_length(nodes[i].rest.position),
                          largest_scale(nodes[i].rest.scale)};
    for (uint32_t i = 0; i < tracks->count; i++) {
        limb *moved = limb_of(limbs, model, &tracks->items[i]);
        if (moved)
            measure_track(moved, &tracks->items[i]);
    }
    measure_meshes(limbs, &model->contents);
    double flesh = FLESH * measure_downwards(limbs, model);
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        radii[i] = limbs[i].reach =
            rtk_max(limbs[i].reach, flesh / rtk_max(limbs[i].parent_scale * limbs[i].scale, 1e-9));
    for (uint32_t joint = model->skeleton.joint_count; joint-- > 0;) {
        uint32_t index = model->skeleton.node_of_joint[joint];
        limb *self = &limbs[index];
        if (nodes[index].parent == RTK_NO_INDEX)
            continue;
        limb *parent = &limbs[nodes[index].parent];
        parent->reach = rtk_max(parent->reach, self->offset + self->scale * self->reach);
        if (self->below + self->moving > parent->below)
            parent->below = self->below + self->moving;
    }
}

static double slack_of(const limb *self, rtk_channel channel, double tolerance) {
    double lever = self->parent_scale * (channel == RTK_CHANNEL_POSITION ? 1 : self->reach) *
                   (channel == RTK_CHANNEL_ROTATION ? self->scale : 1);
    return tolerance / (self->above + self->moving + self->below) / rtk_max(lever, 1e-9);
}

/* Thins every track in `thinned`; in `tracks`, only those that come down to one key. */
static bool thin(rtk_tracks *tracks, rtk_clip_track *thinned, double *radii, const rtk_model *model,
                 double tolerance) {
    limb *limbs = rtk_arena_new(&tracks->arena, limb, model->contents.node_count);
    if (!limbs)
        return false;
    measure(limbs, radii, model, tracks);
    for (uint32_t i = 0; i < tracks->count; i++) {
        rtk_clip_track *track = &thinned[i];
        *track = tracks->items[i];
        const limb *moved = limb_of(limbs, model, track);
        if (!moved || track->keys.count < 2)
            continue;
        if (!rtk_keys_thin(&tracks->arena, &track->keys,
                           slack_of(moved, track->channel, tolerance)))
            return false;
        if (track->keys.count == 1)
            tracks->items[i] = *track;
    }
    return true;
}

/* Keys with modes stay floats. Those that need none can do with 16 bits. */
static void allow_rounding(rtk_clip_track *tracks, uint32_t count) {
    for (rtk_clip_track *track = tracks; track < tracks + count; track++) {
        rtk_keys *keys = &track->keys;
        if (track->channel > RTK_CHANNEL_SCALE || !keys->modes ||
            memchr(keys->modes, RTK_STEP, keys->count) ||
            memchr(keys->modes, RTK_CUBIC, keys->count))
            continue;
        keys->modes = NULL;
        keys->interpolation = RTK_LINEAR;
    }
}

/* Takes over both, either of which may be NULL, and leaves the smaller in `best`. */
static void keep_smaller(rtk_clip **best, rtk_clip *other) {
    bool wins = other && (!*best || rtk_clip_bytes(other) <= rtk_clip_bytes(*best));
    rtk_release(wins ? *best : other);
    *best = wins ? other : *best;
}

/* `rounds` lets keys be rounded to 16 bits anew, which only measuring the result can make safe. */
static rtk_status pack(rtk_tracks *tracks, rtk_clip_track *thinned, const rtk_clip *source,
                       bool rounds, rtk_clip **out, rtk_error *error) {
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_clip *sparse = NULL;
    if (rounds) {
        /* A packed frame costs less than a key with its own time, so thinning does not always pay.
         */
        RTK_TRY(rtk_tracks_pack(tracks, source->duration, &options, out, error));
        allow_rounding(thinned, tracks->count);
    }
    tracks->items = thinned;
    tracks->packing = RTK_PACK_FOR_SIZE;
    RTK_TRY(rtk_tracks_pack(tracks, source->duration, &options, &sparse, error));
    keep_smaller(out, sparse);
    return RTK_OK;
}

/* Gives no clip if shares that many times the safe ones measure too far. It fills in `radii`. */
static rtk_status attempt(const rtk_yardstick *stick, double *radii, int boldness, rtk_clip **out,
                          rtk_error *error) {
    const bool measures = boldness != UNMEASURED;
    rtk_tracks tracks;
    bool ok = rtk_tracks_unpack(&tracks, stick->allocator, stick->source), near = true;
    rtk_clip_track *thinned = rtk_arena_new(&tracks.arena, rtk_clip_track, tracks.count);
    double loose_bound = stick->tolerance / MEASURED_SHARE * (measures ? boldness : 1);
    rtk_clip *made = NULL;
    rtk_status status = ok && thinned && thin(&tracks, thinned, radii, stick->model, loose_bound)
                            ? pack(&tracks, thinned, stick->source, measures, &made, error)
                            : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    if (status == RTK_OK && measures)
        status = rtk_clip_stays_near(stick, made, NULL, &near, error);
    if (status == RTK_OK && near)
        *out = made;
    else
        rtk_release(made);
    return status;
}

/* `best` is the caller's to release, whatever happens. */
static rtk_status reduce(const rtk_yardstick *stick, double *radii, rtk_clip **best,
                         rtk_error *error) {
    const rtk_clip *source = stick->source;
    const bool measurable = rtk_clip_is_measurable(source);
    for (int boldness = measurable ? BOLDEST : UNMEASURED; !*best; boldness /= 2)
        RTK_TRY(attempt(stick, radii, boldness, best, error));
    rtk_clip *decimated = NULL, *unchanged = NULL;
    if (measurable && source->keys->frames.count)
        RTK_TRY(rtk_clip_decimate(stick, &decimated, error));
    keep_smaller(best, decimated);
    rtk_clip_options options = rtk_clip_get_options(source);
    RTK_TRY(rtk_clip_derive(stick->allocator, source, &options, &unchanged, error));
    keep_smaller(best, unchanged);
    return RTK_OK;
}

rtk_status rtk_clip_reduce(const rtk_allocator *allocator, const rtk_clip *source,
                           const rtk_model *model, double tolerance, rtk_clip **out,
                           rtk_error *error) {
    if (!model)
        return rtk_fail(error, RTK_INVALID, "reduce: it needs a model to measure the error on");
    if (!(tolerance >= 0 && isfinite(tolerance)))
        return rtk_fail(error, RTK_INVALID, "reduce: expected a distance of 0 or more, got %g",
                        tolerance);
    double *radii = rtk_allocate(allocator, model->contents.node_count, sizeof *radii);
    rtk_yardstick stick = {allocator, model, source, radii, MEASURED_SHARE * tolerance};
    rtk_clip *best = NULL;
    rtk_status status = radii ? reduce(&stick, radii, &best, error) : rtk_out_of_memory(error);
    if (status == RTK_OK)
        *out = best;
    else
        rtk_release(best);
    rtk_free(allocator, radii);
    return status;
}
