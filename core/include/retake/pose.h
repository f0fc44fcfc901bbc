/* Sampling and blending clips on a model, with no world. */
#ifndef RETAKE_POSE_H
#define RETAKE_POSE_H

#include <retake/model.h>

RTK_BEGIN_DECLS

/* Where each node of one model is. A pose keeps its model, and is for one thread at a time. */
typedef struct rtk_pose rtk_pose;

typedef struct rtk_weighted_clip {
    const rtk_clip *clip;
    double time; /* Seconds. It does not loop: outside its keys a track holds the nearest. */
    float weight;
} rtk_weighted_clip;

/* It starts as the rest pose. */
RTK_API rtk_status rtk_pose_create(const rtk_allocator *allocator, const rtk_model *model,
                                   rtk_pose **out, rtk_error *error);
RTK_API void rtk_pose_destroy(rtk_pose *pose);
/* The model whose nodes the pose places. It is borrowed from the pose. */
RTK_API const rtk_model *rtk_pose_model(const rtk_pose *pose);
/* A hash of the model and of every local transform and morph weight, bit for bit. A world's hash
 * leaves poses out, so this is how two runs compare them. It may change between releases. */
RTK_API uint64_t rtk_pose_hash(const rtk_pose *pose);
/* What the clip leaves out is at rest, as is everything with NULL. A clip that moves nodes, but
 * none that the model has, is refused. */
RTK_API rtk_status rtk_pose_sample(rtk_pose *pose, const rtk_clip *clip, double time,
                                   rtk_error *error);
/* Weights are shares of their sum, and not negative. With no weight at all it is the rest pose. */
RTK_API rtk_status rtk_pose_blend(rtk_pose *pose, const rtk_weighted_clip *clips, uint32_t count,
                                  rtk_error *error);

/* These take a node's index in the model; any other number gives the identity, or no weights. */

/* In its parent's space. */
RTK_API rtk_transform rtk_pose_local(const rtk_pose *pose, int32_t node);
/* In model space, with any shear. */
RTK_API rtk_mat4 rtk_pose_matrix(const rtk_pose *pose, int32_t node);
/* In model space. The position is exact; shear is dropped. */
RTK_API rtk_transform rtk_pose_node(const rtk_pose *pose, int32_t node);
/* Borrowed until the pose changes. */
RTK_API const float *rtk_pose_morph_weights(const rtk_pose *pose, int32_t node, uint32_t *count);
/* For each joint of one of the model's skins: `placement` (NULL for none) times its model-space
 * matrix times its inverse bind matrix. */
RTK_API void rtk_pose_skin_matrices(const rtk_pose *pose, const rtk_skin *skin,
                                    const rtk_mat4 *placement, rtk_mat4 *out);

RTK_END_DECLS

#endif
