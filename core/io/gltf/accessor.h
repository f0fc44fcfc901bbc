/* A glTF file's binary data: buffers, the views into them, and the accessors that type them. */
#ifndef RTK_IO_GLTF_ACCESSOR_H
#define RTK_IO_GLTF_ACCESSOR_H

#include "io/gltf/document.h"

typedef struct rtk_gltf_view {
    rtk_bytes bytes;
    size_t stride; /* 0 where elements are packed. */
} rtk_gltf_view;

typedef enum rtk_gltf_component {
    RTK_GLTF_I8 = 5120,
    RTK_GLTF_U8 = 5121,
    RTK_GLTF_I16 = 5122,
    RTK_GLTF_U16 = 5123,
    RTK_GLTF_U32 = 5125,
    RTK_GLTF_F32 = 5126,
} rtk_gltf_component;

/* Elements that are known to lie within their view. */
typedef struct rtk_gltf_run {
    const uint8_t *first; /* NULL where all are zero. */
    size_t stride;
    uint32_t count;
    rtk_gltf_component component;
} rtk_gltf_run;

typedef struct rtk_gltf_accessor {
    const json_t *json;
    const char *type; /* "SCALAR", "VEC3" and so on. */
    uint32_t count, width;
    bool normalized;
    rtk_gltf_run dense, sparse_indices, sparse_values;
    /* Decoded on first use, as many primitives or channels may share one accessor. */
    const float *floats;
    const uint32_t *integers;
    uint32_t largest_integer;
    const double *times;
} rtk_gltf_accessor;

/* In this order. Together they check every range, and the decoded size, without decoding. */
bool rtk_gltf_read_views(rtk_gltf *gltf);
bool rtk_gltf_read_accessors(rtk_gltf *gltf);

/* Replaces a view's bytes by what its meshopt extension says that they stand for. */
bool rtk_gltf_decompress(rtk_gltf *gltf, const json_t *extension, rtk_bytes *bytes);

/* The accessor that a member names, which must be of `type`. NULL if absent, or on failure. */
rtk_gltf_accessor *rtk_gltf_accessor_of(rtk_gltf *gltf, const json_t *owner, const char *key,
                                        const char *type);

/* Each gives count * width numbers, or NULL on failure or for a NULL accessor. Floats and times
 * are finite, and integers must be unsigned in the file. */
const float *rtk_gltf_decode_floats(rtk_gltf *gltf, rtk_gltf_accessor *accessor);
const uint32_t *rtk_gltf_decode_integers(rtk_gltf *gltf, rtk_gltf_accessor *accessor);
const double *rtk_gltf_decode_times(rtk_gltf *gltf, rtk_gltf_accessor *accessor);

#endif
