/* Matching a target: steering the entity so that a part of it arrives somewhere on time. */
#ifndef RTK_ANIMATION_ANIMATOR_MATCH_H
#define RTK_ANIMATION_ANIMATOR_MATCH_H

#include "animation/machine/state.h"

RTK_STATE_BEGIN
typedef struct rtk_match {
    rtk_asset_key motion; /* With `state`, the head that it is for. */
    double reached, stop; /* Phases. Steering is done up to `reached`. */
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 weight;
    float rotation_weight;
    int32_t state, part;
    uint32_t has_begun; /* The weights have then been applied to the target. */
} rtk_match;
RTK_STATE_END

extern const rtk_struct rtk_match_options;

/* After the tick's root motion. Defers any failure. */
void rtk_steer_to_target(rtk_world *world, const rtk_animator_data *animator);

#endif
