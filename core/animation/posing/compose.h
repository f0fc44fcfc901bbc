/* Builds one entity's pose from state. With a parallel poser it is safe on any thread. */
#ifndef RTK_ANIMATION_COMPOSE_H
#define RTK_ANIMATION_COMPOSE_H

#include "animation/machine/rig.h"
#include "animation/posing/between.h"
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
    const rtk_interval *interval;      /* It is NULL for the pose that the last tick left. */
    bool notes_windings;               /* This is the one case in which it changes state. */
    bool has_layers;                   /* Some have been laid already. */
    bool is_bare;                      /* It leaves out the modifiers. */
    const struct rtk_springs *springs; /* It is set only where their poses are kept. */
    float spring_lag; /* Without an interval, springs are shown this share of a tick ago. */
    rtk_pose_detail detail;
} rtk_composition;

/* On failure the pose is half built. */
rtk_status rtk_compose(rtk_composition *self);

/* This is one of its steps, for settling.h. */
void rtk_solve_layer_goals(rtk_composition *self, const rtk_animator_view *view, uint32_t index);

#endif
