/* The list of stock components. Bindings and the reference are made from it. */
#include "camera/component.h"

#include <retake/shots.h>

static const rtk_component_type *const stock[] = {
    &rtk_body_lock,
    &rtk_body_follow,
    &rtk_body_framing,
    &rtk_body_orbit,
    &rtk_body_third_person,
    &rtk_body_dolly,
    &rtk_body_mount,
    &rtk_body_shot,
    &rtk_aim_look_at,
    &rtk_aim_composer,
    &rtk_aim_pan_tilt,
    &rtk_aim_same_as_follow,
    &rtk_noise_perlin,
    &rtk_extension_deocclude,
    &rtk_extension_confine,
    &rtk_extension_group_framing,
    &rtk_extension_follow_zoom,
    &rtk_extension_offset,
    &rtk_extension_impulse_listener,
    &rtk_extension_lock_on,
    &rtk_extension_two_fighters,
    &rtk_extension_aim_point,
    NULL,
};

const rtk_component_type *const *rtk_stock_components(void) {
    return stock;
}
