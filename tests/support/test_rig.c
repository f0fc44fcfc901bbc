#include "support/test_rig.h"

#include "support/random_rig.h"
#include "support/test.h"

void open_rig(rig *self, uint32_t joints) {
    *self = (rig){.seed = joints};
    self->model_def = random_skeleton(&self->arena, &self->seed, joints);
    self->clip_def = random_motion(&self->arena, &self->seed, &self->model_def, FRAMES);
    self->tracks = (rtk_clip_track *)self->clip_def.tracks;
    assert_ok(rtk_model_create(NULL, &self->model_def, &self->model, NULL));
    self->skeleton = &self->model->skeleton;
}

void close_rig(rig *self) {
    rtk_release(self->model);
    rtk_arena_free(&self->arena);
}

rtk_binding *bind_clip(const rig *self, const rtk_clip_def *def) {
    rtk_clip *clip;
    rtk_binding *binding;
    assert_ok(rtk_clip_create(NULL, def, &clip, NULL));
    assert_ok(rtk_binding_create(NULL, self->model, clip, &binding, NULL));
    rtk_release(clip);
    return binding;
}

void assert_locals(const rig *self, const float *pose, const rtk_transform *expected,
                   double degrees) {
    double turned = 0, moved = 0;
    for (uint32_t joint = 0; joint < self->skeleton->joint_count; joint++) {
        rtk_transform got = rtk_joint_get(self->skeleton, pose, joint);
        const rtk_transform *wanted = &expected[self->skeleton->node_of_joint[joint]];
        turned = rtk_max(turned, rtk_quat_angle(got.rotation, wanted->rotation));
        moved = rtk_max(moved, rtk_vec3_distance(got.position, wanted->position));
        moved = rtk_max(moved, rtk_vec3_distance(got.scale, wanted->scale));
        if (!isfinite(rtk_quat_dot(got.rotation, got.rotation) + got.position.x + got.scale.x))
            ck_abort_msg("joint %u is not finite", joint);
    }
    ck_assert_double_le(turned, degrees);
    ck_assert_double_le(moved, 1e-4);
}

void scatter_keys(rig *self, double seconds) {
    for (uint32_t i = 0; i < self->clip_def.track_count; i++) {
        double *times = rtk_arena_new(&self->arena, double, FRAMES);
        for (size_t key = 0; key < FRAMES; key++) {
            double chance = test_random(&self->seed);
            times[key] =
                (key ? times[key - 1] : 0) + 0.03 + chance * chance * chance * seconds / 10;
        }
        self->tracks[i].keys.times = times;
    }
}
