/* A model's springs, as a list of single bones in the order of posing. */
#ifndef RTK_ANIMATION_MODEL_SPRING_RIG_H
#define RTK_ANIMATION_MODEL_SPRING_RIG_H

#include "animation/model/model.h"

#include <retake/springs.h>

typedef struct rtk_spring_bone {
    int32_t joint;
    rtk_vec3 end; /* It is in the joint's own space, and is never zero. */
    const rtk_spring *spring;
} rtk_spring_bone;

typedef struct rtk_spring_rig {
    rtk_springs_def def; /* The model's contents point here, so it must come first. */
    const rtk_spring_bone *bones;
    uint32_t bone_count;
} rtk_spring_rig;

/* It is NULL for a model with no springs. */
static inline const rtk_spring_rig *rtk_spring_rig_of(const rtk_model *model) {
    return (const rtk_spring_rig *)model->contents.springs;
}

extern const rtk_struct rtk_spring_options, rtk_spring_collider_options;

/* Replaces the springs of a model that nobody else has yet. Release the model if this fails. */
rtk_status rtk_model_set_springs(rtk_model *model, const rtk_springs_def *def, rtk_error *error);

#endif
