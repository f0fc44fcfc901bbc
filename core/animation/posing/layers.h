/* Blends the clips of one layer, and lays them over the pose so far. */
#ifndef RTK_ANIMATION_POSING_LAYERS_H
#define RTK_ANIMATION_POSING_LAYERS_H

#include "animation/machine/windings.h"
#include "animation/posing/compose.h"

/* These are the poser's scratch poses. */
enum {
    RTK_SAMPLED_POSE,
    RTK_SHOWN_POSE,
    RTK_REFERENCE_POSE,
    RTK_ANIMATED_POSE,
    RTK_FADE_FROM_POSE,
    RTK_FADE_TO_POSE
};

static inline rtk_status rtk_composition_lacks_memory(const rtk_composition *self) {
    return self->poser->is_parallel ? RTK_NO_MEMORY : rtk_out_of_memory(&self->world->error);
}

static inline const rtk_windings *rtk_composed_windings(const rtk_composition *self) {
    return rtk_windings_of(self->world, self->entity->object.id);
}

/* Copies a pose unless it is there already, and returns `to`. */
static inline float *rtk_move_pose(const rtk_composition *self, float *to, const float *from) {
    if (from != to)
        self->pose->kernels->copy(&self->rig->model->skeleton.layout, to, from);
    return to;
}

/* Gives the local pose so far, which starts at rest. */
static inline float *rtk_laid_pose(rtk_composition *self) {
    if (!self->has_layers)
        rtk_move_pose(self, self->pose->local, self->rig->model->skeleton.rest);
    self->has_layers = true;
    return self->pose->local;
}

/* Blends the poser's samples over `beneath`, which may be NULL. With `at_start`, it gives what an
 * additive layer's change is measured from. */
rtk_status rtk_blend_samples(const rtk_composition *self, bool at_start, const float *beneath,
                             float *pose);
/* Keeps a fade from flipping a joint. The fade's two sides are in their scratch poses. */
rtk_status rtk_wind_fade(const rtk_composition *self, const rtk_windings *windings, int32_t name,
                         float share, float end, float *pose);
rtk_status rtk_lay_clips(rtk_composition *self, rtk_animator_view *view, uint32_t index);

#endif
