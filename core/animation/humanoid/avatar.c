/* Checks a map of bones and makes an avatar of it. */
#include "animation/humanoid/avatar.h"

#include "animation/clip/clip.h"
#include "animation/humanoid/capture.h"
#include "animation/humanoid/detached.h"
#include "animation/humanoid/grafting.h"
#include "base/error.h"

/* A larger model is a scene, and loading it should not wait for a search. */
enum { REQUIRED_BONES = 15, MOST_NODES_SEARCHED_UNASKED = 8192 };

const rtk_asset_kind rtk_avatar_kind = {.name = "avatar", .size = sizeof(rtk_avatar)};

rtk_avatar_def rtk_avatar_default(void) {
    return (rtk_avatar_def){0};
}

/* ---- The map ---- */

static rtk_status give_bone(const rtk_model *model, const rtk_avatar_bone *given, int32_t *joints,
                            rtk_error *error) {
    rtk_bone bone;
    int32_t node;
    RTK_TRY(rtk_bone_find(given->bone, &bone, error));
    joints[bone] = RTK_NO_INDEX;
    if (!given->node)
        return RTK_OK;
    RTK_TRY_AT(rtk_model_need_node(model, given->node, &node, error), error, "%s: ", given->bone);
    node = rtk_model_find_node(model, given->node, given->occurrence);
    if (node == RTK_NO_INDEX)
        return rtk_fail(error, RTK_NOT_FOUND, "%s: fewer than %u nodes are named '%s'", given->bone,
                        given->occurrence + 1, given->node);
    joints[bone] = model->skeleton.joint_of_node[node];
    return RTK_OK;
}

/* The bind pose comes first, and its error is the one to report. */
static rtk_status find_joints(const rtk_capture *capture, const float *pose, int32_t *joints,
                              rtk_error *error) {
    rtk_status status =
        rtk_map_with_grafts(&capture->arena.allocator, capture->model, pose, joints, error);
    if (status == RTK_NO_MEMORY || (status == RTK_OK && !rtk_capture_belies_rest(capture, joints)))
        return status;
    rtk_status moving = rtk_capture_map(capture, joints);
    return moving == RTK_OK ? RTK_OK : moving == RTK_NO_MEMORY ? rtk_out_of_memory(error) : status;
}

static rtk_status choose_joints(const rtk_capture *capture, const rtk_avatar_def *def,
                                const float *pose, int32_t *joints, rtk_error *error) {
    for (int bone = 0; bone < RTK_BONE_COUNT; bone++)
        joints[bone] = RTK_NO_INDEX;
    for (uint32_t i = 0; i < def->bone_count; i++)
        RTK_TRY(give_bone(def->model, &def->bones[i], joints, error));
    if (joints[RTK_HIPS] != RTK_NO_INDEX)
        return RTK_OK;
    rtk_status status = find_joints(capture, pose, joints, error);
    if (status == RTK_NOT_FOUND)
        rtk_error_append(error, "; give the whole map in `bones`, from the hips down");
    for (uint32_t i = 0; status == RTK_OK && i < def->bone_count; i++)
        status = give_bone(def->model, &def->bones[i], joints, error);
    return status;
}

/* The bone that it must be under. Arms and neck may leave the spine at any height. */
static rtk_bone needed_above(const int32_t *joints, rtk_bone bone) {
    rtk_bone above = rtk_bone_parent(bone);
    while (joints[above] == RTK_NO_INDEX)
        above = rtk_bone_parent(above);
    return bone > RTK_UPPER_CHEST && above > RTK_SPINE && above <= RTK_UPPER_CHEST ? RTK_SPINE
                                                                                   : above;
}

static bool follows(rtk_bone bone, rtk_bone above) {
    while (bone > above)
        bone = rtk_bone_parent(bone);
    return bone == above;
}

static float rest_distance(const rtk_skeleton *skeleton, int32_t from, int32_t to) {
    return rtk_vec3_distance(rtk_place_joint(skeleton, skeleton->rest, from, RTK_NO_INDEX).position,
                             rtk_place_joint(skeleton, skeleton->rest, to, RTK_NO_INDEX).position);
}

/* A hand or foot may hang from elsewhere, if it rests about where its limb would end. */
static bool may_be_detached(const rtk_skeleton *skeleton, const int32_t *joints, rtk_bone bone) {
    return rtk_bone_ends_limb(bone) &&
           !rtk_joint_is_under(skeleton, joints[bone - 1], joints[bone]) &&
           rest_distance(skeleton, joints[bone - 1], joints[bone]) <
               2.5F * rest_distance(skeleton, joints[bone - 2], joints[bone - 1]);
}

static rtk_status check_bone(const rtk_model *model, const int32_t *joints, rtk_bone bone,
                             rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const char *name = rtk_bone_names[bone], *node = rtk_joint_name(model, joints[bone]);
    rtk_bone above = needed_above(joints, bone);
    for (rtk_bone other = RTK_HIPS; other < bone; other++) {
        if (joints[other] == joints[bone])
            return rtk_fail(error, RTK_INVALID, "%s: '%s' is %s already", name, node,
                            rtk_bone_names[other]);
    }
    if (!rtk_joint_is_under(skeleton, joints[bone], joints[above]) &&
        !may_be_detached(skeleton, joints, bone))
        return rtk_fail(error, RTK_INVALID, "%s: '%s' must be under %s, which is '%s'", name, node,
                        rtk_bone_names[above], rtk_joint_name(model, joints[above]));
    if (!rtk_bone_is_limb(above))
        return RTK_OK;
    if (!isnormal(rest_distance(skeleton, joints[above], joints[bone])))
        return rtk_fail(error, RTK_INVALID, "%s: it has no length, from '%s' to '%s'",
                        rtk_bone_names[above], rtk_joint_name(model, joints[above]), node);
    return RTK_OK;
}

/* Nothing but its own bones may hang from a limb or the head. */
static rtk_status check_branch(const rtk_model *model, const int32_t *joints, rtk_bone bone,
                               rtk_error *error) {
    for (rtk_bone other = RTK_HEAD; other < RTK_BONE_COUNT; other++) {
        if (joints[other] != RTK_NO_INDEX && !follows(bone, other) &&
            rtk_joint_is_under(&model->skeleton, joints[bone], joints[other]))
            return rtk_fail(error, RTK_INVALID, "%s: '%s' cannot be under %s, which is '%s'",
                            rtk_bone_names[bone], rtk_joint_name(model, joints[bone]),
                            rtk_bone_names[other], rtk_joint_name(model, joints[other]));
    }
    return RTK_OK;
}

static rtk_status check_joints(const rtk_model *model, const int32_t *joints, rtk_error *error) {
    for (rtk_bone bone = RTK_HIPS; bone < RTK_BONE_COUNT; bone++) {
        if (joints[bone] == RTK_NO_INDEX && rtk_bone_is_required(bone))
            return rtk_fail(error, RTK_INVALID, "%s: it is required, but has no node",
                            rtk_bone_names[bone]);
    }
    for (rtk_bone bone = RTK_SPINE; bone < RTK_BONE_COUNT; bone++) {
        if (joints[bone] != RTK_NO_INDEX)
            RTK_TRY(check_bone(model, joints, bone, error));
    }
    for (rtk_bone bone = RTK_SPINE; bone < RTK_BONE_COUNT; bone++) {
        if (joints[bone] != RTK_NO_INDEX)
            RTK_TRY(check_branch(model, joints, bone, error));
    }
    return RTK_OK;
}

/* ---- Building ---- */

static void find_detached_ends(rtk_avatar *self) {
    const rtk_skeleton *skeleton = &self->rig->skeleton;
    for (rtk_bone bone = RTK_SPINE; bone < RTK_BONE_COUNT; bone++) {
        int32_t end = self->joints[bone], lower = self->joints[bone - 1];
        if (rtk_bone_ends_limb(bone) && !rtk_joint_is_under(skeleton, end, lower))
            self->detached[self->detached_count++] = (rtk_detached_end){
                bone, rtk_hold_joint(skeleton, skeleton->rest, end, lower).relative.position};
    }
}

/* Detached ends, with their toes and fingers, come after the limbs that they follow. */
static int32_t rank_of(const rtk_avatar *self, rtk_bone bone) {
    for (uint32_t i = 0; i < self->detached_count; i++) {
        if (follows(bone, self->detached[i].bone))
            return self->joints[bone] + (int32_t)self->rig->skeleton.joint_count;
    }
    return self->joints[bone];
}

static void order_bones(rtk_avatar *self) {
    for (rtk_bone bone = RTK_HIPS; bone < RTK_BONE_COUNT; bone++) {
        if (!rtk_avatar_has(self, bone))
            continue;
        uint32_t place = self->bone_count++;
        for (; place > 0 && rank_of(self, self->order[place - 1]) > rank_of(self, bone); place--)
            self->order[place] = self->order[place - 1];
        self->order[place] = bone;
    }
    for (uint32_t i = 0; i < self->bone_count; i++) {
        rtk_bone bone = self->order[i];
        self->above[bone] = RTK_NO_BONE;
        for (uint32_t j = 0; j < i; j++) {
            if (rtk_joint_is_under(&self->rig->skeleton, self->joints[bone],
                                   self->joints[self->order[j]]))
                self->above[bone] = self->order[j];
        }
        if (rtk_detached_tip(self, bone))
            self->above[bone] = bone - 1;
    }
}

/* It depends on the map alone, so a map that is given back makes the same avatar. */
static bool stand(rtk_avatar *self, rtk_capture *capture, float *pose) {
    rtk_pose_origin origin = capture->model->contents.skin_count ? RTK_FROM_SKIN : RTK_FROM_REST;
    rtk_attach_ends(self, pose);
    if (rtk_capture_belies_rest(capture, self->joints)) {
        origin = RTK_FROM_MOTION;
        if (!rtk_capture_stand(capture, self, pose))
            return false;
    }
    rtk_avatar_stand(self, pose, origin);
    return true;
}

static rtk_status fill(rtk_avatar *self, const rtk_avatar_def *def, rtk_capture *capture,
                       rtk_error *error) {
    rtk_asset *asset = &self->asset;
    const rtk_model *model = def->model;
    float *pose = rtk_arena_new(&asset->arena, float, model->skeleton.layout.size);
    if (!pose)
        return rtk_out_of_memory(error);
    rtk_bind_pose(model, pose);
    RTK_TRY(choose_joints(capture, def, pose, self->joints, error));
    RTK_TRY(check_joints(model, self->joints, error));
    rtk_model *rig;
    RTK_TRY(rtk_model_create_rig(&asset->arena.allocator, model, &rig, error));
    bool kept = rtk_asset_use(asset, rig);
    rtk_release(rig);
    if (!kept)
        return rtk_out_of_memory(error);
    self->rig = rig;
    self->twist = def->twist;
    self->feet_spacing = def->feet_spacing;
    self->clamp = def->clamp;
    find_detached_ends(self);
    order_bones(self);
    if (!stand(self, capture, pose))
        return rtk_out_of_memory(error);
    const float settings[] = {self->twist, self->feet_spacing, self->clamp};
    asset->digest = rtk_hash_bytes(asset->digest, settings, sizeof settings);
    asset->digest = rtk_hash_bytes(asset->digest, self->joints, sizeof self->joints);
    asset->digest = rtk_hash_bytes(asset->digest, self->frames, sizeof self->frames);
    return RTK_OK;
}

rtk_status rtk_avatar_create(const rtk_allocator *allocator, const rtk_avatar_def *def,
                             rtk_avatar **out, rtk_error *error) {
    if (!rtk_asset_is(def->model, &rtk_model_kind))
        return rtk_fail(error, RTK_INVALID, "model: an avatar needs one");
    if (def->bone_count && !def->bones)
        return rtk_fail(error, RTK_INVALID, "bones: the list is missing");
    if (!(def->twist >= 0 && def->twist <= 1))
        return rtk_fail(error, RTK_INVALID, "twist: must be from 0 to 1, not %g", def->twist);
    if (!isfinite(def->feet_spacing))
        return rtk_fail(error, RTK_INVALID, "feet_spacing: it is NaN or infinite");
    rtk_avatar *self = rtk_asset_create(allocator, &rtk_avatar_kind, def->model->asset.name);
    if (!self)
        return rtk_out_of_memory(error);
    rtk_capture capture;
    rtk_status status = rtk_capture_open(&capture, &self->asset.arena.allocator, def->model)
                            ? fill(self, def, &capture, error)
                            : rtk_out_of_memory(error);
    rtk_arena_free(&capture.arena);
    if (status == RTK_OK)
        *out = self;
    else
        rtk_release(self);
    return status;
}

/* ---- Reading ---- */

rtk_status rtk_avatar_node(const rtk_avatar *avatar, const char *bone, int32_t *node,
                           rtk_error *error) {
    rtk_bone found;
    RTK_TRY(rtk_bone_find(bone, &found, error));
    int32_t joint = avatar->joints[found];
    *node = joint == RTK_NO_INDEX ? RTK_NO_INDEX : avatar->rig->skeleton.node_of_joint[joint];
    return RTK_OK;
}

rtk_avatar_bone rtk_avatar_describe(const rtk_avatar *avatar, uint32_t bone) {
    int32_t joint = bone < RTK_BONE_COUNT ? avatar->joints[bone] : RTK_NO_INDEX;
    if (joint == RTK_NO_INDEX)
        return (rtk_avatar_bone){rtk_bone_name(bone)};
    return (rtk_avatar_bone){rtk_bone_name(bone), rtk_joint_name(avatar->rig, joint),
                             rtk_joint_occurrence(avatar->rig, joint)};
}

float rtk_avatar_leg_length(const rtk_avatar *avatar) {
    return avatar->leg_length;
}

rtk_bone rtk_avatar_bone_at(const rtk_avatar *avatar, int32_t joint) {
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        if (avatar->joints[avatar->order[i]] == joint)
            return avatar->order[i];
    }
    return RTK_NO_BONE;
}

bool rtk_avatars_share_rig(const rtk_avatar *a, const rtk_avatar *b) {
    return a->rig->asset.digest == b->rig->asset.digest;
}

void rtk_avatar_place(const rtk_avatar *avatar, const float *pose, rtk_transform *bones) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    bones[RTK_HIPS] = rtk_place_joint(skeleton, pose, avatar->joints[RTK_HIPS], RTK_NO_INDEX);
    for (uint32_t i = 1; i < avatar->bone_count; i++) {
        rtk_bone bone = avatar->order[i], above = avatar->above[bone];
        const rtk_vec3 *tip = rtk_detached_tip(avatar, bone);
        if (tip) {
            bones[bone] = rtk_place_joint(skeleton, pose, avatar->joints[bone], RTK_NO_INDEX);
            bones[bone].position = rtk_transform_point(&bones[above], *tip);
            continue;
        }
        rtk_transform local =
            rtk_place_joint(skeleton, pose, avatar->joints[bone], avatar->joints[above]);
        bones[bone] = rtk_transform_mul(&bones[above], &local);
    }
}

/* ---- The avatars of models ---- */

const rtk_avatar *rtk_model_avatar(const rtk_model *model) {
    return model->avatar;
}

/* Takes over the reference. Clips are immutable, so the model gets twins that know the avatar. */
static rtk_status adopt(rtk_model *model, const rtk_avatar *avatar, rtk_error *error) {
    rtk_arena *arena = &model->asset.arena;
    const rtk_avatar *former = model->avatar;
    const rtk_clip **clips = rtk_arena_new(arena, const rtk_clip *, model->contents.clip_count);
    bool kept = clips && rtk_asset_use(&model->asset, avatar);
    rtk_release(avatar);
    for (uint32_t i = 0; kept && i < model->contents.clip_count; i++) {
        clips[i] = model->contents.clips[i];
        rtk_clip *twin;
        if (rtk_clip_is_humanoid(clips[i]) || (clips[i]->avatar && clips[i]->avatar != former))
            continue;
        rtk_clip_options options = rtk_clip_get_options(clips[i]);
        options.avatar = avatar;
        RTK_TRY(rtk_clip_derive(&arena->allocator, clips[i], &options, &twin, error));
        kept = rtk_asset_use(&model->asset, clips[i] = twin);
        rtk_release(twin);
    }
    model->avatar = avatar;
    model->contents.clips = clips;
    return kept ? RTK_OK : rtk_out_of_memory(error);
}

static rtk_status find_avatar(rtk_model *model, rtk_error *error) {
    uint32_t count = model->contents.node_count;
    if (count < REQUIRED_BONES || count > MOST_NODES_SEARCHED_UNASKED)
        return RTK_OK;
    rtk_avatar *avatar;
    rtk_status status = rtk_avatar_create(&model->asset.arena.allocator,
                                          &(rtk_avatar_def){.model = model}, &avatar, NULL);
    if (status == RTK_NO_MEMORY)
        return rtk_out_of_memory(error);
    return status == RTK_OK ? adopt(model, avatar, error) : RTK_OK;
}

rtk_status rtk_model_create(const rtk_allocator *allocator, const rtk_model_def *def,
                            rtk_model **out, rtk_error *error) {
    RTK_TRY(rtk_model_check(allocator, def, error));
    rtk_model *model;
    RTK_TRY(rtk_model_build(allocator, def, &model, error));
    rtk_status status = find_avatar(model, error);
    if (status == RTK_OK)
        *out = model;
    else
        rtk_release(model);
    return status;
}

/* The same map and settings for another model, whose proportions may differ. */
static rtk_status refit(const rtk_allocator *allocator, const rtk_avatar *avatar,
                        const rtk_model *model, rtk_avatar **out, rtk_error *error) {
    rtk_avatar_bone bones[RTK_BONE_COUNT];
    for (uint32_t i = 0; i < avatar->bone_count; i++)
        bones[i] = rtk_avatar_describe(avatar, avatar->order[i]);
    rtk_avatar_def def = {
        model, bones, avatar->bone_count, avatar->twist, avatar->feet_spacing, avatar->clamp};
    return rtk_avatar_create(allocator, &def, out, error);
}

rtk_status rtk_model_with_avatar(const rtk_allocator *allocator, const rtk_model *source,
                                 const rtk_avatar *avatar, rtk_model **out, rtk_error *error) {
    if (!rtk_asset_is(source, &rtk_model_kind) || !rtk_asset_is(avatar, &rtk_avatar_kind))
        return rtk_fail(error, RTK_INVALID, "it needs a model and an avatar");
    rtk_avatar *fitted;
    RTK_TRY(refit(allocator, avatar, source, &fitted, error));
    if (fitted->asset.digest == avatar->asset.digest) {
        rtk_release(fitted);
        rtk_retain(avatar);
    } else {
        avatar = fitted;
    }
    rtk_model *model = rtk_model_share(allocator, source);
    if (!model) {
        rtk_release(avatar);
        return rtk_out_of_memory(error);
    }
    rtk_status status = adopt(model, avatar, error);
    if (status == RTK_OK)
        *out = model;
    else
        rtk_release(model);
    return status;
}
