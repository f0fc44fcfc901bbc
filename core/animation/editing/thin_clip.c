/* Drops keys to a bound in model space, with no measuring. A node's error is at most the sum of
 * what each track above it adds, so each track gets a share of the bound: the smaller, the more
 * tracks move on its chain, and the farther it reaches. */
#include "animation/editing/reduction.h"
#include "animation/editing/thinning.h"
#include "base/error.h"
#include "base/maths.h"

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

static void measure_downwards(limb *limbs, const rtk_model *model) {
    for (uint32_t joint = 0; joint < model->skeleton.joint_count; joint++) {
        uint32_t index = model->skeleton.node_of_joint[joint];
        const rtk_node *node = &model->contents.nodes[index];
        limbs[index].parent_scale = 1;
        if (node->parent == RTK_NO_INDEX)
            continue;
        const limb *parent = &limbs[node->parent];
        limbs[index].parent_scale = parent->parent_scale * parent->scale;
        limbs[index].above = parent->above + parent->moving;
    }
}

static void measure(limb *limbs, const float *radii, const rtk_model *model,
                    const rtk_tracks *tracks) {
    const rtk_node *nodes = model->contents.nodes;
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        limbs[i] = (limb){rtk_vec3_exact_length(nodes[i].rest.position),
                          largest_scale(nodes[i].rest.scale)};
    for (uint32_t i = 0; i < tracks->count; i++) {
        limb *moved = limb_of(limbs, model, &tracks->items[i]);
        if (moved)
            measure_track(moved, &tracks->items[i]);
    }
    measure_downwards(limbs, model);
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        limbs[i].reach = radii[model->skeleton.joint_of_node[i]];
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

static bool thin(rtk_tracks *tracks, const rtk_reduction *job) {
    limb *limbs = rtk_arena_new(&tracks->arena, limb, job->model->contents.node_count);
    if (!limbs)
        return false;
    measure(limbs, job->radii, job->model, tracks);
    for (rtk_clip_track *track = tracks->items; track < tracks->items + tracks->count; track++) {
        const limb *moved = limb_of(limbs, job->model, track);
        if (moved && track->keys.count > 1 &&
            !rtk_keys_thin(&tracks->arena, &track->keys,
                           slack_of(moved, track->channel, job->tolerance)))
            return false;
    }
    return true;
}

rtk_status rtk_clip_thin(const rtk_reduction *job, rtk_clip **out, rtk_error *error) {
    rtk_clip_options options = rtk_clip_get_options(job->source);
    rtk_tracks tracks;
    rtk_status status =
        rtk_tracks_unpack(&tracks, job->allocator, job->source) && thin(&tracks, job)
            ? rtk_tracks_pack(&tracks, job->source->duration, &options, out, error)
            : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    return status;
}
