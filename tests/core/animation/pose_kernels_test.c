/* The kernels, against the reference sampler and against each other. */
#include "base/maths.h"
#include "support/random_rig.h"
#include "support/reference_pose.h"
#include "support/test.h"
#include "support/test_rig.h"

static rtk_binding *bind_another(rig *self) {
    rtk_model_def other = random_skeleton(&self->arena, &self->seed, self->model_def.node_count);
    rtk_clip_def def = random_motion(&self->arena, &self->seed, &other, FRAMES);
    return bind_clip(self, &def);
}

static void read_locals(const rig *self, const float *pose, rtk_transform *locals) {
    for (uint32_t node = 0; node < self->skeleton->joint_count; node++)
        locals[node] = rtk_joint_get(self->skeleton, pose, self->skeleton->joint_of_node[node]);
}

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
    rtk_fastest_kernels()->mix(&self.rig.skeleton->layout, self.a, self.a, self.b, 0.9F, self.mask,
                               NULL);
    for (size_t i = 0; i < JOINTS; i++)
        reference_mix(&self.a_locals[i], &self.b_locals[i], 0.9F * self.weights[i], 1);
    assert_locals(&self.rig, self.a, self.a_locals, 0.01);
    close_rig(&self.rig);
}
END_TEST

START_TEST(selecting_takes_just_the_joints_that_a_mask_covers) {
    two_poses self;
    open_two_poses(&self, JOINTS);
    rtk_fastest_kernels()->select(&self.rig.skeleton->layout, self.a, self.b, self.mask);
    rtk_transform selected[JOINTS];
    read_locals(&self.rig, self.a, selected);
    for (size_t i = 0; i < JOINTS; i++)
        ck_assert_mem_eq(&selected[i], self.weights[i] > 0 ? &self.b_locals[i] : &self.a_locals[i],
                         sizeof *selected);
    close_rig(&self.rig);
}
END_TEST

/* Mixing goes through the joints in batches. */
START_TEST(every_joint_of_a_large_rig_is_mixed) {
    enum { MANY = 35 * RTK_LANES };
    const rtk_pose_layout layout = {MANY, 4 * MANY, 8 * MANY, 12 * MANY, 12 * MANY};
    static rtk_quat from[3 * MANY], to[3 * MANY], mixed[3 * MANY];
    uint64_t seed = 1;
    for (size_t i = 0; i < MANY; i++) {
        from[i] = random_rotation(&seed);
        to[i] = random_rotation(&seed);
    }
    for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++) {
        memcpy(mixed, from, sizeof mixed);
        (*set)->mix(&layout, (float *)mixed, (float *)mixed, (float *)to, 0.3F, NULL, NULL);
        for (size_t i = 0; i < MANY; i++)
            ck_assert_double_lt(rtk_quat_angle(mixed[i], rtk_quat_slerp(from[i], to[i], 0.3F)),
                                0.01);
    }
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
    /* Each leaves more of the rig undriven than the one before. */
    for (uint32_t i = 0; i < CLIPS; i++) {
        rtk_model_def other = random_skeleton(&self.arena, &self.seed, JOINTS - i);
        rtk_clip_def def = random_motion(&self.arena, &self.seed, &other, FRAMES);
        bindings[i] = bind_clip(&self, &def);
    }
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
        const float *blended = rtk_sampler_blend(&sampler, self.skeleton, rtk_fastest_kernels(),
                                                 inputs, round % 6, NULL, pose);
        rtk_pose_build(self.skeleton, rtk_fastest_kernels(), inputs, round % 6, expected, scratch);
        ck_assert_mem_eq(blended, expected, self.skeleton->layout.spare * sizeof *pose);

        rtk_pose_input upper = {bindings[round % CLIPS], 0.3, 1};
        blended = rtk_sampler_blend(&sampler, self.skeleton, rtk_fastest_kernels(), &upper, 1,
                                    expected, pose);
        rtk_binding_sample_over(upper.binding, rtk_fastest_kernels(), 0.3, expected, scratch);
        ck_assert_mem_eq(blended, scratch, self.skeleton->layout.spare * sizeof *pose);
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
    kernels->mix(layout, pose, pose, self->a, 0.3F, NULL, NULL);
    kernels->mix(layout, pose, pose, self->b, 0.6F, self->mask, NULL);
    kernels->add(layout, pose, difference, 0.2F, NULL);
    kernels->add(layout, pose, difference, 0.7F, self->mask);
    hash = rtk_hash_bytes(hash, pose, layout->spare * sizeof *pose);
    kernels->select(layout, pose, self->b, self->mask);
    hash = rtk_hash_bytes(hash, pose, layout->spare * sizeof *pose);
    rtk_skeleton_to_model(self->rig.skeleton, kernels, pose, matrices);
    return rtk_hash_bytes(hash, matrices, layout->joints * sizeof *matrices);
}

START_TEST(every_set_of_kernels_gives_the_same_bits) {
    for (uint32_t round = 0; round < 2 * JOINTS; round++) {
        uint32_t joints = 1 + round / 2;
        two_poses self;
        open_two_poses(&self, joints);
        if (round % 2)
            scatter_keys(&self.rig, 1);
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

TEST_MAIN(mixing_is_slerp_by_each_joints_share, selecting_takes_just_the_joints_that_a_mask_covers,
          every_joint_of_a_large_rig_is_mixed,
          adding_a_share_of_a_difference_to_its_reference_is_a_mix,
          a_blend_ignores_the_order_of_its_list_and_how_a_weight_is_split,
          a_sampler_gives_the_same_bits_whatever_it_held_before,
          every_set_of_kernels_gives_the_same_bits)
