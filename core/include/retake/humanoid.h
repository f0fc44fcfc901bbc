/* Humanoids: avatars, which say which node of a rig is which bone of a body, and muscles, in which
 * a pose means the same on every body. */
#ifndef RETAKE_HUMANOID_H
#define RETAKE_HUMANOID_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

/* ---- Avatars ---- */

#define RTK_BONE_COUNT 55

/* Such as "left_upper_arm", or NULL past the last. Parents come before their children. */
RTK_API const char *rtk_bone_name(uint32_t bone);

/* An asset. It suits any model that has nodes of the same names. */
typedef struct rtk_avatar rtk_avatar;

typedef struct rtk_avatar_bone {
    const char *bone, *node;
    uint32_t occurrence; /* Which of the nodes of that name, from 0. */
} rtk_avatar_bone;

typedef struct rtk_avatar_def {
    const rtk_model *model;
    /* With "hips" among them these are the whole map. Otherwise they correct the automatic one, in
     * which a NULL node leaves an optional bone out. */
    const rtk_avatar_bone *bones;
    uint32_t bone_count;
    float twist;        /* The share of a hand's or foot's twist that the bone above it takes. */
    float feet_spacing; /* Added between the feet by foot IK, in the model's units. */
    bool clamp;         /* Holds each muscle within its limits when a clip plays on it. */
} rtk_avatar_def;

RTK_API rtk_avatar_def rtk_avatar_default(void);
/* A failure starts with the name of the bone at fault. */
RTK_API rtk_status rtk_avatar_create(const rtk_allocator *allocator, const rtk_avatar_def *def,
                                     rtk_avatar **out, rtk_error *error);
/* The index in the model of a bone's node, or RTK_NO_INDEX for an optional bone that it lacks. */
RTK_API rtk_status rtk_avatar_node(const rtk_avatar *avatar, const char *bone, int32_t *node,
                                   rtk_error *error);
/* One row of the avatar's map, numbered as in rtk_bone_name, in the form that rtk_avatar_def takes.
 * Its node is NULL for a bone that the rig lacks, and its bone is NULL too past the last. The names
 * last as long as the avatar. */
RTK_API rtk_avatar_bone rtk_avatar_describe(const rtk_avatar *avatar, uint32_t bone);
/* Thigh plus shin, by which travel is scaled. */
RTK_API float rtk_avatar_leg_length(const rtk_avatar *avatar);

/* Borrowed. NULL unless the model mapped by itself or was given one. */
RTK_API const rtk_avatar *rtk_model_avatar(const rtk_model *model);
/* A model that shares all that `source` holds, with another avatar. */
RTK_API rtk_status rtk_model_with_avatar(const rtk_allocator *allocator, const rtk_model *source,
                                         const rtk_avatar *avatar, rtk_model **out,
                                         rtk_error *error);

/* ---- Muscles ----
 *
 * Every bone but the hips has a `_bend`, a `_tilt` and a `_twist`. Each is 0 in the T pose, and -1
 * and 1 at its limits. A track of RTK_CHANNEL_MUSCLE drives one, or "body_position" (3 wide) or
 * "body_rotation" (4 wide). */

#define RTK_MUSCLE_COUNT 162

typedef struct rtk_muscle_info {
    const char *name; /* NULL past the last. */
    const char *bone;
    float least, most; /* The degrees that -1 and 1 stand for. */
} rtk_muscle_info;

RTK_API rtk_muscle_info rtk_muscle_describe(uint32_t muscle);

typedef struct rtk_muscles {
    float values[RTK_MUSCLE_COUNT];
    /* The centre of mass of a standard body in this pose: in leg lengths, with +Z as the rig faces,
     * and heights from its ankles when it stands. */
    rtk_vec3 position;
    rtk_quat rotation; /* Of the hips, from the T pose. */
} rtk_muscles;

/* Fails unless the pose's model has an avatar. For an entity, take rtk_entity_pose. */
RTK_API rtk_status rtk_pose_muscles(const rtk_pose *pose, rtk_muscles *out, rtk_error *error);

/* ---- Clips ---- */

typedef struct rtk_humanoid_def {
    const rtk_avatar *avatar; /* Of the clip's rig; by default, of the model that it came with. */
    bool translations;        /* Bones that move from their places do so on other rigs too. */
} rtk_humanoid_def;

RTK_API rtk_humanoid_def rtk_humanoid_default(void);
/* The clip in muscles, which plays on any model that has an avatar. */
RTK_API rtk_status rtk_clip_make_humanoid(const rtk_allocator *allocator, const rtk_clip *source,
                                          const rtk_humanoid_def *def, rtk_clip **out,
                                          rtk_error *error);
RTK_API bool rtk_clip_is_humanoid(const rtk_clip *clip);
/* The mirror image of any clip. Nodes that are not humanoid bones are paired by "left" and "right",
 * or "L" and "R", in their names. */
RTK_API rtk_status rtk_clip_mirror(const rtk_allocator *allocator, const rtk_clip *source,
                                   rtk_clip **out, rtk_error *error);

RTK_END_DECLS

#endif
