/* Cameras, made to look down a node's -Z. */
#include "io/assimp/scene.h"
#include "io/text.h"

#include <stdio.h>

/* Whatever Assimp's header says, its angle is the whole width; only FBX's is halved, from 5.3. */
static double horizontal_fov(const rtk_assimp *self, const struct aiCamera *source) {
    bool halved = self->format == RTK_FORMAT_FBX && RTK_ASSIMP_MAJOR * 100 + RTK_ASSIMP_MINOR > 502;
    return source->mHorizontalFOV * (halved ? 2.0 : 1.0);
}

/* Assimp passes off the half width of COLLADA's orthographic cameras as an angle in degrees. */
static bool is_orthographic_width(const rtk_assimp *self, double degrees) {
    rtk_bytes rest = self->format == RTK_FORMAT_COLLADA ? self->file : (rtk_bytes){0};
    while ((rest = rtk_text_after(rtk_text_after(rest, "<orthographic"), "<xmag")).data) {
        if (fabs(rtk_text_number(rtk_text_after(rest, ">")) - degrees) <= 1e-5 * degrees)
            return true;
    }
    return false;
}

static rtk_model_camera lens_of(const rtk_assimp *self, const struct aiCamera *source) {
    rtk_model_camera camera = {.near_plane = source->mClipPlaneNear,
                               .far_plane = source->mClipPlaneFar};
    if (source->mAspect > 0 && isfinite(source->mAspect))
        camera.aspect = source->mAspect;
    double aspect = camera.aspect > 0 ? camera.aspect : 1, across = horizontal_fov(self, source);
    double half_width = source->mOrthographicWidth;
    if (is_orthographic_width(self, rtk_degrees(across)))
        half_width = rtk_degrees(across);
    camera.orthographic = half_width > 0;
    if (camera.orthographic)
        camera.ortho_size = (float)(half_width / aspect);
    else
        camera.fov = (float)rtk_degrees(2 * rtk_atan2(rtk_tan(across / 2), aspect));
    return camera;
}

/* An FBX camera looks along its node's +X, so it gets a child that is turned to suit. */
static rtk_status mount(rtk_assimp *self, const struct aiCamera *source, rtk_model_camera *camera) {
    rtk_vec3 ahead = rtk_assimp_vector(source->mLookAt);
    if (ahead.x == 0 && ahead.y == 0 && ahead.z < 0)
        return RTK_OK;
    size_t size = strlen(camera->name) + sizeof ".lens";
    char *name = rtk_assimp_new(self, char, size);
    if (!name)
        return rtk_out_of_memory(self->error);
    snprintf(name, size, "%s.lens", camera->name);
    rtk_node lens = {name, camera->node, RTK_NO_TRANSFORM};
    /* Assimp's versions disagree on whose space FBX's look and up are in; the format does not. */
    lens.rest.rotation = self->format == RTK_FORMAT_FBX
                             ? rtk_quat_axis_angle(RTK_Y, -90)
                             : rtk_quat_look(rtk_vec3_scale(ahead, -1), RTK_Y);
    camera->node = (int32_t)self->draft->model.node_count++;
    self->nodes[camera->node] = lens;
    return RTK_OK;
}

rtk_status rtk_assimp_read_cameras(rtk_assimp *self) {
    rtk_model_def *model = &self->draft->model;
    rtk_model_camera *cameras = rtk_assimp_new(self, rtk_model_camera, self->scene->mNumCameras);
    if (!cameras)
        return rtk_out_of_memory(self->error);
    model->cameras = cameras;
    for (unsigned i = 0; i < self->scene->mNumCameras; i++) {
        const struct aiCamera *source = self->scene->mCameras[i];
        rtk_model_camera camera = lens_of(self, source);
        camera.node = rtk_assimp_find_node(self, source->mName.data);
        if (camera.node == RTK_NO_INDEX || !rtk_camera_sees(&camera)) {
            RTK_TRY(rtk_assimp_warn(self, "camera '%.100s': left out, as its lens sees nothing",
                                    source->mName.data));
            continue;
        }
        camera.name = self->nodes[camera.node].name;
        RTK_TRY(mount(self, source, &camera));
        cameras[model->camera_count++] = camera;
    }
    return RTK_OK;
}
