/* Cameras. COLLADA's look down their node's -Z, as ours do. */
#include "io/assimp/scene.h"
#include "io/text.h"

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
    /* Whatever Assimp's header says, its angle is the whole width. */
    double aspect = camera.aspect > 0 ? camera.aspect : 1, across = source->mHorizontalFOV;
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
        cameras[model->camera_count++] = camera;
    }
    return RTK_OK;
}
