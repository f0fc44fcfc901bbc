/* Finds a clip's root path on a model. */
#include "animation/humanoid/avatar.h"
#include "animation/humanoid/detached.h"
#include "animation/humanoid/part.h"
#include "animation/sampling/root_bone.h"
#include "animation/sampling/root_path.h"
#include "animation/sampling/root_smoothing.h"
#include "base/error.h"

#include <float.h>

/* A multiple of the usual frame rates, so that the path's corners fall on the clip's keys. */
enum { STEPS_A_SECOND = 120, MOST_STEPS = 1 << 20 };

static const rtk_asset_kind root_motion_kind = {.name = "root motion",
                                                .size = sizeof(rtk_root_motion)};

rtk_status rtk_root_motion_create(const rtk_allocator *allocator, const rtk_root_motion_def *def,
                                  rtk_root_motion **out, rtk_error *error) {
    if (!rtk_vec3_finite(def->offset) || !isfinite(def->turn))
        return rtk_fail(error, RTK_INVALID, "offset: it is NaN or infinite");
    if (!rtk_vec3_finite(def->velocity))
        return rtk_fail(error, RTK_INVALID, "velocity: it is NaN or infinite");
    if (!(def->smoothing >= 0 && def->smoothing <= 4))
        return rtk_fail(error, RTK_INVALID, "smoothing: must be from 0 to 4 seconds, not %g",
                        def->smoothing);
    const rtk_root_reference references[] = {def->ground, def->height, def->turning};
    for (size_t i = 0; i < RTK_COUNT(references); i++) {
        if ((unsigned)references[i] > RTK_BASED_ON_FEET)
            return rtk_fail(error, RTK_INVALID, "based_on: the reference is unknown");
    }
    rtk_root_motion *self = rtk_asset_create(allocator, &root_motion_kind, def->node);
    if (!self)
        return rtk_out_of_memory(error);
    self->def = *def;
    self->def.node = def->node ? self->asset.name : NULL;
    const float content[] = {def->bake_x,   def->bake_y,   def->bake_z,  def->bake_rotation,
                             def->ground,   def->height,   def->turning, def->offset.x,
                             def->offset.y, def->offset.z, def->turn};
    self->asset.digest = rtk_hash_bytes(self->asset.digest, content, sizeof content);
    const float additions[] = {def->smoothing, def->velocity.x, def->velocity.y, def->velocity.z};
    if (def->smoothing != 0 || !rtk_vec3_equal(def->velocity, RTK_ZERO))
        self->asset.digest = rtk_hash_bytes(self->asset.digest, additions, sizeof additions);
    *out = self;
    return RTK_OK;
}

/* Joints are in order of depth. A clip that moves nothing has the first for its root. */
static int32_t highest_moved_joint(const rtk_binding *binding) {
    const rtk_clip_keys *keys = binding->keys;
    const rtk_track_target *moving = keys->targets;
    int32_t highest = INT32_MAX;
    for (uint32_t i = 0; i < keys->moving_count; i++) {
        int32_t joint = binding->joints[moving[i].node];
        if (joint != RTK_NO_INDEX && joint < highest && moving[i].channel <= RTK_CHANNEL_ROTATION)
            highest = joint;
    }
    return highest == INT32_MAX ? 0 : highest;
}

static bool moves_above(const rtk_binding *binding, int32_t joint) {
    const rtk_clip_keys *keys = binding->keys;
    for (uint32_t i = 0; i < keys->moving_count; i++) {
        int32_t moved = binding->joints[keys->targets[i].node];
        if (moved != RTK_NO_INDEX && rtk_joint_is_under(&binding->model->skeleton, joint, moved))
            return true;
    }
    /* Settling a detached hand or foot moves it too. */
    return rtk_has_detached_ends(binding->model->avatar);
}

static rtk_status choose_source(const rtk_clip *clip, const rtk_binding *binding, int32_t *part,
                                rtk_error *error) {
    const char *node = clip->root_motion->def.node;
    bool is_retargeted = clip->keys->muscle_track_count > 0;
    if (rtk_model_avatar(binding->model) && (!node || is_retargeted))
        *part = RTK_PART_BODY;
    else if (node)
        return rtk_find_joint(binding->model, node, part, error);
    else
        *part = highest_moved_joint(binding);
    return RTK_OK;
}

/* The part of the turn from one rotation to another that is about Y. */
static double yaw_between(rtk_quat from, rtk_quat to) {
    rtk_quat turn = rtk_quat_mul(to, rtk_quat_inverse(from));
    return rtk_degrees(2 * rtk_atan2(turn.y, turn.w));
}

static float sole_height(const rtk_model *model, const float *pose) {
    const rtk_avatar *avatar = rtk_model_avatar(model);
    float lowest = INFINITY;
    for (int32_t joint = 0; joint < (int32_t)model->skeleton.joint_count; joint++) {
        bool is_foot = avatar && (joint == avatar->joints[RTK_FOOT] ||
                                  joint == avatar->joints[rtk_sided(RTK_FOOT, RTK_RIGHT)]);
        if (avatar ? is_foot : joint >= (int32_t)model->skeleton.root_count)
            lowest = rtk_minf(lowest, rtk_place_part(model, pose, joint).position.y);
    }
    return isinf(lowest) ? 0 : lowest - (avatar ? avatar->ankle_height : 0);
}

/* Where the entity stands in the first frame, which is the same whatever is baked. */
static rtk_travel starting_place(const rtk_root_motion_def *def, const rtk_model *model,
                                 const float *pose, int32_t part) {
    rtk_transform source = rtk_place_part(model, pose, part);
    rtk_travel place = {0};
    if (def->ground != RTK_BASED_ON_ORIGINAL)
        place = (rtk_travel){source.position.x, 0, source.position.z};
    if (def->height != RTK_BASED_ON_ORIGINAL)
        place.y = def->height == RTK_BASED_ON_FEET ? sole_height(model, pose) : source.position.y;
    if (def->turning != RTK_BASED_ON_ORIGINAL) {
        rtk_quat rest = part == RTK_PART_BODY
                            ? RTK_IDENTITY
                            : rtk_place_part(model, model->skeleton.rest, part).rotation;
        place.yaw = rtk_wrap_degrees(yaw_between(rest, source.rotation));
    }
    rtk_travel offset = {def->offset.x, def->offset.y, def->offset.z, def->turn};
    return rtk_travel_then(place, rtk_travel_inverse(offset));
}

/* What travels: a part of the model, unless the clip brings a root bone in place of the body. */
typedef struct traveller {
    const rtk_binding *binding;
    int32_t part;
    rtk_root_bone bone;
    float *pose;
} traveller;

static rtk_transform place_at(const traveller *self, double time) {
    if (self->bone.joint != RTK_NO_INDEX)
        return rtk_root_bone_place(&self->bone, time);
    rtk_binding_sample(self->binding, rtk_fastest_kernels(), time, self->pose);
    return rtk_place_part(self->binding->model, self->pose, self->part);
}

static rtk_root_step step_at(rtk_travel place) {
    return (rtk_root_step){place, rtk_heading_of(place.yaw / 2)};
}

static void trace(const traveller *source, rtk_root_path *path) {
    const rtk_root_motion_def *def = &path->settings->def;
    rtk_binding_sample(source->binding, rtk_fastest_kernels(), 0, source->pose);
    rtk_travel start = starting_place(def, source->binding->model, source->pose, source->part);
    path->steps[0] = step_at(start);
    rtk_transform first = place_at(source, 0);
    /* The entity keeps its place relative to the source, which so stands still in the pose. */
    rtk_travel from_source = {start.x - first.position.x, start.y - first.position.y,
                              start.z - first.position.z, start.yaw};
    double yaw = 0;
    for (uint32_t step = 1; step <= path->step_count; step++) {
        rtk_transform now = place_at(source, path->duration * step / path->step_count);
        if (!def->bake_rotation)
            yaw += rtk_wrap_degrees(yaw_between(first.rotation, now.rotation) - yaw);
        rtk_travel place = rtk_travel_then(
            (rtk_travel){now.position.x, now.position.y, now.position.z, yaw}, from_source);
        path->steps[step] =
            step_at((rtk_travel){def->bake_x ? start.x : place.x, def->bake_y ? start.y : place.y,
                                 def->bake_z ? start.z : place.z, place.yaw});
    }
}

static void add_velocity(rtk_root_path *path) {
    rtk_vec3 velocity = path->settings->def.velocity;
    path->velocity = (rtk_travel){velocity.x, velocity.y, velocity.z};
    path->runs_in_place = !rtk_vec3_equal(velocity, RTK_ZERO);
    for (uint32_t step = 0; path->runs_in_place && step <= path->step_count; step++)
        path->steps[step].place = rtk_chord_add(path->steps[step].place, path->velocity,
                                                path->duration * step / path->step_count);
}

rtk_status rtk_bind_root_path(const rtk_allocator *allocator, const rtk_clip *clip,
                              rtk_binding *binding, rtk_error *error) {
    const rtk_model *model = binding->model;
    if (!clip->root_motion || !model->skeleton.joint_count)
        return RTK_OK;
    int32_t part = 0;
    RTK_TRY_AT(choose_source(clip, binding, &part, error), error,
               "clip '%s': root_motion.node: ", clip->asset.name);
    uint32_t steps =
        (uint32_t)rtk_clamp(floor(clip->duration * STEPS_A_SECOND + 0.5), 1, MOST_STEPS);
    rtk_root_path *path =
        rtk_allocate(allocator, 1, sizeof *path + (steps + 1) * sizeof *path->steps);
    float *pose = rtk_allocate(allocator, model->skeleton.layout.size, sizeof *pose);
    traveller source = {binding, part, .pose = pose};
    const rtk_avatar *body = part == RTK_PART_BODY ? rtk_model_avatar(model) : NULL;
    if (rtk_root_bone_open(&source.bone, allocator, clip, body) && path && pose) {
        path->settings = clip->root_motion;
        path->joint = body ? body->joints[RTK_HIPS] : part;
        path->duration = clip->duration;
        path->step_count = steps;
        path->steps_a_second = clip->duration > 0 ? rtk_min(steps / clip->duration, DBL_MAX) : 0;
        path->parent_moves = moves_above(binding, path->joint);
        path->space = rtk_root_space_in(&model->skeleton, binding->base, path->joint);
        trace(&source, path);
        if (rtk_smooth_root_path(allocator, path, clip->loop, path->settings->def.smoothing)) {
            add_velocity(path);
            rtk_retain(path->settings);
            binding->root_path = path;
        }
    }
    if (!binding->root_path)
        rtk_free(allocator, path);
    rtk_root_bone_close(&source.bone);
    rtk_free(allocator, pose);
    return binding->root_path ? RTK_OK : rtk_out_of_memory(error);
}

void rtk_root_path_destroy(const rtk_allocator *allocator, rtk_root_path *path) {
    if (path)
        rtk_release(path->settings);
    rtk_free(allocator, path);
}
