/* A camera in a model's file, as a vcam. */
#include "base/error.h"
#include "base/maths.h"
#include "world/world.h"

#include <retake/animation.h>
#include <retake/camera_components.h>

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
    RTK_TRY(rtk_component_create(&world->allocator, &rtk_body_mount, NULL, &body, &world->error));
    rtk_vcam_def def = rtk_vcam_default();
    def.name = contents->cameras[camera].name;
    def.follow = socket.id;
    def.body = body;
    take_lens(&def.lens, &contents->cameras[camera]);
    rtk_status status = rtk_vcam_create(world, &def, out);
    rtk_release(body);
    return status;
}
