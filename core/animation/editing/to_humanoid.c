/* Turns a clip of one rig into muscles, and reads the muscles of poses. */
#include "animation/editing/to_humanoid.h"

#include "animation/humanoid/detached.h"
#include "animation/humanoid/motion.h"
#include "animation/humanoid/unscale.h"
#include "base/error.h"

typedef struct converter {
    const rtk_avatar *avatar;
    bool translations;
    rtk_tracks tracks;
    int32_t *joints; /* By track. */
    rtk_frames frames;
    bool is_sheared;
    float *values[RTK_MOTION_PARTS]; /* NULL for a part that is left out. */
} converter;

/* Muscles stand for a bone's rotation, and a humanoid has no scale. Its position stays, for the
 * rig that it was keyed on. */
static uint32_t drop_bone_tracks(converter *self, rtk_channel channel) {
    uint32_t kept = 0, count = self->tracks.count;
    for (uint32_t i = 0; i < count; i++) {
        rtk_bone bone = rtk_avatar_bone_at(self->avatar, self->joints[i]);
        if (self->tracks.items[i].channel == channel && bone != RTK_NO_BONE &&
            (channel != RTK_CHANNEL_POSITION || bone == RTK_HIPS))
            continue;
        self->joints[kept] = self->joints[i];
        self->tracks.items[kept++] = self->tracks.items[i];
    }
    self->tracks.count = kept;
    return count - kept;
}

/* A target's neck or shoulders keep in line where the source has none; its fingers stay at rest. */
static bool is_wanted(const converter *self, uint32_t part) {
    if (part >= RTK_BONE_OFFSET) {
        rtk_bone moved = (rtk_bone)(part - RTK_BONE_OFFSET);
        return self->translations && moved != RTK_HIPS && rtk_avatar_has(self->avatar, moved) &&
               !rtk_detached_tip(self->avatar, moved);
    }
    if (part >= RTK_MUSCLE_COUNT)
        return true;
    rtk_bone bone = rtk_muscle_bone(part), left = rtk_bone_on_left(bone);
    return rtk_avatar_has(self->avatar, bone) ||
           (left < RTK_THUMB && left != RTK_JAW && left != RTK_EYE);
}

static rtk_vec3 offset_of(const converter *self, const float *pose, const rtk_stance *stance,
                          rtk_bone bone) {
    const rtk_avatar *avatar = self->avatar;
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    int32_t joint = avatar->joints[bone];
    rtk_transform parent =
        rtk_place_joint(skeleton, pose, rtk_joint_parent(skeleton, joint), RTK_NO_INDEX);
    rtk_vec3 rest = rtk_joint_get(skeleton, skeleton->rest, (uint32_t)joint).position;
    rtk_vec3 move = rtk_vec3_sub(stance->bones[bone].position, rtk_transform_point(&parent, rest));
    rtk_quat axes = rtk_quat_mul(avatar->facing, stance->turns[rtk_bone_parent(bone)]);
    return rtk_vec3_scale(rtk_quat_rotate(rtk_quat_inverse(axes), move), 1 / avatar->leg_length);
}

/* A twist that passes a half turn goes on, so that its curve has no jump. */
static float continued(uint32_t muscle, float value, float before) {
    double from = rtk_muscle_degrees(muscle, before), to = rtk_muscle_degrees(muscle, value);
    return fabs(to - from) > 180 ? rtk_muscle_value(muscle, from + rtk_wrap_degrees(to - from))
                                 : value;
}

/* Any part but an offset. */
static void write_part(const rtk_avatar *avatar, const rtk_muscles *muscles,
                       const rtk_stance *stance, uint32_t part, float *to) {
    if (part < RTK_MUSCLE_COUNT) {
        *to = muscles->values[part];
    } else if (part == RTK_BODY_ROTATION) {
        memcpy(to, &muscles->rotation, sizeof muscles->rotation);
    } else {
        rtk_bone foot = rtk_sided(RTK_FOOT, part == RTK_FOOT_GOAL ? RTK_LEFT : RTK_RIGHT);
        rtk_vec3 point = part == RTK_BODY_POSITION
                             ? muscles->position
                             : rtk_point_to_body(avatar, stance->bones[foot].position);
        memcpy(to, &point, sizeof point);
    }
}

static void record_frame(converter *self, const float *pose, size_t frame) {
    rtk_muscles muscles;
    rtk_stance stance;
    rtk_muscles_read(self->avatar, pose, &muscles, &stance);
    for (uint32_t part = 0; part < RTK_MOTION_PARTS; part++) {
        if (!self->values[part])
            continue;
        float *to = self->values[part] + frame * rtk_motion_part_width(part);
        if (part >= RTK_BONE_OFFSET) {
            rtk_vec3 offset = offset_of(self, pose, &stance, (rtk_bone)(part - RTK_BONE_OFFSET));
            memcpy(to, &offset, sizeof offset);
        } else {
            write_part(self->avatar, &muscles, &stance, part, to);
        }
        if (frame > 0 && part < RTK_MUSCLE_COUNT && part % RTK_MUSCLES_PER_BONE == RTK_TWIST)
            *to = continued(part, *to, to[-1]);
    }
}

static bool record_frames(converter *self) {
    const rtk_skeleton *skeleton = &self->avatar->rig->skeleton;
    rtk_arena *arena = &self->tracks.arena;
    float *pose = rtk_arena_copy(arena, skeleton->rest, skeleton->layout.size, sizeof(float));
    float *unscaled = rtk_arena_new(arena, float, skeleton->layout.size);
    bool ok = pose && unscaled;
    for (uint32_t part = 0; ok && part < RTK_MOTION_PARTS; part++) {
        size_t size = (size_t)self->frames.count * rtk_motion_part_width(part);
        ok = !is_wanted(self, part) || (self->values[part] = rtk_arena_new(arena, float, size));
    }
    for (uint32_t frame = 0; ok && frame < self->frames.count; frame++) {
        for (uint32_t i = 0; i < self->tracks.count; i++) {
            if (self->joints[i] != RTK_NO_INDEX)
                rtk_track_pose(skeleton, &self->tracks.items[i], self->joints[i],
                               self->frames.times[frame], pose);
        }
        self->is_sheared |= rtk_avatar_unscale(self->avatar, pose, unscaled);
        record_frame(self, unscaled, frame);
    }
    return ok;
}

/* Between keys, a sheared limb does not turn evenly. */
static bool record_finer_frames(converter *self) {
    enum { PARTS = 4 };
    const rtk_frames coarse = self->frames;
    double *times = rtk_arena_new(&self->tracks.arena, double, (size_t)coarse.count *PARTS);
    if (!times)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < coarse.count; i++) {
        double gap = i + 1 < coarse.count ? coarse.times[i + 1] - coarse.times[i] : 0;
        for (int part = 0; part < (gap > 0.01 ? PARTS : 1); part++)
            times[count++] = coarse.times[i] + gap * part / PARTS;
    }
    self->frames = (rtk_frames){.times = times, .count = count};
    return record_frames(self);
}

static bool is_still(const rtk_keys *keys) {
    const float noise = 2e-5F;
    for (size_t i = keys->width; i < (size_t)keys->count * keys->width; i++) {
        if (fabsf(keys->values[i] - keys->values[i % keys->width]) > noise)
            return false;
    }
    return true;
}

static bool add_muscle_tracks(converter *self) {
    rtk_tracks *tracks = &self->tracks;
    rtk_clip_track *items =
        rtk_arena_new(&tracks->arena, rtk_clip_track, (size_t)tracks->count + RTK_MOTION_PARTS);
    if (!items)
        return false;
    memcpy(items, tracks->items, tracks->count * sizeof *items);
    tracks->items = items;
    for (uint32_t part = 0; part < RTK_MOTION_PARTS; part++) {
        if (!self->values[part])
            continue;
        rtk_keys keys = {.count = self->frames.count,
                         .width = rtk_motion_part_width(part),
                         .times = self->frames.times,
                         .values = self->values[part]};
        keys.count = is_still(&keys) ? 1 : keys.count;
        items[tracks->count++] =
            (rtk_clip_track){RTK_CHANNEL_MUSCLE, rtk_motion_part_name(part), 0, keys};
    }
    return true;
}

static rtk_status convert(converter *self, const rtk_clip *source, rtk_error *error) {
    rtk_tracks *tracks = &self->tracks;
    const rtk_model *rig = self->avatar->rig;
    self->joints = rtk_arena_new(&tracks->arena, int32_t, tracks->count);
    if (!self->joints)
        return rtk_out_of_memory(error);
    bool matches = false;
    for (uint32_t i = 0; i < tracks->count; i++) {
        self->joints[i] = rtk_track_joint(rig, &tracks->items[i]);
        matches |= self->joints[i] != RTK_NO_INDEX;
    }
    if (!matches && source->keys->node_count)
        return rtk_fail(error, RTK_NOT_FOUND,
                        "humanoid: it moves no node of avatar '%s'; the first it moves is '%s'",
                        self->avatar->asset.name, source->keys->node_names);
    if (!rtk_frames_choose(&tracks->arena, tracks->items, tracks->count, source->duration,
                           &self->frames) ||
        !record_frames(self) || (self->is_sheared && !record_finer_frames(self)))
        return rtk_out_of_memory(error);
    drop_bone_tracks(self, RTK_CHANNEL_SCALE);
    drop_bone_tracks(self, RTK_CHANNEL_ROTATION);
    drop_bone_tracks(self, RTK_CHANNEL_POSITION);
    return add_muscle_tracks(self) ? RTK_OK : rtk_out_of_memory(error);
}

static rtk_status make_one(const rtk_allocator *allocator, const rtk_clip *source,
                           const rtk_clip_options *options, bool translations, rtk_clip **out,
                           rtk_error *error) {
    if (source->keys->muscle_track_count)
        return rtk_clip_derive(allocator, source, options, out, error);
    converter self = {.avatar = options->avatar, .translations = translations};
    rtk_status status = rtk_tracks_unpack(&self.tracks, allocator, source)
                            ? convert(&self, source, error)
                            : rtk_out_of_memory(error);
    if (status == RTK_OK)
        status = rtk_tracks_pack(&self.tracks, source->duration, options, out, error);
    rtk_arena_free(&self.tracks.arena);
    return status;
}

rtk_humanoid_def rtk_humanoid_default(void) {
    return (rtk_humanoid_def){0};
}

rtk_status rtk_clip_make_humanoid(const rtk_allocator *allocator, const rtk_clip *source,
                                  const rtk_humanoid_def *def, rtk_clip **out, rtk_error *error) {
    rtk_clip_options options = rtk_clip_get_options(source);
    if (rtk_clip_is_humanoid(source))
        return rtk_clip_derive(allocator, source, &options, out, error);
    options.avatar = def->avatar ? def->avatar : options.avatar;
    if (!rtk_asset_is(options.avatar, &rtk_avatar_kind))
        return rtk_fail(error, RTK_INVALID,
                        "humanoid: the clip did not come with a model that has an avatar; give the "
                        "avatar of the rig that it was made for");
    rtk_clip *reference = NULL;
    if (options.additive_reference) {
        rtk_clip_options still = rtk_clip_get_options(options.additive_reference);
        still.avatar = options.avatar;
        RTK_TRY(make_one(allocator, options.additive_reference, &still, def->translations,
                         &reference, error));
        options.additive_reference = reference;
    }
    rtk_status status = make_one(allocator, source, &options, def->translations, out, error);
    rtk_release(reference);
    return status;
}

rtk_status rtk_pose_muscles(const rtk_pose *pose, rtk_muscles *out, rtk_error *error) {
    if (!pose->model->avatar)
        return rtk_fail(error, RTK_INVALID, "model '%s' has no avatar, and so no muscles",
                        pose->model->asset.name);
    rtk_stance stance;
    rtk_muscles_read(pose->model->avatar, pose->local, out, &stance);
    return RTK_OK;
}

bool rtk_motion_part_of_pose(const rtk_pose *pose, const char *name, float *out) {
    uint32_t part;
    if (!pose->model->avatar || rtk_motion_part_find(name, &part, NULL) != RTK_OK ||
        part >= RTK_BONE_OFFSET)
        return false;
    rtk_muscles muscles;
    rtk_stance stance;
    rtk_muscles_read(pose->model->avatar, pose->local, &muscles, &stance);
    write_part(pose->model->avatar, &muscles, &stance, part, out);
    return true;
}
