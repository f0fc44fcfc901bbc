#include "io/gltf/draco_decoder.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <exception>

static const draco::Mesh &decoded(const rtk_draco_mesh *mesh) {
    return *static_cast<const draco::Mesh *>(mesh->decoded);
}

static bool refuse(rtk_draco_mesh *mesh, const char *problem) {
    std::snprintf(mesh->problem, sizeof mesh->problem, "%s", problem);
    return false;
}

bool rtk_draco_decode(const uint8_t *bytes, size_t size, rtk_draco_mesh *out) {
    /* No exception may unwind through the C caller. */
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!result.ok())
            return refuse(out, result.status().error_msg());
        out->decoded = std::move(result).value().release();
        out->vertex_count = decoded(out).num_points();
        out->index_count = uint64_t{3} * decoded(out).num_faces();
        return true;
    } catch (const std::exception &failure) {
        return refuse(out, failure.what());
    }
}

void rtk_draco_destroy(rtk_draco_mesh *mesh) {
    delete &decoded(mesh);
}

void rtk_draco_copy_indices(const rtk_draco_mesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < decoded(mesh).num_faces(); ++face) {
        for (draco::PointIndex corner : decoded(mesh).face(face))
            *out++ = corner.value();
    }
}

static const draco::PointAttribute *find(const rtk_draco_mesh *mesh, uint64_t id) {
    return id > UINT32_MAX ? nullptr : decoded(mesh).GetAttributeByUniqueId(uint32_t(id));
}

static uint32_t gltf_component(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return 5126;
    default:
        return 0;
    }
}

rtk_draco_layout rtk_draco_describe(const rtk_draco_mesh *mesh, uint64_t attribute) {
    const draco::PointAttribute *found = find(mesh, attribute);
    if (!found || !gltf_component(found->data_type()))
        return {};
    return {gltf_component(found->data_type()), found->num_components(),
            uint32_t(found->byte_stride())};
}

void rtk_draco_copy_attribute(const rtk_draco_mesh *mesh, uint64_t attribute, uint8_t *out) {
    const draco::PointAttribute *found = find(mesh, attribute);
    for (draco::PointIndex vertex(0); vertex < mesh->vertex_count; ++vertex) {
        /* Draco does not check a corrupt map against its values. */
        if (found->mapped_index(vertex).value() < found->size())
            found->GetMappedValue(vertex, out);
        out += found->byte_stride();
    }
}
