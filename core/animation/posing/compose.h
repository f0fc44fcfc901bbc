/* Builds one entity's pose from state. It changes none, and with a parallel poser is safe on any
 * thread. */
#ifndef RTK_ANIMATION_COMPOSE_H
#define RTK_ANIMATION_COMPOSE_H

#include "animation/machine/rig.h"
#include "animation/posing/overlay.h"
#include "animation/posing/poser.h"
#include "animation/sampling/pose.h"

typedef struct rtk_composition {
    rtk_world *world;
    struct rtk_animation *system;
    rtk_poser *poser;
    const rtk_entity_state *entity;
    const rtk_animator_data *animator; /* Either may be NULL. */
    const rtk_overlay *overlay;
    rtk_rig *rig;
    rtk_pose *pose;
    bool has_layers; /* Some have been laid already. */
    bool is_bare;    /* It leaves out the modifiers. */
} rtk_composition;

/* On failure the pose is half built. */
rtk_status rtk_compose(rtk_composition *self);

#endif
