/* Blending rotations in the model's space, so that a joint keeps its heading whatever the joints
 * above it do. Each array is laid out as a pose, and a mask may be NULL for all joints. */
#ifndef RTK_ANIMATION_POSING_MODEL_BLEND_H
#define RTK_ANIMATION_POSING_MODEL_BLEND_H

#include "animation/skeleton/skeleton.h"

/* Turns the joints that are outside the mask to their rest, by `share`. */
void rtk_rest_unmasked(const rtk_skeleton *skeleton, const float *mask, float share, float *pose);
/* Writes only the rotations of `out`. */
void rtk_rotations_in_model(const rtk_skeleton *skeleton, const float *pose, float *out);

typedef struct rtk_model_blend {
    const float *beneath; /* These three are from rtk_rotations_in_model. */
    const float *layer;
    const float *reference; /* With it, the layer adds its change from there. */
    const float *mask;
    float weight;
} rtk_model_blend;

/* Gives the rotations in the model at a weight of 1, and at the blend's own. */
void rtk_blend_in_model(const rtk_skeleton *skeleton, const rtk_model_blend *blend, float *whole,
                        float *mixed);
/* Sets the local rotations of the joints that are in the mask. It uses up `mixed`. */
void rtk_take_from_model(const rtk_skeleton *skeleton, const rtk_model_blend *blend, float *mixed,
                         float *pose);

#endif
