#include "io/gltf/reader.h"

rtk_status rtk_read_gltf(rtk_draft *draft, rtk_bytes file, rtk_error *error) {
    rtk_gltf gltf = {.draft = draft};
    bool ok = rtk_gltf_open(&gltf, file) && rtk_gltf_read_views(&gltf) &&
              rtk_gltf_read_accessors(&gltf) && rtk_gltf_read_nodes(&gltf) &&
              rtk_gltf_read_vrm(&gltf) && rtk_gltf_read_cameras(&gltf) &&
              rtk_gltf_read_skins(&gltf) && rtk_gltf_read_materials(&gltf) &&
              rtk_gltf_read_meshes(&gltf) && rtk_gltf_read_lines(&gltf) &&
              rtk_gltf_read_springs(&gltf) && rtk_gltf_read_animations(&gltf) &&
              rtk_gltf_spread_instances(&gltf) && rtk_gltf_warn_of_extensions(&gltf);
    rtk_gltf_close(&gltf);
    if (!ok && error)
        *error = gltf.error;
    return gltf.error.status;
}
