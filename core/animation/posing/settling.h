/* Poses of layers that settle after an inertial jump (machine/inertia.h). */
#ifndef RTK_ANIMATION_POSING_SETTLING_H
#define RTK_ANIMATION_POSING_SETTLING_H

#include "animation/posing/compose.h"

/* Lays a layer with its offsets. The view's heads stand `lead` seconds past the tick's. */
rtk_status rtk_lay_settling(rtk_composition *self, rtk_animator_view *view, uint32_t index,
                            double lead);

/* A moment near a jump, as the seconds by which layers are moved on from where they stand. */
typedef struct rtk_near_moment {
    uint32_t leader;          /* It is the layer that jumps. */
    double own, below, above; /* These are for the layers that follow it, or an earlier or later. */
    double own_cycles;        /* Its heads are moved on by this as well. */
} rtk_near_moment;

/* Writes the local pose that the layers up to `last` give at that moment. */
rtk_status rtk_pose_near(const rtk_animator_view *view, uint32_t last,
                         const rtk_near_moment *moment, float *out);

#endif
