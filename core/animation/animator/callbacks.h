/* The end of an animator's tick, in which modifiers and scripts work on its pose. */
#ifndef RTK_ANIMATION_ANIMATOR_CALLBACKS_H
#define RTK_ANIMATION_ANIMATOR_CALLBACKS_H

#include "animation/posing/modifier.h"

/* What a "pose" callback is given. It has no state, and belongs to the animator. */
extern const rtk_kind rtk_pose_editor_kind;

/* Call it once every animator has advanced, and this one has moved its entity. */
void rtk_run_pose_callbacks(const rtk_modifier_step *step);

#endif
