/* The poses that a glTF file's nodes and animations give. */
#include "support/gltf_file.h"

#include <stdio.h>
#include <stdlib.h>

#define HALF_ROOT_2 0.70710678F

static test_gltf *with_nodes(const char *nodes) {
    test_gltf *gltf = gltf_create("{'animations': [{'channels': [], 'samplers': []}]}");
    gltf_set(gltf, "nodes", "%s", nodes);
    return gltf;
}

/* Samples the first clip. */
static rtk_pose *pose_at(const rtk_model *model, double time) {
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    assert_ok(rtk_pose_sample(pose, rtk_model_contents(model)->clips[0], time, NULL));
    return pose;
}

static rtk_pose *finish_at(test_gltf *gltf, double time) {
    rtk_model *model = gltf_finish(gltf);
    rtk_pose *pose = pose_at(model, time);
    rtk_release(model);
    return pose;
}

START_TEST(a_channel_moves_only_its_own_node_whatever_the_names) {
    const char *const pairs[] = {"[{'name': 'twin'}, {'name': 'twin'}]", "[{}, {}]",
                                 "[{'name': 'node_1'}, {'name': ''}]"};
    for (size_t i = 0; i < RTK_COUNT(pairs); i++) {
        test_gltf *gltf = with_nodes(pairs[i]);
        int times = gltf_add(gltf, "SCALAR", 0, 1);
        gltf_animate(gltf, 0, 1, "translation", "LINEAR", times,
                     gltf_add(gltf, "VEC3", 0, 0, 0, 2, 0, 0));
        rtk_pose *pose = finish_at(gltf, 0.5);
        assert_vec3(rtk_pose_node(pose, 0).position, 0, 0, 0, 0);
        assert_vec3(rtk_pose_node(pose, 1).position, 1, 0, 0, 1e-4);
        rtk_pose_destroy(pose);
    }
}
END_TEST

START_TEST(a_plain_parent_turns_the_joint_below_it) {
    test_gltf *gltf = with_nodes("[{'rotation': [-0.70710678, 0, 0, 0.70710678], 'children': [1]},"
                                 " {'translation': [0, 0, 1]}]");
    gltf_set(gltf, "skins", "[{'joints': [1]}]");
    rtk_pose *pose = finish_at(gltf, 0);
    assert_vec3(rtk_pose_node(pose, 1).position, 0, 1, 0, 1e-6);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(a_joint_with_only_its_rotation_keyed_stays_in_place) {
    test_gltf *gltf = with_nodes("[{'translation': [0, 0.4, 0]}, {}]");
    int times = gltf_add(gltf, "SCALAR", 0, 1);
    int turn = gltf_add(gltf, "VEC4", 0, 0, 0, 1, 0, 0, HALF_ROOT_2, HALF_ROOT_2);
    gltf_set(gltf, "animations/-", "{'channels': [], 'samplers': []}");
    gltf_animate(gltf, 0, 0, "rotation", "LINEAR", times, turn);
    gltf_animate(gltf, 1, 1, "rotation", "LINEAR", times, turn);
    rtk_model *model = gltf_finish(gltf);
    rtk_pose *pose = pose_at(model, 1);
    assert_vec3(rtk_pose_node(pose, 0).position, 0, 0.4F, 0, 1e-6);

    const rtk_clip *const *clips = rtk_model_contents(model)->clips;
    const rtk_weighted_clip halves[] = {{clips[0], 1, 0.5F}, {clips[1], 1, 0.5F}};
    assert_ok(rtk_pose_blend(pose, halves, 2, NULL));
    assert_vec3(rtk_pose_node(pose, 0).position, 0, 0.4F, 0, 1e-6);
    assert_rotation(rtk_pose_node(pose, 0).rotation, rtk_quat_axis_angle(RTK_Z, 45), 0.01);
    rtk_pose_destroy(pose);
    rtk_release(model);
}
END_TEST

START_TEST(each_channel_of_a_node_keeps_its_own_interpolation) {
    for (int scale_first = 0; scale_first < 2; scale_first++) {
        test_gltf *gltf = with_nodes("[{}]");
        int times = gltf_add(gltf, "SCALAR", 0, 1);
        int values = gltf_add(gltf, "VEC3", 1, 1, 1, 3, 3, 3);
        for (int i = 0; i < 2; i++) {
            bool scale = i != scale_first;
            gltf_animate(gltf, 0, 0, scale ? "scale" : "translation", scale ? "STEP" : "LINEAR",
                         times, values);
        }
        rtk_pose *pose = finish_at(gltf, 0.75);
        assert_vec3(rtk_pose_local(pose, 0).position, 2.5F, 2.5F, 2.5F, 1e-4);
        assert_vec3(rtk_pose_local(pose, 0).scale, 1, 1, 1, 1e-4);
        rtk_pose_destroy(pose);
    }
}
END_TEST

START_TEST(a_cubic_rotation_with_flat_tangents_is_halfway_and_unit_at_its_middle) {
    test_gltf *gltf = with_nodes("[{}]");
    int times = gltf_add(gltf, "SCALAR", 0, 1);
    const float keys[24] = {[7] = 1, [17] = HALF_ROOT_2, [19] = HALF_ROOT_2};
    gltf_animate(gltf, 0, 0, "rotation", "CUBICSPLINE", times,
                 gltf_add_encoded(gltf, "VEC4", keys, 24, (gltf_encoding){GLTF_F32}));
    rtk_pose *pose = finish_at(gltf, 0.5);
    rtk_quat rotation = rtk_pose_local(pose, 0).rotation;
    assert_rotation(rotation, rtk_quat_axis_angle(RTK_Y, 45), 0.01);
    assert_near(rtk_quat_dot(rotation, rotation), 1, 1e-6);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(cubic_tangents_are_per_second) {
    /* Midway, Hermite weighs the outgoing tangent by an eighth of the 2 s span: 4 * 2 / 8. */
    rtk_pose *pose = finish_at(gltf_create_character(), 1);
    assert_vec3(rtk_pose_local(pose, 1).position, 1, 2, 0, 1e-5);
    uint32_t count;
    assert_near(rtk_pose_morph_weights(pose, 2, &count)[0], 0.5, 1e-4);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(a_parent_scales_before_it_turns) {
    const char *const spellings[] = {
        "[{'rotation': [0, 0, 0.70710678, 0.70710678], 'scale': [1, 2, 1], 'children': [1]},"
        " {'translation': [0, 1, 0]}]",
        "[{'matrix': [0,1,0,0, -2,0,0,0, 0,0,1,0, 0,0,0,1], 'children': [1]},"
        " {'translation': [0, 1, 0]}]"};
    for (size_t i = 0; i < RTK_COUNT(spellings); i++) {
        rtk_pose *pose = finish_at(with_nodes(spellings[i]), 0);
        assert_vec3(rtk_pose_node(pose, 1).position, -2, 0, 0, 1e-5);
        rtk_pose_destroy(pose);
    }
}
END_TEST

/* ---- The order of nodes and channels, and how numbers are encoded, change nothing ---- */

enum { NODES = 11, CHANNELS = NODES * 3, MOST_KEYS = 6 };

typedef struct random_channel {
    const char *interpolation; /* NULL where the node stays at rest. */
    size_t key_count, number_count;
    float times[MOST_KEYS], values[MOST_KEYS * 12];
} random_channel;

typedef struct random_rig {
    int parents[NODES];
    rtk_transform rest[NODES];
    random_channel channels[CHANNELS]; /* For each node: translation, rotation, scale. */
} random_rig;

static int below(uint64_t *seed, int limit) {
    return (int)(test_random(seed) * limit);
}

/* Translations and scales are whole, and rotations are in 127ths, so that every encoding that a
 * channel may be given holds the very same numbers. */
static float random_number(uint64_t *seed, int property, size_t component) {
    if (property == 0)
        return (float)(below(seed, 7) - 3);
    if (property == 2)
        return (float)(1 + below(seed, 2));
    return (float)(component == 3 ? 64 + below(seed, 64) : below(seed, 129) - 64) / 127;
}

static void randomize_channel(uint64_t *seed, int property, random_channel *channel) {
    static const char *const modes[] = {"LINEAR", "LINEAR", "STEP", "CUBICSPLINE", NULL};
    int mode = below(seed, 5), uneven = below(seed, 2);
    size_t width = property == 1 ? 4 : 3;
    channel->interpolation = modes[mode];
    channel->key_count = 1 + (size_t)below(seed, MOST_KEYS);
    channel->number_count = channel->key_count * width * (mode == 3 ? 3 : 1);
    for (size_t key = 0; key < channel->key_count; key++)
        channel->times[key] = ((float)key + (uneven ? (float)test_random(seed) * 0.9F : 0)) / 4;
    for (size_t i = 0; i < channel->number_count; i++)
        channel->values[i] = random_number(seed, property, i % width);
}

static void randomize(uint64_t *seed, random_rig *rig) {
    for (int node = 0; node < NODES; node++) {
        float v[10];
        for (size_t i = 0; i < RTK_COUNT(v); i++)
            v[i] = random_number(seed, i < 3 ? 0 : i < 7 ? 1 : 2, i - 3);
        rig->parents[node] = below(seed, node + 1) - 1;
        rig->rest[node] = (rtk_transform){{v[0], v[1], v[2]},
                                          rtk_quat_normalize((rtk_quat){v[3], v[4], v[5], v[6]}),
                                          {v[7], v[8], v[9]}};
    }
    for (int i = 0; i < CHANNELS; i++)
        randomize_channel(seed, i % 3, &rig->channels[i]);
}

/* With no seed, here and below, the plainest choice is made. */
static void shuffle(uint64_t *seed, int *order, int count) {
    for (int i = 0; i < count; i++) {
        int other = seed ? below(seed, i + 1) : i;
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

static gltf_encoding pick_encoding(uint64_t *seed, int compact_component, bool normalized) {
    gltf_encoding encoding = {GLTF_F32};
    if (!seed)
        return encoding;
    if (below(seed, 2))
        encoding = (gltf_encoding){compact_component, normalized};
    encoding.gap = 4 * (size_t)below(seed, 3);
    encoding.storage = below(seed, 3);
    return encoding;
}

static void write_nodes(test_gltf *gltf, const random_rig *rig, const int *place_of) {
    char path[64];
    for (int node = 0; node < NODES; node++)
        gltf_set(gltf, "nodes/-", "{}");
    for (int node = 0; node < NODES; node++) {
        const rtk_transform *t = &rig->rest[node];
        snprintf(path, sizeof path, "nodes/%d", place_of[node]);
        gltf_set(gltf, path,
                 "{'name': 'n%d', 'children': [], 'translation': [%g, %g, %g],"
                 " 'rotation': [%.9g, %.9g, %.9g, %.9g], 'scale': [%g, %g, %g]}",
                 node % 4, t->position.x, t->position.y, t->position.z, t->rotation.x,
                 t->rotation.y, t->rotation.z, t->rotation.w, t->scale.x, t->scale.y, t->scale.z);
        if (rig->parents[node] < 0)
            continue;
        snprintf(path, sizeof path, "nodes/%d/children/-", place_of[rig->parents[node]]);
        gltf_set(gltf, path, "%d", place_of[node]);
    }
}

static rtk_model *write_and_read(const random_rig *rig, uint64_t *seed, int *place_of) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    static const int compact[] = {GLTF_I16, GLTF_I8, GLTF_U8};
    test_gltf *gltf = with_nodes("[]");
    int order[CHANNELS];
    shuffle(seed, place_of, NODES);
    shuffle(seed, order, CHANNELS);
    write_nodes(gltf, rig, place_of);
    for (int i = 0; i < CHANNELS; i++) {
        const random_channel *channel = &rig->channels[order[i]];
        int property = order[i] % 3;
        if (!channel->interpolation)
            continue;
        int input = gltf_add_encoded(gltf, "SCALAR", channel->times, channel->key_count,
                                     pick_encoding(seed, GLTF_F32, false));
        int output = gltf_add_encoded(gltf, property == 1 ? "VEC4" : "VEC3", channel->values,
                                      channel->number_count,
                                      pick_encoding(seed, compact[property], property == 1));
        gltf_animate(gltf, 0, place_of[order[i] / 3], paths[property], channel->interpolation,
                     input, output);
    }
    if (!seed)
        return gltf_finish(gltf);

    rtk_model *model;
    char *text = gltf_to_text(gltf);
    assert_ok(import_bytes(text, strlen(text), &model, NULL));
    free(text);
    gltf_destroy(gltf);
    return model;
}

START_TEST(order_and_encoding_change_no_bit_of_a_pose) {
    uint64_t seed = 5;
    for (int round = 0; round < 30; round++) {
        random_rig rig;
        int in_order[NODES], shuffled[NODES];
        randomize(&seed, &rig);
        rtk_model *plain = write_and_read(&rig, NULL, in_order);
        rtk_model *varied = write_and_read(&rig, &seed, shuffled);
        for (int sample = 0; sample < 5; sample++) {
            double time = test_random(&seed) * 1.5;
            rtk_pose *expected = pose_at(plain, time), *actual = pose_at(varied, time);
            for (int node = 0; node < NODES; node++) {
                rtk_mat4 a = rtk_pose_matrix(expected, node);
                rtk_mat4 b = rtk_pose_matrix(actual, shuffled[node]);
                ck_assert_mem_eq(&a, &b, sizeof a);
            }
            rtk_pose_destroy(expected);
            rtk_pose_destroy(actual);
        }
        rtk_release(plain);
        rtk_release(varied);
    }
}
END_TEST

TEST_MAIN(a_channel_moves_only_its_own_node_whatever_the_names,
          a_plain_parent_turns_the_joint_below_it,
          a_joint_with_only_its_rotation_keyed_stays_in_place,
          each_channel_of_a_node_keeps_its_own_interpolation,
          a_cubic_rotation_with_flat_tangents_is_halfway_and_unit_at_its_middle,
          cubic_tangents_are_per_second, a_parent_scales_before_it_turns,
          order_and_encoding_change_no_bit_of_a_pose)
