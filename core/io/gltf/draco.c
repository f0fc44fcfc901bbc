/* KHR_draco_mesh_compression: a primitive's accessors are pointed at what its view decodes to. */
#include "io/gltf/draco_decoder.h"
#include "io/gltf/reader.h"
#include "io/library.h"

#ifdef RTK_DRACO_LIBRARY

typedef struct decoder {
    RTK_IMPORTED(rtk_draco_decode);
    RTK_IMPORTED(rtk_draco_destroy);
    RTK_IMPORTED(rtk_draco_copy_indices);
    RTK_IMPORTED(rtk_draco_describe);
    RTK_IMPORTED(rtk_draco_copy_attribute);
} decoder;

static const rtk_symbol symbols[] = {
    RTK_SYMBOL(decoder, rtk_draco_decode),         RTK_SYMBOL(decoder, rtk_draco_destroy),
    RTK_SYMBOL(decoder, rtk_draco_copy_indices),   RTK_SYMBOL(decoder, rtk_draco_describe),
    RTK_SYMBOL(decoder, rtk_draco_copy_attribute),
};

static void read_attribute(rtk_gltf *gltf, const decoder *call, const rtk_draco_mesh *mesh,
                           const json_t *attributes, const json_t *ids, const char *name) {
    int32_t index = rtk_gltf_index(gltf, attributes, name, "accessors");
    uint64_t id = rtk_gltf_size(gltf, ids, name, 0);
    if (index == RTK_NO_INDEX || !rtk_gltf_ok(gltf))
        return;
    rtk_gltf_accessor *accessor = &gltf->accessors[index];
    rtk_draco_layout layout = call->rtk_draco_describe(mesh, id);
    if (layout.width != accessor->width) {
        rtk_gltf_fail(gltf, ids, name, "the Draco data has no such %s", accessor->type);
        return;
    }
    uint64_t size = (uint64_t)mesh->vertex_count * layout.stride;
    rtk_gltf_charge(gltf, ids, size + sizeof(float) * (uint64_t)mesh->vertex_count * layout.width);
    uint8_t *bytes = rtk_gltf_new(gltf, uint8_t, (size_t)size);
    if (!bytes)
        return;
    call->rtk_draco_copy_attribute(mesh, id, bytes);
    /* Draco may merge or split vertices, and many exporters keep the count from before that. */
    *accessor = (rtk_gltf_accessor){
        accessor->json,
        accessor->type,
        mesh->vertex_count,
        accessor->width,
        accessor->normalized,
        .dense = {bytes, layout.stride, mesh->vertex_count, (rtk_gltf_component)layout.component}};
}

static void read_indices(rtk_gltf *gltf, const decoder *call, const rtk_draco_mesh *mesh,
                         const json_t *extension, rtk_gltf_accessor *out) {
    rtk_gltf_charge(gltf, extension, 2 * sizeof(uint32_t) * mesh->index_count);
    uint32_t *indices = rtk_gltf_new(gltf, uint32_t, (size_t)mesh->index_count);
    if (!indices)
        return;
    call->rtk_draco_copy_indices(mesh, indices);
    uint32_t count = (uint32_t)mesh->index_count;
    *out = (rtk_gltf_accessor){extension, "SCALAR", count, 1,
                               .dense = {(uint8_t *)indices, sizeof *indices, count, RTK_GLTF_U32}};
}

bool rtk_gltf_decode_draco(rtk_gltf *gltf, const json_t *extension, const json_t *attributes,
                           rtk_gltf_accessor *indices) {
    int32_t view = rtk_gltf_index(gltf, extension, "bufferView", "bufferViews");
    const json_t *ids = rtk_gltf_object(gltf, extension, "attributes");
    if (!rtk_gltf_require(gltf, extension, "bufferView"))
        return false;
    decoder call;
    rtk_error cause;
    if (rtk_library_load(RTK_DRACO_LIBRARY, symbols, RTK_COUNT(symbols), &call, &cause) != RTK_OK)
        return rtk_gltf_fail(gltf, extension, NULL, "Draco: %s", cause.message);
    rtk_draco_mesh mesh;
    if (!call.rtk_draco_decode(gltf->views[view].bytes.data, gltf->views[view].bytes.size, &mesh))
        return rtk_gltf_fail(gltf, extension, NULL, "Draco cannot decode it: %s", mesh.problem);
    read_indices(gltf, &call, &mesh, extension, indices);
    json_t *object = (json_t *)ids;
    for (void *i = json_object_iter(object); i; i = json_object_iter_next(object, i))
        read_attribute(gltf, &call, &mesh, attributes, ids, json_object_iter_key(i));
    call.rtk_draco_destroy(&mesh);
    return rtk_gltf_ok(gltf);
}

#else

bool rtk_gltf_decode_draco(rtk_gltf *gltf, const json_t *extension, const json_t *attributes,
                           rtk_gltf_accessor *indices) {
    (void)attributes, (void)indices;
    return rtk_gltf_fail(gltf, extension, NULL,
                         "it needs Draco: build Retake with -DRETAKE_DRACO=ON");
}

#endif
