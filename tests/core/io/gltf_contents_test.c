/* What a glTF file's meshes, skins, materials and cameras become. */
#include "support/gltf_file.h"

#define PRIMITIVE "meshes/0/primitives/0/"

START_TEST(a_skinned_mesh_keeps_its_vertices_material_and_morph_targets) {
    rtk_model *model = gltf_finish(gltf_create_character());
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert_str_eq(rtk_asset_name(model), "test");
    ck_assert_uint_eq(contents->warning_count, 0);
    ck_assert_uint_eq(contents->mesh_count, 1);
    const rtk_mesh *mesh = contents->meshes;
    ck_assert(mesh->node == 2 && mesh->skin == 0 && mesh->vertex_count == 3);
    assert_vec3(mesh->positions[1], 1, 0, 0, 0);
    ck_assert(mesh->joints[5] == 1 && mesh->weights[4] == 0.75F && mesh->weights[5] == 0.25F);
    ck_assert_str_eq(mesh->morph_targets[0].name, "smile");
    assert_vec3(mesh->morph_targets[0].positions[2], 0, 0, 2, 0);
    ck_assert(contents->nodes[2].morph_weights[0] == 0.25F);
    ck_assert(contents->skins[0].inverse_bind_matrices[1].m[13] == -1);

    ck_assert(mesh->material.color.g == 0.5F && mesh->material.double_sided);
    const rtk_image *image = &contents->images[mesh->material.image];
    ck_assert_str_eq(image->media_type, "image/png");
    ck_assert_uint_eq(image->size, 8);
    ck_assert_mem_eq(image->bytes, "\x89PNG\r\n\x1A\n", 8);
    rtk_release(model);
}
END_TEST

START_TEST(a_node_s_morph_weights_override_its_mesh_s) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "nodes/2/weights", "[0.5]");
    rtk_model *model = gltf_finish(gltf);
    ck_assert(rtk_model_contents(model)->nodes[2].morph_weights[0] == 0.5F);
    rtk_release(model);
}
END_TEST

START_TEST(a_skin_without_matrices_has_identities_and_not_the_rest_pose) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "skins/0", "{'joints': [0, 1]}");
    rtk_model *model = gltf_finish(gltf);
    const rtk_mat4 *matrix = &rtk_model_contents(model)->skins[0].inverse_bind_matrices[1];
    assert_vec3(rtk_mat4_point(matrix, (rtk_vec3){1, 2, 3}), 1, 2, 3, 0);
    rtk_release(model);
}
END_TEST

START_TEST(of_eight_joints_a_vertex_keeps_the_heaviest_four) {
    test_gltf *gltf = gltf_create_character();
    int joints = gltf_add_as(gltf, "VEC4", GLTF_U16, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
    int weights = gltf_add(gltf, "VEC4", 0.5F, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0);
    gltf_set(gltf, PRIMITIVE "attributes/JOINTS_1", "%d", joints);
    gltf_set(gltf, PRIMITIVE "attributes/WEIGHTS_1", "%d", weights);
    rtk_model *model = gltf_finish(gltf);
    const rtk_mesh *mesh = rtk_model_contents(model)->meshes;
    float on_joint[2] = {0};
    for (int i = 0; i < RTK_JOINTS_PER_VERTEX; i++)
        on_joint[mesh->joints[i]] += mesh->weights[i];
    assert_near(on_joint[0], 0.1, 1e-6);
    assert_near(on_joint[1], 0.9, 1e-6);
    rtk_release(model);
}
END_TEST

static test_gltf *five_vertices(int mode) {
    test_gltf *gltf = gltf_create("{'nodes': [{'mesh': 0}]}");
    gltf_add_as(gltf, "VEC3", GLTF_I16, 0, 0, 0, -300, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    gltf_set(gltf, "meshes", "[{'primitives': [{'attributes': {'POSITION': 0}, 'mode': %d}]}]",
             mode);
    return gltf;
}

static void assert_indices(test_gltf *gltf, const uint32_t expected[9]) {
    rtk_model *model = gltf_finish(gltf);
    const rtk_mesh *mesh = rtk_model_contents(model)->meshes;
    assert_vec3(mesh->positions[1], -300, 0, 0, 0);
    ck_assert_uint_eq(mesh->index_count, 9);
    for (int i = 0; i < 9; i++)
        ck_assert_uint_eq(mesh->indices[i], expected[i]);
    rtk_release(model);
}

START_TEST(strips_and_fans_become_triangles_wound_one_way) {
    assert_indices(five_vertices(5), (const uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4});
    assert_indices(five_vertices(6), (const uint32_t[]){1, 2, 0, 2, 3, 0, 3, 4, 0});
    test_gltf *gltf = five_vertices(6);
    gltf_set(gltf, PRIMITIVE "indices", "%d", gltf_add_as(gltf, "SCALAR", GLTF_U8, 4, 3, 2, 1, 0));
    assert_indices(gltf, (const uint32_t[]){3, 2, 4, 2, 1, 4, 1, 0, 4});
}
END_TEST

START_TEST(a_strip_or_a_loop_of_lines_is_one_line) {
    for (int mode = 2; mode <= 3; mode++) {
        rtk_model *model = gltf_finish(five_vertices(mode));
        const rtk_model_def *contents = rtk_model_contents(model);
        ck_assert(!contents->mesh_count && !contents->warning_count && contents->line_count == 1);
        ck_assert(contents->lines->point_count == 5 && contents->lines->closed == (mode == 2));
        rtk_release(model);
    }
}
END_TEST

START_TEST(points_are_left_out_with_a_warning) {
    rtk_model *model = gltf_finish(five_vertices(0));
    ck_assert_uint_eq(rtk_model_contents(model)->mesh_count, 0);
    assert_contains(rtk_model_contents(model)->warnings[0], "meshes[0].primitives[0]: left out");
    rtk_release(model);
}
END_TEST

START_TEST(only_the_opening_scene_is_drawn_but_every_node_is_kept) {
    test_gltf *gltf = five_vertices(5);
    gltf_set(gltf, "nodes", "[{'mesh': 0}, {'mesh': 0}, {'children': [1]}]");
    gltf_set(gltf, "scenes", "[{'nodes': [0]}, {'nodes': [2]}]");
    gltf_set(gltf, "scene", "1");
    rtk_model *model = gltf_finish(gltf);
    const rtk_model_def *contents = rtk_model_contents(model);
    ck_assert(contents->node_count == 3 && contents->mesh_count == 1);
    ck_assert_int_eq(contents->meshes[0].node, 1);
    rtk_release(model);
}
END_TEST

START_TEST(the_lowest_signed_value_is_minus_one) {
    test_gltf *gltf = five_vertices(5);
    int view = gltf_add_view(gltf, (const int8_t[15]){-128, -127, 127}, 15);
    gltf_set(gltf, "accessors/0",
             "{'bufferView': %d, 'type': 'VEC3', 'count': 5, 'componentType': 5120,"
             " 'normalized': true}",
             view);
    rtk_model *model = gltf_finish(gltf);
    assert_vec3(rtk_model_contents(model)->meshes[0].positions[0], -1, -1, 1, 0);
    rtk_release(model);
}
END_TEST

START_TEST(a_texture_transform_moves_the_uvs) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
             "{'KHR_texture_transform': {'offset': [0, 1], 'scale': [2, 3], 'rotation': %.9f}}",
             RTK_PI / 2);
    rtk_model *model = gltf_finish(gltf);
    /* V points down, so a quarter turn anticlockwise takes +U to -V. */
    const rtk_vec2 *uvs = rtk_model_contents(model)->meshes[0].uvs;
    assert_vec3(((rtk_vec3){uvs[1].x, uvs[1].y}), 0, -1, 0, 1e-6);
    assert_vec3(((rtk_vec3){uvs[2].x, uvs[2].y}), 3, 1, 0, 1e-6);
    rtk_release(model);
}
END_TEST

START_TEST(a_texture_that_cannot_be_had_is_only_a_warning) {
    const char *const uris[] = {"skin.png", "https://example.invalid/skin.png", "data:,no%20image"};
    for (size_t i = 0; i < RTK_COUNT(uris); i++) {
        test_gltf *gltf = gltf_create_character();
        gltf_set(gltf, "images/0/uri", "'%s'", uris[i]);
        rtk_model *model = gltf_finish(gltf);
        const rtk_model_def *contents = rtk_model_contents(model);
        ck_assert_int_eq(contents->meshes[0].material.image, RTK_NO_INDEX);
        ck_assert_uint_eq(contents->warning_count, 1);
        assert_contains(contents->warnings[0], "images[0]: left out");
        rtk_release(model);
    }
}
END_TEST

START_TEST(cameras_keep_their_lenses) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "cameras/-",
             "{'name': 'map', 'type': 'orthographic',"
             " 'orthographic': {'xmag': 6, 'ymag': 3, 'znear': 0, 'zfar': 50}}");
    gltf_set(gltf, "nodes/-", "{'camera': 1}");
    rtk_model *model = gltf_finish(gltf);
    ck_assert_uint_eq(rtk_model_contents(model)->camera_count, 2);
    const rtk_model_camera *eye = rtk_model_contents(model)->cameras, *map = eye + 1;
    ck_assert_str_eq(eye->name, "eye");
    assert_near(eye->fov, 0.5 * 180 / RTK_PI, 1e-4);
    ck_assert(eye->node == 3 && !eye->orthographic && isinf(eye->far_plane) && eye->aspect == 0);
    ck_assert(map->orthographic && map->ortho_size == 3 && map->aspect == 2);
    ck_assert(map->far_plane == 50);
    rtk_release(model);
}
END_TEST

TEST_MAIN(a_skinned_mesh_keeps_its_vertices_material_and_morph_targets,
          a_node_s_morph_weights_override_its_mesh_s,
          a_skin_without_matrices_has_identities_and_not_the_rest_pose,
          of_eight_joints_a_vertex_keeps_the_heaviest_four,
          strips_and_fans_become_triangles_wound_one_way, points_are_left_out_with_a_warning,
          a_strip_or_a_loop_of_lines_is_one_line,
          only_the_opening_scene_is_drawn_but_every_node_is_kept,
          the_lowest_signed_value_is_minus_one, a_texture_transform_moves_the_uvs,
          a_texture_that_cannot_be_had_is_only_a_warning, cameras_keep_their_lenses)
