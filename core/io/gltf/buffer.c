/* Buffers, and the views into them. */
#include "io/gltf/accessor.h"
#include "io/uri.h"

#include <inttypes.h>

enum { LONGEST_STRIDE = 252 };

/* A buffer with no source keeps NULL data, which is a fault only if a view reads it. */
static bool read_buffer(rtk_gltf *gltf, uint32_t index, rtk_bytes *out) {
    const json_t *buffer = rtk_gltf_get(gltf, "buffers", index);
    uint64_t length = rtk_gltf_size(gltf, buffer, "byteLength", 0);
    const char *uri = rtk_gltf_text(gltf, buffer, "uri");
    if (!rtk_gltf_require(gltf, buffer, "byteLength") ||
        !rtk_gltf_limit(gltf, buffer, "byteLength", length, RTK_MAX_FILE_BYTES, "bytes"))
        return false;

    /* It is there only for readers that cannot decompress. */
    if (rtk_gltf_flag(gltf, rtk_gltf_extension(gltf, buffer, "EXT_meshopt_compression"),
                      "fallback"))
        return true;

    rtk_error cause;
    if (uri && rtk_uri_read(gltf->draft, uri, out, &cause) != RTK_OK)
        return rtk_gltf_fail_with(gltf, buffer, "uri", &cause);
    if (uri && !rtk_gltf_charge(gltf, buffer, out->size))
        return false;
    if (!uri && index == 0)
        *out = gltf->binary_chunk;
    if (out->data && out->size < length)
        return rtk_gltf_fail(gltf, buffer, "byteLength",
                             "is %" PRIu64 ", but the data is truncated at %zu bytes", length,
                             out->size);
    out->size = (size_t)length;
    return true;
}

static bool read_range(rtk_gltf *gltf, const json_t *view, const rtk_bytes *buffers,
                       rtk_bytes *out) {
    int32_t buffer = rtk_gltf_index(gltf, view, "buffer", "buffers");
    uint64_t offset = rtk_gltf_size(gltf, view, "byteOffset", 0);
    uint64_t length = rtk_gltf_size(gltf, view, "byteLength", 0);
    if (!rtk_gltf_require(gltf, view, "buffer") || !rtk_gltf_require(gltf, view, "byteLength"))
        return false;
    if (!buffers[buffer].data)
        return rtk_gltf_fail(gltf, rtk_gltf_get(gltf, "buffers", buffer), "uri",
                             "is missing, and no binary chunk stands in for it");
    if (offset + length > buffers[buffer].size)
        return rtk_gltf_fail(gltf, view, NULL,
                             "it ends at byte %" PRIu64 ", past the %zu bytes of buffers[%d]",
                             offset + length, buffers[buffer].size, buffer);
    *out = (rtk_bytes){buffers[buffer].data + offset, (size_t)length};
    return true;
}

/* The later extension may need a newer library than ours, so its plain copy is preferred. */
static const json_t *compression_of(rtk_gltf *gltf, const json_t *view, const rtk_bytes *buffers) {
    const json_t *later = rtk_gltf_extension(gltf, view, "KHR_meshopt_compression");
    int32_t plain = later ? rtk_gltf_index(gltf, view, "buffer", "buffers") : RTK_NO_INDEX;
    if (later && (plain == RTK_NO_INDEX || !buffers[plain].data))
        return later;
    return rtk_gltf_extension(gltf, view, "EXT_meshopt_compression");
}

static bool read_view(rtk_gltf *gltf, const json_t *view, const rtk_bytes *buffers,
                      rtk_gltf_view *out) {
    const json_t *compressed = compression_of(gltf, view, buffers);
    uint64_t stride = rtk_gltf_size(gltf, view, "byteStride", 0);
    if (!read_range(gltf, compressed ? compressed : view, buffers, &out->bytes))
        return false;
    if (stride > LONGEST_STRIDE)
        return rtk_gltf_fail(gltf, view, "byteStride", "is %" PRIu64 ", but glTF allows only %d",
                             stride, LONGEST_STRIDE);
    out->stride = (size_t)stride;
    return !compressed || rtk_gltf_decompress(gltf, compressed, &out->bytes);
}

bool rtk_gltf_read_views(rtk_gltf *gltf) {
    uint32_t buffer_count = rtk_gltf_count(gltf, "buffers");
    uint32_t view_count = rtk_gltf_count(gltf, "bufferViews");
    rtk_bytes *buffers = rtk_gltf_new(gltf, rtk_bytes, buffer_count);
    gltf->views = rtk_gltf_new(gltf, rtk_gltf_view, view_count);
    for (uint32_t i = 0; i < buffer_count && rtk_gltf_ok(gltf); i++)
        read_buffer(gltf, i, &buffers[i]);
    for (uint32_t i = 0; i < view_count && rtk_gltf_ok(gltf); i++)
        read_view(gltf, rtk_gltf_get(gltf, "bufferViews", i), buffers, &gltf->views[i]);
    return rtk_gltf_ok(gltf);
}
