/* Mount: rides on a target that looks down its -Z, as a camera's node in a model does. */
#include "animation/posing/socket.h"
#include "camera/component.h"

static const rtk_field mount_fields[] = {
    RTK_VEC3(rtk_mount_def, offset, "From the target, in its own axes."),
};

RTK_NO_MEMORY_OF(mount);

/* The clip multiplies the vcam's own lens, so that a script can still widen the whole shot. */
static void animate_lens(rtk_lens *lens, const float *factors) {
    if (lens->projection != RTK_ORTHOGRAPHIC)
        lens->fov = rtk_clampf(lens->fov * factors[RTK_LENS_WEIGHT_SIZE], 1, 179);
    else if (factors[RTK_LENS_WEIGHT_SIZE] > 0)
        lens->ortho_size *= factors[RTK_LENS_WEIGHT_SIZE];
    float near_plane = lens->near_plane * factors[RTK_LENS_WEIGHT_NEAR];
    float far_plane = lens->far_plane * factors[RTK_LENS_WEIGHT_FAR];
    if (near_plane > 0 && far_plane > near_plane) {
        lens->near_plane = near_plane;
        lens->far_plane = far_plane;
    }
}

static void mount_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    (void)memory;
    if (!step->follow.id)
        return;
    camera->position = rtk_target_point(&step->follow, ((const rtk_mount_def *)settings)->offset);
    camera->rotation = step->follow.rotation;
    camera->has_subject = camera->watches_subject; /* What it rides on is no subject. */
    const float *factors = rtk_socket_lens_weights(step->world, step->follow.id);
    if (factors)
        animate_lens(&camera->lens, factors);
}

RTK_COMPONENT(rtk_body_mount, RTK_BODY, mount,
              "Rides on a target that looks down its -Z, such as a camera's node in a model.",
              .run[RTK_UPDATE] = mount_update);
