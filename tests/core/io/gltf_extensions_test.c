#include "support/gltf_extended.h"

#include <retake/camera.h>
#include <retake/humanoid.h>
#include <retake/nodes.h>

#include <stdlib.h>

enum { TREES, RAIL, EYE, SECRET, GEM };

#define DEGREES_IN_A_RADIAN 57.29577951F

static void assert_at(rtk_vec3 got, float x, float y, float z) {
    ck_assert_float_eq_tol(got.x, x, 1e-5F);
    ck_assert_float_eq_tol(got.y, y, 1e-5F);
    ck_assert_float_eq_tol(got.z, z, 1e-5F);
}

static rtk_pose *pose_at(const rtk_model *model, double time) {
    rtk_pose *pose;
    ck_assert_int_eq(rtk_pose_create(NULL, model, &pose, NULL), RTK_OK);
    ck_assert_int_eq(rtk_pose_sample(pose, rtk_model_contents(model)->clips[0], time, NULL),
                     RTK_OK);
    return pose;
}

START_TEST(instances_are_placed_with_their_normals_morphs_and_winding) {
    rtk_model *model = gltf_finish(gltf_create_level());
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert(contents->node_count == 5 && contents->mesh_count == 1);
    const rtk_mesh *mesh = contents->meshes;
    ck_assert(mesh->vertex_count == 6 && mesh->index_count == 6);
    /* The first is scaled by (2, 3, 4), and then turned so that +X goes to -Z. */
    assert_at(mesh->positions[1], 10, 0, -2);
    assert_at(mesh->positions[2], 10, 3, 0);
    assert_at(mesh->normals[0], 1, 0, 0);
    assert_at(mesh->morph_targets[0].positions[0], 4, 0, 0);
    /* The second is mirrored in X, and still faces +Z. */
    assert_at(mesh->positions[4], 19, 0, 0);
    assert_at(mesh->normals[3], 0, 0, 1);
    static const uint32_t indices[] = {0, 1, 2, 5, 4, 3};
    ck_assert_mem_eq(mesh->indices, indices, sizeof indices);
    ck_assert(mesh->material.alpha_mode == RTK_ALPHA_MASK && mesh->material.alpha_cutoff == 0.25F);
    rtk_release(model);
}
END_TEST

START_TEST(a_forest_shares_one_tree) {
    enum { VERTICES = 3000, COPIES = 2000 };
    static float numbers[3 * VERTICES];
    for (size_t i = 0; i < RTK_COUNT(numbers); i++)
        numbers[i] = (float)i;
    test_gltf *gltf = gltf_create(
        "{'nodes': [{'name': 'rock', 'mesh': 0}, {'name': 'trees', 'mesh': 0,"
        "  'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 1}}}}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}},"
        "  {'attributes': {'POSITION': 0}}]}]}");
    int view = gltf_add_view(gltf, numbers, sizeof numbers);
    for (int i = 0; i < 2; i++)
        gltf_set(gltf, "accessors/-",
                 "{'type': 'VEC3', 'count': %d, 'componentType': %d, 'bufferView': %d}",
                 i ? COPIES : VERTICES, GLTF_F32, view);
    rtk_model *model = gltf_finish(gltf);
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert_uint_eq(contents->warning_count, 0);
    ck_assert_uint_eq(contents->node_count, 2 + COPIES);
    ck_assert_uint_eq(contents->mesh_count, 2 + 2 * COPIES);
    for (uint32_t i = 0; i < 2 * COPIES; i++) {
        const rtk_mesh *mesh = &contents->meshes[2 + i];
        const rtk_node *node = &contents->nodes[mesh->node];
        const float *place = numbers + 3 * (size_t)(i % COPIES);
        ck_assert_ptr_eq(mesh->positions, contents->meshes[i / COPIES].positions);
        ck_assert_str_eq(contents->nodes[node->parent].name, "trees");
        assert_at(node->rest.position, place[0], place[1], place[2]);
    }
    rtk_release(model);
}
END_TEST

START_TEST(a_hidden_node_hides_those_below_it) {
    rtk_model *model = gltf_finish(gltf_create_level());
    ck_assert(rtk_model_node_visible(model, NULL, TREES));
    ck_assert(!rtk_model_node_visible(model, NULL, SECRET));
    ck_assert(!rtk_model_node_visible(model, NULL, GEM));
    rtk_release(model);
}
END_TEST

START_TEST(pointers_with_keys_of_their_own_share_a_node) {
    rtk_model *model = gltf_finish(gltf_create_level());
    static const float times[] = {0, 0.25F, 0.499F, 0.5F, 1, 1.499F, 1.5F, 2};
    for (size_t i = 0; i < RTK_COUNT(times); i++) {
        float time = times[i], share = time / 2;
        rtk_pose *pose = pose_at(model, time);
        ck_assert_int_eq(rtk_model_node_visible(model, pose, TREES), time < 0.5F || time >= 1.5F);
        uint32_t count;
        ck_assert_float_eq_tol(rtk_pose_morph_weights(pose, TREES, &count)[0], share, 1e-6F);
        rtk_model_camera camera = rtk_pose_camera(pose, 0);
        ck_assert_float_eq_tol(camera.fov, (1 - share / 2) * DEGREES_IN_A_RADIAN, 1e-4F);
        ck_assert_float_eq(camera.near_plane, 1);
        /* A chord of 1/16 misses this curve by at most its curvature, 60, times (1/16)^2 / 8. */
        ck_assert_float_eq_tol(camera.far_plane, 9 + 10 * share * share * (3 - 2 * share), 0.03F);
        rtk_pose_destroy(pose);
    }
    rtk_release(model);
}
END_TEST

START_TEST(loose_segments_are_joined_into_a_spline) {
    rtk_model *model = gltf_finish(gltf_create_level());
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert_uint_eq(contents->line_count, 1);
    ck_assert(contents->lines->closed && contents->lines->point_count == 4);
    rtk_spline *spline;
    ck_assert_int_eq(rtk_model_spline(NULL, model, 1, NULL, &spline, NULL), RTK_NOT_FOUND);
    ck_assert_int_eq(rtk_model_spline(NULL, model, 0, NULL, &spline, NULL), RTK_OK);
    assert_at(rtk_spline_at(spline, 0.25).position, 1, 5, 0);
    assert_at(rtk_spline_at(spline, 0.5).position, 1, 5, 1);
    rtk_release(spline);
    rtk_release(model);
}
END_TEST

START_TEST(a_fork_ends_each_line_that_meets_there) {
    test_gltf *gltf = gltf_create_level();
    gltf_set(gltf, "meshes/1/primitives/0/attributes/POSITION", "%d",
             gltf_add(gltf, "VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 1, 0, 3, -1, 0));
    gltf_set(gltf, "meshes/1/primitives/0/indices", "%d",
             gltf_add_as(gltf, "SCALAR", GLTF_U8, 1, 2, 0, 1, 2, 3, 2, 4));
    rtk_model *model = gltf_finish(gltf);
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert_uint_eq(contents->line_count, 3);
    ck_assert(contents->lines[0].point_count == 3 && !contents->lines[0].closed);
    assert_at(contents->lines[0].points[2], 2, 0, 0);
    assert_at(contents->lines[2].points[1], 3, -1, 0);
    rtk_release(model);
}
END_TEST

START_TEST(only_an_ignored_extension_that_can_be_seen_is_a_warning) {
    rtk_model *model = gltf_finish(gltf_create_level());
    ck_assert_uint_eq(rtk_model_contents(model)->warning_count, 1);
    assert_contains(rtk_model_contents(model)->warnings[0], "KHR_lights_punctual is ignored");
    rtk_release(model);
}
END_TEST

START_TEST(a_fault_in_an_extension_loses_only_that_part) {
    static const char pointer[] =
        "animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer";
    static const char *const faults[][3] = {
        {"nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "0",
         "SCALE: has 3 elements for 2 instances"},
        {"materials/0/alphaMode", "'CLIP'", "alphaMode: expected OPAQUE, MASK or BLEND"},
        {"nodes/3/extensions/KHR_node_visibility/visible", "0", "expected a boolean"},
        {"meshes/1/primitives/0/indices", "0", "the lines are left out"},
        {"cameras/0/perspective/zfar", "", "needs a value for it at rest"},
        {pointer, "'/nodes/5/scale'", "/nodes/5/scale does not exist"},
        {pointer, "'/nodes/0/weights/1'", "no such morph target"},
        {pointer, "'/materials/0/alphaCutoff'", "alphaCutoff is not a property that Retake"},
    };
    for (size_t i = 0; i < RTK_COUNT(faults); i++) {
        test_gltf *gltf = gltf_create_level();
        gltf_set(gltf, faults[i][0], "%s", faults[i][1]);
        rtk_model *model = gltf_finish(gltf);
        const rtk_model_def *contents = rtk_model_contents(model);
        ck_assert(contents->mesh_count == 1 && contents->warning_count == 2);
        assert_contains(contents->warnings[0], faults[i][2]);
        rtk_release(model);
    }
}
END_TEST

START_TEST(both_versions_of_vrm_face_forwards_and_move_alike) {
    for (int version = 0; version <= 1; version++) {
        rtk_model *model = gltf_finish(gltf_create_vrm(version));
        ck_assert_uint_eq(rtk_model_contents(model)->warning_count, 0);
        int32_t hand;
        ck_assert_int_eq(rtk_model_resolve_node(model, "left_hand", &hand, NULL), RTK_OK);
        ck_assert_int_eq(hand, 8);
        /* The hips have gone 2 m, and lean by an angle whose cosine is 0.28 and sine is 0.96. */
        rtk_pose *pose = pose_at(model, 1);
        assert_at(rtk_pose_node(pose, hand).position, 0.8F, 1 + 0.4F * 0.28F, 2 + 0.4F * 0.96F);
        rtk_pose_destroy(pose);
        rtk_release(model);
    }
}
END_TEST

START_TEST(a_bone_map_that_makes_no_body_is_a_warning) {
    test_gltf *gltf = gltf_create_vrm(1);
    gltf_set(gltf, "extensions/VRMC_vrm/humanoid/humanBones/leftHand", "%s", "");
    rtk_model *model = gltf_finish(gltf);
    ck_assert_uint_eq(rtk_model_contents(model)->warning_count, 1);
    assert_contains(rtk_model_contents(model)->warnings[0], "left_hand: it is required");
    rtk_release(model);
}
END_TEST

/* No failed allocation may pass for a fault of the file, which would be a warning. */
static void fail_each_allocation(test_gltf *gltf, uint32_t warning_count) {
    rtk_import_def def = {.scale = 2};
    uint8_t *file = gltf_to_binary(gltf, &def.size);
    def.bytes = file;
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        rtk_model *model = NULL;
        rtk_status status = rtk_model_import(&allocator, &def, &model, NULL);
        if (status == RTK_OK)
            ck_assert_uint_eq(rtk_model_contents(model)->warning_count, warning_count);
        else
            ck_assert(status == RTK_NO_MEMORY && memory.allocations >= fail_at);
        rtk_release(model);
        ck_assert_int_eq(memory.live, 0);
        if (memory.allocations < fail_at)
            break;
    }
    free(file);
    gltf_destroy(gltf);
}

START_TEST(a_failed_allocation_in_an_extension_leaks_nothing) {
    fail_each_allocation(gltf_create_level(), 1);
    fail_each_allocation(gltf_create_vrm(0), 0);
}
END_TEST

TEST_MAIN(instances_are_placed_with_their_normals_morphs_and_winding, a_forest_shares_one_tree,
          a_hidden_node_hides_those_below_it, pointers_with_keys_of_their_own_share_a_node,
          loose_segments_are_joined_into_a_spline, a_fork_ends_each_line_that_meets_there,
          only_an_ignored_extension_that_can_be_seen_is_a_warning,
          a_fault_in_an_extension_loses_only_that_part,
          both_versions_of_vrm_face_forwards_and_move_alike,
          a_bone_map_that_makes_no_body_is_a_warning,
          a_failed_allocation_in_an_extension_leaks_nothing)
