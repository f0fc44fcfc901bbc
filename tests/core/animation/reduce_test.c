/* A reduced clip stays within its tolerance at every time, and plays alike with every kernel. */
#include "animation/clip/tracks.h"
#include "support/clip_error.h"
#include "support/random_rig.h"
#include "support/test.h"
#include "support/test_rig.h"

enum { SAMPLES = 397, FEW_JOINTS = 11 };

typedef struct pair {
    rtk_clip *source, *reduced;
} pair;

static pair reduce_within(const rig *self, double tolerance, double distance) {
    pair clips;
    assert_ok(rtk_clip_create(NULL, &self->clip_def, &clips.source, NULL));
    assert_ok(rtk_clip_reduce_with(NULL, clips.source,
                                   &(rtk_reduce_def){self->model, tolerance, distance},
                                   &clips.reduced, NULL));
    double measured_at = distance > 0 ? distance : 0.03;
    ck_assert_double_le(clip_error(self->model, clips.source, clips.reduced, measured_at, SAMPLES),
                        tolerance);
    return clips;
}

static void release_pair(pair clips) {
    rtk_release(clips.source);
    rtk_release(clips.reduced);
}

static void assert_kernels_agree(const rig *self, const rtk_clip *clip) {
    rtk_binding *binding;
    assert_ok(rtk_binding_create(NULL, self->model, clip, &binding, NULL));
    for (int step = -1; step <= 21; step++) {
        float expected[POSE_FLOATS], pose[POSE_FLOATS];
        rtk_binding_sample(binding, &rtk_scalar_kernels, clip->duration * step / 20, expected);
        for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++) {
            rtk_binding_sample(binding, *set, clip->duration * step / 20, pose);
            ck_assert_mem_eq(pose, expected, self->skeleton->layout.spare * sizeof *pose);
        }
    }
    rtk_binding_destroy(NULL, binding);
}

/* The counts put the first vector in many of a group's lanes. */
START_TEST(any_rig_stays_within_the_tolerance_with_the_same_bits_from_every_kernel) {
    static const double tolerances[] = {1e-4, 1e-3, 0.02};
    for (uint32_t joints = 3; joints <= 18; joints += joints < 9 ? 1 : 3) {
        rig self;
        open_rig(&self, joints);
        pair clips = reduce_within(&self, tolerances[joints % 3], 0);
        ck_assert_ptr_nonnull(clips.reduced->keys->quantized);
        ck_assert_uint_lt(rtk_clip_bytes(clips.reduced), rtk_clip_bytes(clips.source));
        assert_kernels_agree(&self, clips.reduced);
        release_pair(clips);
        close_rig(&self);
    }
}
END_TEST

START_TEST(a_rig_with_more_tracks_than_the_kernels_take_at_once_is_as_near) {
    enum { MANY = 70 };
    rig self = {.seed = 5};
    self.model_def = random_skeleton(&self.arena, &self.seed, MANY);
    self.clip_def = random_motion(&self.arena, &self.seed, &self.model_def, 9);
    assert_ok(rtk_model_create(NULL, &self.model_def, &self.model, NULL));
    pair clips = reduce_within(&self, 2e-3, 0);
    ck_assert_uint_gt(rtk_quantized_count(clips.reduced->keys->quantized), MANY);
    release_pair(clips);
    close_rig(&self);
}
END_TEST

START_TEST(a_longer_distance_is_kept_to_and_costs_bytes) {
    rig self;
    open_rig(&self, FEW_JOINTS);
    pair near = reduce_within(&self, 1e-3, 0), far = reduce_within(&self, 1e-3, 2);
    ck_assert_uint_lt(rtk_clip_bytes(near.reduced), rtk_clip_bytes(far.reduced));
    release_pair(near);
    release_pair(far);
    close_rig(&self);
}
END_TEST

START_TEST(curves_steps_and_uneven_keys_stay_within_the_tolerance) {
    for (int sort = 0; sort < 3; sort++) {
        rig self;
        open_rig(&self, 5);
        for (uint32_t i = 0; sort == 0 && i < self.clip_def.track_count; i++)
            self.tracks[i].keys.interpolation = RTK_CUBIC;
        if (sort == 1)
            self.tracks[4].keys.interpolation = RTK_STEP;
        if (sort == 2)
            scatter_keys(&self, 0);
        pair clips = reduce_within(&self, 2e-3, 0);
        ck_assert_uint_lt(rtk_clip_bytes(clips.reduced), rtk_clip_bytes(clips.source));
        assert_kernels_agree(&self, clips.reduced);
        release_pair(clips);
        close_rig(&self);
    }
}
END_TEST

START_TEST(a_root_may_spin_and_travel_far) {
    rig self;
    open_rig(&self, FEW_JOINTS);
    float places[FRAMES][3] = {0};
    rtk_quat turns[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        places[frame][2] = 0.1F * (float)(frame * frame);
        turns[frame] = rtk_quat_axis_angle(RTK_Y, 47.0 * frame);
    }
    self.tracks[0].keys.values = *places;
    self.tracks[1].keys.values = &turns->x;
    /* The finer tolerance is past what 15 bits give where the spin's coordinates jump. */
    for (int is_fine = 0; is_fine < 2; is_fine++) {
        pair clips = reduce_within(&self, is_fine ? 1e-4 : 2e-3, 0);
        ck_assert_uint_eq(clips.reduced->keys->loose_count, is_fine);
        ck_assert_ptr_nonnull(clips.reduced->keys->quantized);
        release_pair(clips);
    }
    close_rig(&self);
}
END_TEST

START_TEST(a_loop_that_closes_still_closes_exactly) {
    rig self;
    open_rig(&self, FEW_JOINTS);
    for (uint32_t i = 0; i < self.clip_def.track_count; i++) {
        rtk_keys *keys = &self.tracks[i].keys;
        memcpy((float *)keys->values + (size_t)(keys->count - 1) * keys->width, keys->values,
               keys->width * sizeof(float));
    }
    pair clips = reduce_within(&self, 0.01, 0);
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, self.model, &pose, NULL));
    assert_ok(rtk_pose_sample(pose, clips.reduced, 0, NULL));
    rtk_vec3 start = rtk_pose_node(pose, FEW_JOINTS - 1).position;
    assert_ok(rtk_pose_sample(pose, clips.reduced, clips.reduced->duration, NULL));
    ck_assert_float_le(rtk_vec3_distance(start, rtk_pose_node(pose, FEW_JOINTS - 1).position),
                       2e-6);
    rtk_pose_destroy(pose);
    release_pair(clips);
    close_rig(&self);
}
END_TEST

/* Packing to 16 bits again moves this rig by less than half a millimetre. */
START_TEST(a_reduced_clip_can_be_edited_and_keeps_the_tracks_that_its_model_lacks) {
    rig self;
    open_rig(&self, FEW_JOINTS);
    self.tracks[3 * FEW_JOINTS - 2].occurrence = 2;
    pair clips = reduce_within(&self, 0.01, 0);
    rtk_clip *cut;
    assert_ok(rtk_clip_cut(NULL, clips.reduced, 0, clips.reduced->duration, &cut, NULL));
    ck_assert_double_le(clip_error(self.model, clips.reduced, cut, 0.03, SAMPLES), 5e-4);
    rtk_tracks tracks;
    ck_assert(rtk_tracks_unpack(&tracks, NULL, clips.reduced));
    const rtk_clip_track *stray = tracks.items;
    while (stray < tracks.items + tracks.count && stray->occurrence != 2)
        stray++;
    ck_assert(stray < tracks.items + tracks.count);
    ck_assert_str_eq(stray->target, self.tracks[3 * FEW_JOINTS - 2].target);
    rtk_quat kept, given;
    rtk_keys_sample(&stray->keys, 0.4, &kept.x);
    rtk_keys_sample(&self.tracks[3 * FEW_JOINTS - 2].keys, 0.4, &given.x);
    ck_assert_double_le(rtk_quat_angle(kept, given), 0.02);
    rtk_arena_free(&tracks.arena);
    rtk_release(cut);
    release_pair(clips);
    close_rig(&self);
}
END_TEST

START_TEST(a_tolerance_too_fine_to_meet_gives_the_same_keys) {
    rig self;
    open_rig(&self, FEW_JOINTS);
    for (int i = 0; i < 2; i++) {
        pair clips = reduce_within(&self, i * 1e-9, 0);
        ck_assert_ptr_eq(clips.reduced->keys, clips.source->keys);
        release_pair(clips);
    }
    close_rig(&self);
}
END_TEST

TEST_MAIN(any_rig_stays_within_the_tolerance_with_the_same_bits_from_every_kernel,
          a_rig_with_more_tracks_than_the_kernels_take_at_once_is_as_near,
          a_longer_distance_is_kept_to_and_costs_bytes,
          curves_steps_and_uneven_keys_stay_within_the_tolerance, a_root_may_spin_and_travel_far,
          a_loop_that_closes_still_closes_exactly,
          a_reduced_clip_can_be_edited_and_keeps_the_tracks_that_its_model_lacks,
          a_tolerance_too_fine_to_meet_gives_the_same_keys)
