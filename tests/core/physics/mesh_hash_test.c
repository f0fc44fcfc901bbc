/* Two worlds whose mesh colliders differ must not have the same hash. */
#include "support/test.h"

#include <retake/retake.h>

static const rtk_vec3 level[] = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}};
static const uint32_t near_half[] = {0, 1, 2}, far_half[] = {0, 2, 3};

static rtk_mesh floor_mesh(void) {
    return (rtk_mesh){.skin = RTK_NO_INDEX,
                      .material.image = RTK_NO_INDEX,
                      .vertex_count = RTK_COUNT(level),
                      .positions = level,
                      .indices = near_half,
                      .index_count = RTK_COUNT(near_half)};
}

static uint64_t hash_with_floor(rtk_mesh mesh, const rtk_skin *skin) {
    rtk_node nodes[] = {{.name = "floor", .parent = RTK_NO_INDEX, .rest = RTK_NO_TRANSFORM},
                        {.name = "lift", .parent = 0, .rest = RTK_NO_TRANSFORM}};
    rtk_model_def model_def = {.name = "floor",
                               .nodes = nodes,
                               .node_count = RTK_COUNT(nodes),
                               .meshes = &mesh,
                               .mesh_count = 1,
                               .skins = skin,
                               .skin_count = skin != NULL};
    rtk_model *model;
    rtk_error error;
    ck_assert_msg(rtk_model_create(NULL, &model_def, &model, &error) == RTK_OK, "%s",
                  error.message);

    rtk_world_def world_def = rtk_world_default();
    rtk_entity_def entity_def = rtk_entity_default();
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_MESH;
    shape.model = model;
    shape.solid = true;
    rtk_world *world;
    rtk_entity floor;
    uint64_t hash;
    assert_ok(rtk_world_create(&world_def, &world, NULL));
    assert_ok(rtk_entity_create(world, &entity_def, &floor));
    assert_ok(rtk_entity_set_shape(world, floor, &shape));
    assert_ok(rtk_world_hash(world, NULL, &hash));
    rtk_world_destroy(world);
    rtk_release(model);
    return hash;
}

START_TEST(floors_at_other_heights_hash_differently) {
    static const rtk_vec3 sunken[] = {{-1, -3, -1}, {-1, -3, 1}, {1, -3, 1}, {1, -3, -1}};
    rtk_mesh mesh = floor_mesh();
    mesh.positions = sunken;
    ck_assert_uint_ne(hash_with_floor(mesh, NULL), hash_with_floor(floor_mesh(), NULL));
}
END_TEST

START_TEST(other_triangles_over_the_same_vertices_hash_differently) {
    rtk_mesh mesh = floor_mesh();
    mesh.indices = far_half;
    ck_assert_uint_ne(hash_with_floor(mesh, NULL), hash_with_floor(floor_mesh(), NULL));
}
END_TEST

START_TEST(a_skin_that_moves_the_triangles_changes_the_hash) {
    static const uint16_t joints[] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
    static const float on_floor[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    static const float on_lift[] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
    static const int32_t nodes[] = {0, 1};
    rtk_mat4 binds[2];
    binds[0] = binds[1] = rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    rtk_skin skin = {.joints = nodes, .joint_count = 2, .inverse_bind_matrices = binds};
    rtk_mesh mesh = floor_mesh();
    mesh.skin = 0;
    mesh.joints = joints;
    mesh.weights = on_lift;
    uint64_t raised = hash_with_floor(mesh, &skin);
    binds[1].m[13] = -3;
    uint64_t lowered = hash_with_floor(mesh, &skin);
    ck_assert_uint_ne(lowered, raised);
    mesh.weights = on_floor;
    ck_assert_uint_ne(hash_with_floor(mesh, &skin), lowered);
}
END_TEST

START_TEST(the_same_triangles_hash_the_same_however_they_are_drawn) {
    static const rtk_vec3 normals[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    rtk_vec3 copy[RTK_COUNT(level)];
    memcpy(copy, level, sizeof copy);
    rtk_mesh mesh = floor_mesh();
    mesh.positions = copy;
    mesh.normals = normals;
    ck_assert_uint_eq(hash_with_floor(mesh, NULL), hash_with_floor(floor_mesh(), NULL));
}
END_TEST

TEST_MAIN(floors_at_other_heights_hash_differently,
          other_triangles_over_the_same_vertices_hash_differently,
          a_skin_that_moves_the_triangles_changes_the_hash,
          the_same_triangles_hash_the_same_however_they_are_drawn)
