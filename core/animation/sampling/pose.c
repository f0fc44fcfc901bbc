/* Sampling, blending and reading a model's pose with no world. */
#include "animation/sampling/pose.h"

#include "base/error.h"
#include "base/maths.h"

static void build(rtk_pose *pose) {
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    rtk_pose_build(skeleton, pose->kernels, pose->inputs.items, (uint32_t)pose->inputs.count,
                   pose->local, pose->scratch);
    rtk_skeleton_to_model(skeleton, pose->kernels, pose->local, pose->matrices);
}

rtk_status rtk_pose_create(const rtk_allocator *allocator, const rtk_model *model, rtk_pose **out,
                           rtk_error *error) {
    if (!rtk_asset_is(model, &rtk_model_kind))
        return rtk_fail(error, RTK_INVALID, "a pose needs a model");
    const rtk_pose_layout *layout = &model->skeleton.layout;
    size_t local_bytes = rtk_align_up(layout->size * sizeof(float), RTK_CACHE_LINE);
    size_t bytes = local_bytes + layout->joints * sizeof(rtk_mat4);
    rtk_pose *pose = rtk_allocate(allocator, 1, sizeof *pose + RTK_CACHE_LINE + bytes);
    if (!pose)
        return rtk_out_of_memory(error);
    char *room = (char *)(pose + 1);
    pose->allocator = allocator ? *allocator : (rtk_allocator){0};
    pose->model = model;
    pose->kernels = rtk_fastest_kernels();
    pose->posed_count = model->skeleton.joint_count;
    room += -(uintptr_t)room % RTK_CACHE_LINE;
    pose->local = (void *)room;
    pose->matrices = (void *)(room + local_bytes);
    pose->bytes = bytes;
    rtk_retain(model);
    build(pose);
    *out = pose;
    return RTK_OK;
}

static void drop_bindings(rtk_pose *pose, rtk_pose_input *inputs, size_t count) {
    for (size_t i = 0; i < count; i++)
        rtk_binding_destroy(&pose->allocator, (rtk_binding *)inputs[i].binding);
}

void rtk_pose_destroy(rtk_pose *pose) {
    if (!pose)
        return;
    rtk_allocator allocator = pose->allocator;
    drop_bindings(pose, pose->inputs.items, pose->inputs.count);
    rtk_array_free(&allocator, &pose->inputs);
    rtk_free(&allocator, pose->scratch);
    rtk_release(pose->model);
    rtk_free(&allocator, pose);
}

const rtk_model *rtk_pose_model(const rtk_pose *pose) {
    return pose->model;
}

uint64_t rtk_pose_hash(const rtk_pose *pose) {
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    const rtk_pose_layout *layout = &skeleton->layout;
    uint64_t hash = pose->model->asset.digest;
    if (pose->posed_count == skeleton->joint_count)
        return rtk_hash_bytes(hash, pose->local, layout->spare * sizeof(float));
    for (uint32_t run = 0; run < layout->morph_weights; run += layout->positions)
        hash = rtk_hash_bytes(hash, pose->local + run, 4 * sizeof(float) * pose->posed_count);
    return rtk_hash_bytes(hash, pose->local + layout->morph_weights,
                          (layout->spare - layout->morph_weights) * sizeof(float));
}

static rtk_status check_clip(const rtk_weighted_clip *clip, rtk_error *error) {
    if (clip->clip && !rtk_asset_is(clip->clip, &rtk_clip_kind))
        return rtk_fail(error, RTK_INVALID, "clip: it is a %s", rtk_asset_kind_name(clip->clip));
    if (isnan(clip->time))
        return rtk_fail(error, RTK_INVALID, "time: it is NaN");
    if (!(clip->weight >= 0) || isinf(clip->weight))
        return rtk_fail(error, RTK_INVALID, "weight: %g is negative, NaN or infinite",
                        clip->weight);
    return RTK_OK;
}

/* Makes inputs[index] that of the clip, from one of the later inputs if any has its binding. */
static rtk_status take_input(rtk_pose *pose, size_t index, const rtk_weighted_clip *clip,
                             rtk_error *error) {
    size_t found = index;
    for (; found < pose->inputs.count; found++) {
        if (rtk_binding_plays(pose->inputs.items[found].binding, clip->clip))
            break;
    }
    if (found == pose->inputs.count) {
        rtk_binding *binding = NULL;
        if (!rtk_array_reserve(&pose->allocator, &pose->inputs, found + 1))
            return rtk_out_of_memory(error);
        if (clip->clip)
            RTK_TRY(rtk_binding_create(&pose->allocator, pose->model, clip->clip, &binding, error));
        pose->inputs.items[pose->inputs.count++] = (rtk_pose_input){binding};
    }
    rtk_pose_input input = {pose->inputs.items[found].binding, clip->time, clip->weight};
    pose->inputs.items[found] = pose->inputs.items[index];
    pose->inputs.items[index] = input;
    return RTK_OK;
}

static rtk_status blend_checked(rtk_pose *pose, const rtk_weighted_clip *clips, uint32_t count,
                                rtk_error *error) {
    if (count > 1 && !pose->scratch)
        pose->scratch =
            rtk_allocate(&pose->allocator, pose->model->skeleton.layout.size, sizeof(float));
    if (count > 1 && !pose->scratch)
        return rtk_out_of_memory(error);
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY(take_input(pose, i, &clips[i], error));
    if (pose->inputs.count > count)
        drop_bindings(pose, pose->inputs.items + count, pose->inputs.count - count);
    pose->inputs.count = count;
    build(pose);
    return RTK_OK;
}

rtk_status rtk_pose_blend(rtk_pose *pose, const rtk_weighted_clip *clips, uint32_t count,
                          rtk_error *error) {
    if (count && !clips)
        return rtk_fail(error, RTK_INVALID, "clips: the list is missing");
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY_AT(check_clip(&clips[i], error), error, "clips[%u]: ", i + 1);
    return blend_checked(pose, clips, count, error);
}

rtk_status rtk_pose_sample(rtk_pose *pose, const rtk_clip *clip, double time, rtk_error *error) {
    rtk_weighted_clip only = {clip, time, 1};
    RTK_TRY(check_clip(&only, error));
    return blend_checked(pose, &only, 1, error);
}

static int32_t joint_of(const rtk_pose *pose, int32_t node) {
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    return (uint32_t)node < skeleton->joint_count ? skeleton->joint_of_node[node] : RTK_NO_INDEX;
}

static bool is_left_out(const rtk_pose *pose, int32_t joint) {
    return joint >= (int32_t)pose->posed_count;
}

rtk_transform rtk_pose_local(const rtk_pose *pose, int32_t node) {
    int32_t joint = joint_of(pose, node);
    if (joint == RTK_NO_INDEX)
        return RTK_NO_TRANSFORM;
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    return rtk_joint_get(skeleton, is_left_out(pose, joint) ? skeleton->rest : pose->local, joint);
}

static rtk_mat4 matrix_of_left_out(const rtk_pose *pose, int32_t joint) {
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    rtk_mat4 below = rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    for (; is_left_out(pose, joint); joint = skeleton->parents[joint]) {
        rtk_transform rest = rtk_joint_get(skeleton, skeleton->rest, joint);
        rtk_mat4 local = rtk_mat4_from_transform(&rest);
        below = rtk_mat4_mul(&local, &below);
    }
    return rtk_mat4_mul(&pose->matrices[joint], &below);
}

rtk_mat4 rtk_pose_matrix(const rtk_pose *pose, int32_t node) {
    int32_t joint = joint_of(pose, node);
    if (joint == RTK_NO_INDEX)
        return rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    return is_left_out(pose, joint) ? matrix_of_left_out(pose, joint) : pose->matrices[joint];
}

rtk_transform rtk_pose_node(const rtk_pose *pose, int32_t node) {
    int32_t joint = joint_of(pose, node);
    /* A root needs no taking apart, which could not tell which of its axes is mirrored. */
    if (joint < (int32_t)pose->model->skeleton.root_count)
        return rtk_pose_local(pose, node);
    rtk_mat4 matrix = rtk_pose_matrix(pose, node);
    return rtk_mat4_to_transform(&matrix);
}

const float *rtk_pose_morph_weights(const rtk_pose *pose, int32_t node, uint32_t *count) {
    int32_t joint = joint_of(pose, node);
    rtk_morph_span span =
        joint == RTK_NO_INDEX ? (rtk_morph_span){0, 0} : pose->model->skeleton.morphs[joint];
    *count = span.count;
    return pose->local + span.place;
}

/* Skins list a parent shortly before its children. This gives `index` itself if that is not so. */
static uint32_t parent_in_skin(const rtk_pose *pose, const rtk_skin *skin, uint32_t index) {
    int32_t parent = pose->model->contents.nodes[skin->joints[index]].parent;
    for (uint32_t i = index; i-- > 0;) {
        if (skin->joints[i] == parent)
            return i;
    }
    return index;
}

void rtk_pose_skin_matrices(const rtk_pose *pose, const rtk_skin *skin, const rtk_mat4 *placement,
                            rtk_mat4 *out) {
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        /* The vertices of a joint that is left out move as its parent's do. */
        uint32_t leader =
            is_left_out(pose, joint_of(pose, skin->joints[i])) ? parent_in_skin(pose, skin, i) : i;
        if (leader != i) {
            out[i] = out[leader];
            continue;
        }
        rtk_mat4 joint = rtk_pose_matrix(pose, skin->joints[i]);
        out[i] = rtk_mat4_mul(&joint, &skin->inverse_bind_matrices[i]);
        if (placement)
            out[i] = rtk_mat4_mul(placement, &out[i]);
    }
}
