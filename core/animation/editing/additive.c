/* Additive clips. One keeps its own keys and gains a reference: a still clip of the same targets,
 * which an additive layer subtracts. What the clip does not animate thus never changes. */
#include "animation/clip/tracks.h"
#include "animation/editing/to_humanoid.h"
#include "animation/sampling/pose.h"
#include "base/error.h"
#include "base/key.h"
#include "base/map.h"
#include "base/scalar.h"

#include <string.h>

static uint64_t target_key(const rtk_clip_track *track) {
    return rtk_node_key(rtk_node_key(rtk_name_of(track->target), track->occurrence),
                        track->channel);
}

/* Each of these two is false if it has no value for the track. */
static bool read_pose(const rtk_pose *pose, const rtk_clip_track *track, float *out) {
    if (track->channel == RTK_CHANNEL_MUSCLE)
        return rtk_motion_part_of_pose(pose, track->target, out);
    int32_t node = rtk_model_find_node(pose->model, track->target, track->occurrence);
    if (node == RTK_NO_INDEX || track->channel > RTK_CHANNEL_MORPH_WEIGHTS)
        return false;
    rtk_transform local = rtk_pose_local(pose, node);
    uint32_t count = track->keys.width;
    const void *parts[] = {&local.position, &local.rotation, &local.scale};
    const void *part = track->channel == RTK_CHANNEL_MORPH_WEIGHTS
                           ? rtk_pose_morph_weights(pose, node, &count)
                           : parts[track->channel];
    if (count)
        memcpy(out, part, sizeof *out * (count < track->keys.width ? count : track->keys.width));
    return true;
}

static bool read_clip(const rtk_map *by_target, double time, const rtk_clip_track *track,
                      float *out) {
    const rtk_clip_track *match = rtk_map_get(by_target, target_key(track));
    if (!match || match->keys.width != track->keys.width)
        return false;
    rtk_keys_sample(&match->keys, time, out);
    return true;
}

/* A track that the reference lacks is left with no keys, and so is measured from rest. */
static bool freeze(rtk_tracks *tracks, const rtk_clip *reference, const rtk_additive_def *def) {
    static const double start = 0;
    const rtk_allocator *allocator = &tracks->arena.allocator;
    rtk_tracks given;
    rtk_map by_target = {0};
    bool ok = rtk_tracks_unpack(&given, allocator, reference);
    for (uint32_t i = 0; ok && i < given.count; i++)
        ok = rtk_map_put(allocator, &by_target, target_key(&given.items[i]), &given.items[i]);
    for (uint32_t i = 0; ok && i < tracks->count; i++) {
        rtk_clip_track *track = &tracks->items[i];
        float *value = rtk_arena_new(&tracks->arena, float, track->keys.width);
        ok = value != NULL;
        bool found = ok && (def->pose ? read_pose(def->pose, track, value)
                                      : read_clip(&by_target, def->time, track, value));
        track->keys = (rtk_keys){.count = found,
                                 .width = track->keys.width,
                                 .rotation = track->keys.rotation,
                                 .times = &start,
                                 .values = value};
    }
    rtk_map_free(allocator, &by_target);
    rtk_arena_free(&given.arena);
    return ok;
}

rtk_additive_def rtk_additive_default(void) {
    return (rtk_additive_def){0};
}

rtk_status rtk_clip_make_additive(const rtk_allocator *allocator, const rtk_clip *source,
                                  const rtk_additive_def *def, rtk_clip **out, rtk_error *error) {
    if (def->pose && def->clip)
        return rtk_fail(error, RTK_INVALID, "additive: give a pose or a clip, not both");
    if (!(def->time >= 0 && isfinite(def->time)))
        return rtk_fail(error, RTK_INVALID, "additive: time: expected 0 or more, got %g",
                        def->time);
    rtk_clip_options options = rtk_clip_get_options(source), still = {.name = options.name,
                                                                      .avatar = options.avatar,
                                                                      .mirror = options.mirror};
    rtk_tracks tracks;
    rtk_clip *reference = NULL, *in_muscles = NULL;
    if (def->clip && rtk_clip_is_humanoid(source))
        RTK_TRY(rtk_clip_make_humanoid(allocator, def->clip, &(rtk_humanoid_def){0}, &in_muscles,
                                       error));
    bool ok = rtk_tracks_unpack(&tracks, allocator, source) && freeze(&tracks,
                                                                      in_muscles  ? in_muscles
                                                                      : def->clip ? def->clip
                                                                                  : source,
                                                                      def);
    rtk_status status =
        ok ? rtk_tracks_pack(&tracks, 0, &still, &reference, error) : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    options.additive_reference = reference;
    if (status == RTK_OK)
        status = rtk_clip_derive(allocator, source, &options, out, error);
    rtk_release(reference);
    rtk_release(in_muscles);
    return status;
}
