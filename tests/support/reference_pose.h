/* The plain way to pose a model: float keys, a search, true slerp and 4x4 matrices. The tests take
 * it as their oracle and the benchmark as its baseline; it shares nothing with the kernels. */
#ifndef RTK_TESTS_REFERENCE_POSE_H
#define RTK_TESTS_REFERENCE_POSE_H

#include <retake/animation.h>

typedef struct reference_clip {
    const rtk_model_def *model;
    const rtk_clip_def *clip;
    int32_t *nodes; /* Of each track, or RTK_NO_INDEX. */
} reference_clip;

reference_clip reference_bind(const rtk_model_def *model, const rtk_clip_def *clip);
void reference_free(reference_clip *clip);

/* All lists are by node. */
void reference_sample(const reference_clip *clip, double time, rtk_transform *locals);
void reference_mix(rtk_transform *locals, const rtk_transform *others, float share, uint32_t count);
/* Parents must come before their children. */
void reference_to_model(const rtk_model_def *model, const rtk_transform *locals, rtk_mat4 *out);

#endif
