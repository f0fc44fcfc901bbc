/* Samples a capture, and maps its bones from those poses. */
#include "animation/humanoid/capture.h"

#include "animation/humanoid/motion.h"
#include "animation/humanoid/survey.h"

enum { FRAMES = 128, VOTERS = 9, MOST_NODES = 1024 };

static const rtk_clip *longest_clip(const rtk_model_def *contents) {
    const rtk_clip *longest = NULL;
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        const rtk_clip *clip = contents->clips[i];
        if (!rtk_clip_needs_fitting(clip) && clip->keys->node_count &&
            (!longest || clip->duration > longest->duration))
            longest = clip;
    }
    return longest;
}

bool rtk_capture_open(rtk_capture *capture, const rtk_allocator *allocator,
                      const rtk_model *model) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const rtk_clip *clip = longest_clip(&model->contents);
    *capture = (rtk_capture){model, {.allocator = *allocator}};
    if (!clip || model->contents.skin_count || skeleton->joint_count > MOST_NODES)
        return true;
    size_t size = skeleton->layout.size;
    float *poses = rtk_arena_new(&capture->arena, float, FRAMES *size);
    rtk_tracks tracks;
    bool ok = rtk_tracks_unpack(&tracks, allocator, clip) && poses;
    for (size_t frame = 0; ok && frame < FRAMES; frame++)
        memcpy(poses + frame * size, skeleton->rest, size * sizeof *poses);
    for (uint32_t i = 0; ok && i < tracks.count; i++) {
        int32_t joint = rtk_track_joint(model, &tracks.items[i]);
        /* Some files hold the zero pose in their first frame, so the samples keep clear of it. */
        for (size_t frame = 0; joint != RTK_NO_INDEX && frame < FRAMES; frame++)
            rtk_track_pose(skeleton, &tracks.items[i], joint,
                           clip->duration * (double)(frame + 1) / FRAMES, poses + frame * size);
    }
    rtk_arena_free(&tracks.arena);
    capture->poses = poses;
    capture->count = ok ? FRAMES : 0;
    return ok;
}

/* ---- Is the rest pose a body's? ---- */

static rtk_vec3 middle(const rtk_skeleton *skeleton, const float *pose, const int32_t *joints,
                       rtk_bone left) {
    return rtk_vec3_lerp(
        rtk_place_joint(skeleton, pose, joints[left], RTK_NO_INDEX).position,
        rtk_place_joint(skeleton, pose, joints[rtk_bone_opposite(left)], RTK_NO_INDEX).position,
        0.5F);
}

/* The degrees between the line of the legs and that of the back. */
static double stoop(const rtk_skeleton *skeleton, const float *pose, const int32_t *joints) {
    rtk_vec3 pelvis = middle(skeleton, pose, joints, RTK_UPPER_LEG);
    return rtk_angle_between(rtk_vec3_sub(middle(skeleton, pose, joints, RTK_UPPER_ARM), pelvis),
                             rtk_vec3_sub(pelvis, middle(skeleton, pose, joints, RTK_FOOT)));
}

/* The bone's rotation from the nearest bone above it. */
static rtk_quat turn_of(const rtk_skeleton *skeleton, const float *pose, const int32_t *joints,
                        rtk_bone bone) {
    rtk_bone above = rtk_bone_parent(bone);
    while (joints[above] == RTK_NO_INDEX)
        above = rtk_bone_parent(above);
    rtk_quat top = rtk_place_joint(skeleton, pose, joints[above], RTK_NO_INDEX).rotation;
    return rtk_quat_mul(rtk_quat_inverse(top),
                        rtk_place_joint(skeleton, pose, joints[bone], RTK_NO_INDEX).rotation);
}

/* The degrees from its rest that no real bone stays beyond for nearly a whole clip. Arms, knees and
 * fingers may stay anywhere. */
static double furthest_held(rtk_bone bone) {
    rtk_bone left = rtk_bone_on_left(bone);
    if (left == RTK_UPPER_LEG)
        return 135;
    if (left == RTK_HEAD || left == RTK_FOOT)
        return 80;
    return left <= RTK_NECK || left == RTK_SHOULDER ? 65 : INFINITY;
}

bool rtk_capture_belies_rest(const rtk_capture *capture, const int32_t *joints) {
    const rtk_skeleton *skeleton = &capture->model->skeleton;
    if (!capture->count)
        return false;
    if (stoop(skeleton, skeleton->rest, joints) > RTK_GREATEST_STOOP) {
        for (uint32_t frame = 0; frame < capture->count; frame++) {
            if (stoop(skeleton, rtk_capture_pose(capture, frame), joints) <= RTK_GREATEST_STOOP)
                return true;
        }
    }
    for (rtk_bone bone = RTK_SPINE; bone < RTK_BONE_COUNT; bone++) {
        double limit = furthest_held(bone);
        if (joints[bone] == RTK_NO_INDEX || isinf(limit))
            continue;
        rtk_quat rest = turn_of(skeleton, skeleton->rest, joints, bone);
        uint32_t near = 0, enough = capture->count / 16;
        for (uint32_t frame = 0; frame < capture->count && near < enough; frame++)
            near += rtk_quat_angle(rest, turn_of(skeleton, rtk_capture_pose(capture, frame), joints,
                                                 bone)) < limit;
        if (near < enough)
            return true;
    }
    return false;
}

/* ---- Mapping ---- */

static bool stands_on_y(const rtk_skeleton *skeleton, const float *pose, const int32_t *joints) {
    rtk_vec3 hips = rtk_place_joint(skeleton, pose, joints[RTK_HIPS], RTK_NO_INDEX).position;
    rtk_vec3 head = rtk_place_joint(skeleton, pose, joints[RTK_HEAD], RTK_NO_INDEX).position;
    return rtk_angle_between(rtk_vec3_sub(head, hips), RTK_Y) < 30;
}

rtk_status rtk_capture_map(const rtk_capture *capture, int32_t *joints) {
    int32_t maps[VOTERS][RTK_BONE_COUNT];
    int count = 0, best = 0, most_votes = 0, straight = 0;
    bool stands = false;
    for (uint32_t i = 0; capture->count && i < VOTERS; i++) {
        const float *pose = rtk_capture_pose(capture, (2 * i + 1) * capture->count / (2 * VOTERS));
        rtk_status status =
            rtk_map_bones(&capture->arena.allocator, capture->model, pose, maps[count], NULL);
        if (status == RTK_NO_MEMORY)
            return status;
        if (status != RTK_OK)
            continue;
        stands |= stands_on_y(&capture->model->skeleton, pose, maps[count]);
        straight += stoop(&capture->model->skeleton, pose, maps[count]) < 30;
        int votes = 0;
        for (int j = 0; j <= count; j++)
            votes += memcmp(maps[j], maps[count], sizeof maps[j]) == 0;
        if (votes > most_votes) {
            best = count;
            most_votes = votes;
        }
        count++;
    }
    /* With another axis up, a body must be straight most of the time. A galloping animal has its
     * hind legs in line with its back too, but only for a moment. */
    if (!stands && straight <= VOTERS / 2)
        return RTK_NOT_FOUND;
    memcpy(joints, maps[best], sizeof maps[best]);
    return RTK_OK;
}
