/* Motion capture whose zero pose is no body shape, as when every bone lies along X. Only its motion
 * shows which node is which bone, and how that body stands. */
#ifndef RTK_HUMANOID_CAPTURE_H
#define RTK_HUMANOID_CAPTURE_H

#include "animation/humanoid/avatar.h"

/* Local poses from even times in the model's longest clip. */
typedef struct rtk_capture {
    const rtk_model *model;
    rtk_arena arena; /* Free it when done. */
    const float *poses;
    uint32_t count; /* It is 0 for a model that is no capture: it has a skin, or no clip. */
} rtk_capture;

/* False when out of memory. */
bool rtk_capture_open(rtk_capture *capture, const rtk_allocator *allocator, const rtk_model *model);

static inline const float *rtk_capture_pose(const rtk_capture *capture, uint32_t frame) {
    return capture->poses + (size_t)frame * capture->model->skeleton.layout.size;
}

/* Whether the body that `joints` maps could never take the model's rest pose. */
bool rtk_capture_belies_rest(const rtk_capture *capture, const int32_t *joints);
/* The map that most of its poses give. It changes `joints` only if it succeeds. */
rtk_status rtk_capture_map(const rtk_capture *capture, int32_t *joints);
/* Turns the rest pose into that of the actor standing in a T. False when out of memory. */
bool rtk_capture_stand(rtk_capture *capture, const rtk_avatar *avatar, float *pose);

#endif
