/* The C face of Draco, which has only a C++ interface. It is a module of its own that is opened on
 * first use, so that no other run loads Draco or the C++ runtime. */
#ifndef RTK_IO_GLTF_DRACO_DECODER_H
#define RTK_IO_GLTF_DRACO_DECODER_H

#include <retake/base.h>

RTK_BEGIN_DECLS

typedef struct rtk_draco_mesh {
    void *decoded;
    uint32_t vertex_count;
    uint64_t index_count;
    char problem[100]; /* It says why decoding failed. */
} rtk_draco_mesh;

typedef struct rtk_draco_layout {
    uint32_t component; /* It is one of glTF's component types. */
    uint32_t width;     /* It is 0 if there is no such attribute, or if glTF lacks its type. */
    uint32_t stride;    /* It is in bytes. */
} rtk_draco_layout;

/* Only a mesh that was decoded needs destroying. */
RTK_API bool rtk_draco_decode(const uint8_t *bytes, size_t size, rtk_draco_mesh *out);
RTK_API void rtk_draco_destroy(rtk_draco_mesh *mesh);
RTK_API void rtk_draco_copy_indices(const rtk_draco_mesh *mesh, uint32_t *out);
RTK_API rtk_draco_layout rtk_draco_describe(const rtk_draco_mesh *mesh, uint64_t attribute);
/* It writes one element for each vertex, of an attribute that has a width. */
RTK_API void rtk_draco_copy_attribute(const rtk_draco_mesh *mesh, uint64_t attribute, uint8_t *out);

RTK_END_DECLS

#endif
