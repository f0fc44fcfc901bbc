/* A bad glTF file gives an error with the file and the place, and never a crash. */
#include "support/gltf_file.h"

#include <stdlib.h>

#define PRIMITIVE "meshes/0/primitives/0/"

/* Each is one change to gltf_create_character. */
static const struct {
    const char *path, *value, *message;
} faults[] = {
    {"asset", "", "asset: is missing"},
    {"asset/version", "'3.0'", "asset.version: glTF 3.0 is not supported"},
    {"asset/version", "'1.0'", "asset.version: glTF 1.0 is not supported"},
    {"asset/minVersion", "'2.1'", "asset.minVersion: glTF 2.1 is not supported"},
    {"extensionsRequired", "['ACME_magic']", "extensionsRequired: ACME_magic is not supported"},
    {"buffers/0/byteLength", "9999", "buffers[0].byteLength: is 9999, but the data is truncated"},
    {"buffers/0/uri", "'https://example.invalid/a.bin'", "buffers[0].uri: \"https://example.inv"},
    {"buffers/0/uri", "'/a.bin'", "buffers[0].uri: \"/a.bin\" is refused"},
    {"buffers/0/uri", "'%2Fa.bin'", "buffers[0].uri: \"%2Fa.bin\" is refused"},
    {"buffers/0/uri", "'file:///a.bin'", "buffers[0].uri: \"file:///a.bin\" is refused"},
    {"buffers/0/uri", "'C:%5Ca.bin'", "buffers[0].uri: \"C:%5Ca.bin\" is refused"},
    {"buffers/0/uri", "'a%00.bin'", "buffers[0].uri: \"a%00.bin\" is not a file's name"},
    {"buffers/0/uri", "'data:;base64,AA!A'", "buffers[0].uri: character 3 of its data is not"},
    {"bufferViews/1/byteOffset", "9999", "bufferViews[1]: it ends at byte 10005"},
    {"bufferViews/1/buffer", "1", "bufferViews[1].buffer: buffers[1] does not exist"},
    {"bufferViews/0/byteStride", "8", "accessors[0]: its elements take 12 bytes"},
    {"accessors/0/count", "4", "accessors[0]: a count of 4 ends at byte 48, past the 36 bytes"},
    {"accessors/0/count", "-1", "accessors[0].count: expected a whole number"},
    {"accessors/0/count", "'3'", "accessors[0].count: expected a number, got a string"},
    {"accessors/0/type", "'VEC5'", "accessors[0].type: \"VEC5\" is unknown"},
    {"accessors/0/componentType", "5124", "accessors[0].componentType: 5124 is unknown"},
    {"accessors/9/sparse/count", "3", "accessors[9].sparse.count: is 3, but the accessor has only"},
    {"accessors/9/sparse/indices/bufferView", "3", "accessors[9].sparse.indices: index 16256 is"},
    {"nodes/1", "7", "nodes[1]: expected an object, got a number"},
    {"nodes/1/children", "[0]", "nodes[1].children: a cycle"},
    {"nodes/1/children", "[2]", "nodes[1].children: nodes[2] already has a parent"},
    {"nodes/0/children/2", "4", "nodes[0].children[2]: nodes[4] does not exist"},
    {"nodes/1/translation", "[1, 2]", "nodes[1].translation: expected 3 numbers, got 2"},
    {"nodes/1/translation/1", "1e39", "nodes[1].translation[1]: 1e+39 is too large"},
    {"scene", "1", "scene: scenes[1] does not exist"},
    {"skins/0/joints", "[0]", "nodes[2].skin: its mesh uses joint 1"},
    {"skins/0/joints", "[0, 1, 2]", "skins[0].inverseBindMatrices: 2 matrices are too few"},
    {PRIMITIVE "attributes/POSITION", "4",
     "meshes[0].primitives[0].attributes.POSITION: expected VEC3, but accessors[4] is VEC2"},
    {"accessors/4/count", "2", "meshes[0].primitives[0].attributes.TEXCOORD_0: has 2 elements"},
    {"accessors/1/count", "2", "meshes[0].primitives[0]: 2 corners do not make whole triangles"},
    {"accessors/1/bufferView", "3", "meshes[0].primitives[0].indices: index 16256 is past the 3"},
    {"cameras/0/perspective/yfov", "", "cameras[0].perspective.yfov: is missing"},
    {"animations/0/channels/0/sampler", "2", "animations[0].channels[0].sampler: samplers[2] does"},
    {"animations/0/channels/0/target/path", "'spin'", "animations[0].channels[0].target.path: "},
    {"animations/0/samplers/0/interpolation", "'LINEAR'",
     "animations[0].samplers[0].output: has 6 elements, but 2 keys need 2"},
};

static void assert_refused(test_gltf *gltf, rtk_status status, const char *message) {
    rtk_model *model = NULL;
    rtk_error error = {0};
    rtk_status actual = gltf_try_import(gltf, &model, &error);
    assert_contains(error.message, message);
    ck_assert_int_eq(actual, status);
    ck_assert(!strncmp(error.message, "test.glb: ", strlen("test.glb: ")) && !model);
    gltf_destroy(gltf);
}

START_TEST(each_fault_is_named_with_its_place) {
    for (size_t i = 0; i < RTK_COUNT(faults); i++) {
        test_gltf *gltf = gltf_create_character();
        gltf_set(gltf, faults[i].path, "%s", faults[i].value);
        assert_refused(gltf, RTK_MALFORMED, faults[i].message);
    }
}
END_TEST

START_TEST(unsorted_or_nan_keys_are_refused_by_track_and_index) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "animations/0/samplers/1/input", "%d", gltf_add(gltf, "SCALAR", 2, 1));
    assert_refused(gltf, RTK_MALFORMED, "animations[0].samplers[1].input: key 2: its time, 1, is");
    gltf = gltf_create_character();
    gltf_set(gltf, "animations/0/samplers/1/output", "%d", gltf_add(gltf, "SCALAR", 0, NAN));
    assert_refused(gltf, RTK_MALFORMED,
                   "animations[0].samplers[1].output: accessors[10]: element 1 is NaN");
}
END_TEST

static void *small_blocks_only(void *context, void *block, size_t size) {
    (void)context;
    ck_assert_uint_lt(size, 1 << 20);
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

static void assert_past_a_limit(test_gltf *gltf, const char *message) {
    rtk_import_def def = rtk_import_default();
    uint8_t *file = gltf_to_binary(gltf, &def.size);
    def.bytes = file;
    rtk_model *model;
    rtk_error error = {0};
    rtk_status status = rtk_model_import(&(rtk_allocator){small_blocks_only}, &def, &model, &error);
    free(file);
    ck_assert_int_eq(status, RTK_LIMIT);
    assert_contains(error.message, message);
    gltf_destroy(gltf);
}

START_TEST(limits_are_checked_before_memory_is_taken) {
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "buffers/0/byteLength", "2147483649");
    assert_past_a_limit(gltf, "buffers[0].byteLength: 2147483649 bytes are past the limit");

    gltf = gltf_create_character();
    for (int i = 0; i < 2; i++)
        gltf_set(gltf, "accessors/-", "{'type': 'VEC3', 'componentType': 5126, 'count': 2e8}");
    gltf_set(gltf, PRIMITIVE "attributes/POSITION", "10");
    assert_past_a_limit(gltf, "accessors[11]: decoded, the file would be past the limit of 4 GiB");

    gltf = gltf_create_character();
    gltf_set(gltf, "accessors/7", "{'type': 'SCALAR', 'componentType': 5126, 'count': 10000001}");
    assert_past_a_limit(gltf, "10000001 keys in one clip are past the limit");
}
END_TEST

static test_gltf *chain(int length) {
    test_gltf *gltf = gltf_create("{}");
    json_t *nodes = json_object_get(gltf->root, "nodes");
    for (int i = 1; i < length; i++)
        json_array_append_new(nodes, json_pack("{s[i]}", "children", i));
    json_array_append_new(nodes, json_object());
    return gltf;
}

START_TEST(nodes_may_reach_their_limit_in_one_chain) {
    rtk_model *model = gltf_finish(chain(RTK_MAX_NODES));
    ck_assert_int_eq(rtk_model_contents(model)->nodes[RTK_MAX_NODES - 1].parent, RTK_MAX_NODES - 2);
    rtk_release(model);
    assert_past_a_limit(chain(RTK_MAX_NODES + 1), "nodes: 65536 nodes are past the limit of 65535");
}
END_TEST

START_TEST(broken_text_is_refused_with_its_line) {
    static const char *const texts[][2] = {
        {"{\n\"asset\": {,\n}", "test.glb: line 2, column 11: not valid glTF JSON"},
        {"[]", "expected a JSON object"},
        {"", "the file is empty"},
        {"\xFF\xFE{", "line 1"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"glTF\x03xxxxxxxxx", "byte 4: GLB version"},
    };
    for (size_t i = 0; i < RTK_COUNT(texts); i++) {
        rtk_model *model;
        rtk_error error;
        ck_assert_int_eq(import_bytes(texts[i][0], strlen(texts[i][0]), &model, &error),
                         RTK_MALFORMED);
        assert_contains(error.message, texts[i][1]);
    }
}
END_TEST

START_TEST(a_file_cut_anywhere_is_called_truncated) {
    test_gltf *gltf = gltf_create_character();
    size_t size;
    uint8_t *file = gltf_to_binary(gltf, &size);
    for (size_t cut = 4; cut < size; cut++) {
        rtk_model *model;
        rtk_error error;
        ck_assert_int_eq(import_bytes(file, cut, &model, &error), RTK_MALFORMED);
        assert_contains(error.message, "truncated");
    }
    free(file);
    gltf_destroy(gltf);
}
END_TEST

/* A model that loads must also be safe to play. */
static void assert_loads_or_explains(const test_gltf *gltf) {
    rtk_model *model;
    rtk_error error;
    if (gltf_try_import(gltf, &model, &error) != RTK_OK) {
        ck_assert_msg(strlen(error.message) > strlen("test.glb: "), "no reason was given");
        return;
    }
    const rtk_model_def *contents = rtk_model_contents(model);
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    for (uint32_t i = 0; i < contents->clip_count; i++)
        assert_ok(rtk_pose_sample(pose, contents->clips[i], 0.7, NULL));
    rtk_pose_destroy(pose);
    rtk_release(model);
}

/* Puts each of `strangers` in place of each value within `at`, one at a time. */
static void replace_each(const test_gltf *gltf, json_t *at, const json_t *strangers) {
    void *member = json_object_iter(at);
    for (size_t item = 0; member || item < json_array_size(at); item++) {
        json_t *old =
            json_incref(member ? json_object_iter_value(member) : json_array_get(at, item));
        for (size_t i = 0; i <= json_array_size(strangers); i++) {
            json_t *value = i < json_array_size(strangers) ? json_array_get(strangers, i) : old;
            if (member)
                json_object_iter_set(at, member, value);
            else
                json_array_set(at, item, value);
            if (value != old)
                assert_loads_or_explains(gltf);
        }
        replace_each(gltf, old, strangers);
        json_decref(old);
        member = json_object_iter_next(at, member);
    }
}

START_TEST(no_value_in_any_place_crashes) {
    test_gltf *gltf = gltf_create_character();
    json_t *strangers = json_loads("[null, \"\", [], {}, -1, 0, 1, 3, 4294967296, 3e38]", 0, NULL);
    replace_each(gltf, gltf->root, strangers);
    json_decref(strangers);
    gltf_destroy(gltf);
}
END_TEST

START_TEST(no_damage_to_the_buffer_crashes) {
    test_gltf *gltf = gltf_create_character();
    uint64_t seed = 1;
    for (size_t at = 0; at < gltf->size; at++) {
        uint8_t old = gltf->data[at];
        gltf->data[at] = (uint8_t)(test_random(&seed) * 256);
        assert_loads_or_explains(gltf);
        gltf->data[at] = old;
    }
    gltf_destroy(gltf);
}
END_TEST

START_TEST(a_failed_allocation_anywhere_leaks_nothing) {
    test_gltf *gltf = gltf_create_character();
    char *text = gltf_to_text(gltf);
    rtk_import_def def = {.scale = 1, .bytes = text, .size = strlen(text)};
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        rtk_model *model = NULL;
        rtk_status status = rtk_model_import(&allocator, &def, &model, NULL);
        if (status == RTK_OK)
            ck_assert_uint_eq(rtk_model_contents(model)->image_count, 1);
        else
            ck_assert(status == RTK_NO_MEMORY && memory.allocations >= fail_at);
        rtk_release(model);
        ck_assert_int_eq(memory.live, 0);
        if (memory.allocations < fail_at)
            break;
    }
    free(text);
    gltf_destroy(gltf);
}
END_TEST

TEST_MAIN(each_fault_is_named_with_its_place, unsorted_or_nan_keys_are_refused_by_track_and_index,
          limits_are_checked_before_memory_is_taken, nodes_may_reach_their_limit_in_one_chain,
          broken_text_is_refused_with_its_line, a_file_cut_anywhere_is_called_truncated,
          no_value_in_any_place_crashes, no_damage_to_the_buffer_crashes,
          a_failed_allocation_anywhere_leaks_nothing)
