/* Samples bindings, and blends the samples into a local pose. */
#include "animation/humanoid/detached.h"
#include "animation/sampling/binding.h"
#include "animation/sampling/foot_ik.h"
#include "animation/sampling/root_path.h"

enum { LINES_A_SAMPLE = 6 }; /* Of the next pose, fetched between one clip and the next. */

static inline void sample_packed(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                                 double time, float *pose, rtk_prefetcher *meanwhile) {
    const rtk_clip_keys *keys = binding->keys;
    size_t frame_size = rtk_packed_frame_size(keys);
    rtk_frame_pair pair = {.count = keys->rotation_count,
                           .swift_count = keys->swift_count,
                           .places = binding->rotation_places};
    pair.from =
        keys->packed + frame_size * rtk_frame_times_locate(&keys->frames, time, &pair.share);
    pair.to = pair.from + frame_size;
    if (pair.count)
        kernels->sample_rotations(&pair, pose, meanwhile);

    pair.from += 4 * (size_t)keys->rotation_count;
    pair.to = pair.from + frame_size;
    pair.count = keys->vector_count;
    pair.places = binding->vector_places;
    if (pair.count)
        kernels->sample_vectors(&pair, keys->ranges, pose);
}

static void sample_quantized(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                             double time, float *pose) {
    float share;
    uint32_t frame = rtk_quantized_locate(binding->keys->quantized, time, &share);
    rtk_quantized_moment moment = rtk_quantized_span(binding->keys->quantized, frame, share);
    moment.rotation_places = binding->quantized_rotation_places;
    moment.vector_places = binding->quantized_vector_places;
    kernels->sample_quantized(&moment, pose);
}

void rtk_binding_sample(const rtk_binding *binding, const rtk_pose_kernels *kernels, double time,
                        float *pose) {
    rtk_binding_sample_over(binding, kernels, time, NULL, pose);
}

/* Between keys a limb swings on an arc, but a detached hand or foot would take the straight line.
 * It must give up the travel with the hips too. */
static void settle_detached_ends(const rtk_binding *binding, const rtk_pose_travel *travel,
                                 float *pose) {
    const rtk_avatar *avatar = binding->model->avatar;
    if (binding->body_motion)
        rtk_attach_ends(avatar, pose);
    if (!binding->root_path)
        return;
    rtk_joint_hold holds[RTK_LIMB_COUNT];
    rtk_hold_ends(avatar, pose, holds);
    rtk_remove_travel(binding, travel, false, pose);
    rtk_carry_ends(avatar, pose, holds);
}

static inline void sample_moving(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                                 double time, bool is_on_base, float *pose,
                                 rtk_prefetcher *meanwhile) {
    const rtk_clip_keys *keys = binding->keys;
    rtk_pose_travel travel;
    if (binding->root_path)
        rtk_find_pose_travel(binding->root_path, time, &travel);
    if (keys->packed)
        sample_packed(binding, kernels, time, pose, meanwhile);
    if (keys->quantized)
        sample_quantized(binding, kernels, time, pose);
    for (uint32_t i = 0; i < keys->loose_count; i++) {
        if (binding->loose_places[i] != binding->model->skeleton.layout.spare)
            rtk_keys_sample(&keys->loose[i], time, pose + binding->loose_places[i]);
    }
    if (rtk_has_detached_ends(binding->model->avatar))
        settle_detached_ends(binding, &travel, pose);
    else if (binding->root_path)
        rtk_remove_travel(binding, &travel, is_on_base, pose);
}

static void show_beneath(const rtk_binding *binding, const float *beneath, float *pose) {
    const rtk_pose_layout *layout = &binding->model->skeleton.layout;
    const uint32_t *places = binding->undriven_places;
    for (uint32_t i = 0, count = binding->undriven_count; i < count; i++)
        memcpy(pose + places[i], beneath + places[i], 4 * sizeof *pose);
    memcpy(pose + layout->morph_weights, beneath + layout->morph_weights,
           (layout->spare - layout->morph_weights) * sizeof *pose);
}

void rtk_binding_sample_over(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                             double time, const float *beneath, float *pose) {
    kernels->copy(&binding->model->skeleton.layout, pose, binding->base);
    if (beneath)
        show_beneath(binding, beneath, pose);
    sample_moving(binding, kernels, time, !beneath, pose, NULL);
}

/* Takes the slots in turn. */
static float *refill_slot(rtk_sampler *sampler, const rtk_binding *binding,
                          const rtk_pose_kernels *kernels, const float *kept) {
    uint32_t slot = sampler->next;
    if (sampler->poses + slot * sampler->stride == kept)
        slot = (slot + 1) % RTK_SAMPLER_SLOTS;
    sampler->next = (slot + 1) % RTK_SAMPLER_SLOTS;
    sampler->held[slot] = binding;
    float *pose = sampler->poses + slot * sampler->stride;
    kernels->copy(&binding->model->skeleton.layout, pose, binding->base);
    return pose;
}

/* Removing the travel changes even the tracks of its joint that stand still. */
static void restore_joint(const rtk_binding *binding, uint32_t joint, float *pose) {
    size_t rotation = 4 * (size_t)joint;
    size_t position = rotation + binding->model->skeleton.layout.positions;
    memcpy(pose + rotation, binding->base + rotation, 4 * sizeof *pose);
    memcpy(pose + position, binding->base + position, 4 * sizeof *pose);
}

float *rtk_sampler_take(rtk_sampler *sampler, const rtk_binding *binding,
                        const rtk_pose_kernels *kernels, double time, const float *kept) {
    float *pose = sampler->poses;
    size_t slot = 0;
    for (; slot < RTK_SAMPLER_SLOTS && (sampler->held[slot] != binding || pose == kept); slot++)
        pose += sampler->stride;
    /* Settling detached ends changes even their tracks that stand still. */
    if (slot == RTK_SAMPLER_SLOTS || rtk_has_detached_ends(binding->model->avatar))
        pose = refill_slot(sampler, binding, kernels, kept);
    else if (binding->root_path)
        restore_joint(binding, (uint32_t)binding->root_path->joint, pose);
    sample_moving(binding, kernels, time, true, pose, &sampler->next_pose);
    return pose;
}

static uint64_t blend_order(const rtk_pose_input *input) {
    return input->binding ? input->binding->keys->blend_order : 0;
}

/* By insertion: it is stable, and lists are short. */
static inline void sort_inputs(rtk_pose_input *inputs, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        rtk_pose_input input = inputs[i];
        uint32_t place = i;
        for (; place > 0 && blend_order(&inputs[place - 1]) > blend_order(&input); place--)
            inputs[place] = inputs[place - 1];
        inputs[place] = input;
    }
}

void rtk_pose_build(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                    rtk_pose_input *inputs, uint32_t count, float *pose, float *scratch) {
    rtk_pose_build_over(skeleton, kernels, inputs, count, NULL, pose, scratch);
}

static const float *take_input(rtk_sampler *sampler, const rtk_pose_input *input,
                               const rtk_pose_kernels *kernels, const float *kept) {
    float *pose = rtk_sampler_take(sampler, input->binding, kernels, input->time, kept);
    if (input->plants_feet) {
        rtk_plant_feet(input->binding, input->time, pose);
        sampler->held[(size_t)(pose - sampler->poses) / sampler->stride] = NULL;
    }
    return pose;
}

void rtk_pose_build_with(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                         rtk_pose_input *inputs, uint32_t count, float *pose,
                         rtk_sampler *sampler) {
    sort_inputs(inputs, count);
    const float *blended = NULL;
    double total = 0;
    for (const rtk_pose_input *input = inputs; count > 0; input++, count--) {
        if (!(input->weight > 0))
            continue;
        const float *sampled =
            input->binding ? take_input(sampler, input, kernels, blended) : skeleton->rest;
        rtk_prefetch_more(&sampler->next_pose, LINES_A_SAMPLE);
        total += input->weight;
        if (blended)
            kernels->mix(&skeleton->layout, pose, blended, sampled, (float)(input->weight / total),
                         NULL, &sampler->next_pose);
        blended = blended ? pose : sampled;
    }
    if (blended != pose)
        kernels->copy(&skeleton->layout, pose, blended ? blended : skeleton->rest);
}

void rtk_pose_build_over(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                         rtk_pose_input *inputs, uint32_t count, const float *beneath, float *pose,
                         float *scratch) {
    const float *unmoved = beneath ? beneath : skeleton->rest;
    sort_inputs(inputs, count);
    double total = 0;
    for (const rtk_pose_input *input = inputs; count > 0; input++, count--) {
        if (!(input->weight > 0))
            continue;
        bool first = total == 0;
        float *sampled = first ? pose : scratch;
        if (input->binding)
            rtk_binding_sample_over(input->binding, kernels, input->time, beneath, sampled);
        else
            kernels->copy(&skeleton->layout, sampled, unmoved);
        if (input->plants_feet && input->binding)
            rtk_plant_feet(input->binding, input->time, sampled);
        total += input->weight;
        if (!first)
            kernels->mix(&skeleton->layout, pose, pose, scratch, (float)(input->weight / total),
                         NULL, NULL);
    }
    if (total == 0)
        kernels->copy(&skeleton->layout, pose, unmoved);
}
