/* A humanoid clip's motion: tracks of RTK_CHANNEL_MUSCLE, kept as plain keys so that whatever edits
 * clips edits these too. Playing never reads them: binding retargets them, once, into ordinary keys
 * for the model's own joints. */
#ifndef RTK_HUMANOID_MOTION_H
#define RTK_HUMANOID_MOTION_H

#include "animation/clip/muscle_tracks.h"
#include "animation/clip/tracks.h"
#include "animation/humanoid/muscles.h"

typedef struct rtk_body_motion {
    const rtk_keys *parts[RTK_MOTION_PARTS]; /* NULL where nothing is keyed. */
    bool mirrored;
} rtk_body_motion;

/* It borrows from the clip, and allows for its `mirror`. Open it once, as it looks up names. */
void rtk_body_motion_open(rtk_body_motion *motion, const rtk_clip *clip);
bool rtk_body_motion_has(const rtk_body_motion *motion, uint32_t part);
/* Overwrites what is keyed. */
void rtk_body_motion_sample(const rtk_body_motion *motion, double time, rtk_muscles *muscles);
/* A foot goal or an offset; zero if it is not keyed. rtk_point_from_body scales a goal to a rig. */
rtk_vec3 rtk_body_motion_vector(const rtk_body_motion *motion, uint32_t part, double time);

/* ---- Shared by the two conversions ---- */

typedef struct rtk_frames {
    const double *times;
    uint32_t count;
} rtk_frames;

/* The tracks' own key times, with more wherever straight lines would miss their curves. */
bool rtk_frames_choose(rtk_arena *arena, const rtk_clip_track *tracks, uint32_t count,
                       double duration, rtk_frames *out);
/* The joint that a track moves, turns or scales, or RTK_NO_INDEX. */
int32_t rtk_track_joint(const rtk_model *model, const rtk_clip_track *track);
/* Samples such a track into a local pose. */
void rtk_track_pose(const rtk_skeleton *skeleton, const rtk_clip_track *track, int32_t joint,
                    double time, float *pose);

/* ---- For binding. Each replaces a clip's unpacked tracks by those that the model plays. ---- */

rtk_status rtk_retarget_tracks(rtk_tracks *tracks, const rtk_clip *clip, const rtk_model *model,
                               rtk_error *error);
/* By the names of left and right nodes, and the rest pose. It leaves the humanoid bones'
 * muscles. */
bool rtk_mirror_tracks(rtk_tracks *tracks, const rtk_model *model);

static inline bool rtk_clip_needs_fitting(const rtk_clip *clip) {
    return clip->mirror || clip->keys->muscle_track_count;
}

/* The keys that such a clip has on this model, with a reference for the caller. */
rtk_status rtk_clip_fit(const rtk_allocator *allocator, const rtk_clip *clip,
                        const rtk_model *model, const rtk_clip_keys **out, rtk_error *error);

#endif
