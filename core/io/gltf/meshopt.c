/* EXT_ and KHR_meshopt_compression: views that are decoded, through meshoptimizer. */
#include "io/gltf/accessor.h"
#include "io/library.h"

#ifdef RTK_NO_MESHOPT

bool rtk_gltf_decompress(rtk_gltf *gltf, const json_t *json, rtk_bytes *bytes) {
    (void)bytes;
    rtk_error cause;
    rtk_error_set(&cause, RTK_IO, "it needs meshoptimizer: build Retake with -DRETAKE_MESHOPT=ON");
    return rtk_gltf_fail_with(gltf, json, NULL, &cause);
}

#else

#include <meshoptimizer.h>

#include <inttypes.h>
#include <string.h>

typedef struct decoders {
    RTK_IMPORTED(meshopt_decodeVertexBuffer);
    RTK_IMPORTED(meshopt_decodeIndexBuffer);
    RTK_IMPORTED(meshopt_decodeIndexSequence);
    RTK_IMPORTED(meshopt_decodeFilterOct);
    RTK_IMPORTED(meshopt_decodeFilterQuat);
    RTK_IMPORTED(meshopt_decodeFilterExp);
} decoders;

static rtk_status load(decoders *call, rtk_error *error) {
#ifdef RTK_MESHOPT_LIBRARY
    static const rtk_symbol symbols[] = {
        RTK_SYMBOL(decoders, meshopt_decodeVertexBuffer),
        RTK_SYMBOL(decoders, meshopt_decodeIndexBuffer),
        RTK_SYMBOL(decoders, meshopt_decodeIndexSequence),
        RTK_SYMBOL(decoders, meshopt_decodeFilterOct),
        RTK_SYMBOL(decoders, meshopt_decodeFilterQuat),
        RTK_SYMBOL(decoders, meshopt_decodeFilterExp),
    };
    return rtk_library_load(RTK_MESHOPT_LIBRARY, symbols, RTK_COUNT(symbols), call, error);
#else
    /* A static library is linked, since it cannot be opened. */
    (void)error;
    *call = (decoders){meshopt_decodeVertexBuffer,  meshopt_decodeIndexBuffer,
                       meshopt_decodeIndexSequence, meshopt_decodeFilterOct,
                       meshopt_decodeFilterQuat,    meshopt_decodeFilterExp};
    return RTK_OK;
#endif
}

enum { LONGEST_ELEMENT = 256, BEST_RATIO = 1024, VERTEX_CODEC_1 = 0xA1 };

typedef struct recipe {
    uint64_t count, stride;
    RTK_TYPE_OF(meshopt_decodeVertexBuffer) * decode;
    RTK_TYPE_OF(meshopt_decodeFilterOct) * filter; /* Or NULL. */
} recipe;

/* The library asserts these rules of the extension, so they are checked before it is called. */
static bool choose_mode(rtk_gltf *gltf, const json_t *json, const decoders *call, recipe *how) {
    const char *mode = rtk_gltf_text(gltf, json, "mode");
    if (!rtk_gltf_require(gltf, json, "mode"))
        return false;
    bool fits = how->stride == 2 || how->stride == 4;
    if (!strcmp(mode, "ATTRIBUTES")) {
        how->decode = call->meshopt_decodeVertexBuffer;
        fits = how->stride && how->stride % 4 == 0 && how->stride <= LONGEST_ELEMENT;
    } else if (!strcmp(mode, "TRIANGLES")) {
        how->decode = call->meshopt_decodeIndexBuffer;
        fits = fits && how->count % 3 == 0;
    } else if (!strcmp(mode, "INDICES")) {
        how->decode = call->meshopt_decodeIndexSequence;
    } else {
        return rtk_gltf_fail(gltf, json, "mode", "\"%.40s\" is unknown", mode);
    }
    return fits || rtk_gltf_fail(gltf, json, "mode",
                                 "%s cannot be %" PRIu64 " elements of %" PRIu64 " bytes", mode,
                                 how->count, how->stride);
}

static bool choose_filter(rtk_gltf *gltf, const json_t *json, const decoders *call, recipe *how) {
    const char *filter = rtk_gltf_text(gltf, json, "filter");
    /* A model keeps no vertex colours, so their filter need not be undone. */
    if (!filter || !strcmp(filter, "NONE") || !strcmp(filter, "COLOR"))
        return rtk_gltf_ok(gltf);
    bool fits = how->stride % 4 == 0;
    if (!strcmp(filter, "OCTAHEDRAL")) {
        how->filter = call->meshopt_decodeFilterOct;
        fits = how->stride == 4 || how->stride == 8;
    } else if (!strcmp(filter, "QUATERNION")) {
        how->filter = call->meshopt_decodeFilterQuat;
        fits = how->stride == 8;
    } else if (!strcmp(filter, "EXPONENTIAL")) {
        how->filter = call->meshopt_decodeFilterExp;
    } else {
        return rtk_gltf_fail(gltf, json, "filter", "\"%.40s\" is unknown", filter);
    }
    return fits || rtk_gltf_fail(gltf, json, "filter", "%s cannot take a byteStride of %" PRIu64,
                                 filter, how->stride);
}

bool rtk_gltf_decompress(rtk_gltf *gltf, const json_t *json, rtk_bytes *bytes) {
    decoders call;
    rtk_error cause;
    if (load(&call, &cause) != RTK_OK)
        return rtk_gltf_fail_with(gltf, json, NULL, &cause);
    recipe how = {.count = rtk_gltf_size(gltf, json, "count", 0)};
    how.stride = rtk_gltf_size(gltf, json, "byteStride", 0);
    if (!rtk_gltf_require(gltf, json, "count") || !rtk_gltf_require(gltf, json, "byteStride") ||
        !choose_mode(gltf, json, &call, &how) || !choose_filter(gltf, json, &call, &how))
        return false;
    if (MESHOPTIMIZER_VERSION < 230 && bytes->size && bytes->data[0] == VERTEX_CODEC_1) {
        rtk_error_set(&cause, RTK_IO,
                      "its vertex codec is version 1, which needs meshoptimizer 0.23 or later, and "
                      "Retake was built with 0.%d; pack it again with gltfpack -cc",
                      MESHOPTIMIZER_VERSION / 10);
        return rtk_gltf_fail_with(gltf, json, NULL, &cause);
    }
    uint64_t size = how.count * how.stride;
    if (!rtk_gltf_charge(gltf, json, size))
        return false;
    if (size / BEST_RATIO > bytes->size)
        return rtk_gltf_fail(gltf, json, "count", "%zu bytes cannot hold %" PRIu64 " elements",
                             bytes->size, how.count);
    uint8_t *decoded = rtk_gltf_allocate(gltf, (size_t)how.count, (size_t)how.stride);
    if (!decoded)
        return false;
    if (!how.decode || how.decode(decoded, how.count, how.stride, bytes->data, bytes->size) != 0)
        return rtk_gltf_fail(gltf, json, NULL, "its data is corrupt, or of a newer version");
    if (how.filter)
        how.filter(decoded, how.count, how.stride);
    *bytes = (rtk_bytes){decoded, (size_t)size};
    return true;
}

#endif
