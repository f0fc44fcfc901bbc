/* A seeded skeleton with a clip's definition, for tests of the pose path. */
#ifndef RTK_TESTS_TEST_RIG_H
#define RTK_TESTS_TEST_RIG_H

#include "animation/sampling/pose.h"

enum { JOINTS = 37, FRAMES = 31, POSE_FLOATS = 12 * 40 + 8 };

typedef struct rig {
    rtk_arena arena;
    uint64_t seed;
    rtk_model_def model_def;
    rtk_clip_def clip_def;
    rtk_clip_track *tracks; /* The definition's, to edit. */
    rtk_model *model;
    const rtk_skeleton *skeleton;
} rig;

void open_rig(rig *self, uint32_t joints);
void close_rig(rig *self);
rtk_binding *bind_clip(const rig *self, const rtk_clip_def *def);
void assert_locals(const rig *self, const float *pose, const rtk_transform *expected,
                   double degrees);
/* Gives every track times of its own: bursts, long gaps, late starts and early ends. */
void scatter_keys(rig *self, double seconds);

#endif
