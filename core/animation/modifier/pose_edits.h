/* What "pose" callbacks do to the final pose. Their edits are state, so that building the pose
 * again, after a rewind or on another thread, never calls a script. */
#ifndef RTK_ANIMATION_MODIFIER_POSE_EDITS_H
#define RTK_ANIMATION_MODIFIER_POSE_EDITS_H

#include "animation/machine/state.h"
#include "animation/skeleton/skeleton.h"

RTK_STATE_BEGIN
typedef struct rtk_pose_edit {
    int32_t node;
    uint16_t channel; /* An rtk_channel. */
    uint16_t morph;   /* Which weight, for that channel. */
    float value[4];   /* Local. */
} rtk_pose_edit;
RTK_STATE_END

/* What a "pose" callback is given. It has no state, and belongs to the animator. */
extern const rtk_kind rtk_pose_editor_kind;

/* Once every animator has advanced. */
void rtk_run_pose_callbacks(rtk_world *world, rtk_id animator);
/* Safe on any thread. */
void rtk_apply_pose_edits(const rtk_animator_data *animator, const rtk_skeleton *skeleton,
                          float *pose);

#endif
