/* Mirrors the tracks of nodes. Each node does what its twin did, reflected, and measured from a
 * reference pose, so twins need not have like axes. Every step is linear, and so curves keep their
 * keys and tangents. */
#include "animation/humanoid/motion.h"
#include "animation/humanoid/names.h"
#include "base/error.h"

typedef struct mirror {
    const rtk_model *model;
    const float *reference; /* A symmetric pose. */
    rtk_vec3 normal;        /* Of the plane, in model space. */
    int32_t *twins;         /* By joint; itself for one with no twin. */
    rtk_transform *placed;  /* By joint, in the reference pose. */
    rtk_arena *arena;
} mirror;

static int32_t twin_by_name(const rtk_model *model, int32_t joint) {
    char name[256];
    if (!rtk_opposite_name(rtk_joint_name(model, joint), name, sizeof name))
        return joint;
    int32_t node = rtk_model_find_node(model, name, rtk_joint_occurrence(model, joint));
    return node == RTK_NO_INDEX ? joint : model->skeleton.joint_of_node[node];
}

static void find_twins(mirror *self) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_avatar *avatar = self->model->avatar;
    for (int32_t joint = 0; joint < (int32_t)skeleton->joint_count; joint++) {
        int32_t parent = rtk_joint_parent(skeleton, joint);
        rtk_transform local = rtk_joint_get(skeleton, self->reference, (uint32_t)joint);
        self->placed[joint] =
            parent == RTK_NO_INDEX ? local : rtk_transform_mul(&self->placed[parent], &local);
        rtk_bone bone = avatar ? rtk_avatar_bone_at(avatar, joint) : RTK_NO_BONE;
        bool paired = bone != RTK_NO_BONE && rtk_avatar_has(avatar, rtk_bone_opposite(bone));
        self->twins[joint] =
            paired ? avatar->joints[rtk_bone_opposite(bone)] : twin_by_name(self->model, joint);
    }
}

/* The axis along which twins lie apart; X where there are none. */
static rtk_vec3 find_normal(const mirror *self) {
    if (self->model->avatar)
        return rtk_quat_rotate(self->model->avatar->facing, RTK_X);
    rtk_vec3 sum = {1e-9F, 0, 0};
    for (uint32_t joint = 0; joint < self->model->skeleton.joint_count; joint++) {
        rtk_vec3 apart =
            rtk_vec3_sub(self->placed[joint].position, self->placed[self->twins[joint]].position);
        sum = rtk_vec3_add(sum, (rtk_vec3){fabsf(apart.x), fabsf(apart.y), fabsf(apart.z)});
    }
    return rtk_nearest_axis(sum);
}

static rtk_vec3 reflected(const mirror *self, rtk_vec3 v) {
    return rtk_vec3_add_scaled(v, self->normal, -2 * rtk_vec3_dot(v, self->normal));
}

static rtk_transform parent_of(const mirror *self, int32_t joint) {
    int32_t parent = rtk_joint_parent(&self->model->skeleton, joint);
    rtk_transform placed = parent == RTK_NO_INDEX ? RTK_NO_TRANSFORM : self->placed[parent];
    placed.position = RTK_ZERO;
    return placed;
}

static void mirror_rotation(const mirror *self, int32_t from, int32_t to, float *value) {
    rtk_transform above = parent_of(self, from), other = parent_of(self, to);
    rtk_quat q = rtk_quat_reflect((rtk_quat){value[0], value[1], value[2], value[3]}, above.scale);
    q = rtk_quat_mul(rtk_quat_mul(above.rotation, q),
                     rtk_quat_inverse(self->placed[from].rotation));
    rtk_vec3 axis = reflected(self, (rtk_vec3){-q.x, -q.y, -q.z});
    q = rtk_quat_mul((rtk_quat){axis.x, axis.y, axis.z, q.w}, self->placed[to].rotation);
    q = rtk_quat_reflect(rtk_quat_mul(rtk_quat_inverse(other.rotation), q), other.scale);
    memcpy(value, &q, sizeof q);
}

/* A humanoid's hips are reflected whole, as they may rest off to one side. */
static void mirror_position(const mirror *self, int32_t from, int32_t to, bool slope,
                            float *value) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_avatar *avatar = self->model->avatar;
    rtk_transform above = parent_of(self, from), other = parent_of(self, to);
    bool whole = slope || (avatar && from == avatar->joints[RTK_HIPS]);
    rtk_vec3 v = {value[0], value[1], value[2]};
    if (!whole)
        v = rtk_vec3_sub(v, rtk_joint_get(skeleton, self->reference, (uint32_t)from).position);
    v = rtk_transform_inverse_point(&other, reflected(self, rtk_transform_point(&above, v)));
    if (!whole)
        v = rtk_vec3_add(v, rtk_joint_get(skeleton, self->reference, (uint32_t)to).position);
    memcpy(value, &v, sizeof v);
}

/* Each of the twin's axes is stretched as the one that it mirrors was. */
static void mirror_scale(const mirror *self, int32_t from, int32_t to, float *value) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_vec3 axes[] = {RTK_X, RTK_Y, RTK_Z};
    rtk_transform own = RTK_NO_TRANSFORM;
    own.scale = rtk_joint_get(skeleton, self->reference, (uint32_t)from).scale;
    rtk_vec3 stretch = rtk_transform_inverse_point(&own, (rtk_vec3){value[0], value[1], value[2]});
    rtk_vec3 rest = rtk_joint_get(skeleton, self->reference, (uint32_t)to).scale;
    for (size_t i = 0; i < 3; i++) {
        rtk_vec3 axis = reflected(self, rtk_quat_rotate(self->placed[to].rotation, axes[i]));
        axis =
            rtk_nearest_axis(rtk_quat_rotate(rtk_quat_inverse(self->placed[from].rotation), axis));
        value[i] = rtk_vec3_dot(rest, axes[i]) * rtk_vec3_dot(stretch, rtk_vec3_mul(axis, axis));
    }
}

static const float *mirror_values(const mirror *self, const rtk_clip_track *track, int32_t from,
                                  bool slopes) {
    const rtk_keys *keys = &track->keys;
    size_t size = (size_t)keys->count * keys->width * (slopes ? 2 : 1);
    float *values =
        rtk_arena_copy(self->arena, slopes ? keys->tangents : keys->values, size, sizeof(float));
    for (size_t i = 0; values && i < size; i += keys->width) {
        if (track->channel == RTK_CHANNEL_ROTATION)
            mirror_rotation(self, from, self->twins[from], values + i);
        else if (track->channel == RTK_CHANNEL_POSITION)
            mirror_position(self, from, self->twins[from], slopes, values + i);
        else
            mirror_scale(self, from, self->twins[from], values + i);
    }
    return values;
}

static bool mirror_track(const mirror *self, rtk_clip_track *track) {
    int32_t joint = rtk_track_joint(self->model, track);
    rtk_keys *keys = &track->keys;
    if (joint == RTK_NO_INDEX)
        return true;
    if (!rtk_keys_spell_out(self->arena, keys) ||
        !(keys->values = mirror_values(self, track, joint, false)) ||
        (keys->tangents && !(keys->tangents = mirror_values(self, track, joint, true))))
        return false;
    track->target = rtk_joint_name(self->model, self->twins[joint]);
    track->occurrence = rtk_joint_occurrence(self->model, self->twins[joint]);
    return true;
}

bool rtk_mirror_tracks(rtk_tracks *tracks, const rtk_model *model) {
    const rtk_skeleton *skeleton = &model->skeleton;
    float *bound = rtk_arena_new(&tracks->arena, float, skeleton->layout.size);
    mirror self = {.model = model,
                   .reference = model->avatar ? model->avatar->t_pose : bound,
                   .twins = rtk_arena_new(&tracks->arena, int32_t, skeleton->joint_count),
                   .placed = rtk_arena_new(&tracks->arena, rtk_transform, skeleton->joint_count),
                   .arena = &tracks->arena};
    if (!bound || !self.twins || !self.placed)
        return false;
    if (!model->avatar)
        rtk_bind_pose(model, bound);
    find_twins(&self);
    self.normal = find_normal(&self);
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (!mirror_track(&self, &tracks->items[i]))
            return false;
    }
    return true;
}

rtk_status rtk_clip_mirror(const rtk_allocator *allocator, const rtk_clip *source, rtk_clip **out,
                           rtk_error *error) {
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_clip *reference = NULL;
    if (options.additive_reference) {
        rtk_clip_options still = rtk_clip_get_options(options.additive_reference);
        still.mirror = !still.mirror;
        RTK_TRY(rtk_clip_derive(allocator, options.additive_reference, &still, &reference, error));
    }
    options.additive_reference = reference;
    options.mirror = !options.mirror;
    rtk_status status = rtk_clip_derive(allocator, source, &options, out, error);
    rtk_release(reference);
    return status;
}
