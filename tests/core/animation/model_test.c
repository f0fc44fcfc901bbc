/* Models, clips and poses through the public calls. */
#include "support/random_rig.h"
#include "support/test.h"

#include <stdlib.h>

#define NODE(node_name, node_parent, x, y, z)                                                      \
    {                                                                                              \
        (node_name), (node_parent), {                                                              \
            {(x), (y), (z)}, {0, 0, 0, 1}, {                                                       \
                1, 1, 1                                                                            \
            }                                                                                      \
        }                                                                                          \
    }
#define TWO_KEYS(key_width, ...)                                                                   \
    {                                                                                              \
        .count = 2, .width = (key_width), .times = unit_times, .values = (const float[]) {         \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const double unit_times[] = {0, 1};
static const rtk_vec3 triangle[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

static rtk_pose *pose_of(const rtk_node *nodes, uint32_t count) {
    rtk_model *model;
    rtk_pose *pose;
    assert_ok(rtk_model_create(NULL, &(rtk_model_def){.nodes = nodes, .node_count = count}, &model,
                               NULL));
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    rtk_release(model);
    return pose;
}

static rtk_clip *clip_of(const rtk_clip_track *tracks, uint32_t count) {
    rtk_clip_def def = rtk_clip_default();
    def.tracks = tracks;
    def.track_count = count;
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &def, &clip, NULL));
    return clip;
}

static void sample_tracks(rtk_pose *pose, const rtk_clip_track *tracks, uint32_t count,
                          double time) {
    rtk_clip *clip = clip_of(tracks, count);
    assert_ok(rtk_pose_sample(pose, clip, time, NULL));
    rtk_release(clip);
}

static void assert_model_refused(const rtk_model_def *def, rtk_status status, const char *words) {
    rtk_model *model = NULL;
    rtk_error error;
    ck_assert_int_eq(rtk_model_create(NULL, def, &model, &error), status);
    assert_contains(error.message, words);
    ck_assert_ptr_null(model);
}

static void assert_clip_refused(const rtk_clip_def *def, rtk_status status, const char *words) {
    rtk_clip *clip = NULL;
    rtk_error error;
    ck_assert_int_eq(rtk_clip_create(NULL, def, &clip, &error), status);
    assert_contains(error.message, words);
    ck_assert_ptr_null(clip);
}

START_TEST(a_track_moves_only_the_second_of_two_nodes_with_one_name_or_none) {
    const rtk_node nodes[] = {NODE("twin", -1, 0, 0, 0), NODE("twin", -1, 0, 0, 0),
                              NODE(NULL, -1, 0, 0, 0), NODE("", -1, 0, 0, 0)};
    const rtk_clip_track tracks[] = {
        {RTK_CHANNEL_POSITION, "twin", 1, TWO_KEYS(3, 0, 0, 0, 4, 0, 0)},
        {RTK_CHANNEL_POSITION, "node_3", 0, TWO_KEYS(3, 0, 0, 0, 4, 0, 0)}};
    rtk_pose *pose = pose_of(nodes, 4);
    sample_tracks(pose, tracks, 2, 0.5);
    for (int node = 0; node < 4; node++)
        assert_vec3(rtk_pose_node(pose, node).position, node % 2 * 2, 0, 0, 1e-6);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(a_parents_uneven_scale_shears_its_turned_children) {
    rtk_node nodes[] = {NODE("tip", 1, 1, 0, 0), NODE("arm", 2, 0, 1, 0), NODE("top", -1, 0, 0, 0)};
    nodes[1].rest.rotation = rtk_quat_axis_angle(RTK_Z, 45);
    nodes[2].rest.rotation = rtk_quat_axis_angle(RTK_Z, 90);
    nodes[2].rest.scale.y = 2;
    rtk_pose *pose = pose_of(nodes, 3);
    assert_vec3(rtk_pose_node(pose, 1).position, -2, 0, 0, 1e-6);
    assert_vec3(rtk_pose_node(pose, 0).position, -2 - sqrt(2), sqrt(0.5), 0, 1e-6);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(morph_weights_sample_and_blend_with_their_defaults) {
    rtk_node node = NODE("face", -1, 0, 0, 0);
    node.morph_weights = (const float[]){0.2F, 0.4F, 0.6F};
    node.morph_count = 3;
    rtk_pose *pose = pose_of(&node, 1);
    rtk_clip_track track = {RTK_CHANNEL_MORPH_WEIGHTS, "face", 0, TWO_KEYS(2, 0, 1, 1, 0)};
    rtk_clip *clip = clip_of(&track, 1);
    assert_ok(rtk_pose_blend(pose, (rtk_weighted_clip[]){{clip, 0.75, 3}, {NULL, 0, 1}}, 2, NULL));
    uint32_t count;
    const float *weights = rtk_pose_morph_weights(pose, 0, &count);
    ck_assert_uint_eq(count, 3);
    assert_near(weights[0], 0.75 * 0.75 + 0.25 * 0.2, 1e-6);
    assert_near(weights[1], 0.75 * 0.25 + 0.25 * 0.4, 1e-6);
    assert_near(weights[2], 0.6, 1e-6);
    rtk_release(clip);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(a_refused_sample_leaves_the_pose_as_it_was) {
    const rtk_node node = NODE("door", -1, 0, 0, 0);
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "door", 0, TWO_KEYS(3, 0, 0, 0, 4, 0, 0)};
    rtk_pose *pose = pose_of(&node, 1);
    sample_tracks(pose, &track, 1, 9);
    track.target = "window";
    rtk_clip *stranger = clip_of(&track, 1);
    rtk_error error;
    ck_assert_int_eq(rtk_pose_sample(pose, stranger, 0, &error), RTK_NOT_FOUND);
    assert_contains(error.message, "'window'");
    ck_assert_int_eq(rtk_pose_sample(pose, NULL, NAN, &error), RTK_INVALID);
    ck_assert_int_eq(rtk_pose_blend(pose, &(rtk_weighted_clip){.weight = -1}, 1, &error),
                     RTK_INVALID);
    assert_vec3(rtk_pose_node(pose, 0).position, 4, 0, 0, 1e-6);
    rtk_release(stranger);
    rtk_pose_destroy(pose);
}
END_TEST

START_TEST(a_skin_with_no_matrices_is_bound_to_the_rest_pose) {
    const rtk_node nodes[] = {NODE("hip", -1, 0, 1, 0), NODE("knee", 0, 0, -0.5F, 0)};
    const rtk_skin skin = {.joints = (const int32_t[]){1}, .joint_count = 1};
    rtk_model_def def = {.nodes = nodes, .node_count = 2, .skins = &skin, .skin_count = 1};
    rtk_model *model;
    rtk_pose *pose;
    assert_ok(rtk_model_create(NULL, &def, &model, NULL));
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    rtk_clip_track track = {RTK_CHANNEL_SCALE, "knee", 0, TWO_KEYS(3, 1, 1, 1, 2, 2, 2)};
    sample_tracks(pose, &track, 1, 1);
    rtk_mat4 placement = rtk_mat4_from_transform(&(rtk_transform){RTK_X, RTK_IDENTITY, RTK_ONE});
    rtk_mat4 matrix;
    rtk_pose_skin_matrices(pose, rtk_model_contents(model)->skins, &placement, &matrix);
    assert_vec3(rtk_mat4_point(&matrix, RTK_ZERO), 1, -0.5, 0, 1e-6);
    rtk_pose_destroy(pose);
    rtk_release(model);
}
END_TEST

START_TEST(meshes_share_one_copy_of_an_array_and_give_their_node_morph_weights) {
    const rtk_node node = NODE("face", -1, 0, 0, 0);
    rtk_mesh meshes[] = {rtk_mesh_default(), rtk_mesh_default()};
    meshes[0].positions = meshes[1].positions = triangle;
    meshes[0].vertex_count = meshes[1].vertex_count = 3;
    meshes[1].morph_targets = (const rtk_morph_target[]){{"smile", triangle}, {"frown"}};
    meshes[1].morph_count = 2;
    rtk_model_def def = {.nodes = &node, .node_count = 1, .meshes = meshes, .mesh_count = 2};
    rtk_model *model;
    assert_ok(rtk_model_create(NULL, &def, &model, NULL));
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert_ptr_ne(contents->meshes[0].positions, triangle);
    ck_assert_ptr_eq(contents->meshes[0].positions, contents->meshes[1].positions);
    ck_assert_uint_eq(contents->nodes[0].morph_count, 2);
    rtk_release(model);
}
END_TEST

START_TEST(a_wrong_model_is_refused_with_the_place) {
    rtk_node nodes[] = {NODE("a", 1, 0, 0, 0), NODE("b", 2, 0, 0, 0), NODE("c", 1, 0, 0, 0)};
    rtk_mesh mesh = rtk_mesh_default();
    rtk_skin skin = {.joints = (const int32_t[]){0}, .joint_count = 1};
    rtk_model_def def = {NULL, nodes, 3, &mesh, 1, &skin, 1};
    assert_model_refused(&def, RTK_INVALID, "cycle of parents: 'b' -> 'c' -> 'b'");
    nodes[2].parent = 3;
    assert_model_refused(&def, RTK_INVALID, "nodes[3]: parent");
    nodes[2] = (rtk_node)NODE("c", -1, 0, NAN, 0);
    assert_model_refused(&def, RTK_INVALID, "nodes[3]: position");
    nodes[2].rest.position.y = 0;
    mesh.vertex_count = mesh.index_count = 3;
    assert_model_refused(&def, RTK_INVALID, "meshes[1]: positions");
    mesh.positions = triangle;
    mesh.indices = (const uint32_t[]){0, 1, 3};
    assert_model_refused(&def, RTK_INVALID, "meshes[1]: indices[3]");
    mesh.indices = NULL;
    mesh.skin = 0;
    mesh.joints = (const uint16_t[12]){[5] = 1};
    mesh.weights = (const float[12]){1};
    assert_model_refused(&def, RTK_INVALID, "vertex 2 names joint 2");
    skin.joints = (const int32_t[]){3};
    assert_model_refused(&def, RTK_INVALID, "skins[1]: joints[1]");
}
END_TEST

START_TEST(a_chain_as_long_as_the_limit_is_posed_and_one_more_joint_is_refused) {
    rtk_node *nodes = calloc(RTK_MAX_NODES + 1, sizeof *nodes);
    for (int32_t i = 0; i < RTK_MAX_NODES; i++)
        nodes[i] = (rtk_node)NODE(NULL, i + 1 < RTK_MAX_NODES ? i + 1 : -1, 1, 0, 0);
    rtk_pose *pose = pose_of(nodes, RTK_MAX_NODES);
    assert_vec3(rtk_pose_node(pose, 0).position, RTK_MAX_NODES, 0, 0, 1e-6);
    rtk_pose_destroy(pose);
    assert_model_refused(&(rtk_model_def){.nodes = nodes, .node_count = RTK_MAX_NODES + 1},
                         RTK_LIMIT, "limit");
    free(nodes);
}
END_TEST

START_TEST(a_wrong_clip_is_refused_by_track_and_key) {
    rtk_clip_track tracks[] = {{RTK_CHANNEL_PARAMETER, "noise", 0, TWO_KEYS(1, 0, 1)},
                               {RTK_CHANNEL_SCALE, "door", 0, TWO_KEYS(3, 1, 1, 1, 1, NAN, 1)}};
    rtk_clip_def def = {.duration = 1, .tracks = tracks, .track_count = 2};
    assert_clip_refused(&def, RTK_INVALID, "tracks[2]: scale 'door': key 2");
    tracks[1].channel = RTK_CHANNEL_ROTATION;
    assert_clip_refused(&def, RTK_INVALID, "3 numbers wide");
    tracks[1].keys.count = RTK_MAX_KEYS - 1;
    assert_clip_refused(&def, RTK_LIMIT, "limit");
    def = (rtk_clip_def){.duration = 1, .events = &(rtk_clip_event){1.5, "late"}, .event_count = 1};
    assert_clip_refused(&def, RTK_INVALID, "events[1]: its time");
}
END_TEST

START_TEST(a_derived_clip_shares_its_keys_and_sorts_its_own_events) {
    rtk_arena arena = {0};
    uint64_t seed = 1;
    rtk_model_def skeleton = random_skeleton(&arena, &seed, 40);
    rtk_clip_def def = random_motion(&arena, &seed, &skeleton, 31);
    rtk_clip *source, *derived;
    assert_ok(rtk_clip_create(NULL, &def, &source, NULL));
    char text[] = "left";
    rtk_clip_options options = rtk_clip_get_options(source);
    options.loop = false;
    options.events =
        (rtk_clip_event[]){{0.5, "second"}, {0.5, "third"}, {0.2, "first", rtk_text_value(text)}};
    options.event_count = 3;
    assert_ok(rtk_clip_derive(NULL, source, &options, &derived, NULL));
    ck_assert(rtk_clip_get_options(source).loop);
    rtk_release(source);
    text[0] = 0;

    options = rtk_clip_get_options(derived);
    ck_assert(!options.loop);
    ck_assert_str_eq(options.events[0].payload.text, "left");
    ck_assert_str_eq(options.events[1].name, "second");
    ck_assert_str_eq(options.events[2].name, "third");
    assert_near(rtk_clip_duration(derived), 1, 1e-6);
    ck_assert_uint_lt(10 * rtk_asset_bytes(derived), rtk_clip_bytes(derived));
    rtk_release(derived);
    rtk_arena_free(&arena);
}
END_TEST

static rtk_status build_and_blend(const rtk_allocator *allocator, rtk_model_def model_def,
                                  const rtk_clip_def *clip_def) {
    rtk_clip *clip = NULL;
    rtk_model *model = NULL;
    rtk_pose *pose = NULL;
    rtk_status status = rtk_clip_create(allocator, clip_def, &clip, NULL);
    model_def.clips = (const rtk_clip *[]){clip};
    model_def.clip_count = 1;
    if (status == RTK_OK)
        status = rtk_model_create(allocator, &model_def, &model, NULL);
    if (status == RTK_OK)
        status = rtk_pose_create(allocator, model, &pose, NULL);
    if (status == RTK_OK)
        status = rtk_pose_blend(pose, (rtk_weighted_clip[]){{clip, 0, 1}, {clip, 1, 1}}, 2, NULL);
    rtk_pose_destroy(pose);
    rtk_release(model);
    rtk_release(clip);
    return status;
}

START_TEST(a_failed_allocation_anywhere_gives_a_status_and_leaks_nothing) {
    rtk_arena arena = {0};
    uint64_t seed = 1;
    rtk_model_def model = random_skeleton(&arena, &seed, 12);
    rtk_clip_def clip = random_motion(&arena, &seed, &model, 5);
    ((rtk_clip_track *)clip.tracks)[1].keys.interpolation = RTK_CUBIC;
    ((rtk_clip_track *)clip.tracks)[2].channel = RTK_CHANNEL_PROPERTY;
    clip.events = &(rtk_clip_event){0, "step", rtk_text_value("left")};
    clip.event_count = 1;
    model.skins = &(rtk_skin){.joints = (const int32_t[]){0}, .joint_count = 1};
    model.skin_count = 1;
    test_memory memory = {0};
    rtk_allocator allocator = test_allocator(&memory);
    assert_ok(build_and_blend(&allocator, model, &clip));
    for (long refused = memory.allocations; refused > 0; refused--) {
        memory = (test_memory){.fail_at = refused};
        rtk_status status = build_and_blend(&allocator, model, &clip);
        ck_assert_msg(status == RTK_NO_MEMORY, "allocation %ld gave status %d", refused, status);
        ck_assert_int_eq(memory.live, 0);
    }
    rtk_arena_free(&arena);
}
END_TEST

START_TEST(sampling_the_same_clip_again_allocates_nothing) {
    const rtk_node node = NODE("door", -1, 0, 0, 0);
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "door", 0, TWO_KEYS(3, 0, 0, 0, 4, 0, 0)};
    test_memory memory = {0};
    rtk_allocator allocator = test_allocator(&memory);
    rtk_clip *clip = clip_of(&track, 1);
    rtk_model *model;
    rtk_pose *pose;
    assert_ok(rtk_model_create(NULL, &(rtk_model_def){NULL, &node, 1}, &model, NULL));
    assert_ok(rtk_pose_create(&allocator, model, &pose, NULL));
    assert_ok(rtk_pose_sample(pose, clip, 0, NULL));
    long before = memory.allocations;
    assert_ok(rtk_pose_sample(pose, clip, 0.5, NULL));
    ck_assert_int_eq(memory.allocations, before);
    rtk_pose_destroy(pose);
    rtk_release(model);
    rtk_release(clip);
}
END_TEST

START_TEST(a_poses_hash_tells_its_model_and_its_numbers_but_not_its_past) {
    rtk_node door = NODE("door", RTK_NO_INDEX, 0, 0, 0), lid = NODE("lid", RTK_NO_INDEX, 0, 0, 0);
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "door", 0, TWO_KEYS(3, 0, 0, 0, 4, 0, 0)};
    rtk_pose *pose = pose_of(&door, 1), *twin = pose_of(&door, 1), *other = pose_of(&lid, 1);
    ck_assert_str_eq(rtk_model_contents(rtk_pose_model(other))->nodes[0].name, "lid");
    ck_assert_uint_ne(rtk_pose_hash(pose), rtk_pose_hash(other));
    sample_tracks(pose, &track, 1, 0.5);
    sample_tracks(twin, &track, 1, 0.5001);
    ck_assert_uint_ne(rtk_pose_hash(pose), rtk_pose_hash(twin));
    sample_tracks(twin, &track, 1, 0.5);
    ck_assert_uint_eq(rtk_pose_hash(pose), rtk_pose_hash(twin));
    rtk_pose_destroy(pose);
    rtk_pose_destroy(twin);
    rtk_pose_destroy(other);
}
END_TEST

TEST_MAIN(a_poses_hash_tells_its_model_and_its_numbers_but_not_its_past,
          a_track_moves_only_the_second_of_two_nodes_with_one_name_or_none,
          a_parents_uneven_scale_shears_its_turned_children,
          morph_weights_sample_and_blend_with_their_defaults,
          a_refused_sample_leaves_the_pose_as_it_was,
          a_skin_with_no_matrices_is_bound_to_the_rest_pose,
          meshes_share_one_copy_of_an_array_and_give_their_node_morph_weights,
          a_wrong_model_is_refused_with_the_place,
          a_chain_as_long_as_the_limit_is_posed_and_one_more_joint_is_refused,
          a_wrong_clip_is_refused_by_track_and_key,
          a_derived_clip_shares_its_keys_and_sorts_its_own_events,
          a_failed_allocation_anywhere_gives_a_status_and_leaks_nothing,
          sampling_the_same_clip_again_allocates_nothing)
