/* Says what a reduced clip is measured on, and keeps the smallest that is within the tolerance. */
#include "animation/editing/reduction.h"
#include "base/error.h"
#include "base/maths.h"

/* The error is measured this many metres around each joint. A model in smaller units has longer
 * bones, and gets this share of its longest. */
#define SHELL 0.03
#define SHELL_OF_BONE 0.025

/* Leaves each joint's scale in model space, at rest, and returns the longest bone. */
static double measure_scales(const rtk_skeleton *skeleton, float *scales) {
    double longest = 0;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        rtk_transform rest = rtk_joint_get(skeleton, skeleton->rest, joint);
        float own =
            rtk_maxf(fabsf(rest.scale.x), rtk_maxf(fabsf(rest.scale.y), fabsf(rest.scale.z)));
        /* What is hidden at rest by a scale of 0 is shown by some clip. */
        scales[joint] = own > 1e-5F ? own : 1;
        if (joint < skeleton->root_count)
            continue;
        float above = scales[skeleton->parents[joint]];
        scales[joint] *= above;
        longest = rtk_max(longest, above * rtk_vec3_exact_length(rest.position));
    }
    return longest;
}

/* A mesh with no skin, such as a sword, is all within its joint's ball. */
static void measure_radii(const rtk_model *model, double shell, float *radii) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const double longest = measure_scales(skeleton, radii);
    if (shell == 0)
        shell = rtk_max(SHELL, SHELL_OF_BONE * longest);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++)
        radii[joint] = (float)(shell / rtk_max(radii[joint], 1e-9));
    const rtk_mesh *meshes = model->contents.meshes;
    for (const rtk_mesh *mesh = meshes; mesh < meshes + model->contents.mesh_count; mesh++) {
        for (uint32_t i = 0; mesh->skin == RTK_NO_INDEX && i < mesh->vertex_count; i++) {
            float *radius = &radii[skeleton->joint_of_node[mesh->node]];
            *radius = rtk_maxf(*radius, rtk_vec3_length(mesh->positions[i]));
        }
    }
}

/* Takes over both, either of which may be NULL, and leaves the smaller in `best`. */
static void keep_smaller(rtk_clip **best, rtk_clip *other) {
    bool wins = other && (!*best || rtk_clip_bytes(other) < rtk_clip_bytes(*best));
    rtk_release(wins ? *best : other);
    *best = wins ? other : *best;
}

static bool moves_model(const rtk_clip *clip, const rtk_model *model) {
    return clip->keys->node_count && !clip->keys->muscle_track_count && model->contents.node_count;
}

/* `best` is the caller's to release, whatever happens. Thinning leaves float keys, which are slow
 * to sample, so it is not for a clip that was packed and can be quantized. */
static rtk_status shrink(const rtk_reduction *job, rtk_clip **best, rtk_error *error) {
    const rtk_clip_keys *keys = job->source->keys;
    if (job->tolerance > 0 && moves_model(job->source, job->model))
        RTK_TRY(rtk_clip_quantize(job, best, error));
    rtk_clip *thinned = NULL;
    if (!*best || 2 * keys->loose_count > keys->moving_count)
        RTK_TRY(rtk_clip_thin(job, &thinned, error));
    keep_smaller(best, thinned);
    return RTK_OK;
}

static rtk_status reduce(const rtk_allocator *allocator, const rtk_clip *source,
                         const rtk_reduce_def *def, float *radii, rtk_clip **out,
                         rtk_error *error) {
    measure_radii(def->model, def->distance, radii);
    const rtk_clip_options options = rtk_clip_get_options(source);
    rtk_clip *plain = NULL, *best = NULL;
    RTK_TRY(rtk_clip_derive(allocator, source, &(rtk_clip_options){options.name}, &plain, error));
    rtk_status status =
        shrink(&(rtk_reduction){allocator, def->model, plain, radii, def->tolerance}, &best, error);
    keep_smaller(&plain, best);
    if (status == RTK_OK)
        status = rtk_clip_derive(allocator, plain, &options, out, error);
    rtk_release(plain);
    return status;
}

rtk_status rtk_clip_reduce_with(const rtk_allocator *allocator, const rtk_clip *source,
                                const rtk_reduce_def *def, rtk_clip **out, rtk_error *error) {
    if (!def->model)
        return rtk_fail(error, RTK_INVALID, "reduce: it needs a model to measure the error on");
    if (!(def->tolerance >= 0 && isfinite(def->tolerance)))
        return rtk_fail(error, RTK_INVALID, "reduce: expected a distance of 0 or more, got %g",
                        def->tolerance);
    if (!(def->distance >= 0 && def->distance <= 1e9))
        return rtk_fail(error, RTK_INVALID, "reduce: distance: must be from 0 to 1e9, not %g",
                        def->distance);
    float *radii = rtk_allocate(allocator, def->model->contents.node_count, sizeof *radii);
    rtk_status status =
        radii ? reduce(allocator, source, def, radii, out, error) : rtk_out_of_memory(error);
    rtk_free(allocator, radii);
    return status;
}

rtk_status rtk_clip_reduce(const rtk_allocator *allocator, const rtk_clip *source,
                           const rtk_model *model, double tolerance, rtk_clip **out,
                           rtk_error *error) {
    return rtk_clip_reduce_with(allocator, source, &(rtk_reduce_def){model, tolerance}, out, error);
}
