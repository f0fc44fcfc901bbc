/* The packed clips and the kernels, against the reference sampler and against each other. */
#include "animation/pose.h"
#include "support/random_rig.h"
#include "support/reference_pose.h"
#include "support/test.h"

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

static void open_rig(rig *self, uint32_t joints) {
    *self = (rig){.seed = joints};
    self->model_def = random_skeleton(&self->arena, &self->seed, joints);
    self->clip_def = random_motion(&self->arena, &self->seed, &self->model_def, FRAMES);
    self->tracks = (rtk_clip_track *)self->clip_def.tracks;
    assert_ok(rtk_model_create(NULL, &self->model_def, &self->model, NULL));
    self->skeleton = &self->model->skeleton;
}

static void close_rig(rig *self) {
    rtk_release(self->model);
    rtk_arena_free(&self->arena);
}

static rtk_binding *bind_clip(const rig *self, const rtk_clip_def *def) {
    rtk_clip *clip;
    rtk_binding *binding;
    assert_ok(rtk_clip_create(NULL, def, &clip, NULL));
    assert_ok(rtk_binding_create(NULL, self->model, clip, &binding, NULL));
    rtk_release(clip);
    return binding;
}

static rtk_binding *bind_another(rig *self) {
    rtk_model_def other = random_skeleton(&self->arena, &self->seed, self->model_def.node_count);
    rtk_clip_def def = random_motion(&self->arena, &self->seed, &other, FRAMES);
    return bind_clip(self, &def);
}

static void assert_locals(const rig *self, const float *pose, const rtk_transform *expected,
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

static void read_locals(const rig *self, const float *pose, rtk_transform *locals) {
    for (uint32_t node = 0; node < self->skeleton->joint_count; node++)
        locals[node] = rtk_joint_get(self->skeleton, pose, self->skeleton->joint_of_node[node]);
}

/* Also before the first key and after the last. Returns a copy of the clip's counts. */
static rtk_clip_keys assert_matches_reference(rig *self) {
    rtk_binding *binding = bind_clip(self, &self->clip_def);
    reference_clip reference = reference_bind(&self->model_def, &self->clip_def);
    for (int i = 0; i < 100; i++) {
        double time = test_random(&self->seed) * 1.2 - 0.1, apart = 0;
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
    rtk_clip_keys keys = *binding->keys;
    reference_free(&reference);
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

START_TEST(tracks_that_packing_would_spoil_keep_their_float_keys) {
    rig self;
    open_rig(&self, JOINTS);
    self.tracks[1].keys.interpolation = RTK_STEP;
    self.tracks[4].keys.interpolation = RTK_CUBIC;
    double irregular[FRAMES], jumping[FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        irregular[i] = ((double)i + 0.9 * test_random(&self.seed)) / 32;
        jumping[i] = self.tracks[10].keys.times[i == 9 ? 8 : i];
    }
    self.tracks[7].keys.times = irregular;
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

typedef struct two_poses {
    rig rig;
    float a[POSE_FLOATS], b[POSE_FLOATS], mask[POSE_FLOATS];
    rtk_transform a_locals[JOINTS], b_locals[JOINTS];
    float weights[JOINTS]; /* The mask's, by node. */
} two_poses;

static void open_two_poses(two_poses *self, uint32_t joints) {
    *self = (two_poses){0};
    open_rig(&self->rig, joints);
    for (int i = 0; i < 2; i++) {
        rtk_binding *binding = bind_another(&self->rig);
        rtk_binding_sample(binding, &rtk_scalar_kernels, 0.41, i ? self->b : self->a);
        rtk_binding_destroy(NULL, binding);
    }
    read_locals(&self->rig, self->a, self->a_locals);
    read_locals(&self->rig, self->b, self->b_locals);
    const rtk_skeleton *skeleton = self->rig.skeleton;
    for (uint32_t node = 0; node < joints; node++) {
        self->weights[node] = (float)(node % 5) / 4;
        rtk_mask_set(skeleton, self->mask, skeleton->joint_of_node[node], self->weights[node]);
    }
}

START_TEST(mixing_is_slerp_by_each_joints_share) {
    two_poses self;
    open_two_poses(&self, JOINTS);
    rtk_fastest_kernels()->mix(&self.rig.skeleton->layout, self.a, self.a, self.b, 0.9F, self.mask);
    for (size_t i = 0; i < JOINTS; i++)
        reference_mix(&self.a_locals[i], &self.b_locals[i], 0.9F * self.weights[i], 1);
    assert_locals(&self.rig, self.a, self.a_locals, 0.01);
    close_rig(&self.rig);
}
END_TEST

START_TEST(adding_a_share_of_a_difference_to_its_reference_is_a_mix) {
    two_poses self;
    open_two_poses(&self, JOINTS);
    const rtk_pose_layout *layout = &self.rig.skeleton->layout;
    rtk_fastest_kernels()->subtract(layout, self.b, self.a);
    rtk_fastest_kernels()->add(layout, self.a, self.b, 1, self.mask);
    for (size_t i = 0; i < JOINTS; i++)
        reference_mix(&self.a_locals[i], &self.b_locals[i], self.weights[i], 1);
    assert_locals(&self.rig, self.a, self.a_locals, 0.01);
    close_rig(&self.rig);
}
END_TEST

START_TEST(a_blend_ignores_the_order_of_its_list_and_how_a_weight_is_split) {
    rig self;
    open_rig(&self, JOINTS);
    rtk_binding *a = bind_another(&self), *b = bind_another(&self), *c = bind_another(&self);
    rtk_pose_input whole[] = {{a, 0.1, 2}, {b, 0.2, 3}, {c, 0.3, 5}};
    rtk_pose_input split[] = {
        {b, 0.2, 0.1F}, {c, 0.3, 0.5F}, {NULL, 0, 0}, {a, 0.1, 0.2F}, {b, 0.2, 0.2F}};
    float pose[POSE_FLOATS], scratch[POSE_FLOATS];
    rtk_transform expected[JOINTS];
    rtk_pose_build(self.skeleton, rtk_fastest_kernels(), whole, 3, pose, scratch);
    read_locals(&self, pose, expected);
    rtk_pose_build(self.skeleton, rtk_fastest_kernels(), split, 5, pose, scratch);
    assert_locals(&self, pose, expected, 0.03);
    rtk_binding_destroy(NULL, a);
    rtk_binding_destroy(NULL, b);
    rtk_binding_destroy(NULL, c);
    close_rig(&self);
}
END_TEST

START_TEST(a_sampler_gives_the_same_bits_whatever_it_held_before) {
    enum { CLIPS = RTK_SAMPLER_SLOTS + 2 };
    rig self;
    open_rig(&self, JOINTS);
    rtk_binding *bindings[CLIPS + 1] = {0};
    for (size_t i = 0; i < CLIPS; i++)
        bindings[i] = bind_another(&self);
    float slots[RTK_SAMPLER_SLOTS * POSE_FLOATS];
    rtk_sampler sampler = {slots, POSE_FLOATS};
    for (uint32_t round = 0; round < 500; round++) {
        rtk_pose_input inputs[5];
        for (size_t i = 0; i < RTK_COUNT(inputs); i++) {
            inputs[i].binding = bindings[(size_t)(test_random(&self.seed) * (CLIPS + 1))];
            inputs[i].time = test_random(&self.seed);
            inputs[i].weight = (float)(int)(4 * test_random(&self.seed));
        }
        float pose[POSE_FLOATS], expected[POSE_FLOATS], scratch[POSE_FLOATS];
        rtk_pose_build_with(self.skeleton, rtk_fastest_kernels(), inputs, round % 6, pose,
                            &sampler);
        rtk_pose_build(self.skeleton, rtk_fastest_kernels(), inputs, round % 6, expected, scratch);
        ck_assert_mem_eq(pose, expected, self.skeleton->layout.spare * sizeof *pose);
    }
    for (size_t i = 0; i < CLIPS; i++)
        rtk_binding_destroy(NULL, bindings[i]);
    close_rig(&self);
}
END_TEST

static uint64_t hash_of_every_kernel(const two_poses *self, const rtk_binding *binding,
                                     const rtk_pose_kernels *kernels) {
    const rtk_pose_layout *layout = &self->rig.skeleton->layout;
    float pose[POSE_FLOATS], difference[POSE_FLOATS], flattened[POSE_FLOATS];
    rtk_mat4 matrices[40];
    memcpy(difference, self->b, sizeof difference);
    memcpy(flattened, self->a, sizeof flattened);
    flattened[layout->scales] = 0;
    kernels->subtract(layout, difference, flattened);
    rtk_binding_sample(binding, kernels, 0.777, pose);
    uint64_t hash = rtk_hash_bytes(0, pose, layout->spare * sizeof *pose);
    kernels->mix(layout, pose, pose, self->a, 0.3F, NULL);
    kernels->mix(layout, pose, pose, self->b, 0.6F, self->mask);
    kernels->add(layout, pose, difference, 0.2F, NULL);
    kernels->add(layout, pose, difference, 0.7F, self->mask);
    hash = rtk_hash_bytes(hash, pose, layout->spare * sizeof *pose);
    rtk_skeleton_to_model(self->rig.skeleton, kernels, pose, matrices);
    return rtk_hash_bytes(hash, matrices, layout->joints * sizeof *matrices);
}

START_TEST(every_set_of_kernels_gives_the_same_bits) {
    for (uint32_t joints = 1; joints <= JOINTS; joints++) {
        two_poses self;
        open_two_poses(&self, joints);
        rtk_binding *binding = bind_clip(&self.rig, &self.rig.clip_def);
        uint64_t expected = hash_of_every_kernel(&self, binding, &rtk_scalar_kernels);
        for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++)
            ck_assert_msg(hash_of_every_kernel(&self, binding, *set) == expected,
                          "%s differs on %u joints", (*set)->name, joints);
        rtk_binding_destroy(NULL, binding);
        close_rig(&self.rig);
    }
}
END_TEST

TEST_MAIN(a_baked_clip_is_packed_and_stays_within_half_a_millimetre,
          dropped_and_added_keys_leave_a_clip_on_its_grid,
          a_clip_with_most_keys_dropped_is_still_packed,
          tracks_that_packing_would_spoil_keep_their_float_keys,
          packed_keys_turn_evenly_and_the_right_way_up_to_a_half_turn,
          a_clip_lands_on_the_right_joints_whatever_the_order_of_nodes_and_tracks,
          tracks_with_no_joint_disturb_nothing, mixing_is_slerp_by_each_joints_share,
          adding_a_share_of_a_difference_to_its_reference_is_a_mix,
          a_blend_ignores_the_order_of_its_list_and_how_a_weight_is_split,
          a_sampler_gives_the_same_bits_whatever_it_held_before,
          every_set_of_kernels_gives_the_same_bits)
