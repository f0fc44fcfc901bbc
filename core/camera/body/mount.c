/* Mount: rides on a target that looks down its -Z, as a camera's node in a model does. */
#include "camera/component.h"

static const rtk_field mount_fields[] = {
    RTK_VEC3(rtk_mount_def, offset, "From the target, in its own axes."),
};

RTK_NO_MEMORY_OF(mount);

static void mount_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    (void)memory;
    if (!step->follow.id)
        return;
    camera->position = rtk_target_point(&step->follow, ((const rtk_mount_def *)settings)->offset);
    camera->rotation = step->follow.rotation;
    camera->has_subject = camera->watches_subject; /* What it rides on is no subject. */
}

RTK_COMPONENT(rtk_body_mount, RTK_BODY, mount,
              "Rides on a target that looks down its -Z, such as a camera's node in a model.",
              .run[RTK_UPDATE] = mount_update);
