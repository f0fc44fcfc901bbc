/* Root motion in an animator's tick. */
#ifndef RTK_ANIMATION_ANIMATOR_ROOT_MOTION_H
#define RTK_ANIMATION_ANIMATOR_ROOT_MOTION_H

#include "animation/machine/context.h"
#include "animation/sampling/root_scale.h"

/* These two blend travels that happen together, by their chords. The sum starts as zeros. */
void rtk_travel_accumulate(rtk_travel *sum, rtk_travel travel, double weight);
rtk_travel rtk_travel_blended(rtk_travel sum);

/* NULL for a clip with no root motion. Any failure is deferred. */
const rtk_root_path *rtk_root_path_of(rtk_world *world, const rtk_entity_state *entity,
                                      const rtk_clip *clip, rtk_step_part part);

/* The chord that the system's spans from `first` on give together. If any of them travels, `joint`
 * is set to the joint that does. */
rtk_travel rtk_chord_of_spans(rtk_animator_view *view, size_t first, int32_t *joint);
/* Sets the animator's deltas from the spans that its layers have just played. */
void rtk_measure_root_motion(rtk_animator_view *view);
void rtk_set_root_delta(const rtk_animator_data *animator, rtk_root_delta delta);
/* Once every animator has advanced, one of these calls the "move" handlers or moves the entity. */
void rtk_announce_root_motion(rtk_world *world, const rtk_animator_data *animator);
void rtk_apply_root_motion(rtk_world *world, const rtk_animator_data *animator);

rtk_value rtk_get_delta_rotation(rtk_world *world, const void *animator);

#endif
