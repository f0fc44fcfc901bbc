#include "support/gltf_file.h"

#include <stdio.h>
#include <stdlib.h>

static json_t *parse(const char *quoted) {
    char *text = strdup(quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    free(text);
    if (!value)
        ck_abort_msg("not JSON: %s", quoted);
    return value;
}

test_gltf *gltf_create(const char *members) {
    test_gltf *gltf = calloc(1, sizeof *gltf);
    gltf->root = parse("{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': 0}], 'nodes': [],"
                       " 'bufferViews': [], 'accessors': [], 'animations': []}");
    json_object_update_new(gltf->root, parse(members));
    return gltf;
}

void gltf_destroy(test_gltf *gltf) {
    json_decref(gltf->root);
    free(gltf);
}

static size_t position(const char *step) {
    return strtoul(step, NULL, 10);
}

void gltf_set(test_gltf *gltf, const char *path, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    json_t *at = gltf->root;
    const char *step = path;
    for (const char *slash; (slash = strchr(step, '/')); step = slash + 1)
        at = json_is_array(at) ? json_array_get(at, position(step))
                               : json_object_getn(at, step, (size_t)(slash - step));
    int failed;
    if (!text[0])
        failed = json_object_del(at, step);
    else if (!json_is_array(at))
        failed = json_object_set_new(at, step, parse(text));
    else if (step[0] == '-')
        failed = json_array_append_new(at, parse(text));
    else
        failed = json_array_set_new(at, position(step), parse(text));
    if (failed)
        ck_abort_msg("nothing at %s", path);
}

static int last_of(const json_t *owner, const char *key) {
    return (int)json_array_size(json_object_get(owner, key)) - 1;
}

int gltf_add_view(test_gltf *gltf, const void *bytes, size_t size) {
    if (gltf->size + size + 3 > sizeof gltf->data)
        ck_abort_msg("the buffer is full");
    gltf_set(gltf, "bufferViews/-", "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}",
             gltf->size, size);
    memcpy(gltf->data + gltf->size, bytes, size);
    gltf->size += (size + 3) / 4 * 4;
    gltf_set(gltf, "buffers/0/byteLength", "%zu", gltf->size);
    return last_of(gltf->root, "bufferViews");
}

static uint8_t *put(uint8_t *at, uint32_t bits, size_t size) {
    for (size_t i = 0; i < size; i++)
        *at++ = (uint8_t)(bits >> 8 * i);
    return at;
}

static uint8_t *put_element(uint8_t *at, const float *numbers, size_t width, gltf_encoding as) {
    static const double largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    size_t size = as.component <= GLTF_U8 ? 1 : as.component <= GLTF_U16 ? 2 : 4;
    for (size_t i = 0; i < width; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        if (as.component != GLTF_F32)
            bits = (uint32_t)llround(numbers[i] *
                                     (as.normalized ? largest[as.component - GLTF_I8] : 1));
        at = put(at, bits, size);
    }
    return at;
}

static bool is_sparse(gltf_encoding encoding, size_t element) {
    return encoding.storage == SPARSE_OVER_ZEROS ||
           (encoding.storage == SPARSE_OVER_VIEW && element % 2 == 0);
}

static int add_dense(test_gltf *gltf, const float *numbers, size_t width, size_t count,
                     gltf_encoding encoding) {
    static const float wrong[16] = {1, 1, 1, 1};
    uint8_t bytes[8192], *at = bytes;
    memset(bytes, 0xFF, sizeof bytes);
    for (size_t i = 0; i < count; i++)
        at = put_element(at + encoding.gap, is_sparse(encoding, i) ? wrong : numbers + i * width,
                         width, encoding);
    size_t size = (size_t)(at - bytes);
    int view = gltf_add_view(gltf, bytes, size);
    char path[64];
    snprintf(path, sizeof path, "bufferViews/%d/byteStride", view);
    if (encoding.gap && count)
        gltf_set(gltf, path, "%zu", size / count);
    return view;
}

static void add_sparse(test_gltf *gltf, const char *path, const float *numbers, size_t width,
                       size_t count, gltf_encoding encoding) {
    uint8_t indices[1024], values[8192], *index = indices, *value = values;
    for (size_t i = 0; i < count; i++) {
        if (is_sparse(encoding, i)) {
            index = put(index, (uint32_t)i, 2);
            value = put_element(value, numbers + i * width, width, encoding);
        }
    }
    int index_view = gltf_add_view(gltf, indices, (size_t)(index - indices));
    int value_view = gltf_add_view(gltf, values, (size_t)(value - values));
    gltf_set(gltf, path,
             "{'count': %td, 'indices': {'bufferView': %d, 'componentType': %d},"
             " 'values': {'bufferView': %d}}",
             (index - indices) / 2, index_view, GLTF_U16, value_view);
}

int gltf_add_encoded(test_gltf *gltf, const char *type, const float *numbers, size_t count,
                     gltf_encoding encoding) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    gltf_set(gltf, "accessors/-",
             "{'type': '%s', 'count': %zu, 'componentType': %d, 'normalized': %s,"
             " 'byteOffset': %zu}",
             type, count / width, encoding.component, encoding.normalized ? "true" : "false",
             encoding.gap);
    int accessor = last_of(gltf->root, "accessors");
    char path[64];
    snprintf(path, sizeof path, "accessors/%d/bufferView", accessor);
    if (encoding.storage != SPARSE_OVER_ZEROS)
        gltf_set(gltf, path, "%d", add_dense(gltf, numbers, width, count / width, encoding));
    snprintf(path, sizeof path, "accessors/%d/sparse", accessor);
    if (encoding.storage != DENSE)
        add_sparse(gltf, path, numbers, width, count / width, encoding);
    return accessor;
}

void gltf_animate(test_gltf *gltf, int animation, int node, const char *path,
                  const char *interpolation, int input, int output) {
    const json_t *json = json_array_get(json_object_get(gltf->root, "animations"), animation);
    char list[64];
    snprintf(list, sizeof list, "animations/%d/samplers/-", animation);
    gltf_set(gltf, list, "{'input': %d, 'output': %d, 'interpolation': '%s'}", input, output,
             interpolation);
    snprintf(list, sizeof list, "animations/%d/channels/-", animation);
    gltf_set(gltf, list, "{'sampler': %d, 'target': {'node': %d, 'path': '%s'}}",
             last_of(json, "samplers"), node, path);
}

test_gltf *gltf_create_character(void) {
    test_gltf *gltf = gltf_create(
        "{'scene': 0, 'scenes': [{'nodes': [0]}],"
        " 'nodes': [{'name': 'root', 'children': [1, 2, 3]},"
        "  {'name': 'bone', 'translation': [0, 1, 0]}, {'name': 'body', 'mesh': 0, 'skin': 0},"
        "  {'name': 'eye', 'camera': 0, 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,5,1]}],"
        " 'meshes': [{'name': 'skin', 'weights': [0.25], 'extras': {'targetNames': ['smile']},"
        "  'primitives': [{'indices': 1, 'material': 0, 'targets': [{'POSITION': 5}], 'attributes':"
        "   {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'TEXCOORD_0': 4}}]}],"
        " 'skins': [{'joints': [0, 1], 'inverseBindMatrices': 6}],"
        " 'materials': [{'doubleSided': true, 'pbrMetallicRoughness':"
        "  {'baseColorFactor': [1, 0.5, 0.25, 1], 'baseColorTexture': {'index': 0}}}],"
        " 'textures': [{'source': 0}], 'images': [{'uri': 'data:image/png;base64,iVBORw0KGgo='}],"
        " 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.5, 'znear': 0.1}}],"
        " 'animations': [{'name': 'wave', 'channels': [], 'samplers': []}]}");
    gltf_add(gltf, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    gltf_add_as(gltf, "SCALAR", GLTF_U16, 0, 1, 2);
    gltf_add_as(gltf, "VEC4", GLTF_U8, 0, 0, 0, 0, 0, 1, 0, 0, 1, 99, 0, 0);
    gltf_add(gltf, "VEC4", 1, 0, 0, 0, 3, 1, 0, 0, 1, 0, 0, 0);
    gltf_add(gltf, "VEC2", 0, 0, 1, 0, 0, 1);
    gltf_add(gltf, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 2);
    gltf_add(gltf, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* root */
             1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1);
    int times = gltf_add(gltf, "SCALAR", 0, 2);
    int places = gltf_add(gltf, "VEC3", 9, 9, 9, 0, 1, 0, 4, 0, 0, 0, 0, 0, 0, 3, 0, 9, 9, 9);
    int weights = gltf_add_encoded(gltf, "SCALAR", (const float[]){0, 1}, 2,
                                   (gltf_encoding){GLTF_F32, .storage = SPARSE_OVER_ZEROS});
    gltf_animate(gltf, 0, 1, "translation", "CUBICSPLINE", times, places);
    gltf_animate(gltf, 0, 2, "weights", "LINEAR", times, weights);
    return gltf;
}

uint8_t *gltf_to_binary(const test_gltf *gltf, size_t *size) {
    size_t length = json_dumpb(gltf->root, NULL, 0, JSON_COMPACT), padded = (length + 3) / 4 * 4;
    *size = 28 + padded + gltf->size;
    uint8_t *file = memset(malloc(*size), ' ', *size);
    const uint32_t header[] = {0x46546C67, 2, (uint32_t)*size, (uint32_t)padded, 0x4E4F534A};
    uint8_t *at = file;
    for (size_t i = 0; i < RTK_COUNT(header); i++)
        at = put(at, header[i], 4);
    json_dumpb(gltf->root, (char *)at, length, JSON_COMPACT);
    at = put(put(at + padded, (uint32_t)gltf->size, 4), 0x004E4942, 4);
    memcpy(at, gltf->data, gltf->size);
    return file;
}

static json_t *data_uri(const test_gltf *gltf) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = calloc(gltf->size * 2 + 64, 1);
    char *at = stpcpy(text, "data:application/octet-stream;base64,");
    for (size_t i = 0; i < gltf->size; i += 3) {
        uint32_t bits = gltf->data[i] << 16 | gltf->data[i + 1] << 8 | gltf->data[i + 2];
        for (size_t digit = 0; digit < 4; digit++)
            *at++ = i + digit <= gltf->size ? digits[bits >> (18 - 6 * digit) & 63] : '=';
    }
    json_t *uri = json_string(text);
    free(text);
    return uri;
}

char *gltf_to_text(const test_gltf *gltf) {
    json_t *root = json_deep_copy(gltf->root);
    json_t *buffer = json_array_get(json_object_get(root, "buffers"), 0);
    if (!json_object_get(buffer, "uri"))
        json_object_set_new(buffer, "uri", data_uri(gltf));
    char *text = json_dumps(root, JSON_INDENT(1));
    json_decref(root);
    return text;
}

rtk_status import_bytes(const void *bytes, size_t size, rtk_model **out, rtk_error *error) {
    rtk_import_def def = rtk_import_default();
    def.path = "test.glb";
    def.bytes = bytes;
    def.size = size;
    return rtk_model_import(NULL, &def, out, error);
}

rtk_status gltf_try_import(const test_gltf *gltf, rtk_model **out, rtk_error *error) {
    size_t size;
    uint8_t *file = gltf_to_binary(gltf, &size);
    rtk_status status = import_bytes(file, size, out, error);
    free(file);
    return status;
}

rtk_model *gltf_finish(test_gltf *gltf) {
    rtk_model *model = NULL;
    rtk_error error;
    ck_assert_msg(gltf_try_import(gltf, &model, &error) == RTK_OK, "%s", error.message);
    gltf_destroy(gltf);
    return model;
}
