#include "io/export/glb.h"

#include "base/scalar.h"

#include <string.h>

bool rtk_glb_check(rtk_glb *glb, bool ok) {
    if (!ok && glb->status == RTK_OK)
        glb->status = RTK_NO_MEMORY;
    return ok;
}

void rtk_glb_open(rtk_glb *glb, const rtk_allocator *allocator) {
    *glb = (rtk_glb){.allocator = allocator ? *allocator : (rtk_allocator){0}};
    glb->root = json_pack("{s{ssss+}sis[{}]}", "asset", "version", "2.0", "generator", "Retake ",
                          rtk_version(), "scene", 0, "scenes");
    rtk_glb_check(glb, glb->root != NULL);
}

void rtk_glb_close(rtk_glb *glb) {
    json_decref(glb->root);
    rtk_array_free(&glb->allocator, &glb->binary);
    rtk_map_free(&glb->allocator, &glb->shared);
}

void rtk_glb_set(rtk_glb *glb, json_t *owner, const char *key, json_t *value) {
    rtk_glb_check(glb, json_object_set_new(owner, key, value) == 0);
}

int32_t rtk_glb_append(rtk_glb *glb, json_t *owner, const char *key, json_t *value) {
    if (!json_object_get(owner, key))
        rtk_glb_set(glb, owner, key, json_array());
    json_t *list = json_object_get(owner, key);
    rtk_glb_check(glb, json_array_append_new(list, value) == 0);
    return (int32_t)json_array_size(list) - 1;
}

json_t *rtk_glb_floats(rtk_glb *glb, const void *floats, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        rtk_glb_check(glb, json_array_append_new(list, json_real(((const float *)floats)[i])) == 0);
    return list;
}

json_t *rtk_json_text(const rtk_allocator *allocator, const char *text) {
    json_t *string = json_string(text);
    char *plain = string ? NULL : rtk_allocate(allocator, strlen(text) + 1, 1);
    for (size_t i = 0; plain && text[i]; i++)
        plain[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
    string = string ? string : json_string(plain);
    rtk_free(allocator, plain);
    return string;
}

json_t *rtk_glb_named(rtk_glb *glb, const char *name) {
    json_t *object = json_object();
    if (name && *name)
        rtk_glb_set(glb, object, "name", rtk_json_text(&glb->allocator, name));
    return object;
}

int32_t rtk_glb_view(rtk_glb *glb, const void *bytes, size_t size, rtk_glb_use use) {
    size_t start = glb->binary.count, end = rtk_align_up(start + size, 4);
    if (end > RTK_MAX_FILE_BYTES)
        glb->status = RTK_LIMIT;
    if (glb->status != RTK_OK ||
        !rtk_glb_check(glb, rtk_array_reserve(&glb->allocator, &glb->binary, end)))
        return RTK_NO_INDEX;
    memset(glb->binary.items + start, 0, end - start);
    memcpy(glb->binary.items + start, bytes, size);
    glb->binary.count = end;
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength",
                             (json_int_t)size);
    if (use != RTK_GLB_OTHER)
        rtk_glb_set(glb, view, "target", json_integer(use));
    return rtk_glb_append(glb, glb->root, "bufferViews", view);
}

static void add_bounds(rtk_glb *glb, json_t *accessor, rtk_glb_array array) {
    const float *floats = array.items;
    float least[4] = {0}, most[4] = {0};
    for (size_t i = 0; i < (size_t)array.count * array.width; i++) {
        size_t axis = i % array.width;
        least[axis] = i == axis ? floats[i] : rtk_minf(least[axis], floats[i]);
        most[axis] = i == axis ? floats[i] : rtk_maxf(most[axis], floats[i]);
    }
    rtk_glb_set(glb, accessor, "min", rtk_glb_floats(glb, least, array.width));
    rtk_glb_set(glb, accessor, "max", rtk_glb_floats(glb, most, array.width));
}

int32_t rtk_glb_accessor(rtk_glb *glb, rtk_glb_array array) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    if (!rtk_glb_check(glb, array.items != NULL))
        return RTK_NO_INDEX;
    size_t size = (size_t)array.count * array.width * (array.component == RTK_GLTF_U16 ? 2 : 4);
    int32_t view = rtk_glb_view(glb, array.items, size, array.use);
    json_t *accessor = json_pack("{sisisIss}", "bufferView", view, "componentType", array.component,
                                 "count", (json_int_t)array.count, "type", types[array.width]);
    if (array.bounded)
        add_bounds(glb, accessor, array);
    return rtk_glb_append(glb, glb->root, "accessors", accessor);
}

json_t *rtk_glb_node(const rtk_glb *glb, int32_t node) {
    return json_array_get(json_object_get(glb->root, "nodes"), (size_t)node);
}

int32_t rtk_glb_add_node(rtk_glb *glb, const char *name) {
    return rtk_glb_append(glb, glb->root, "nodes", rtk_glb_named(glb, name));
}

void rtk_glb_attach(rtk_glb *glb, int32_t node, int32_t parent) {
    json_t *scene = json_array_get(json_object_get(glb->root, "scenes"), 0);
    if (parent == RTK_NO_INDEX)
        rtk_glb_append(glb, scene, "nodes", json_integer(node));
    else
        rtk_glb_append(glb, rtk_glb_node(glb, parent), "children", json_integer(node));
}

rtk_status rtk_glb_error(const rtk_glb *glb, rtk_error *error) {
    if (glb->status == RTK_LIMIT)
        return rtk_fail(error, RTK_LIMIT, "the export is past the limit of 2 GiB for a file");
    return glb->status == RTK_OK ? RTK_OK : rtk_out_of_memory(error);
}

static void put_words(uint8_t *out, const size_t *words, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        out[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
}

static rtk_status write_chunks(const char *path, rtk_bytes json, rtk_bytes binary,
                               rtk_error *error) {
    enum { MAGIC = 0x46546C67, JSON = 0x4E4F534A, BINARY = 0x004E4942 };
    uint8_t header[20], binary_header[8];
    size_t total = sizeof header + json.size + (binary.size ? 8 + binary.size : 0);
    put_words(header, (size_t[]){MAGIC, 2, total, json.size, JSON}, 5);
    put_words(binary_header, (size_t[]){binary.size, BINARY}, 2);
    rtk_bytes parts[] = {{header, sizeof header}, json, {binary_header, 8}, binary};
    return rtk_file_write(path, parts, binary.size ? 4 : 2, error);
}

rtk_status rtk_glb_save(rtk_glb *glb, const char *path, rtk_error *error) {
    if (glb->binary.count)
        rtk_glb_set(glb, glb->root, "buffers",
                    json_pack("[{sI}]", "byteLength", (json_int_t)glb->binary.count));
    /* Nine digits give back any float. */
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
    size_t length = json_dumpb(glb->root, NULL, 0, flags), padded = rtk_align_up(length, 4);
    if (padded + glb->binary.count > RTK_MAX_FILE_BYTES)
        glb->status = RTK_LIMIT;
    rtk_glb_check(glb, length > 0);
    RTK_TRY(rtk_glb_error(glb, error));
    char *text = rtk_allocate(&glb->allocator, padded, 1);
    bool ok = text && json_dumpb(glb->root, memset(text, ' ', padded), length, flags) == length;
    rtk_status status = ok ? write_chunks(path, (rtk_bytes){(uint8_t *)text, padded},
                                          (rtk_bytes){glb->binary.items, glb->binary.count}, error)
                           : rtk_out_of_memory(error);
    rtk_free(&glb->allocator, text);
    return status;
}
