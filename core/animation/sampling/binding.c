#include "animation/sampling/binding.h"

#include "animation/humanoid/motion.h"
#include "animation/sampling/foot_ik.h"
#include "animation/sampling/root_path.h"
#include "base/error.h"

#include <string.h>

enum { POSE_ALIGNMENT = 32, PADDED_RUNS = 4 };

static uint32_t match_nodes(const rtk_skeleton *skeleton, const uint64_t *keys, uint32_t count,
                            int32_t *joints) {
    uint32_t unmatched = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rtk_map_entry *entry = rtk_map_find(&skeleton->joints_by_key, keys[i]);
        joints[i] = entry ? (int32_t)entry->number : RTK_NO_INDEX;
        unmatched += !entry;
    }
    return unmatched;
}

static inline uint32_t transform_place(const rtk_pose_layout *layout, const int32_t *joints,
                                       rtk_track_target target) {
    int32_t joint = joints[target.node];
    uint32_t start = target.channel == RTK_CHANNEL_ROTATION   ? 0
                     : target.channel == RTK_CHANNEL_POSITION ? layout->positions
                                                              : layout->scales;
    return joint == RTK_NO_INDEX ? layout->spare : start + 4 * (uint32_t)joint;
}

/* Files give the cosine of a right angle as 6e-17. Products of such numbers are subnormal, and
 * processors are many times slower at those. */
static void drop_rounding_noise(const rtk_pose_layout *layout, float *pose) {
    for (size_t i = 0; i < layout->positions; i++)
        pose[i] = fabsf(pose[i]) < 1e-12F && pose[i] != 0 ? 0 : pose[i];
}

/* Copies some floats if the channel has them, and returns where the next are. */
static inline const float *take_floats(const float *from, bool present, float *to, size_t count) {
    if (present)
        memcpy(to, from, count * sizeof *to);
    return present ? from + count : from;
}

static void write_constants(const rtk_binding *self, const float *next, float *pose) {
    static const float ones[] = {1, 1, 1, 1};
    const rtk_pose_layout layout = self->model->skeleton.layout;
    const uint8_t *still_channels = self->keys->still_channels;
    const int32_t *joints = self->joints;
    for (uint32_t node = 0, count = self->keys->node_count; node < count; node++) {
        bool matched = joints[node] != RTK_NO_INDEX;
        float *rotation = pose + (matched ? 4 * (size_t)joints[node] : layout.spare);
        float *position = rotation + (matched ? layout.positions : 0);
        float *scale = rotation + (matched ? layout.scales : 0);
        unsigned still = still_channels[node];
        next = take_floats(next, still & RTK_STILL_POSITION, position, 3);
        next = take_floats(next, still & RTK_STILL_ROTATION, rotation, 4);
        next = take_floats(next, still & RTK_STILL_SCALE, scale, 3);
        take_floats(ones, still & RTK_UNIT_SCALE, scale, 4);
    }
}

/* Places the next run of tracks for a kernel, with its padding, and moves both cursors on. */
static const uint32_t *place_run(const rtk_binding *self, uint32_t count,
                                 const rtk_track_target **targets, uint32_t **places) {
    const rtk_pose_layout layout = self->model->skeleton.layout;
    uint32_t *run = *places;
    size_t padded = rtk_align_up(count, RTK_LANES);
    for (size_t i = 0; i < count; i++)
        run[i] = transform_place(&layout, self->joints, (*targets)[i]);
    for (size_t i = count; i < padded; i++)
        run[i] = layout.spare;
    *targets += count;
    *places += padded;
    return run;
}

/* Both of the kernel's lists have a place for every quantized track. */
static const uint32_t *place_quantized(const rtk_binding *self, const rtk_track_target *targets,
                                       bool rotations, uint32_t **places) {
    const uint32_t count = rtk_quantized_count(self->keys->quantized);
    uint32_t *run = *places;
    for (uint32_t i = 0; i < rtk_align_up(count, RTK_LANES); i++, ++*places)
        run[i] = i < count && (targets[i].channel == RTK_CHANNEL_ROTATION) == rotations
                     ? transform_place(&self->model->skeleton.layout, self->joints, targets[i])
                     : self->model->skeleton.layout.spare;
    return run;
}

static uint32_t loose_place(const rtk_binding *self, rtk_track_target target, uint32_t width) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    if (target.channel != RTK_CHANNEL_MORPH_WEIGHTS)
        return transform_place(&skeleton->layout, self->joints, target);
    /* More weights than the node has were made for some other mesh. */
    int32_t joint = self->joints[target.node];
    bool suits = joint != RTK_NO_INDEX && width <= skeleton->morphs[joint].count;
    return suits ? skeleton->morphs[joint].place : skeleton->layout.spare;
}

static void place_tracks(rtk_binding *self, uint32_t *places) {
    const rtk_clip_keys *keys = self->keys;
    const rtk_track_target *targets = keys->targets;
    self->rotation_places = place_run(self, keys->rotation_count, &targets, &places);
    self->vector_places = place_run(self, keys->vector_count, &targets, &places);
    self->quantized_rotation_places = place_quantized(self, targets, true, &places);
    self->quantized_vector_places = place_quantized(self, targets, false, &places);
    targets += rtk_quantized_count(keys->quantized);
    self->loose_places = places;
    for (uint32_t i = 0; i < keys->loose_count; i++)
        places[i] = loose_place(self, targets[i], keys->loose[i].width);
}

/* `places` has room for every rotation, position and scale, and marks the driven ones at first. */
static void list_undriven(rtk_binding *self, uint32_t *places) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_clip_keys *keys = self->keys;
    const uint32_t joints = skeleton->layout.joints;
    memset(places, 0, 3 * sizeof *places * joints);
    for (uint32_t node = 0; node < keys->node_count; node++) {
        if (self->joints[node] == RTK_NO_INDEX)
            continue;
        uint32_t *rotation = places + self->joints[node];
        rotation[0] |= keys->still_channels[node] & RTK_STILL_ROTATION;
        rotation[joints] |= keys->still_channels[node] & RTK_STILL_POSITION;
        rotation[2 * (size_t)joints] |=
            keys->still_channels[node] & (RTK_STILL_SCALE | RTK_UNIT_SCALE);
    }
    for (uint32_t i = 0; i < keys->moving_count; i++) {
        rtk_track_target target = keys->targets[i];
        if (target.channel != RTK_CHANNEL_MORPH_WEIGHTS &&
            self->joints[target.node] != RTK_NO_INDEX)
            places[transform_place(&skeleton->layout, self->joints, target) / 4] = 1;
    }
    for (uint32_t start = 0; start < 3 * joints; start += joints) {
        for (uint32_t i = start; i < start + skeleton->joint_count; i++) {
            if (!places[i])
                places[self->undriven_count++] = 4 * i;
        }
    }
    self->undriven_places = places;
}

const char *rtk_retargeting_hint(const rtk_clip *clip, const rtk_model *model) {
    bool would_help = clip->avatar && model->avatar && !clip->keys->muscle_track_count;
    return would_help ? "; to play it on another body, use clip:with { humanoid = true }" : "";
}

static rtk_status bind_nodes(const rtk_allocator *allocator, const rtk_model *model,
                             const rtk_clip *clip, const rtk_clip_keys *keys,
                             const rtk_clip_nodes *nodes, rtk_binding **out, rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    size_t words = (size_t)skeleton->layout.size + keys->node_count + keys->moving_count +
                   rtk_quantized_count(keys->quantized) + (size_t)PADDED_RUNS * RTK_LANES +
                   skeleton->layout.morph_weights / 4;
    /* One block, not cleared: a first binding happens in the middle of play. */
    rtk_binding *self =
        rtk_reallocate(allocator, NULL, 1, sizeof *self + POSE_ALIGNMENT + words * sizeof(float));
    if (!self)
        return rtk_out_of_memory(error);
    char *room = (char *)(self + 1);
    float *base = (void *)(room + -(uintptr_t)room % POSE_ALIGNMENT);
    int32_t *joints = (void *)(base + skeleton->layout.size);
    *self = (rtk_binding){.model = model, .keys = keys, .base = base, .joints = joints};
    self->unmatched_count = match_nodes(skeleton, nodes->keys, keys->node_count, joints);
    if (keys->node_count && self->unmatched_count == keys->node_count) {
        rtk_free(allocator, self);
        return rtk_fail(error, RTK_NOT_FOUND,
                        "clip '%s' matches no node of model '%s'; the first it moves is '%s'%s",
                        clip->asset.name, model->asset.name, keys->node_names,
                        rtk_retargeting_hint(clip, model));
    }
    memcpy(base, skeleton->rest, skeleton->layout.size * sizeof *base);
    write_constants(self, nodes->constants, base);
    drop_rounding_noise(&skeleton->layout, base);
    uint32_t *places = (void *)(joints + keys->node_count);
    list_undriven(self, places);
    place_tracks(self, places + self->undriven_count);
    rtk_retain(model);
    rtk_retain(keys);
    *out = self;
    return RTK_OK;
}

static rtk_status bind_keys(const rtk_allocator *allocator, const rtk_model *model,
                            const rtk_clip *clip, const rtk_clip_keys *keys, rtk_binding **out,
                            rtk_error *error) {
    rtk_arena scratch = {.allocator = allocator ? *allocator : (rtk_allocator){0}};
    rtk_clip_nodes nodes;
    rtk_status status = rtk_clip_open_nodes(keys, &scratch, &nodes)
                            ? bind_nodes(allocator, model, clip, keys, &nodes, out, error)
                            : rtk_out_of_memory(error);
    rtk_arena_free(&scratch);
    return status;
}

static rtk_status bind_fitted(const rtk_allocator *allocator, const rtk_model *model,
                              const rtk_clip *clip, rtk_binding **out, rtk_error *error) {
    if (!rtk_clip_needs_fitting(clip))
        return bind_keys(allocator, model, clip, clip->keys, out, error);
    const rtk_clip_keys *keys;
    RTK_TRY(rtk_clip_fit(allocator, clip, model, &keys, error));
    rtk_status status = bind_keys(allocator, model, clip, keys, out, error);
    rtk_release(keys);
    if (status == RTK_OK)
        rtk_retain((*out)->fitted = clip);
    return status;
}

rtk_status rtk_binding_create(const rtk_allocator *allocator, const rtk_model *model,
                              const rtk_clip *clip, rtk_binding **out, rtk_error *error) {
    rtk_binding *self = NULL;
    RTK_TRY(bind_fitted(allocator, model, clip, &self, error));
    rtk_status status = rtk_bind_feet(allocator, clip, self)
                            ? rtk_bind_root_path(allocator, clip, self, error)
                            : rtk_out_of_memory(error);
    if (status == RTK_OK)
        *out = self;
    else
        rtk_binding_destroy(allocator, self);
    return status;
}

bool rtk_binding_plays(const rtk_binding *binding, const rtk_clip *clip) {
    if (!binding || !clip)
        return !binding && !clip;
    if ((binding->root_path ? binding->root_path->settings : NULL) != clip->root_motion)
        return false;
    return rtk_clip_needs_fitting(clip) ? binding->fitted == clip : binding->keys == clip->keys;
}

void rtk_binding_destroy(const rtk_allocator *allocator, rtk_binding *binding) {
    if (!binding)
        return;
    rtk_release(binding->model);
    rtk_release(binding->keys);
    rtk_release(binding->fitted);
    rtk_root_path_destroy(allocator, binding->root_path);
    rtk_free(allocator, binding->body_motion);
    rtk_free(allocator, binding);
}
