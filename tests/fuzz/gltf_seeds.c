/* Small valid files that between them reach every part of the glTF reader. */
#include "fuzz/fuzz.h"
#include "support/gltf_extended.h"

#include <meshoptimizer.h>

#include <stdio.h>
#include <stdlib.h>

static void add(fuzz_sink *seed, const char *name, test_gltf *gltf) {
    char file[64];
    size_t size;
    uint8_t *binary = gltf_to_binary(gltf, &size);
    snprintf(file, sizeof file, "%s.glb", name);
    seed(file, binary, size);
    free(binary);

    char *text = gltf_to_text(gltf);
    snprintf(file, sizeof file, "%s.gltf", name);
    seed(file, text, strlen(text));
    free(text);

    rtk_model *model = NULL;
    rtk_error error;
    if (gltf_try_import(gltf, &model, &error) != RTK_OK)
        fuzz_fail(name, 0, error.message);
    rtk_release(model);
    gltf_destroy(gltf);
}

static test_gltf *turning_node(gltf_encoding encoding, const char *interpolation) {
    test_gltf *gltf = gltf_create("{'nodes': [{'scale': [1, 2, 3], 'rotation': [0, 1, 0, 0]}],"
                                  " 'animations': [{'channels': [], 'samplers': []}]}");
    int times = gltf_add(gltf, "SCALAR", 0, 1);
    int turns =
        gltf_add_encoded(gltf, "VEC4", (const float[]){0, 0, 0, 1, 0, 1, 0, 0}, 8, encoding);
    gltf_animate(gltf, 0, 0, "rotation", interpolation, times, turns);
    return gltf;
}

/* Enough tracks to be packed: on shared frames, or with a `stagger` on times of their own. */
static test_gltf *many_tracks(float stagger) {
    test_gltf *gltf =
        gltf_create("{'nodes': [], 'animations': [{'channels': [], 'samplers': []}]}");
    int turns = gltf_add(gltf, "VEC4", 0, 0, 0, 1, 0, 0.8F, 0, 0.6F, 0.6F, 0, 0, 0.8F);
    int places = gltf_add(gltf, "VEC3", 0, 0, 0, 1, 2, 3, 0, 1, 0);
    for (int node = 0; node < 14; node++) {
        float late = stagger * (float)node;
        int times = gltf_add(gltf, "SCALAR", late, 0.25F + late, 0.5F + late);
        gltf_set(gltf, "nodes/-", "{}");
        gltf_animate(gltf, 0, node, node % 4 ? "rotation" : "translation", "LINEAR", times,
                     node % 4 ? turns : places);
    }
    return gltf;
}

static test_gltf *strip_and_fan(void) {
    test_gltf *gltf = gltf_create(
        "{'nodes': [{'mesh': 0, 'camera': 0}, {'mesh': 0}],"
        " 'cameras': [{'type': 'orthographic',"
        "  'orthographic': {'xmag': 2, 'ymag': 1, 'znear': 0.1, 'zfar': 9}}],"
        " 'meshes': [{'primitives': [{'mode': 5, 'attributes': {'POSITION': 0, 'NORMAL': 0}},"
        "  {'mode': 6, 'attributes': {'POSITION': 0}}]}]}");
    gltf_add(gltf, "VEC3", 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    return gltf;
}

static size_t number_of(const test_gltf *gltf, const char *list, int index, const char *member) {
    const json_t *item = json_array_get(json_object_get(gltf->root, list), (size_t)index);
    return (size_t)json_number_value(json_object_get(item, member));
}

/* Makes an accessor's view a compressed one. */
static void compress(test_gltf *gltf, int accessor, const char *mode, const char *filter,
                     size_t count, size_t stride) {
    int view = (int)number_of(gltf, "accessors", accessor, "bufferView");
    const uint8_t *plain = gltf->data + number_of(gltf, "bufferViews", view, "byteOffset");

    static const unsigned triangle[] = {0, 1, 2};
    uint8_t packed[1024];
    size_t size = !strcmp(mode, "TRIANGLES")
                      ? meshopt_encodeIndexBuffer(packed, sizeof packed, triangle, 3)
                  : !strcmp(mode, "INDICES")
                      ? meshopt_encodeIndexSequence(packed, sizeof packed, triangle, 3)
                      : meshopt_encodeVertexBuffer(packed, sizeof packed, plain, count, stride);
    size_t offset = number_of(gltf, "bufferViews", gltf_add_view(gltf, packed, size), "byteOffset");

    char path[64];
    snprintf(path, sizeof path, "bufferViews/%d/extensions", view);
    gltf_set(gltf, path,
             "{'EXT_meshopt_compression': {'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu,"
             " 'mode': '%s', 'filter': '%s', 'count': %zu, 'byteStride': %zu}}",
             offset, size, mode, filter, count, stride);
    gltf_set(gltf, "extensionsRequired", "['EXT_meshopt_compression']");
}

static test_gltf *compressed_character(const char *index_mode, const char *filter) {
    test_gltf *gltf = gltf_create_character();
    compress(gltf, 0, "ATTRIBUTES", filter, 3, 12);
    compress(gltf, 1, index_mode, "NONE", 3, 2);
    return gltf;
}

static test_gltf *compressed_turn(const char *filter) {
    test_gltf *gltf = turning_node((gltf_encoding){GLTF_I16, true}, "LINEAR");
    compress(gltf, 1, "ATTRIBUTES", filter, 2, 8);
    return gltf;
}

static test_gltf *later_meshopt(void) {
    test_gltf *gltf = gltf_create_character();
    compress(gltf, 0, "ATTRIBUTES", "COLOR", 3, 12);
    json_t *view = json_array_get(json_object_get(gltf->root, "bufferViews"), 0);
    json_t *extensions = json_object_get(view, "extensions");
    json_object_set(extensions, "KHR_meshopt_compression",
                    json_object_get(extensions, "EXT_meshopt_compression"));
    json_object_del(extensions, "EXT_meshopt_compression");
    gltf_set(gltf, "buffers/-", "{'byteLength': 36}");
    gltf_set(gltf, "bufferViews/0/buffer", "1");
    return gltf;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    add(seed, "character", gltf_create_character());
    add(seed, "strip_and_fan", strip_and_fan());
    add(seed, "baked", many_tracks(0));
    add(seed, "staggered", many_tracks(0.013F));
    add(seed, "strided", turning_node((gltf_encoding){GLTF_I8, true, .gap = 4}, "STEP"));
    add(seed, "sparse",
        turning_node((gltf_encoding){GLTF_F32, .storage = SPARSE_OVER_VIEW}, "LINEAR"));
    add(seed, "meshopt_triangles", compressed_character("TRIANGLES", "NONE"));
    add(seed, "meshopt_indices", compressed_character("INDICES", "EXPONENTIAL"));
    add(seed, "meshopt_quaternion", compressed_turn("QUATERNION"));
    add(seed, "meshopt_octahedral", compressed_turn("OCTAHEDRAL"));
    add(seed, "meshopt_khr", later_meshopt());
    add(seed, "level", gltf_create_level());
    add(seed, "vrm_0", gltf_create_vrm(0));
    add(seed, "vrm_1", gltf_create_vrm(1));
}
