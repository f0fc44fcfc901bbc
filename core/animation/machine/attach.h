/* Giving an animator a controller, a layer or a motion, each checked against its entity. */
#ifndef RTK_ANIMATION_MACHINE_ATTACH_H
#define RTK_ANIMATION_MACHINE_ATTACH_H

#include "animation/machine/state.h"

/* Takes NULL too. Parameters, layers and states of the same names carry on, as do the layers that
 * a script added. On failure nothing has changed. */
rtk_status rtk_attach_controller(rtk_animator_view *view, const rtk_controller *controller);
/* Binds its clips, and declares as floats the parameters that it needs and the animator lacks. */
rtk_status rtk_attach_motion(rtk_animator_view *view, const rtk_motion *motion);

/* An empty layer, with its mask checked. */
rtk_status rtk_layer_from_def(const rtk_animator_view *view, const rtk_layer_def *def,
                              int32_t leader, rtk_layer *out);

#endif
