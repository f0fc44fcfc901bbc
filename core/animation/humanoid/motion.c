#include "animation/humanoid/motion.h"

#include "base/error.h"
#include "base/order.h"

#include <stdlib.h>

/* ---- Sampling ---- */

void rtk_body_motion_open(rtk_body_motion *motion, const rtk_clip *clip) {
    *motion = (rtk_body_motion){.mirrored = clip->mirror};
    uint32_t part = 0;
    for (uint32_t i = 0; i < clip->keys->muscle_track_count; i++) {
        const rtk_clip_track *track = &clip->keys->muscle_tracks[i];
        if (rtk_motion_part_find_from(track->target, &part))
            motion->parts[part] = &track->keys;
    }
}

static const rtk_keys *keys_of(const rtk_body_motion *motion, uint32_t part) {
    if (!motion->mirrored || part == RTK_BODY_POSITION || part == RTK_BODY_ROTATION)
        return motion->parts[part];
    if (part < RTK_MUSCLE_COUNT)
        return motion->parts[rtk_muscle_of(rtk_bone_opposite(rtk_muscle_bone(part)),
                                           (int)(part % RTK_MUSCLES_PER_BONE))];
    if (part < RTK_BONE_OFFSET)
        return motion->parts[RTK_FOOT_GOAL + (part == RTK_FOOT_GOAL)];
    return motion->parts[RTK_BONE_OFFSET + rtk_bone_opposite((rtk_bone)(part - RTK_BONE_OFFSET))];
}

bool rtk_body_motion_has(const rtk_body_motion *motion, uint32_t part) {
    return keys_of(motion, part) != NULL;
}

rtk_vec3 rtk_body_motion_vector(const rtk_body_motion *motion, uint32_t part, double time) {
    float v[3] = {0};
    if (rtk_body_motion_has(motion, part))
        rtk_keys_sample(keys_of(motion, part), time, v);
    return (rtk_vec3){motion->mirrored ? -v[0] : v[0], v[1], v[2]};
}

void rtk_body_motion_sample(const rtk_body_motion *motion, double time, rtk_muscles *muscles) {
    for (uint32_t i = 0; i < RTK_MUSCLE_COUNT; i++) {
        const rtk_keys *keys = keys_of(motion, i);
        if (!keys)
            continue;
        rtk_keys_sample(keys, time, &muscles->values[i]);
        if (motion->mirrored && rtk_bone_side(rtk_muscle_bone(i)) == RTK_NO_SIDE &&
            i % RTK_MUSCLES_PER_BONE != RTK_BEND)
            muscles->values[i] = -muscles->values[i];
    }
    if (motion->parts[RTK_BODY_POSITION])
        muscles->position = rtk_body_motion_vector(motion, RTK_BODY_POSITION, time);
    if (motion->parts[RTK_BODY_ROTATION]) {
        float q[4];
        rtk_keys_sample(motion->parts[RTK_BODY_ROTATION], time, q);
        muscles->rotation = rtk_quat_reflect((rtk_quat){q[0], q[1], q[2], q[3]},
                                             (rtk_vec3){motion->mirrored ? -1 : 1, 1, 1});
    }
}

/* ---- Frames ---- */

typedef RTK_ARRAY(double) time_list;

static bool jumps_at(const rtk_keys *keys, uint32_t key) {
    const float *value = keys->values + (size_t)key * keys->width;
    return key > 0 &&
           (rtk_key_mode(keys, key - 1) == RTK_STEP || keys->times[key - 1] == keys->times[key]) &&
           memcmp(value - keys->width, value, keys->width * sizeof *value) != 0;
}

/* A jump gets a frame just before it. */
static bool list_times(const rtk_allocator *allocator, const rtk_keys *keys, bool with_keys,
                       time_list *list) {
    if (!rtk_array_reserve(allocator, list, list->count + 2 * (size_t)keys->count))
        return false;
    for (uint32_t key = 0; key < keys->count; key++) {
        if (with_keys)
            list->items[list->count++] = keys->times[key];
        if (jumps_at(keys, key))
            list->items[list->count++] = keys->times[key] - 8 * RTK_TIME_TOLERANCE;
    }
    return true;
}

static bool fill_gaps(const rtk_allocator *allocator, const time_list *given, double duration,
                      time_list *out) {
    const double most_added = 20000, step = rtk_max(1.0 / 60, duration / most_added);
    bool ok = rtk_array_push(allocator, out, 0);
    for (size_t i = 0; ok && i < given->count; i++) {
        double from = out->items[out->count - 1], to = rtk_min(given->items[i], duration);
        if (to - from < RTK_TIME_TOLERANCE)
            continue;
        /* Keys at 24 a second or more are a motion's own frames. */
        int parts = to - from > 2.6 * step ? (int)lround((to - from) / step) : 1;
        for (int part = 1; ok && part <= parts; part++)
            ok = rtk_array_push(allocator, out,
                                part == parts ? to : from + (to - from) * part / parts);
    }
    return ok;
}

bool rtk_frames_choose(rtk_arena *arena, const rtk_clip_track *tracks, uint32_t count,
                       double duration, rtk_frames *out) {
    const rtk_allocator *allocator = &arena->allocator;
    time_list given = {0}, filled = {0};
    const rtk_keys *listed = NULL;
    bool ok = rtk_array_push(allocator, &given, duration);
    for (const rtk_clip_track *track = tracks; ok && track < tracks + count; track++) {
        if (track->keys.count < 2)
            continue;
        bool repeats =
            listed && listed->times == track->keys.times && listed->count >= track->keys.count;
        ok = list_times(allocator, &track->keys, !repeats, &given);
        listed = &track->keys;
    }
    if (ok)
        qsort(given.items, given.count, sizeof *given.items, rtk_by_double);
    ok = ok && fill_gaps(allocator, &given, duration, &filled);
    out->times = ok ? rtk_arena_copy(arena, filled.items, filled.count, sizeof(double)) : NULL;
    out->count = (uint32_t)filled.count;
    rtk_array_free(allocator, &given);
    rtk_array_free(allocator, &filled);
    return out->times != NULL;
}

/* ---- Tracks of nodes ---- */

int32_t rtk_track_joint(const rtk_model *model, const rtk_clip_track *track) {
    int32_t node = track->channel <= RTK_CHANNEL_SCALE
                       ? rtk_model_find_node(model, track->target, track->occurrence)
                       : RTK_NO_INDEX;
    return node == RTK_NO_INDEX ? RTK_NO_INDEX : model->skeleton.joint_of_node[node];
}

void rtk_track_pose(const rtk_skeleton *skeleton, const rtk_clip_track *track, int32_t joint,
                    double time, float *pose) {
    const uint32_t starts[] = {[RTK_CHANNEL_POSITION] = skeleton->layout.positions,
                               [RTK_CHANNEL_ROTATION] = 0,
                               [RTK_CHANNEL_SCALE] = skeleton->layout.scales};
    rtk_keys_sample(&track->keys, time, pose + starts[track->channel] + 4 * (size_t)joint);
}

rtk_status rtk_clip_fit(const rtk_allocator *allocator, const rtk_clip *clip,
                        const rtk_model *model, const rtk_clip_keys **out, rtk_error *error) {
    rtk_tracks tracks;
    rtk_clip_keys *keys = NULL;
    rtk_status status = RTK_OK;
    if (!rtk_tracks_unpack(&tracks, allocator, clip) ||
        (clip->mirror && !rtk_mirror_tracks(&tracks, model)))
        status = rtk_out_of_memory(error);
    if (status == RTK_OK && clip->keys->muscle_track_count)
        status = rtk_retarget_tracks(&tracks, clip, model, error);
    if (status == RTK_OK)
        keys = rtk_clip_keys_create(allocator, NULL, tracks.items, tracks.count, NULL);
    rtk_arena_free(&tracks.arena);
    if (!keys)
        return status == RTK_OK ? rtk_out_of_memory(error) : status;
    keys->blend_order = clip->keys->blend_order + clip->mirror;
    *out = keys;
    return RTK_OK;
}
