/* Cameras: one for each node that holds one. */
#include "base/scalar.h"
#include "io/gltf/reader.h"

#include <string.h>

static void read_camera(rtk_gltf *gltf, const json_t *json, rtk_model_camera *camera) {
    const char *type = rtk_gltf_text(gltf, json, "type");
    if (!rtk_gltf_require(gltf, json, "type"))
        return;
    camera->orthographic = strcmp(type, "orthographic") == 0;
    if (!camera->orthographic && strcmp(type, "perspective") != 0)
        rtk_gltf_fail(gltf, json, "type", "expected \"perspective\" or \"orthographic\"");
    const json_t *lens = rtk_gltf_object(gltf, json, type);
    rtk_gltf_require(gltf, json, type);
    rtk_gltf_require(gltf, lens, "znear");
    rtk_gltf_require(gltf, lens, camera->orthographic ? "ymag" : "yfov");

    camera->name = rtk_gltf_name(gltf, json);
    camera->near_plane = rtk_gltf_float(gltf, lens, "znear", 0);
    camera->far_plane = rtk_gltf_float(gltf, lens, "zfar", INFINITY);
    if (camera->orthographic) {
        camera->ortho_size = fabsf(rtk_gltf_float(gltf, lens, "ymag", 0));
        float half_width = fabsf(rtk_gltf_float(gltf, lens, "xmag", 0));
        camera->aspect = camera->ortho_size > 0 ? half_width / camera->ortho_size : 0;
    } else {
        camera->fov = rtk_gltf_float(gltf, lens, "yfov", 0) * (float)rtk_degrees(1);
        camera->aspect = rtk_gltf_float(gltf, lens, "aspectRatio", 0);
    }
}

bool rtk_gltf_read_cameras(rtk_gltf *gltf) {
    rtk_model_def *model = &gltf->draft->model;
    uint32_t defined = rtk_gltf_count(gltf, "cameras");
    rtk_model_camera *lenses = rtk_gltf_new(gltf, rtk_model_camera, defined);
    rtk_model_camera *cameras =
        rtk_gltf_new(gltf, rtk_model_camera, defined ? model->node_count : 0);
    gltf->camera_holders = rtk_gltf_new(gltf, rtk_gltf_node *, defined);
    for (uint32_t i = 0; i < defined && rtk_gltf_ok(gltf); i++) {
        const json_t *json = rtk_gltf_get(gltf, "cameras", i);
        read_camera(gltf, json, &lenses[i]);
        if (!rtk_camera_sees(&lenses[i]))
            rtk_gltf_warn(gltf, json, "left out, as its lens sees nothing");
    }
    for (uint32_t i = 0; i < model->node_count && rtk_gltf_ok(gltf); i++) {
        int32_t index = rtk_gltf_index(gltf, gltf->nodes[i].json, "camera", "cameras");
        if (index == RTK_NO_INDEX || !rtk_camera_sees(&lenses[index]))
            continue;
        rtk_model_camera *camera = &cameras[model->camera_count++];
        *camera = lenses[index];
        camera->node = (int32_t)i;
        gltf->nodes[i].camera = camera;
        gltf->nodes[i].next_with_camera = gltf->camera_holders[index];
        gltf->camera_holders[index] = &gltf->nodes[i];
        if (!camera->name[0])
            camera->name = model->nodes[i].name;
        rtk_gltf_charge(gltf, gltf->nodes[i].json, strlen(camera->name));
    }
    model->cameras = cameras;
    return rtk_gltf_ok(gltf);
}
