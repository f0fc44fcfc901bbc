/* The list of stock components. Bindings and the reference are made from it. */
#include "camera/component.h"

const rtk_component_type *const rtk_stock_components[] = {
    &rtk_body_follow,
    &rtk_aim_composer,
    NULL,
};
