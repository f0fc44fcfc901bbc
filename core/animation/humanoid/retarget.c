/* Turns a humanoid clip into ordinary tracks for one model. */
#include "animation/humanoid/detached.h"
#include "animation/humanoid/motion.h"
#include "animation/humanoid/names.h"
#include "base/error.h"

/* What a joint of the model is to its body. */
typedef enum role { ASIDE, CARRIER, BONE } role;

/* One track being written. */
typedef struct output {
    int32_t joint;
    rtk_channel channel;
    float *values;
    /* Of a twist bone: the limb it lies along, whose twist it takes, and how much of it. */
    rtk_bone limb, twister;
    float share;
} output;

typedef struct retargeter {
    const rtk_clip *clip;
    const rtk_avatar *avatar;
    const rtk_skeleton *skeleton;
    rtk_body_motion motion;
    bool converted; /* From a rig, and so it keys the whole body. */
    bool foreign;   /* Converted from another rig than this. */
    rtk_tracks *tracks;
    int32_t *joints; /* By track. */
    uint8_t *roles;  /* By joint, as is the next. */
    bool *turned;    /* It has a rotation track. */
    rtk_frames frames;
    output *outputs;
    uint32_t output_count;
} retargeter;

static void find_roles(retargeter *self) {
    const rtk_avatar *avatar = self->avatar;
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        int32_t joint = avatar->joints[avatar->order[i]];
        self->roles[joint] = BONE;
        for (joint = rtk_joint_parent(self->skeleton, joint);
             joint != RTK_NO_INDEX && self->roles[joint] == ASIDE;
             joint = rtk_joint_parent(self->skeleton, joint))
            self->roles[joint] = CARRIER;
    }
}

/* Another rig's tracks must not move this one's body, nor bring that rig's proportions. */
static bool rides_along(const retargeter *self, const rtk_clip_track *track, int32_t joint) {
    if (track->channel == RTK_CHANNEL_MUSCLE)
        return false;
    if (!self->foreign || joint == RTK_NO_INDEX)
        return track->channel > RTK_CHANNEL_SCALE || joint != RTK_NO_INDEX;
    const rtk_avatar *source = self->clip->avatar;
    int32_t own = rtk_track_joint(source->rig, track);
    if (self->roles[joint] != ASIDE || rtk_avatar_bone_at(source, own) != RTK_NO_BONE)
        return false;
    if (track->keys.count > 1 || own == RTK_NO_INDEX)
        return true;
    rtk_transform rest =
        rtk_joint_get(&source->rig->skeleton, source->rig->skeleton.rest, (uint32_t)own);
    const float *v = track->keys.values;
    if (track->channel == RTK_CHANNEL_ROTATION)
        return rtk_quat_angle(rest.rotation, (rtk_quat){v[0], v[1], v[2], v[3]}) > 0.01;
    rtk_vec3 usual = track->channel == RTK_CHANNEL_SCALE ? rest.scale : rest.position;
    return rtk_vec3_distance(usual, (rtk_vec3){v[0], v[1], v[2]}) > 1e-4F * rtk_vec3_length(usual);
}

static void keep_riders(retargeter *self) {
    rtk_tracks *tracks = self->tracks;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tracks->count; i++) {
        int32_t joint = rtk_track_joint(self->avatar->rig, &tracks->items[i]);
        if (!rides_along(self, &tracks->items[i], joint))
            continue;
        if (tracks->items[i].channel == RTK_CHANNEL_ROTATION)
            self->turned[joint] = true;
        self->joints[kept] = joint;
        tracks->items[kept++] = tracks->items[i];
    }
    tracks->count = kept;
}

/* ---- Choosing what to write ---- */

static bool is_keyed(const retargeter *self, rtk_bone bone) {
    bool keyed = false;
    for (int i = 0; i < RTK_MUSCLES_PER_BONE; i++)
        keyed |= rtk_body_motion_has(&self->motion, rtk_muscle_of(bone, i));
    return keyed;
}

/* By its own muscles, or by those of another bone whose turn it shares. */
static bool is_driven(const retargeter *self, rtk_bone bone) {
    const rtk_avatar *avatar = self->avatar;
    if (bone == RTK_HIPS)
        return self->motion.parts[RTK_BODY_POSITION] || self->motion.parts[RTK_BODY_ROTATION];
    bool driven = is_keyed(self, bone);
    for (rtk_bone at = rtk_bone_parent(bone); !rtk_avatar_has(avatar, at); at = rtk_bone_parent(at))
        driven |= is_keyed(self, at);
    for (rtk_bone at = bone + 1; at <= RTK_UPPER_CHEST && !rtk_avatar_has(avatar, at); at++)
        driven |= is_keyed(self, at);
    if (avatar->twist > 0 && rtk_bone_is_limb(bone) && !rtk_bone_is_limb(bone + 1))
        driven |= is_keyed(self, bone + 1);
    return driven;
}

/* No parent moves a detached hand or foot, so it needs keys if any bone above it has them. */
static bool is_carried(const retargeter *self, rtk_bone bone) {
    if (!rtk_detached_tip(self->avatar, bone))
        return false;
    while (bone != RTK_NO_BONE && !is_driven(self, bone))
        bone = self->avatar->above[bone];
    return bone != RTK_NO_BONE;
}

/* A node that lies along a limb spreads its twist: in a forearm or shin it follows the hand or foot
 * by how far down it is, and in an upper arm or thigh it lags by how far up. */
static bool is_twist_bone(const retargeter *self, int32_t joint, output *out) {
    const rtk_avatar *avatar = self->avatar;
    rtk_bone limb = rtk_avatar_bone_at(avatar, rtk_joint_parent(self->skeleton, joint));
    if (limb == RTK_NO_BONE || !rtk_bone_is_limb(limb))
        return false;
    const rtk_vec3 *tip = rtk_detached_tip(avatar, limb + 1);
    rtk_vec3 line = tip ? *tip
                        : rtk_place_joint(self->skeleton, avatar->t_pose, avatar->joints[limb + 1],
                                          avatar->joints[limb])
                              .position;
    rtk_vec3 place = rtk_joint_get(self->skeleton, avatar->t_pose, (uint32_t)joint).position;
    float along = rtk_vec3_dot(place, line) / rtk_vec3_dot(line, line);
    float aside = rtk_vec3_distance(place, rtk_vec3_scale(line, along)) / rtk_vec3_length(line);
    bool lower = !rtk_bone_is_limb(limb + 1);
    bool named = rtk_names_twist_bone(rtk_joint_name(avatar->rig, joint));
    if (aside > 0.05F || along < -0.05F || along > 1.05F ||
        (self->roles[joint] == CARRIER ? !lower : !named))
        return false;
    *out = (output){joint, RTK_CHANNEL_ROTATION, NULL,
                    limb,  limb + lower,         lower ? along - avatar->twist : along - 1};
    return is_driven(self, out->twister);
}

static void add_output(retargeter *self, int32_t joint, rtk_channel channel) {
    self->outputs[self->output_count++] = (output){joint, channel, .limb = RTK_NO_BONE};
}

static bool takes_offset(const retargeter *self, rtk_bone bone) {
    return rtk_body_motion_has(&self->motion, RTK_BONE_OFFSET + bone) &&
           (self->foreign || !self->converted) && !rtk_detached_tip(self->avatar, bone);
}

static void list_outputs(retargeter *self) {
    int32_t hips = self->avatar->joints[RTK_HIPS];
    for (int32_t joint = 0; joint < (int32_t)self->skeleton->joint_count; joint++) {
        rtk_bone bone =
            self->roles[joint] == BONE ? rtk_avatar_bone_at(self->avatar, joint) : RTK_NO_BONE;
        if (bone != RTK_NO_BONE) {
            bool carried = is_carried(self, bone), driven = carried || is_driven(self, bone);
            if (driven)
                add_output(self, joint, RTK_CHANNEL_ROTATION);
            if (bone == RTK_HIPS ? driven : carried || takes_offset(self, bone))
                add_output(self, joint, RTK_CHANNEL_POSITION);
        } else if (self->turned[joint] || (self->converted && !self->foreign)) {
            continue;
        } else if (is_twist_bone(self, joint, &self->outputs[self->output_count])) {
            self->output_count++;
        } else if (self->foreign && self->roles[joint] == CARRIER &&
                   rtk_joint_is_under(self->skeleton, joint, hips)) {
            add_output(self, joint, RTK_CHANNEL_ROTATION);
        }
    }
}

/* ---- Writing ---- */

static void pose_between_bones(const retargeter *self, const rtk_muscles *muscles, float *pose) {
    const rtk_avatar *avatar = self->avatar;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        if (self->roles[each->joint] == BONE)
            continue;
        rtk_transform local = rtk_joint_get(self->skeleton, pose, (uint32_t)each->joint);
        local.rotation =
            rtk_joint_get(self->skeleton, avatar->t_pose, (uint32_t)each->joint).rotation;
        if (each->limb != RTK_NO_BONE) {
            rtk_quat frame = avatar->frames[each->limb];
            rtk_quat twist = rtk_muscles_twist(avatar, muscles, each->twister, each->share);
            twist = rtk_quat_mul(rtk_quat_mul(frame, twist), rtk_quat_inverse(frame));
            local.rotation = rtk_quat_mul(twist, local.rotation);
        }
        rtk_joint_set(self->skeleton, pose, (uint32_t)each->joint, &local);
    }
}

/* False if the clip has none for this rig. */
static bool apply_offsets(const retargeter *self, double time, const rtk_stance *stance,
                          float *pose) {
    const rtk_avatar *avatar = self->avatar;
    bool any = false;
    for (uint32_t i = 1; i < avatar->bone_count; i++) {
        rtk_bone bone = avatar->order[i];
        if (!takes_offset(self, bone))
            continue;
        int32_t joint = avatar->joints[bone];
        rtk_vec3 move =
            rtk_quat_rotate(rtk_quat_mul(avatar->facing, stance->turns[rtk_bone_parent(bone)]),
                            rtk_body_motion_vector(&self->motion, RTK_BONE_OFFSET + bone, time));
        rtk_transform parent = rtk_place_joint(
            self->skeleton, pose, rtk_joint_parent(self->skeleton, joint), RTK_NO_INDEX);
        parent.position = RTK_ZERO;
        rtk_transform local = rtk_joint_get(self->skeleton, pose, (uint32_t)joint);
        local.position = rtk_vec3_add_scaled(
            local.position, rtk_transform_inverse_point(&parent, move), avatar->leg_length);
        rtk_joint_set(self->skeleton, pose, (uint32_t)joint, &local);
        any = true;
    }
    return any;
}

static void pose_frame(const retargeter *self, double time, float *pose) {
    const rtk_skeleton *skeleton = self->skeleton;
    memcpy(pose, skeleton->rest, skeleton->layout.size * sizeof *pose);
    for (uint32_t i = 0; i < self->tracks->count; i++) {
        if (self->joints[i] != RTK_NO_INDEX && self->roles[self->joints[i]] != ASIDE)
            rtk_track_pose(skeleton, &self->tracks->items[i], self->joints[i], time, pose);
    }
    rtk_muscles muscles = {.rotation = RTK_IDENTITY};
    rtk_stance stance;
    if (!self->converted)
        rtk_muscles_read(self->avatar, pose, &muscles, &stance);
    rtk_body_motion_sample(&self->motion, time, &muscles);
    pose_between_bones(self, &muscles, pose);
    rtk_muscles_write(self->avatar, &muscles, pose, &stance);
    if (apply_offsets(self, time, &stance, pose))
        rtk_muscles_write(self->avatar, &muscles, pose, &stance);
}

static uint32_t width_of(const output *track) {
    return track->channel == RTK_CHANNEL_ROTATION ? 4 : 3;
}

static bool write_frames(retargeter *self) {
    rtk_arena *arena = &self->tracks->arena;
    const rtk_pose_layout *layout = &self->skeleton->layout;
    output *end = self->outputs + self->output_count;
    float *pose = rtk_arena_new(arena, float, layout->size);
    bool ok = pose != NULL;
    for (output *each = self->outputs; ok && each < end; each++) {
        each->values = rtk_arena_new(arena, float, (size_t)self->frames.count *width_of(each));
        ok = each->values != NULL;
    }
    for (size_t frame = 0; ok && frame < self->frames.count; frame++) {
        pose_frame(self, self->frames.times[frame], pose);
        for (output *each = self->outputs; each < end; each++) {
            size_t start = each->channel == RTK_CHANNEL_ROTATION ? 0 : layout->positions;
            memcpy(each->values + frame * width_of(each), pose + start + 4 * (size_t)each->joint,
                   width_of(each) * sizeof *pose);
        }
    }
    return ok;
}

/* They come last, and so count over any other track of the same target. */
static rtk_status add_tracks(retargeter *self, rtk_error *error) {
    rtk_tracks *tracks = self->tracks;
    rtk_clip_track *items =
        rtk_arena_new(&tracks->arena, rtk_clip_track, (size_t)tracks->count + self->output_count);
    if (!items)
        return rtk_out_of_memory(error);
    memcpy(items, tracks->items, tracks->count * sizeof *items);
    tracks->items = items;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        rtk_clip_track *track = &items[tracks->count++];
        *track = (rtk_clip_track){each->channel,
                                  rtk_joint_name(self->avatar->rig, each->joint),
                                  rtk_joint_occurrence(self->avatar->rig, each->joint),
                                  {.count = self->frames.count,
                                   .width = width_of(each),
                                   .times = self->frames.times,
                                   .values = each->values}};
        RTK_TRY_AT(rtk_keys_check(&track->keys, error), error,
                   "clip '%s' on node '%s': ", self->clip->asset.name, track->target);
    }
    return RTK_OK;
}

rtk_status rtk_retarget_tracks(rtk_tracks *tracks, const rtk_clip *clip, const rtk_model *model,
                               rtk_error *error) {
    if (!model->avatar)
        return rtk_fail(error, RTK_INVALID, "clip '%s' is humanoid, but model '%s' has no avatar",
                        clip->asset.name, model->asset.name);
    rtk_arena *arena = &tracks->arena;
    size_t joint_count = model->skeleton.joint_count;
    retargeter self = {clip, model->avatar, &model->skeleton, .tracks = tracks};
    rtk_body_motion_open(&self.motion, clip);
    self.converted = clip->avatar && self.motion.parts[RTK_FOOT_GOAL];
    self.foreign = self.converted && !rtk_avatars_share_rig(clip->avatar, model->avatar);
    self.joints = rtk_arena_new(arena, int32_t, tracks->count);
    self.roles = rtk_arena_new(arena, uint8_t, joint_count);
    self.turned = rtk_arena_new(arena, bool, joint_count);
    self.outputs = rtk_arena_new(arena, output, joint_count + RTK_BONE_COUNT);
    if (!self.joints || !self.roles || !self.turned || !self.outputs ||
        !rtk_frames_choose(arena, tracks->items, tracks->count, clip->duration, &self.frames))
        return rtk_out_of_memory(error);
    find_roles(&self);
    keep_riders(&self);
    list_outputs(&self);
    return write_frames(&self) ? add_tracks(&self, error) : rtk_out_of_memory(error);
}
