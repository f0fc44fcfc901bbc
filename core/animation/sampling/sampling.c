/* Samples bindings, and blends the samples into a local pose. */
#include "animation/humanoid/detached.h"
#include "animation/sampling/binding.h"
#include "animation/sampling/foot_ik.h"
#include "animation/sampling/root_path.h"

static inline void sample_packed(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                                 double time, float *pose) {
    const rtk_clip_keys *keys = binding->keys;
    size_t frame_size = rtk_packed_frame_size(keys);
    float share;
    const uint16_t *from =
        keys->packed + frame_size * rtk_frame_times_locate(&keys->frames, time, &share);
    kernels->sample_packed(&(rtk_frame_pair){from, from + frame_size, share, keys->rotation_count,
                                             keys->vector_count, keys->swift_count, keys->ranges,
                                             binding->rotation_places, binding->vector_places},
                           pose);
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
                                 double time, bool is_on_base, float *pose) {
    const rtk_clip_keys *keys = binding->keys;
    rtk_pose_travel travel;
    if (binding->root_path)
        rtk_find_pose_travel(binding->root_path, time, &travel);
    if (keys->packed)
        sample_packed(binding, kernels, time, pose);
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
    sample_moving(binding, kernels, time, !beneath, pose);
}

/* Takes the slots in turn. */
static rtk_sampler_slot *refill_slot(rtk_sampler *sampler, const rtk_binding *binding,
                                     const rtk_pose_kernels *kernels, const float *kept) {
    uint32_t index = sampler->next;
    if (sampler->poses + index * sampler->stride == kept)
        index = (index + 1) % RTK_SAMPLER_SLOTS;
    sampler->next = (index + 1) % RTK_SAMPLER_SLOTS;
    rtk_sampler_slot *slot = &sampler->slots[index];
    *slot = (rtk_sampler_slot){binding, sampler->poses + index * sampler->stride};
    kernels->copy(&binding->model->skeleton.layout, slot->pose, binding->base);
    return slot;
}

/* Removing the travel changes even the tracks of its joint that stand still. */
static void restore_joint(const rtk_binding *binding, uint32_t joint, float *pose) {
    size_t rotation = 4 * (size_t)joint;
    size_t position = rotation + binding->model->skeleton.layout.positions;
    memcpy(pose + rotation, binding->base + rotation, 4 * sizeof *pose);
    memcpy(pose + position, binding->base + position, 4 * sizeof *pose);
}

static inline const float *take_input(rtk_sampler *sampler, const rtk_pose_input *input,
                                      const rtk_pose_kernels *kernels, const float *beneath,
                                      const float *kept) {
    const rtk_binding *binding = input->binding;
    rtk_sampler_slot *slot = sampler->slots, *end = slot + RTK_SAMPLER_SLOTS;
    while (slot < end && (slot->binding != binding || slot->pose == kept))
        slot++;
    if (slot == end)
        slot = refill_slot(sampler, binding, kernels, kept);
    else if (binding->root_path)
        restore_joint(binding, (uint32_t)binding->root_path->joint, slot->pose);
    if (beneath || slot->shows_beneath)
        show_beneath(binding, beneath ? beneath : binding->base, slot->pose);
    slot->shows_beneath = beneath != NULL;
    sample_moving(binding, kernels, input->time, !beneath, slot->pose);
    if (input->plants_feet)
        rtk_plant_feet(binding, input->time, slot->pose);
    /* Both change even the tracks that stand still. */
    if (input->plants_feet || rtk_has_detached_ends(binding->model->avatar))
        slot->binding = NULL;
    return slot->pose;
}

static uint64_t blend_order(const rtk_pose_input *input) {
    return input->binding ? input->binding->keys->blend_order : 0;
}

/* By insertion: it is stable, and lists are short. */
static inline void sort_inputs(rtk_pose_input *inputs, uint32_t count) {
    for (uint32_t next = 1; next < count; next++) {
        for (rtk_pose_input *at = inputs + next;
             at > inputs && blend_order(at - 1) > blend_order(at); at--) {
            rtk_pose_input later = at[-1];
            at[-1] = *at;
            *at = later;
        }
    }
}

const float *rtk_sampler_blend(rtk_sampler *sampler, const rtk_skeleton *skeleton,
                               const rtk_pose_kernels *kernels, rtk_pose_input *inputs,
                               uint32_t count, const float *beneath, float *room) {
    const float *unmoved = beneath ? beneath : skeleton->rest, *blended = NULL;
    sort_inputs(inputs, count);
    double total = 0;
    for (const rtk_pose_input *input = inputs; count > 0; input++, count--) {
        if (!(input->weight > 0))
            continue;
        const float *sampled =
            input->binding ? take_input(sampler, input, kernels, beneath, blended) : unmoved;
        total += input->weight;
        if (blended)
            kernels->mix(&skeleton->layout, room, blended, sampled, (float)(input->weight / total),
                         NULL, sampler->next_local);
        blended = blended ? room : sampled;
    }
    return blended ? blended : unmoved;
}

void rtk_pose_build(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                    rtk_pose_input *inputs, uint32_t count, float *pose, float *scratch) {
    sort_inputs(inputs, count);
    double total = 0;
    for (const rtk_pose_input *input = inputs; count > 0; input++, count--) {
        if (!(input->weight > 0))
            continue;
        bool first = total == 0;
        float *sampled = first ? pose : scratch;
        if (input->binding)
            rtk_binding_sample(input->binding, kernels, input->time, sampled);
        else
            kernels->copy(&skeleton->layout, sampled, skeleton->rest);
        if (input->plants_feet && input->binding)
            rtk_plant_feet(input->binding, input->time, sampled);
        total += input->weight;
        if (!first)
            kernels->mix(&skeleton->layout, pose, pose, scratch, (float)(input->weight / total),
                         NULL, NULL);
    }
    if (total == 0)
        kernels->copy(&skeleton->layout, pose, skeleton->rest);
}
