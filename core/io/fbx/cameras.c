/* Cameras. FBX describes a film camera, and its lens follows from the film and the picture. */
#include "io/fbx/reader.h"

/* These are the file's AspectRatioMode, ApertureMode and GateFit. */
enum { FIXED_WIDTH = 3, FIXED_HEIGHT, ASPECT_MODES };
enum { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH, APERTURE_MODES };
enum { FIT_VERTICAL = 1, FIT_HORIZONTAL, FIT_FILL, FIT_OVERSCAN, GATE_FITS = 6 };

#define MILLIMETRES_PER_INCH 25.4
/* Autodesk's tools show this many units at an OrthoZoom of 1. Blender's zoom is in metres. */
#define UNITS_PER_ZOOM 30

typedef struct lens_reader {
    const rtk_fbx *fbx;
    const rtk_fbx_object *object;
    double film_width, film_height; /* They are in inches. */
    double aspect;
} lens_reader;

static double real(const lens_reader *self, const char *name, double otherwise) {
    return rtk_fbx_real(&self->fbx->objects, self->object, name, otherwise);
}

static int choice(const lens_reader *self, const char *name, int count, int otherwise) {
    return rtk_fbx_choice(&self->fbx->objects, self->object, name, count, otherwise);
}

/* Where one side is fixed, the other is given as a ratio to it. */
static double aspect_of(const lens_reader *self) {
    double width = real(self, "AspectWidth", real(self, "AspectW", 0));
    double height = real(self, "AspectHeight", real(self, "AspectH", 0));
    if (!(width > 0 && height > 0))
        return self->film_width / self->film_height;
    int mode = choice(self, "AspectRatioMode", ASPECT_MODES, 0);
    if (mode == FIXED_HEIGHT)
        return width;
    return (mode == FIXED_WIDTH ? 1 : width) / height;
}

/* Whether the picture spans the film's width. Otherwise it spans its height. */
static bool fits_width(const lens_reader *self) {
    int fit = choice(self, "GateFit", GATE_FITS, 0);
    double film_aspect = self->film_width / self->film_height;
    return fit == FIT_HORIZONTAL || (fit == FIT_FILL && self->aspect > film_aspect) ||
           (fit == FIT_OVERSCAN && self->aspect < film_aspect);
}

static double vertical_fov(const lens_reader *self) {
    int mode = choice(self, "ApertureMode", APERTURE_MODES, VERTICAL_ANGLE);
    double angle = real(self, mode == BOTH_ANGLES ? "FieldOfViewY" : "FieldOfView", 0);
    if (mode == HORIZONTAL_ANGLE)
        return rtk_degrees(2 * rtk_atan2(rtk_tan(rtk_radians(angle) / 2), self->aspect));
    if (mode != FOCAL_LENGTH && angle > 0)
        return angle;
    double height = fits_width(self) ? self->film_width / self->aspect : self->film_height;
    return rtk_degrees(2 *
                       rtk_atan2(height * MILLIMETRES_PER_INCH / 2, real(self, "FocalLength", 0)));
}

static rtk_model_camera lens_of(const rtk_fbx *fbx, const rtk_fbx_object *object) {
    lens_reader self = {fbx, object};
    self.film_width = real(&self, "FilmWidth", 1);
    self.film_height = real(&self, "FilmHeight", 1) * real(&self, "FilmSqueezeRatio", 1);
    self.aspect = aspect_of(&self);
    rtk_model_camera camera = {.orthographic = choice(&self, "CameraProjectionType", 2, 0) == 1,
                               .aspect = (float)self.aspect,
                               .near_plane = (float)real(&self, "NearPlane", 10),
                               .far_plane = (float)real(&self, "FarPlane", 4000)};
    double extent = real(&self, "OrthoZoom", 1) *
                    (fbx->from_blender ? 1 / fbx->document.draft->unit : UNITS_PER_ZOOM);
    if (camera.orthographic)
        camera.ortho_size = (float)(extent / 2 / (fits_width(&self) ? self.aspect : 1));
    else
        camera.fov = (float)vertical_fov(&self);
    return camera;
}

static void read_camera(rtk_fbx *fbx, int32_t node, const rtk_fbx_object *object) {
    rtk_model_camera camera = lens_of(fbx, object);
    camera.name = fbx->nodes.items[node].name;
    if (!rtk_camera_sees(&camera)) {
        rtk_fbx_warn(&fbx->document, "camera '%.100s': left out, as its lens sees nothing",
                     camera.name);
        return;
    }
    RTK_FBX_EACH_PART (link, fbx->placed.items[node].object, RTK_FBX_MODEL) {
        if (rtk_fbx_is(link->property, "LookAtProperty"))
            rtk_fbx_warn(&fbx->document,
                         "camera '%.100s': its target is left out, so bake its rotation",
                         camera.name);
    }
    /* An FBX camera looks along its node's +X, so it gets a child that is turned to suit. */
    camera.node = rtk_fbx_add_child(
        fbx, node, ".lens", (rtk_transform){RTK_ZERO, rtk_quat_axis_angle(RTK_Y, -90), RTK_ONE});
    (void)rtk_fbx_push(&fbx->document, &fbx->cameras, camera);
}

/* A camera outside the scene is a view of the tool that saved the file. */
bool rtk_fbx_read_cameras(rtk_fbx *fbx) {
    for (size_t i = 0; i < fbx->scene_count && rtk_fbx_ok(&fbx->document); i++) {
        const rtk_fbx_object *camera =
            rtk_fbx_first_part(fbx->placed.items[i].object, RTK_FBX_CAMERA);
        if (camera)
            read_camera(fbx, (int32_t)i, camera);
    }
    return rtk_fbx_ok(&fbx->document);
}
