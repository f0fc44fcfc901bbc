/* From a file's bytes to its JSON: the .glb container and the version. */
#include "io/gltf/document.h"
#include "io/text.h"

#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    CHUNK_JSON = 0x4E4F534A,
    CHUNK_BINARY = 0x004E4942,
    /* Roughly what jansson takes for each. */
    BYTES_PER_CONTAINER = 256,
    BYTES_PER_VALUE = 64,
};

static bool split_chunks(rtk_gltf *gltf, rtk_bytes file, rtk_bytes *json) {
    if (file.size < GLB_HEADER_BYTES)
        return rtk_gltf_fail(gltf, NULL, NULL, "byte %zu: truncated in the GLB header", file.size);
    uint32_t version = rtk_read_u32(file.data + 4);
    size_t length = rtk_read_u32(file.data + 8);
    if (version != 2)
        return rtk_gltf_fail(gltf, NULL, NULL, "byte 4: GLB version %u is not supported, only 2",
                             version);
    if (length > file.size)
        return rtk_gltf_fail(gltf, NULL, NULL, "byte %zu: truncated: the header gives %zu bytes",
                             file.size, length);

    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        rtk_bytes chunk = {file.data + at + CHUNK_HEADER_BYTES, rtk_read_u32(file.data + at)};
        uint32_t type = rtk_read_u32(file.data + at + 4);
        if (chunk.size > length - at - CHUNK_HEADER_BYTES)
            return rtk_gltf_fail(gltf, NULL, NULL,
                                 "byte %zu: truncated: a chunk of %zu bytes runs past the end", at,
                                 chunk.size);
        if (at == GLB_HEADER_BYTES && type == CHUNK_JSON)
            *json = chunk;
        else if (type == CHUNK_BINARY && !gltf->binary_chunk.data)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return json->data || rtk_gltf_fail(gltf, NULL, NULL, "byte 12: expected the JSON chunk");
}

/* jansson has one allocator for the whole process, so its share is estimated before it parses. */
static uint64_t parsed_size(rtk_bytes text) {
    uint64_t size = text.size;
    bool quoted = false;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = text.data[i];
        if (c == '"')
            quoted = !quoted;
        else if (quoted)
            i += c == '\\';
        else if (c == '{' || c == '[')
            size += BYTES_PER_CONTAINER;
        else if (c == ',' || c == ':')
            size += BYTES_PER_VALUE;
    }
    return size;
}

static bool parse(rtk_gltf *gltf, rtk_bytes text) {
    if (!rtk_text_to_utf8(&gltf->draft->arena, &text))
        return rtk_gltf_fail_with(gltf, NULL, NULL, &(rtk_error){RTK_NO_MEMORY, "out of memory"});
    if (rtk_text_starts(text, "\xEF\xBB\xBF"))
        text = (rtk_bytes){text.data + 3, text.size - 3};
    /* Some exporters pad the chunk with zeros, not spaces. */
    while (text.size && !text.data[text.size - 1])
        text.size--;
    if (!rtk_gltf_charge(gltf, NULL, parsed_size(text)))
        return false;

    json_error_t problem = {0};
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL, &problem);
    if (gltf->root)
        return json_is_object(gltf->root) ||
               rtk_gltf_fail(gltf, NULL, NULL, "line 1: not glTF: expected a JSON object");
    /* jansson leaves no text for most of its failed allocations. */
    if (!problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
        return rtk_gltf_fail_with(gltf, NULL, NULL, &(rtk_error){RTK_NO_MEMORY, "out of memory"});
    return rtk_gltf_fail(gltf, NULL, NULL, "line %d, column %d: not valid glTF JSON: %s",
                         problem.line, problem.column, problem.text);
}

/* Any 2.x is readable as 2.0, unless its minVersion says otherwise. */
static bool check_version(rtk_gltf *gltf) {
    const json_t *asset = rtk_gltf_object(gltf, gltf->root, "asset");
    const char *version = rtk_gltf_text(gltf, asset, "version");
    const char *least = rtk_gltf_text(gltf, asset, "minVersion");
    if (!rtk_gltf_require(gltf, gltf->root, "asset") || !rtk_gltf_require(gltf, asset, "version"))
        return false;
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return rtk_gltf_fail(gltf, asset, "version", "glTF %.20s is not supported, only 2.0",
                             version);
    if (least && strcmp(least, "2.0") != 0)
        return rtk_gltf_fail(gltf, asset, "minVersion", "glTF %.20s is not supported, only 2.0",
                             least);
    return true;
}

bool rtk_gltf_open(rtk_gltf *gltf, rtk_bytes file) {
    rtk_bytes json = {0};
    if (!rtk_text_starts(file, "glTF"))
        json = file;
    else if (!split_chunks(gltf, file, &json))
        return false;
    return parse(gltf, json) && check_version(gltf) && rtk_gltf_check_extensions(gltf);
}

void rtk_gltf_close(rtk_gltf *gltf) {
    json_decref(gltf->root);
    gltf->root = NULL;
}
