/* An avatar: a rig's bones, and the rig standing as the standard body does. */
#ifndef RTK_HUMANOID_AVATAR_H
#define RTK_HUMANOID_AVATAR_H

#include "animation/model/placing.h"
#include "animation/skeleton/bones.h"

enum { RTK_LIMB_COUNT = 4 };

/* A hand or foot that is no descendant of its limb; see detached.h. */
typedef struct rtk_detached_end {
    rtk_bone bone;
    rtk_vec3 tip; /* Where the limb ends, in the space of its lower bone. */
} rtk_detached_end;

struct rtk_avatar {
    rtk_asset asset;
    /* A model of the nodes alone. A model keeps its avatar, and so do its clips; this way neither
     * keeps the model. Joints and nodes are numbered as in the model. */
    const rtk_model *rig;
    int32_t joints[RTK_BONE_COUNT]; /* RTK_NO_INDEX for a bone that it lacks. */
    /* The bones that it has, each after the bone `above` it: the nearest among its ancestors, or
     * the limb of a detached hand or foot. */
    rtk_bone order[RTK_BONE_COUNT], above[RTK_BONE_COUNT];
    uint32_t bone_count;
    rtk_detached_end detached[RTK_LIMB_COUNT];
    uint32_t detached_count;

    const float *t_pose; /* A local pose. */
    rtk_quat facing;     /* From the standard body's axes to the model's. */
    /* From the standard body's axes to each bone's own. So a bone's model-space rotation times its
     * frame is `facing` in the T pose, and its frame turns rtk_bone_hinge into its local hinge. */
    rtk_quat frames[RTK_BONE_COUNT];
    float leg_length;   /* Thigh plus shin. These three are in the model's units. */
    float ankle_height; /* Above the model's origin, when it stands. */
    float hip_width;    /* Between the thighs. */

    float twist, feet_spacing; /* As in rtk_avatar_def. */
    bool clamp;
};

extern const rtk_asset_kind rtk_avatar_kind;

static inline bool rtk_avatar_has(const rtk_avatar *avatar, rtk_bone bone) {
    return avatar->joints[bone] != RTK_NO_INDEX;
}

/* The bone that a joint is, or RTK_NO_BONE. */
rtk_bone rtk_avatar_bone_at(const rtk_avatar *avatar, int32_t joint);
/* Whether their nodes have the same names, parents and rest pose. */
bool rtk_avatars_share_rig(const rtk_avatar *a, const rtk_avatar *b);
/* Model-space transforms of the bones that it has, by bone. */
void rtk_avatar_place(const rtk_avatar *avatar, const float *pose, rtk_transform *bones);

/* Where the pose that an avatar is built from comes from. */
typedef enum rtk_pose_origin { RTK_FROM_SKIN, RTK_FROM_REST, RTK_FROM_MOTION } rtk_pose_origin;

/* For the builder: turns the bind pose into the T pose, and sets all that follows from it. */
void rtk_avatar_stand(rtk_avatar *avatar, float *pose, rtk_pose_origin origin);

#endif
