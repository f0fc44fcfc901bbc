/* However a track is stored, it plays as the reference sampler plays its keys. */
#include "support/random_rig.h"
#include "support/reference_pose.h"
#include "support/test.h"
#include "support/test_rig.h"

/* Also before the first key and after the last. */
static void assert_plays_the_definition(rig *self, const rtk_binding *binding, double seconds) {
    reference_clip reference = reference_bind(&self->model_def, &self->clip_def);
    for (int i = 0; i < 100 * seconds; i++) {
        double time = test_random(&self->seed) * (seconds + 0.2) - 0.1, apart = 0;
        float pose[POSE_FLOATS];
        rtk_transform locals[JOINTS];
        rtk_mat4 matrices[40], expected[JOINTS];
        rtk_binding_sample(binding, rtk_fastest_kernels(), time, pose);
        reference_sample(&reference, time, locals);
        assert_locals(self, pose, locals, 0.02);
        rtk_skeleton_to_model(self->skeleton, rtk_fastest_kernels(), pose, matrices);
        reference_to_model(&self->model_def, locals, expected);
        for (uint32_t node = 0; node < self->model_def.node_count; node++) {
            const rtk_mat4 *got = &matrices[self->skeleton->joint_of_node[node]];
            apart = rtk_max(apart, rtk_vec3_distance(rtk_mat4_point(got, RTK_ONE),
                                                     rtk_mat4_point(&expected[node], RTK_ONE)));
        }
        ck_assert_double_le(apart, 5e-4);
    }
    reference_free(&reference);
}

/* Returns a copy of the clip's counts. */
static rtk_clip_keys assert_matches_reference(rig *self) {
    rtk_binding *binding = bind_clip(self, &self->clip_def);
    assert_plays_the_definition(self, binding, 1);
    rtk_clip_keys keys = *binding->keys;
    rtk_binding_destroy(NULL, binding);
    return keys;
}

/* Keys the track afresh at the given times, along its own curve. */
static void rekey(rig *self, rtk_keys *keys, const double *times, uint32_t count) {
    float *values = rtk_arena_new(&self->arena, float, (size_t)count * keys->width);
    for (size_t i = 0; i < count; i++)
        rtk_keys_sample(keys, times[i], values + i * keys->width);
    keys->times = rtk_arena_copy(&self->arena, times, count, sizeof *times);
    keys->values = values;
    keys->count = count;
}

START_TEST(a_baked_clip_is_packed_and_stays_within_half_a_millimetre) {
    rig self;
    open_rig(&self, JOINTS);
    rtk_clip_keys keys = assert_matches_reference(&self);
    ck_assert_uint_eq(keys.rotation_count, JOINTS);
    ck_assert_uint_eq(keys.vector_count, 3 + 1);
    ck_assert_uint_eq(keys.constant_count, 2 * JOINTS - 4);
    ck_assert_uint_eq(keys.frames.count, FRAMES);
    close_rig(&self);
}
END_TEST

START_TEST(dropped_and_added_keys_leave_a_clip_on_its_grid) {
    rig self;
    open_rig(&self, JOINTS);
    for (uint32_t i = 0; i < self.clip_def.track_count; i++) {
        rtk_keys *keys = &self.tracks[i].keys;
        double times[2 * FRAMES];
        uint32_t count = 0;
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            double chance = test_random(&self.seed);
            if (i % 2 || chance < 0.4 || frame == 0)
                times[count++] = keys->times[frame];
            if (i % 2 && chance < 0.3 && frame + 1 < FRAMES)
                times[count++] = keys->times[frame] + 0.001 + chance / 10;
        }
        rekey(&self, keys, times, count);
    }
    rtk_clip_keys keys = assert_matches_reference(&self);
    ck_assert_uint_eq(keys.frames.count, FRAMES);
    ck_assert_uint_eq(keys.loose_count, 0);
    close_rig(&self);
}
END_TEST

START_TEST(a_clip_with_most_keys_dropped_is_still_packed) {
    rig self;
    open_rig(&self, JOINTS);
    for (uint32_t i = 0; i < self.clip_def.track_count; i++) {
        double times[FRAMES];
        uint32_t count = 0;
        for (uint32_t frame = i % 4; frame < FRAMES; frame += 4)
            times[count++] = self.tracks[i].keys.times[frame];
        rekey(&self, &self.tracks[i].keys, times, count);
    }
    ck_assert_uint_eq(assert_matches_reference(&self).loose_count, 0);
    close_rig(&self);
}
END_TEST

START_TEST(tracks_with_times_of_their_own_are_as_exact) {
    rig self;
    open_rig(&self, JOINTS);
    scatter_keys(&self, 10);
    rtk_binding *binding = bind_clip(&self, &self.clip_def);
    assert_plays_the_definition(&self, binding, 14);
    rtk_binding_destroy(NULL, binding);
    close_rig(&self);
}
END_TEST

START_TEST(a_clip_made_from_one_with_scattered_keys_has_its_motion) {
    rig self;
    open_rig(&self, JOINTS);
    scatter_keys(&self, 2);
    rtk_clip *source, *cut;
    rtk_binding *binding;
    assert_ok(rtk_clip_create(NULL, &self.clip_def, &source, NULL));
    assert_ok(rtk_clip_cut(NULL, source, 0, rtk_clip_duration(source), &cut, NULL));
    assert_ok(rtk_binding_create(NULL, self.model, cut, &binding, NULL));
    assert_plays_the_definition(&self, binding, rtk_clip_duration(source));
    rtk_binding_destroy(NULL, binding);
    rtk_release(cut);
    rtk_release(source);
    close_rig(&self);
}
END_TEST

/* Each joint has one corner, at a time of its own, so only that key and the ends are needed. */
START_TEST(reducing_leaves_each_track_only_the_keys_that_it_needs) {
    enum { DENSE = 121 };
    rig self;
    open_rig(&self, JOINTS);
    self.clip_def = random_motion(&self.arena, &self.seed, &self.model_def, DENSE);
    self.tracks = (rtk_clip_track *)self.clip_def.tracks;
    for (uint32_t i = 0; i < self.clip_def.track_count; i++) {
        rtk_keys *keys = &self.tracks[i].keys;
        const double *frames = keys->times;
        rekey(&self, keys, (const double[]){0, frames[1 + i], frames[DENSE - 1]}, 3);
        rekey(&self, keys, frames, DENSE);
    }
    rtk_clip *source, *reduced;
    assert_ok(rtk_clip_create(NULL, &self.clip_def, &source, NULL));
    assert_ok(rtk_clip_reduce(NULL, source, self.model, 0.002, &reduced, NULL));
    ck_assert_uint_lt(rtk_clip_bytes(reduced), rtk_clip_bytes(source) / 3);
    ck_assert_uint_eq(reduced->keys->loose_count, 0);
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, self.model, &pose, NULL));
    reference_clip reference = reference_bind(&self.model_def, &self.clip_def);
    for (int step = 0; step <= 400; step++) {
        rtk_transform locals[JOINTS];
        rtk_mat4 expected[JOINTS];
        assert_ok(rtk_pose_sample(pose, reduced, step / 100.0, NULL));
        reference_sample(&reference, step / 100.0, locals);
        reference_to_model(&self.model_def, locals, expected);
        for (int32_t node = 0; node < JOINTS; node++)
            ck_assert_double_le(rtk_vec3_distance(rtk_pose_node(pose, node).position,
                                                  rtk_mat4_point(&expected[node], RTK_ZERO)),
                                0.002);
    }
    reference_free(&reference);
    rtk_pose_destroy(pose);
    rtk_release(reduced);
    rtk_release(source);
    close_rig(&self);
}
END_TEST

START_TEST(tracks_that_packing_would_spoil_keep_their_float_keys) {
    rig self;
    open_rig(&self, JOINTS);
    self.tracks[1].keys.interpolation = RTK_STEP;
    self.tracks[4].keys.interpolation = RTK_CUBIC;
    double crowded[FRAMES], jumping[FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        crowded[i] = 0.51 + ((double)i + 0.9 * test_random(&self.seed)) / 2000;
        jumping[i] = self.tracks[10].keys.times[i == 9 ? 8 : i];
    }
    self.tracks[7].keys.times = crowded;
    self.tracks[10].keys.times = jumping;
    ((float *)self.tracks[0].keys.values)[30] = 100;
    ck_assert_uint_eq(assert_matches_reference(&self).loose_count, 5);
    close_rig(&self);
}
END_TEST

START_TEST(packed_keys_turn_evenly_and_the_right_way_up_to_a_half_turn) {
    rig self;
    open_rig(&self, JOINTS);
    float values[JOINTS][8];
    for (size_t i = 0; i < JOINTS; i++) {
        rtk_quat ends[] = {RTK_IDENTITY, rtk_quat_axis_angle(RTK_Y, 5.0 * (double)(i + 1))};
        if (i >= 35)
            ends[1] = (rtk_quat){0, 1, 0, i == 35 ? -4.5e-11F : 4.5e-11F};
        memcpy(values[i], ends, sizeof ends);
        static const double times[] = {0, 1};
        self.tracks[i] = (rtk_clip_track){
            RTK_CHANNEL_ROTATION,
            self.model_def.nodes[i].name,
            0,
            {.count = 2, .width = 4, .rotation = true, .times = times, .values = values[i]}};
    }
    self.clip_def.track_count = JOINTS;
    ck_assert_uint_eq(assert_matches_reference(&self).rotation_count, JOINTS);
    close_rig(&self);
}
END_TEST

START_TEST(a_clip_lands_on_the_right_joints_whatever_the_order_of_nodes_and_tracks) {
    rig self;
    open_rig(&self, JOINTS);
    rtk_node nodes[JOINTS];
    rtk_clip_track tracks[3 * JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        nodes[i] = self.model_def.nodes[JOINTS - 1 - i];
        if (nodes[i].parent != RTK_NO_INDEX)
            nodes[i].parent = JOINTS - 1 - nodes[i].parent;
    }
    for (size_t i = 0; i < RTK_COUNT(tracks); i++)
        tracks[i] = self.tracks[i * 10 % RTK_COUNT(tracks)];
    rtk_clip_def shuffled = self.clip_def;
    shuffled.tracks = tracks;
    rtk_model *reversed;
    rtk_clip *clips[2];
    rtk_pose *poses[2];
    assert_ok(rtk_model_create(NULL, &(rtk_model_def){.nodes = nodes, .node_count = JOINTS},
                               &reversed, NULL));
    for (int i = 0; i < 2; i++) {
        assert_ok(rtk_clip_create(NULL, i ? &shuffled : &self.clip_def, &clips[i], NULL));
        assert_ok(rtk_pose_create(NULL, i ? reversed : self.model, &poses[i], NULL));
        assert_ok(rtk_pose_sample(poses[i], clips[i], 0.37, NULL));
    }
    for (int node = 0; node < JOINTS; node++) {
        rtk_mat4 a = rtk_pose_matrix(poses[0], node);
        rtk_mat4 b = rtk_pose_matrix(poses[1], JOINTS - 1 - node);
        ck_assert_mem_eq(&a, &b, sizeof a);
    }
    ck_assert_uint_eq(clips[0]->asset.digest, clips[1]->asset.digest);
    for (int i = 0; i < 2; i++) {
        rtk_pose_destroy(poses[i]);
        rtk_release(clips[i]);
    }
    rtk_release(reversed);
    close_rig(&self);
}
END_TEST

START_TEST(tracks_with_no_joint_disturb_nothing) {
    rig self;
    open_rig(&self, JOINTS);
    for (uint32_t i = 0; i < 3 * 17; i++)
        self.tracks[i].occurrence = 1;
    self.tracks[1].keys.interpolation = RTK_STEP;
    assert_matches_reference(&self);
    rtk_binding *binding = bind_clip(&self, &self.clip_def);
    ck_assert_uint_eq(binding->unmatched_count, 17);
    rtk_binding_destroy(NULL, binding);
    close_rig(&self);
}
END_TEST

TEST_MAIN(a_baked_clip_is_packed_and_stays_within_half_a_millimetre,
          dropped_and_added_keys_leave_a_clip_on_its_grid,
          a_clip_with_most_keys_dropped_is_still_packed,
          tracks_with_times_of_their_own_are_as_exact,
          a_clip_made_from_one_with_scattered_keys_has_its_motion,
          reducing_leaves_each_track_only_the_keys_that_it_needs,
          tracks_that_packing_would_spoil_keep_their_float_keys,
          packed_keys_turn_evenly_and_the_right_way_up_to_a_half_turn,
          a_clip_lands_on_the_right_joints_whatever_the_order_of_nodes_and_tracks,
          tracks_with_no_joint_disturb_nothing)
