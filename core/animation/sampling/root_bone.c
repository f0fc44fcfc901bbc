#include "animation/sampling/root_bone.h"

#include "animation/humanoid/motion.h"
#include "animation/sampling/root_path.h"

rtk_transform rtk_root_bone_place(const rtk_root_bone *self, double time) {
    const rtk_avatar *own = self->clip->avatar;
    const rtk_skeleton *skeleton = &own->rig->skeleton;
    for (uint32_t i = 0; i < self->tracks.count; i++) {
        const rtk_clip_track *track = &self->tracks.items[i];
        rtk_track_pose(skeleton, track, rtk_track_joint(own->rig, track), time, self->pose);
    }
    rtk_transform placed = rtk_place_joint(skeleton, self->pose, self->joint, RTK_NO_INDEX);
    rtk_vec3 side = {self->clip->mirror ? -1 : 1, 1, 1};
    rtk_vec3 position = rtk_vec3_mul(rtk_point_to_body(own, placed.position), side);
    rtk_quat rotation =
        rtk_quat_reflect(rtk_quat_mul(rtk_quat_inverse(own->facing), placed.rotation), side);
    return (rtk_transform){rtk_point_from_body(self->body, position),
                           rtk_quat_mul(self->body->facing, rotation), RTK_ONE};
}

static int32_t choose_joint(const rtk_avatar *avatar, const char *name) {
    const rtk_skeleton *skeleton = &avatar->rig->skeleton;
    int32_t joint = rtk_joint_parent(skeleton, avatar->joints[RTK_HIPS]);
    while (name && joint != RTK_NO_INDEX && strcmp(rtk_joint_name(avatar->rig, joint), name) != 0)
        joint = rtk_joint_parent(skeleton, joint);
    return joint;
}

static void keep_own_tracks(rtk_root_bone *self) {
    const rtk_model *rig = self->clip->avatar->rig;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->tracks.count; i++) {
        int32_t joint = rtk_track_joint(rig, &self->tracks.items[i]);
        if (joint != RTK_NO_INDEX &&
            (joint == self->joint || rtk_joint_is_under(&rig->skeleton, self->joint, joint)))
            self->tracks.items[kept++] = self->tracks.items[i];
    }
    self->tracks.count = kept;
}

static bool goes_somewhere(const rtk_root_bone *self) {
    const float least_legs = 0.05F, least_degrees = 5;
    rtk_transform first = rtk_root_bone_place(self, 0);
    rtk_transform last = rtk_root_bone_place(self, self->clip->duration);
    return rtk_vec3_distance(first.position, last.position) > least_legs * self->body->leg_length ||
           rtk_quat_angle(first.rotation, last.rotation) > least_degrees;
}

bool rtk_root_bone_open(rtk_root_bone *self, const rtk_allocator *allocator, const rtk_clip *clip,
                        const rtk_avatar *body) {
    const char *name = clip->root_motion->def.node;
    *self = (rtk_root_bone){clip, body, RTK_NO_INDEX};
    if (!clip->avatar || !body)
        return true;
    self->joint = choose_joint(clip->avatar, name);
    if (self->joint == RTK_NO_INDEX)
        return true;
    const rtk_skeleton *skeleton = &clip->avatar->rig->skeleton;
    if (!rtk_tracks_unpack(&self->tracks, allocator, clip))
        return false;
    self->pose =
        rtk_arena_copy(&self->tracks.arena, skeleton->rest, skeleton->layout.size, sizeof(float));
    if (!self->pose)
        return false;
    keep_own_tracks(self);
    if (!name && !goes_somewhere(self))
        self->joint = RTK_NO_INDEX;
    return true;
}

void rtk_root_bone_close(rtk_root_bone *self) {
    rtk_arena_free(&self->tracks.arena);
}
