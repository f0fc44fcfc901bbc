/* Inertial transitions. The layer cuts to its new motion, and the difference that the cut made is
 * kept as offsets that die away. They are written once, at the jump; after that only a clock moves.
 *
 * An offset is measured on the result of its layer, over the layers beneath it. So masks, additive
 * layers and clips that leave joints alone need no code of their own. */
#ifndef RTK_ANIMATION_MACHINE_INERTIA_H
#define RTK_ANIMATION_MACHINE_INERTIA_H

#include "animation/machine/state.h"
#include "animation/sampling/pose_offsets.h"
#include "animation/sampling/root_path.h"

RTK_STATE_BEGIN
/* An animator owns one for each layer that is settling. */
typedef struct rtk_inertia {
    rtk_object object;
    rtk_name layer; /* As its identity, this makes it a value of the animator. */
    rtk_asset_key model;
    /* These are in the animator's seconds. It outlasts its duration by the rest of a tick, for the
     * poses between ticks. */
    double elapsed, duration;
    /* The root was faster by this before the jump, in the model's space and in degrees a second. */
    rtk_vec3 root_velocity;
    float root_yaw_rate;
    int32_t root_joint;
    float weight;           /* The layer had this weight at the jump. */
    float swing, stiffness; /* These are as in rtk_offset_decay. */
} rtk_inertia;

/* A property or a parameter that clips drive fades from what it was. An offset could take it out of
 * its range. */
typedef struct rtk_held_value {
    rtk_name path; /* It is that of an rtk_driven_value. */
    double value[4];
} rtk_held_value;
RTK_STATE_END

enum { RTK_INERTIA_TURNS, RTK_INERTIA_VECTORS, RTK_INERTIA_VALUES };

extern const rtk_kind rtk_inertia_kind;

const rtk_inertia *rtk_find_inertia(const rtk_animator_view *view, uint32_t layer);

/* It is NULL unless the layer is settling. */
static inline const rtk_inertia *rtk_inertia_of(const rtk_animator_view *view, uint32_t layer) {
    return view->animator->inertia_count ? rtk_find_inertia(view, layer) : NULL;
}

static inline double rtk_inertia_progress(const rtk_inertia *self) {
    return self->elapsed < self->duration ? self->elapsed / self->duration : 1;
}

/* Offsets shrink with a layer that is faded out by its weight, so that it leaves nothing behind. */
static inline double rtk_inertia_scale(const rtk_inertia *self, double layer_weight) {
    return (float)layer_weight < self->weight ? layer_weight / self->weight : 1;
}

/* The newest revision among an animator's inertia, for caches. */
uint64_t rtk_inertia_revision(const rtk_world *world, const rtk_animator_data *animator);

/* The seconds until a layer has settled, which may be 0. */
double rtk_seconds_to_settle(const rtk_animator_view *view, uint32_t layer);

/* Gives the layer inertia with no offsets, in place of any that it had. It is NULL when out of
 * memory. */
rtk_inertia *rtk_start_inertia(const rtk_animator_view *view, uint32_t layer, double seconds);

/* These two are for a layer and those that are synced to it. The first adds the travel that the
 * root's inertia gives to the system's `drift`. */
void rtk_age_inertia(rtk_animator_view *view, uint32_t leader, double seconds);
void rtk_drop_inertia(const rtk_animator_view *view, uint32_t leader);

/* Before the layers advance. */
void rtk_drop_spent_inertia(const rtk_animator_view *view);

/* Adds a layer's offsets, as they are some seconds after the jump. It is safe on any thread. */
void rtk_apply_inertia(const rtk_inertia *self, const rtk_skeleton *skeleton, double layer_weight,
                       double seconds, float *pose);

/* ---- Jumps, which animator/jump.c defines because they build poses ---- */

typedef struct rtk_jump {
    uint32_t layer; /* It must not be synced to another. */
    double ahead;   /* The layers beneath have already come this many seconds further. */
    /* The rest is filled in by rtk_begin_jump. */
    rtk_status status;
    rtk_travel root_velocity;
    int32_t root_joint;
} rtk_jump;

/* Whatever changes in the layer between these two calls is smoothed over `seconds`. Both overwrite
 * the view's samples. A failure is deferred, and leaves a cut. */
void rtk_begin_jump(rtk_animator_view *view, rtk_jump *jump);
void rtk_end_jump(rtk_animator_view *view, const rtk_jump *jump, double seconds);

#endif
