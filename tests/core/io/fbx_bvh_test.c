/* The FBX and BVH readers under damage and failed allocations, and the parts that they share. */
#include "io/euler.h"
#include "io/number.h"
#include "io/triangulate.h"
#include "support/fbx_file.h"
#include "support/test.h"

#include <retake/io.h>

#include <stdlib.h>

enum { TEXT_FBX, BINARY_FBX, COMPRESSED_FBX, BVH, SAMPLES };

static rtk_bytes sample_file(int which) {
    if (which == BINARY_FBX || which == COMPRESSED_FBX)
        return fbx_to_binary(fbx_scene, which == BINARY_FBX ? 7400 : 7700, which == COMPRESSED_FBX);
    char *text = strdup(which == BVH ? bvh_motion : fbx_scene);
    return (rtk_bytes){(const uint8_t *)text, strlen(text)};
}

static rtk_status import(const rtk_allocator *allocator, rtk_bytes file, rtk_model **out,
                         rtk_error *error) {
    rtk_import_def def = {.scale = 1, .bytes = file.data, .size = file.size};
    *out = NULL;
    return rtk_model_import(allocator, &def, out, error);
}

static uint64_t pose_hash(const rtk_model *model, double time) {
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    assert_ok(rtk_pose_sample(pose, rtk_model_find_clip(model, "wave"), time, NULL));
    uint64_t hash = rtk_pose_hash(pose);
    rtk_pose_destroy(pose);
    return hash;
}

START_TEST(binary_fbx_gives_the_model_that_its_text_does) {
    rtk_model *models[BVH];
    for (int i = 0; i < BVH; i++) {
        rtk_bytes file = sample_file(i);
        assert_ok(import(NULL, file, &models[i], NULL));
        free((void *)file.data);
        ck_assert_uint_eq(rtk_model_contents(models[i])->image_count, 1);
        ck_assert_uint_eq(pose_hash(models[i], 0.1), pose_hash(models[0], 0.1));
        ck_assert_uint_ne(pose_hash(models[i], 0.1), pose_hash(models[i], 0.2));
    }
    for (int i = 0; i < BVH; i++)
        rtk_release(models[i]);
}
END_TEST

START_TEST(user_properties_outlast_the_file_and_must_be_plain_data) {
    rtk_bytes file = sample_file(BINARY_FBX);
    rtk_model *model;
    assert_ok(import(NULL, file, &model, NULL));
    free((void *)file.data);
    rtk_extras extras = rtk_model_contents(model)->nodes[0].extras;
    ck_assert_int_eq(rtk_extras_find(extras, "tint")->value.type, RTK_TYPE_COLOR);
    ck_assert_float_eq(rtk_extras_find(extras, "tint")->value.color.g, 0.5F);
    ck_assert_ptr_null(rtk_extras_find(extras, "RotationPivot"));
    rtk_release(model);

    rtk_extra extra = {"loop", .members = {&extra, 1}};
    rtk_model_def def = {.extras = extra.members};
    ck_assert_int_eq(rtk_model_create(NULL, &def, &model, NULL), RTK_LIMIT);
    extra = (rtk_extra){"entity", {RTK_TYPE_OBJECT}};
    ck_assert_int_eq(rtk_model_create(NULL, &def, &model, NULL), RTK_INVALID);
}
END_TEST

START_TEST(a_failed_allocation_anywhere_leaks_nothing) {
    for (int i = 0; i < SAMPLES; i++) {
        rtk_bytes file = sample_file(i);
        for (long fail_at = 1, made = 1; made >= fail_at - 1; fail_at++) {
            test_memory memory = {.fail_at = fail_at};
            rtk_allocator allocator = test_allocator(&memory);
            rtk_model *model;
            rtk_status status = import(&allocator, file, &model, NULL);
            made = memory.allocations;
            if (status == RTK_OK)
                ck_assert_uint_eq(rtk_model_contents(model)->clip_count, 1);
            else
                ck_assert(status == RTK_NO_MEMORY && made >= fail_at);
            rtk_release(model);
            ck_assert_int_eq(memory.live, 0);
        }
        free((void *)file.data);
    }
}
END_TEST

START_TEST(a_file_cut_short_is_refused) {
    for (int i = TEXT_FBX; i <= COMPRESSED_FBX; i++) {
        rtk_bytes file = sample_file(i);
        /* A binary file is whole without the record of zeros at its end. */
        for (size_t size = 32; size < file.size - 25; size += 7) {
            rtk_model *model;
            rtk_error error;
            ck_assert_int_eq(import(NULL, (rtk_bytes){file.data, size}, &model, &error),
                             RTK_MALFORMED);
            if (i != TEXT_FBX)
                assert_contains(error.message, "truncated");
        }
        free((void *)file.data);
    }
}
END_TEST

START_TEST(a_damaged_byte_gives_a_model_or_a_cause) {
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        rtk_bytes file = sample_file(i);
        for (int trial = 0; trial < 300; trial++) {
            uint8_t *place =
                (uint8_t *)file.data + (size_t)(test_random(&seed) * (double)file.size);
            uint8_t whole = *place;
            *place = (uint8_t)(test_random(&seed) * 256);
            rtk_model *model;
            rtk_error error = {0};
            ck_assert(import(NULL, file, &model, &error) == RTK_OK ? model != NULL
                                                                   : error.message[0]);
            rtk_release(model);
            *place = whole;
        }
        free((void *)file.data);
    }
}
END_TEST

START_TEST(a_face_that_inflates_from_a_few_bytes_is_refused) {
    static const char start[] = "FBXHeaderExtension: { FBXVersion: 7400 }"
                                "Connections: { C: \"OO\",1,0 C: \"OO\",2,1 }"
                                "Objects: { Model: 1,\"a\" Geometry: 2,\"b\",\"Mesh\" {"
                                "Vertices: *3 { a: 0,0,0 } PolygonVertexIndex: *0 { a: ";
    const size_t length = strlen(start), corners = 500000;
    char *text = malloc(length + 2 * corners + sizeof "}}}");
    memcpy(text, start, sizeof start);
    for (size_t i = 0; i < 2 * corners; i++)
        text[length + i] = "0,"[i % 2];
    memcpy(text + length + 2 * corners, "}}}", sizeof "}}}");
    rtk_bytes file = fbx_to_binary(text, 7400, true);
    rtk_model *model;
    rtk_error error;
    ck_assert_int_eq(import(NULL, file, &model, &error), RTK_LIMIT);
    assert_contains(error.message, "repeat past the limit");
    free((void *)file.data);
    free(text);
}
END_TEST

START_TEST(numbers_are_read_as_the_c_library_reads_them) {
    static const char *const texts[] = {
        "0",
        "-12",
        "+3.5",
        ".25",
        "7.",
        "1e3",
        "-2.5E-7,",
        "1e",
        "4.94e-300",
        "0.000000000000000000000123",
        "123456789012345678901234567890.5",
    };
    for (size_t i = 0; i < RTK_COUNT(texts); i++) {
        char *end;
        double expected = strtod(texts[i], &end);
        rtk_number number;
        ck_assert_uint_eq(
            rtk_read_number((rtk_bytes){(const uint8_t *)texts[i], strlen(texts[i])}, &number),
            (size_t)(end - texts[i]));
        ck_assert_double_le(fabs(number.real - expected), 1e-15 * fabs(expected));
    }
    rtk_number id;
    rtk_read_number((rtk_bytes){(const uint8_t *)"-9223372036854775807", 20}, &id);
    ck_assert(id.is_integer && id.integer == -INT64_MAX);
    ck_assert_uint_eq(rtk_read_number((rtk_bytes){(const uint8_t *)"-.e5", 4}, &id), 0);
}
END_TEST

START_TEST(euler_angles_come_back_as_the_same_rotation_in_every_order) {
    static const uint8_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                        {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const rtk_vec3 angles[] = {{10, 20, 30}, {170, -100, 45}, {90, 90, 90}, {-90, 30, -90}};
    for (size_t i = 0; i < RTK_COUNT(orders) * RTK_COUNT(angles); i++) {
        const uint8_t *order = orders[i / RTK_COUNT(angles)];
        rtk_quat rotation = rtk_euler_to_quat(angles[i % RTK_COUNT(angles)], order);
        assert_rotation(rtk_euler_to_quat(rtk_euler_from_quat(rotation, order), order), rotation,
                        0.05);
    }
}
END_TEST

/* Triangles that all face one way, and whose areas add up to the face's, cover it exactly. */
static void check_cover(const rtk_vec3 *points, uint32_t count, rtk_vec3 normal, double area) {
    uint32_t *face = calloc(count, 4 * sizeof *face), *triangles = face + count;
    for (uint32_t i = 0; i < count; i++)
        face[i] = i;
    ck_assert(rtk_triangulate(NULL, points, face, count, triangles));
    double signed_sum = 0, sum = 0;
    for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)(count - 2); t += 3) {
        rtk_vec3 twice = rtk_vec3_cross(rtk_vec3_sub(points[t[1]], points[t[0]]),
                                        rtk_vec3_sub(points[t[2]], points[t[0]]));
        signed_sum += rtk_vec3_dot(twice, normal) / 2;
        sum += rtk_vec3_exact_length(twice) / 2;
    }
    assert_near(signed_sum, area, 1e-6 * area);
    assert_near(sum, area, 1e-6 * area);
    free(face);
}

START_TEST(faces_of_any_shape_are_covered_exactly) {
    const rtk_vec3 dart[] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    check_cover(dart, 4, RTK_Z, 4);
    const rtk_vec3 bridged_hole[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                     {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    check_cover(bridged_hole, 10, RTK_Z, 8);

    /* This is a comb that lies flat. Its teeth have random lengths, and its back is 1 wide. */
    enum { TEETH = 2000 };
    static rtk_vec3 comb[4 * TEETH + 2];
    uint64_t seed = 1;
    double area = 2 * TEETH - 1;
    for (size_t i = 0; i < TEETH; i++) {
        float x = 2 * (float)i, length = 1 + floorf(50 * (float)test_random(&seed));
        const rtk_vec3 tooth[] = {{x, 0, 0}, {x, 0, length}, {x + 1, 0, length}, {x + 1, 0, 0}};
        memcpy(comb + 4 * i, tooth, sizeof tooth);
        area += length;
    }
    comb[RTK_COUNT(comb) - 2] = (rtk_vec3){2 * TEETH - 1, 0, -1};
    comb[RTK_COUNT(comb) - 1] = (rtk_vec3){0, 0, -1};
    check_cover(comb, RTK_COUNT(comb), RTK_Y, area);
}
END_TEST

START_TEST(a_tangled_face_stops_searching_when_its_supply_is_spent) {
    enum { CORNERS = 3000 };
    static uint32_t face[CORNERS], triangles[3 * (CORNERS - 2)];
    const rtk_vec3 points[] = {{0, 0}, {1, 0}, {0, 1}};
    for (uint32_t i = 0; i < CORNERS; i++)
        face[i] = i % 3;
    int64_t steps_left = 1000;
    ck_assert(rtk_triangulate_within(NULL, points, face, CORNERS, triangles, &steps_left));
    ck_assert_int_lt(steps_left, 0);
    /* Each corner is still queued once, and once more for each neighbour that is cut. */
    ck_assert_int_ge(steps_left, 1000 - 3 * CORNERS);
}
END_TEST

TEST_MAIN(user_properties_outlast_the_file_and_must_be_plain_data,
          binary_fbx_gives_the_model_that_its_text_does, a_failed_allocation_anywhere_leaks_nothing,
          a_file_cut_short_is_refused, a_damaged_byte_gives_a_model_or_a_cause,
          a_face_that_inflates_from_a_few_bytes_is_refused,
          numbers_are_read_as_the_c_library_reads_them,
          euler_angles_come_back_as_the_same_rotation_in_every_order,
          faces_of_any_shape_are_covered_exactly,
          a_tangled_face_stops_searching_when_its_supply_is_spent)
