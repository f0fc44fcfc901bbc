/* Impulse listener: lets the world's impulses shake the camera. */
#include "camera/component.h"
#include "camera/damping.h"
#include "camera/impulse.h"

static const rtk_field impulse_listener_fields[] = {
    RTK_FLOAT(rtk_impulse_listener_def, gain, "Scales what it feels.", .initial = {1}),
    RTK_TEXT(rtk_impulse_listener_def, channel, "It feels only impulses on this; with nil, all."),
    RTK_FLOAT(rtk_impulse_listener_def, tilt, "Degrees that it turns for each metre of shake."),
    RTK_BOOL(rtk_impulse_listener_def, in_camera_axes,
             "Whether directions are taken in the camera's axes, and not the world's."),
};

RTK_NO_MEMORY_OF(impulse_listener);

static void impulse_listener_after_noise(void *settings, void *memory, const rtk_camera_step *step,
                                         rtk_camera *camera) {
    (void)memory;
    const rtk_impulse_listener_def *def = settings;
    rtk_vec3 shake =
        rtk_vec3_scale(rtk_impulses_at(step->world, camera->position, def->channel_key), def->gain);
    if (def->in_camera_axes)
        shake = rtk_quat_rotate(camera->rotation, shake);
    camera->position = rtk_vec3_add(camera->position, shake);
    if (def->tilt == 0)
        return;
    rtk_vec3 axis = rtk_vec3_cross(rtk_quat_rotate(camera->rotation, RTK_CAMERA_FORWARD), shake);
    rtk_quat turn = rtk_turn_by(rtk_vec3_scale(axis, (float)rtk_radians(def->tilt)));
    camera->rotation = rtk_quat_mul(turn, camera->rotation);
}

RTK_COMPONENT(rtk_extension_impulse_listener, RTK_EXTENSION, impulse_listener,
              "Lets the world's impulses shake the camera.",
              .run[RTK_AFTER_NOISE] = impulse_listener_after_noise);
