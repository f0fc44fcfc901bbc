/* A camera in a model's file, as a vcam. */
#include "base/error.h"
#include "base/maths.h"
#include "world/world.h"

#include <retake/animation.h>
#include <retake/camera_components.h>

typedef struct mount_def {
    rtk_vec3 offset;
} mount_def;

static const rtk_field mount_fields[] = {
    RTK_VEC3(mount_def, offset, "From the file's camera, in its own axes."),
};

/* The node already looks down its -Z, so its rotation is the camera's as it stands. */
static void mount_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    (void)memory;
    if (!step->follow.id)
        return;
    rtk_vec3 offset = rtk_quat_rotate(step->follow.rotation, ((mount_def *)settings)->offset);
    camera->position = rtk_vec3_add(step->follow.position, offset);
    camera->rotation = step->follow.rotation;
}

static const rtk_struct mount_table = {RTK_STRUCT("body.mount", mount_def, mount_fields)};

static const rtk_component_type mount_type = {.name = "body.mount",
                                              .help = "Rides on a camera's node in a model.",
                                              .slot = RTK_BODY,
                                              .settings = &mount_table,
                                              .run = {[RTK_UPDATE] = mount_update}};

static void take_lens(rtk_lens *lens, const rtk_model_camera *camera) {
    lens->projection = camera->orthographic ? RTK_ORTHOGRAPHIC : RTK_PERSPECTIVE;
    if (camera->orthographic)
        lens->ortho_size = camera->ortho_size;
    else
        lens->fov = rtk_clampf(camera->fov, 1, 179);
    if (camera->near_plane > 0)
        lens->near_plane = camera->near_plane;
    lens->far_plane = camera->far_plane;
}

rtk_status rtk_entity_vcam(rtk_world *world, rtk_entity entity, uint32_t camera, rtk_vcam *out) {
    rtk_value model;
    RTK_TRY(rtk_get(world, entity.id, "model", &model));
    const rtk_model_def *contents = model.asset ? rtk_model_contents(model.asset) : NULL;
    uint32_t count = contents ? contents->camera_count : 0;
    if (camera >= count)
        return rtk_fail(&world->error, RTK_NOT_FOUND,
                        "vcam: there is no camera %llu among the %u of the entity's model",
                        camera + 1ULL, count);
    rtk_entity socket;
    RTK_TRY(rtk_entity_socket(world, entity, contents->cameras[camera].node, &socket));
    rtk_component *body;
    RTK_TRY(rtk_component_create(&world->allocator, &mount_type, NULL, &body, &world->error));
    rtk_vcam_def def = rtk_vcam_default();
    def.name = contents->cameras[camera].name;
    def.follow = socket.id;
    def.body = body;
    take_lens(&def.lens, &contents->cameras[camera]);
    rtk_status status = rtk_vcam_create(world, &def, out);
    rtk_release(body);
    return status;
}
